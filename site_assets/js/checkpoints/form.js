// The form in which a number is typed or choices are ticked.

import { partOf } from "../dom.js";

/** @typedef {import("./answer.js").SavedAnswer} SavedAnswer */

/** @param {HTMLElement} form */
export function inputsOf(form) {
  return [...form.querySelectorAll("input")].filter((input) => input.name);
}

/** By its button, or by Enter in an input. @param {HTMLElement} form @param {() => unknown} submit */
export function onSubmit(form, submit) {
  partOf(form, ":scope > .checkpoint-bar > button").addEventListener("click", submit);
  for (const input of inputsOf(form)) {
    input.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && submit());
  }
}

/** @param {HTMLElement} form @returns {SavedAnswer} */
export function readForm(form) {
  const given = inputsOf(form).filter((input) => input.type === "text" || input.checked);
  return { answer: given.map((input) => input.value), choices: wordsOfChoices(form) };
}

/**
 * A tick follows its choice's words if the author has moved them, and stays if they were reworded.
 * @param {HTMLElement} form @param {SavedAnswer} saved
 */
export function fillForm(form, { answer, choices }) {
  const given = Array.isArray(answer) ? answer.map(String) : [];
  const now = wordsOfChoices(form);
  const before = Array.isArray(choices) ? choices : now;
  inputsOf(form).forEach((input, place) => {
    if (input.type === "text") return void (input.value = before.length ? "" : (given[0] ?? ""));
    const reworded = before.length === now.length && !now.includes(before[place]);
    const was = reworded || before[place] === now[place] ? place : before.indexOf(now[place]);
    input.checked = given.includes(letterAt(was));
  });
}

/** @param {number} place Of a choice, from 0. */
export function letterAt(place) {
  return place < 26 ? String.fromCharCode(65 + place) : String(place + 1);
}

/** @param {HTMLElement} form */
function wordsOfChoices(form) {
  return [...form.querySelectorAll(".choice")].map((choice) => plainText(partOf(choice, "label > span")));
}

/** The text, with each formula once. @param {Element} element */
export function plainText(element) {
  const copy = /** @type {Element} */ (element.cloneNode(true));
  for (const part of copy.querySelectorAll("[aria-hidden=true], annotation")) part.remove();
  return copy.textContent ?? "";
}
