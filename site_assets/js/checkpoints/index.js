// Takes the reader's answers, shows their verdicts, and remembers them.

import { make, partOf } from "../dom.js";
import { records, store } from "../saved.js";
import { say } from "../words.js";
import { graded, judgeChoice, judgeLab, judgeNumber } from "./judging.js";

/** @typedef {import("../lab/lab.js").Lab} Lab */
/** @typedef {import("./judging.js").Verdict} Verdict */

const ANSWERS = "answers-v1";
const SHOWN_FEEDBACK = "[data-shown] > .choice-feedback, .checkpoint-mistake[data-shown]";

/** @param {Map<string, Lab>} labs */
export function startCheckpoints(labs) {
  const saved = records(ANSWERS);
  for (const element of document.querySelectorAll(".checkpoint[data-key]")) {
    const point = /** @type {HTMLElement} */ (element);
    const record = saved[point.dataset.key ?? ""];
    const form = point.querySelector(":scope > form");
    if (form instanceof HTMLFormElement) listenToForm(point, form, labs, record?.answer);
    else listenToExercise(point);
    point.toggleAttribute("data-solved", record?.solved === true);
    const solution = point.querySelector(":scope > .checkpoint-solution");
    const reveal = () => point.toggleAttribute("data-revealed", solution?.hasAttribute("open"));
    solution?.addEventListener("toggle", reveal);
    reveal();
  }
}

/** @param {HTMLElement} point */
function listenToExercise(point) {
  point.querySelector(":scope > .cell")?.addEventListener("cell", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    if (detail) conclude(point, graded(detail.passed, detail.verdict));
    else show(point, undefined);
  });
}

/**
 * @param {HTMLElement} point @param {HTMLFormElement} form @param {Map<string, Lab>} labs
 * @param {unknown} earlier The saved answer.
 */
function listenToForm(point, form, labs, earlier) {
  const inputs = [...form.querySelectorAll("input")].filter((input) => input.name);
  const judge = () =>
    form.dataset.range ? judgeNumber(point, form, inputs[0].value) : judgeChoice(point, inputs);
  const lab = labs.get(form.dataset.task ?? "");

  form.addEventListener("input", () => show(point, undefined));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!lab) {
      const given = inputs.filter((input) => input.type === "text" || input.checked);
      return conclude(point, judge(), given.map((input) => input.value));
    }
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    show(point, { tone: "plain", text: say("checkpoint.checking") });
    conclude(point, await judgeLab(lab, form.dataset.tests ?? ""));
    form.ariaBusy = "false";
  });

  if (Array.isArray(earlier) && earlier.length && inputs.length) {
    for (const input of inputs) {
      if (input.type === "text") input.value = String(earlier[0]);
      else input.checked = earlier.includes(input.value);
    }
    show(point, judge(), false);
  }
}

/** @param {HTMLElement} point @param {Verdict} verdict @param {string[]} [answer] */
function conclude(point, verdict, answer) {
  show(point, verdict);
  if (verdict.tone === "right") {
    point.toggleAttribute("data-solved", true);
    point.querySelector(":scope > .checkpoint-solution[data-explains]")?.setAttribute("open", "");
  }
  store(ANSWERS, { [point.dataset.key ?? ""]: { answer, solved: point.hasAttribute("data-solved") } });
}

/** @param {HTMLElement} point @param {Verdict | undefined} verdict @param {boolean} [aloud] */
function show(point, verdict, aloud = true) {
  const status = partOf(point, ":scope > .checkpoint-verdict");
  const feedback = verdict?.feedback ?? [];
  for (const part of point.querySelectorAll(".choice, .checkpoint-mistake")) {
    part.toggleAttribute("data-shown", feedback.includes(part));
  }
  point.dataset.verdict = verdict?.tone ?? "";
  status.ariaLive = aloud ? "polite" : "off";
  status.replaceChildren();
  if (!verdict) return;
  if (verdict.tone !== "plain") status.append(make("b", "", say(`checkpoint.${verdict.tone}`)), " ");
  status.append(verdict.text);
  // The feedback stands by its choice, so a screen reader gets a copy here.
  const spoken = [...point.querySelectorAll(SHOWN_FEEDBACK)].map(plainText);
  if (spoken.length) status.append(make("span", "spoken", ` ${spoken.join(" ")}`));
}

/** @param {Element} element */
function plainText(element) {
  const copy = /** @type {Element} */ (element.cloneNode(true));
  for (const part of copy.querySelectorAll("[aria-hidden=true], annotation")) part.remove();
  return copy.textContent;
}
