// Whether an answer is right.

import { messageOf, say } from "../words.js";
import { inputsOf } from "./form.js";
import { readNumber, speaksOfPercent } from "./numbers.js";

/** @typedef {import("../lab/lab.js").Lab} Lab */
/** @typedef {{tone: "right" | "wrong" | "plain", text: string, feedback?: Element[]}} Verdict */

/** @param {boolean} right @param {string} [reason] @param {Element[]} [feedback] @returns {Verdict} */
export function graded(right, reason = "", feedback = []) {
  return { tone: right ? "right" : "wrong", text: reason, feedback };
}

/** The verdict on any answer, while the solution is not published. @type {Verdict} */
export const KEPT = { tone: "plain", text: say("checkpoint.kept") };

/** @param {HTMLElement} point */
export function isWithheld(point) {
  return point.hasAttribute("data-withheld");
}

/** @param {HTMLElement} point @param {HTMLElement} form */
export function judgeForm(point, form) {
  const inputs = inputsOf(form);
  return point.dataset.kind === "number" ? judgeNumber(point, form, inputs[0].value) : judgeChoice(point, inputs);
}

/** @param {HTMLElement} point @param {HTMLInputElement[]} inputs @returns {Verdict} */
function judgeChoice(point, inputs) {
  const chosen = inputs.flatMap((input) => (input.checked && input.closest(".choice")) || []);
  if (!chosen.length) return { tone: "plain", text: say("checkpoint.no_choice") };
  if (isWithheld(point)) return KEPT;
  if (point.dataset.kind === "predict") return { tone: "plain", text: say("checkpoint.committed") };
  const wrong = chosen.filter((choice) => !choice.hasAttribute("data-right"));
  if (wrong.length) return graded(false, "", wrong);
  const complete = chosen.length === point.querySelectorAll(".choice[data-right]").length;
  return complete ? graded(true, "", chosen) : graded(false, say("checkpoint.incomplete"));
}

/** @param {HTMLElement} point @param {HTMLElement} form @param {string} text @returns {Verdict} */
function judgeNumber(point, form, text) {
  const typed = readNumber(text, document.documentElement.lang);
  if (!typed) return { tone: "plain", text: say("checkpoint.no_number") };
  if (isWithheld(point)) return KEPT;
  const numbers = typed.percent ? meaningsOfPercent(typed.value, point, form) : [typed.value];
  if (!numbers.length) return graded(false, say("checkpoint.no_percent"));
  const holds = (/** @type {Element} */ element) => {
    const [low, high] = rangeOf(element);
    return numbers.some((number) => low <= number && number <= high);
  };
  if (holds(form)) return graded(true);
  const number = String(Number(numbers[0].toPrecision(12)));
  const reason = number === text.trim() ? "" : say("checkpoint.read_as", { number });
  return graded(false, reason, [...point.querySelectorAll(".checkpoint-mistake")].filter(holds));
}

/**
 * "25%" is 0.25, unless the answer is a count. It is 25 if the question speaks of per cent.
 * @param {number} value @param {HTMLElement} point @param {HTMLElement} form
 */
function meaningsOfPercent(value, point, form) {
  const [low, high] = rangeOf(form).map((end) => Number(end.toPrecision(12)));
  const isCount = low === high && Number.isInteger(low) && Math.abs(low) > 1;
  const question = [...point.querySelectorAll(":scope > :is(.checkpoint-head, .checkpoint-question)")];
  const asked = question.some((part) => speaksOfPercent(part.textContent ?? "", document.documentElement.lang));
  return [...(isCount ? [] : [value / 100]), ...(asked ? [value] : [])];
}

/** @param {Element} element */
function rangeOf(element) {
  return String(element.getAttribute("data-range")).split(" ").map(Number);
}

/** @param {Lab} lab @param {string} tests @returns {Promise<Verdict>} */
export async function judgeLab(lab, tests) {
  try {
    // In the labs' own Python, which is warm and out of reach of the reader's code.
    const reply = await lab.ask({ op: "task", subject: lab.name, tests });
    return graded(reply.passed, reply.verdict);
  } catch (error) {
    return { tone: "plain", text: say("checkpoint.unchecked", { cause: messageOf(error) }) };
  }
}
