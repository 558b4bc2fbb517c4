// One page's work as plain data, whether it comes from storage or from a file. Neither is trusted.

import { EDITS } from "../cells/edit.js";
import { ANSWERS } from "../checkpoints/answer.js";
import { held } from "../saved.js";

/** What each edit and answer was a reply to. Its "page" says whose shelves these are. */
export const QUESTIONS = "questions-v1";

/** @typedef {Record<string, Record<string, any>>} Work The records of each shelf, by key. */
/**
 * @typedef {object} Question
 * @property {string} [name] Such as "Checkpoint 2".
 * @property {string} [html]
 * @property {string[]} [choices] The HTML of each, by letter.
 * @property {string} [point] For an exercise's code, the key of its checkpoint.
 * @property {number} [place] Its order in the page.
 * @property {boolean} [changed] The page no longer has it in this form.
 */
/** @typedef {{shelf: string, key: string, record: any, question?: Question, solved: boolean}} Entry */

const KEY = /^[0-9a-f]{12}( \d+)?$/;

/** @typedef {(value: unknown) => boolean} Test */
/** @type {Record<string, Test>} */
const is = {
  text: (value) => typeof value === "string",
  texts: (value) => Array.isArray(value) && value.every(is.text),
  flag: (value) => typeof value === "boolean",
  number: Number.isFinite,
};
/** @type {Record<string, Record<string, Test>>} */
const FIELDS = {
  [EDITS]: { label: is.text, original: is.text, code: is.text, time: is.number },
  [ANSWERS]: {
    label: is.text,
    answer: is.texts,
    choices: is.texts,
    link: is.text,
    draft: is.flag,
    solved: is.flag,
    time: is.number,
  },
  [QUESTIONS]: { name: is.text, html: is.text, choices: is.texts, point: is.text, place: is.number, changed: is.flag },
};

/** @param {string} [url] Of another page of the book. @returns {Work} */
export function workOf(url) {
  return cleaned(Object.fromEntries(Object.keys(FIELDS).map((shelf) => [shelf, held(shelf, url)])));
}

/** Only the records that hold something, and only their known fields. @param {any} work @returns {Work} */
export function cleaned(work) {
  const shelves = Object.entries(FIELDS).map(([shelf, fields]) => {
    const found = Object.entries(work?.[shelf] ?? {}).filter(([key]) => KEY.test(key));
    /** @type {[string, any][]} */
    const known = found.map(([key, record]) => {
      const names = Object.keys(fields).filter((name) => fields[name](record?.[name]));
      return [key, Object.fromEntries(names.map((name) => [name, record[name]]))];
    });
    return [shelf, Object.fromEntries(known.filter(([, one]) => shelf === QUESTIONS || givenIn(one) || one.solved))];
  });
  return Object.fromEntries(shelves);
}

/** What the reader wrote or chose, as text by which to compare it, or "". @param {any} record */
export function givenIn(record) {
  const given = record?.code ?? record?.link ?? (record?.answer?.some?.(Boolean) ? record.answer : undefined);
  return given === undefined ? "" : JSON.stringify(given);
}

/** A version that was set aside has its key, a space and a number. @param {string} key */
export function ownKey(key) {
  return key.split(" ")[0];
}

/** Whether the checkpoint has been answered since, in a later form. @param {string} key @param {Work[string]} answers */
export function isOvertaken(key, answers) {
  const { label, time = 0 } = answers[key];
  const rivals = Object.entries(answers).filter(([other, record]) => other === ownKey(other) && record?.label === label);
  return Boolean(label) && key === ownKey(key) && rivals.some(([, record]) => record.time > time);
}

/** The pieces of work, in the page's order. An exercise's code and its verdict are one. @param {Work} work */
export function entriesOf({ [EDITS]: edits, [ANSWERS]: answers, [QUESTIONS]: questions }) {
  /** @type {Entry[]} */
  const entries = Object.entries(edits).map(([key, record]) => {
    const question = questions[ownKey(key)];
    return { shelf: EDITS, key, record, question, solved: key === ownKey(key) && answers[question?.point]?.solved };
  });
  const coded = new Set(entries.map(({ question }) => question?.point));
  for (const [key, record] of Object.entries(answers)) {
    const question = questions[ownKey(key)];
    const tells = givenIn(record) || (key === ownKey(key) && question && !question.changed && !coded.has(key));
    if (tells && !isOvertaken(key, answers)) entries.push({ shelf: ANSWERS, key, record, question, solved: record.solved });
  }
  const place = (/** @type {Entry} */ { question }) => question?.place ?? Number.MAX_SAFE_INTEGER;
  return entries.sort((a, b) => place(a) - place(b) || a.key.length - b.key.length);
}
