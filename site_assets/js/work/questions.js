// Notes beside the reader's work what it was a reply to. Any page of the book can then write it
// out, and it still makes sense after the author has changed the question.

import { EDITS } from "../cells/edit.js";
import { ANSWERS, answers } from "../checkpoints/answer.js";
import { plainText } from "../checkpoints/form.js";
import { config } from "../config.js";
import { partOf } from "../dom.js";
import { held, watch } from "../saved.js";
import { keep, root } from "../storage.js";
import { toHtml } from "./plainly.js";
import { ownKey, QUESTIONS } from "./shelves.js";

/** @typedef {import("./shelves.js").Question} Question */

const BLOCKS_ABOVE = 3;
const NOT_TEXT = "h1, h2, h3, h4, h5, h6, figure, details, .cell, .cell-static, .checkpoint";

export const title = document.querySelector('[property="og:title"]')?.getAttribute("content") ?? document.title;

/** @type {Record<string, any>} Those that this tab has made, which storage may have refused. */
let noted = {};

export function noteQuestions() {
  questions();
  // Only for new work, or two tabs with different editions of the page would never agree.
  watch(() => {
    const notes = held(QUESTIONS);
    const keys = Object.keys({ ...held(EDITS), ...held(ANSWERS) }).map(ownKey);
    if (keys.some((key) => !notes[key] && !(key in noted))) questions();
  });
}

/** Brings the notes up to date with the page. */
export function questions() {
  const parts = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(":is(.checkpoint, .cell)[data-key]")]);
  const before = held(QUESTIONS);
  noted = {};
  for (const [stored, record] of Object.entries({ ...held(EDITS), ...held(ANSWERS) })) {
    const key = ownKey(stored);
    const own = parts.find((part) => part.dataset.key === key);
    const part = own ?? parts.find((part) => part.matches(".checkpoint") && answers(part, key, record));
    const now = part && { ...describe(part), place: parts.indexOf(part.closest(".checkpoint") ?? part) };
    const then = own ? now : (before[key] ?? now);
    const changed = !now || String([now.html, now.choices]) !== String([then.html, then.choices]);
    noted[key] = then && { ...then, ...(now && { name: now.name, place: now.place }), changed };
  }
  if (Object.keys({ ...noted, ...before }).length) {
    keep("localStorage", QUESTIONS, { ...noted, page: { root: root.pathname, url: config.url, title } });
  }
  return noted;
}

/** The few blocks that lead up to a cell, where its task is most likely set. @param {Element} cell */
function textAbove(cell) {
  const blocks = [];
  let block = (cell.closest(".cell-static") ?? cell).previousElementSibling;
  for (; block && blocks.length < BLOCKS_ABOVE && !block.matches(NOT_TEXT); block = block.previousElementSibling) {
    blocks.unshift(block);
  }
  return blocks;
}

/** @param {HTMLElement} part @returns {Question} */
function describe(part) {
  const point = /** @type {HTMLElement | null} */ (part.closest(".checkpoint"));
  if (!point || (part !== point && part.parentElement !== point)) {
    return { name: part.getAttribute("aria-label") ?? "", html: toHtml(...textAbove(part)) };
  }
  const head = [...point.querySelectorAll(":scope > .checkpoint-head > :is(b, span:not([class]))")];
  return {
    name: head.map(plainText).filter(Boolean).join(": "),
    html: toHtml(partOf(point, ".checkpoint-question")),
    choices: [...point.querySelectorAll(".choice label > span")].map((label) => toHtml(label)),
    point: part === point ? undefined : point.dataset.key,
  };
}
