// Takes the reader's answers and shows their verdicts. A verdict goes when its answer changes.

import { make, partOf } from "../dom.js";
import { say } from "../words.js";
import { Answer } from "./answer.js";
import { fillForm, onSubmit, plainText, readForm } from "./form.js";
import { graded, isWithheld, judgeForm, judgeLab, KEPT } from "./judging.js";

/** @typedef {import("../lab/lab.js").Lab} Lab */
/** @typedef {import("./judging.js").Verdict} Verdict */

const SHOWN_FEEDBACK = "[data-shown] > .choice-feedback, .checkpoint-mistake[data-shown]";

/** @param {Map<string, Lab>} labs */
export function startCheckpoints(labs) {
  for (const element of document.querySelectorAll(".checkpoint[data-key]")) {
    const point = /** @type {HTMLElement} */ (element);
    const answer = new Answer(point);
    const form = /** @type {HTMLElement | null} */ (point.querySelector(":scope > .checkpoint-form"));
    const lab = labs.get(form?.dataset.task ?? "");
    if (!form) listenToExercise(point, answer);
    else if (lab) listenToTask(point, answer, form, lab);
    else listenToForm(point, answer, form);

    answer.follow((saved) => {
      point.toggleAttribute("data-solved", saved.solved === true);
      if (lab) offerSettings(point, lab, saved.link);
      if (!form || lab) return;
      fillForm(form, saved);
      const checked = !saved.draft && readForm(form).answer?.some(Boolean);
      show(point, checked ? judgeForm(point, form) : undefined, false);
    });

    const solution = point.querySelector(":scope > .checkpoint-solution");
    const reveal = () => point.toggleAttribute("data-revealed", Boolean(solution?.hasAttribute("open")));
    solution?.addEventListener("toggle", reveal);
    reveal();
  }
}

/** @param {HTMLElement} point @param {Answer} answer */
function listenToExercise(point, answer) {
  point.querySelector(":scope > .cell")?.addEventListener("cell", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    if (detail && !isWithheld(point)) conclude(point, answer, graded(detail.passed, detail.verdict));
    else show(point, undefined);
  });
}

/** @param {HTMLElement} point @param {Answer} answer @param {HTMLElement} form @param {Lab} lab */
function listenToTask(point, answer, form, lab) {
  let changed = false;
  lab.addEventListener("input", () => {
    changed = true;
    if (form.ariaBusy !== "true" && point.dataset.verdict) show(point, undefined);
  });
  onSubmit(form, async () => {
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    show(point, { tone: "plain", text: say("checkpoint.checking") });
    let verdict;
    do {
      changed = false;
      await lab.accepted();
      verdict = isWithheld(point) ? KEPT : await judgeLab(lab, form.dataset.tests ?? "");
    } while (changed);
    conclude(point, answer, verdict, { link: lab.link });
    offerSettings(point, lab, lab.link);
    form.ariaBusy = "false";
  });
}

/** A saved state is opened only when the reader asks. @param {HTMLElement} point @param {Lab} lab @param {unknown} link */
function offerSettings(point, lab, link) {
  const given = partOf(point, ":scope > .checkpoint-form .checkpoint-given");
  given.hidden = typeof link !== "string";
  given.setAttribute("href", `#${lab.id}${given.hidden ? "" : `?${link}`}`);
}

/** @param {HTMLElement} point @param {Answer} answer @param {HTMLElement} form */
function listenToForm(point, answer, form) {
  form.addEventListener("input", () => {
    show(point, undefined);
    answer.save({ ...readForm(form), draft: true, solved: point.hasAttribute("data-solved") });
    if (!answer.saved) show(point, { tone: "plain", text: say("checkpoint.unkept") });
  });
  onSubmit(form, () => conclude(point, answer, judgeForm(point, form), readForm(form)));
}

/** @param {HTMLElement} point @param {Answer} answer @param {Verdict} verdict @param {object} [given] */
function conclude(point, answer, verdict, given) {
  show(point, verdict);
  if (verdict.tone === "right") {
    point.querySelector(":scope > .checkpoint-solution[data-explains]")?.setAttribute("open", "");
  }
  answer.save({ ...given, solved: point.hasAttribute("data-solved") });
  if (answer.saved) return;
  show(point, { ...verdict, text: `${verdict === KEPT ? "" : verdict.text} ${say("checkpoint.unkept")}` });
}

/** @param {HTMLElement} point @param {Verdict | undefined} verdict @param {boolean} [aloud] */
function show(point, verdict, aloud = true) {
  const status = partOf(point, ":scope > .checkpoint-verdict");
  const feedback = verdict?.feedback ?? [];
  for (const part of point.querySelectorAll(".choice, .checkpoint-mistake")) {
    part.toggleAttribute("data-shown", feedback.includes(part));
  }
  point.dataset.verdict = verdict?.tone ?? "";
  if (verdict?.tone === "right") point.toggleAttribute("data-solved", true);
  status.ariaLive = aloud ? "polite" : "off";
  status.replaceChildren();
  if (!verdict) return;
  if (verdict.tone !== "plain") status.append(make("b", "", say(`checkpoint.${verdict.tone}`)), " ");
  status.append(verdict.text);
  // The feedback stands by its choice, so a screen reader gets a copy here.
  const spoken = [...point.querySelectorAll(SHOWN_FEEDBACK)].map(plainText);
  if (spoken.length) status.append(make("span", "spoken", ` ${spoken.join(" ")}`));
}
