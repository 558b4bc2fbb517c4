// Whether an answer is right.

import { messageOf, say } from "../words.js";
import { readings } from "./numbers.js";

/** @typedef {import("../lab/lab.js").Lab} Lab */
/** @typedef {{tone: "right" | "wrong" | "plain", text: string, feedback?: Element[]}} Verdict */

/** @param {boolean} right @param {string} [reason] @param {Element[]} [feedback] @returns {Verdict} */
export function graded(right, reason = "", feedback = []) {
  return { tone: right ? "right" : "wrong", text: reason, feedback };
}

/** @param {HTMLElement} point @param {HTMLInputElement[]} inputs @returns {Verdict} */
export function judgeChoice(point, inputs) {
  const chosen = inputs.flatMap((input) => (input.checked && input.closest(".choice")) || []);
  if (!chosen.length) return { tone: "plain", text: say("checkpoint.no_choice") };
  if (point.dataset.kind === "predict") return { tone: "plain", text: say("checkpoint.committed") };
  const wrong = chosen.filter((choice) => !choice.hasAttribute("data-right"));
  if (wrong.length) return graded(false, "", wrong);
  const complete = chosen.length === point.querySelectorAll(".choice[data-right]").length;
  return complete ? graded(true, "", chosen) : graded(false, say("checkpoint.incomplete"));
}

/** @param {HTMLElement} point @param {HTMLElement} form @param {string} text @returns {Verdict} */
export function judgeNumber(point, form, text) {
  const numbers = readings(text, document.documentElement.lang);
  if (!numbers.length) return { tone: "plain", text: say("checkpoint.no_number") };
  const holds = (/** @type {Element} */ element) => {
    const [low, high] = String(element.getAttribute("data-range")).split(" ").map(Number);
    return numbers.some((number) => low <= number && number <= high);
  };
  if (holds(form)) return graded(true);
  const number = String(Number(numbers[0].toPrecision(12)));
  const reason = number === text.trim() ? "" : say("checkpoint.read_as", { number });
  return graded(false, reason, [...point.querySelectorAll(".checkpoint-mistake")].filter(holds));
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
