// One piece of work as people read it: the question, and then the answer.

import { letterAt } from "../checkpoints/form.js";
import { make } from "../dom.js";
import { say } from "../words.js";
import { fromHtml } from "./plainly.js";
import { ownKey } from "./shelves.js";

/** @param {import("./shelves.js").Entry} entry @param {string} heading The element for its name. */
export function drawEntry({ key, record, question, solved }, heading) {
  const name = question?.name || record.label || say("code" in record ? "page.work.code" : "page.work.unknown");
  const facts = [
    solved && say("page.work.solved"),
    key !== ownKey(key) && say("page.work.other"),
    record.time && when(record.time),
    question?.changed && say("page.work.changed"),
  ];
  const asked = make("div", "work-question");
  asked.append(...fromHtml(question?.html ?? ""));
  const section = make("section", "work-entry");
  section.append(make(heading, "work-name", name), make("p", "work-facts", facts.filter(Boolean).join(" · ")), asked);
  section.append(...("code" in record ? drawCode(record) : drawAnswer(record, question?.choices ?? [])));
  return section;
}

/** @param {number} time */
export function when(time) {
  const style = /** @type {const} */ ({ dateStyle: "long", timeStyle: "long" });
  return new Date(time).toLocaleString(document.documentElement.lang || undefined, style);
}

/** @param {{code: string, original?: string}} edit */
function drawCode({ code, original }) {
  const [written, starter] = [make("pre", "work-answer"), make("pre", "")];
  written.append(make("code", "", code));
  starter.append(make("code", "", original));
  const fold = make("details", "");
  fold.append(make("summary", "", say("page.work.starter")), starter);
  return original ? [written, fold] : [written];
}

/** @param {import("../checkpoints/answer.js").SavedAnswer} record @param {string[]} choices */
function drawAnswer({ answer = [], link }, choices) {
  if (choices.length) {
    const list = make("ul", "work-choices");
    choices.forEach((html, place) => {
      const ticked = answer.includes(letterAt(place));
      const item = make("li", ticked ? "work-answer" : "", `${ticked ? "☑" : "☐"} ${letterAt(place)}. `);
      item.append(...fromHtml(html));
      list.append(item);
    });
    return [list];
  }
  const settings = [...new URLSearchParams(link)].filter(([, value]) => value).map((pair) => pair.join(" = "));
  const given = link ? settings.join(", ") || link : answer.join(", ");
  return given ? [make("p", "work-answer", say("checkpoint.answer", { answer: given }))] : [];
}
