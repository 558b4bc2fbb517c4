// Work that has no place in the page, since its question is gone or another version stands.
// It is listed after the text. An edit is offered on some cell instead, if there is one.

import { ANSWERS, answers } from "../checkpoints/answer.js";
import { readForm } from "../checkpoints/form.js";
import { make } from "../dom.js";
import { store, watch } from "../saved.js";
import { say } from "../words.js";
import { drawEntry } from "./entry.js";
import { entriesOf, workOf } from "./shelves.js";

export function listEarlierWork() {
  const points = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".checkpoint[data-key]")]);
  const hasCells = [...document.querySelectorAll(".cell[data-key] .cell-input")].some((part) => !part.closest("[hidden]"));
  const [list, summary] = [make("details", "work-earlier"), make("summary", "")];
  let shown = "[]";
  watch(() => {
    const entries = entriesOf(workOf()).filter(({ shelf, key, record }) =>
      shelf === ANSWERS ? !points.some((point) => answers(point, key, record) && shows(point, key)) : !hasCells,
    );
    if (JSON.stringify(entries) === shown) return;
    shown = JSON.stringify(entries);
    const focused = list.contains(document.activeElement);
    summary.textContent = say("page.work.earlier", { count: entries.length });
    list.replaceChildren(summary, ...entries.map(discardable));
    if (!entries.length) list.remove();
    else if (!list.isConnected) document.querySelector(".prose")?.append(list);
    if (focused) summary.focus();
  });
}

/** An answer to an earlier form may not fit, as when its choice is gone. @param {HTMLElement} point @param {string} key */
function shows(point, key) {
  const hasSettings = point.querySelector(".checkpoint-given:not([hidden])");
  return key === point.dataset.key || hasSettings || readForm(point).answer?.some(Boolean);
}

/** @param {import("./shelves.js").Entry} entry */
function discardable(entry) {
  const [section, discard] = [drawEntry(entry, "b"), make("button", "", say("page.work.discard"))];
  discard.addEventListener("click", () => store(entry.shelf, { [entry.key]: undefined }));
  section.append(discard);
  return section;
}
