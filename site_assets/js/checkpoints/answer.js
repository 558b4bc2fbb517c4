// The reader's answer to one checkpoint, kept between visits and in step with other tabs.
// A checkpoint's key changes with its text. The answer outlives that, but "solved" does not.

import { held, Slot, store, watch } from "../saved.js";

/**
 * @typedef {object} SavedAnswer
 * @property {string[]} [answer] What was typed, or the letters of what was ticked. Code is a cell's edit.
 * @property {string[]} [choices] The words of every choice, by letter.
 * @property {string} [link] The state of the lab, for a task.
 * @property {boolean} [draft] The answer has changed since it was last checked.
 * @property {boolean} [solved] Some answer was right.
 * @property {string} [label] The checkpoint's, by which the answer finds it after the author changes it.
 */

export const ANSWERS = "answers-v1";

/**
 * Its label comes first. `asked` stands for the bare question, which is the same with and without solutions.
 * @param {HTMLElement} point
 */
function namesOf(point) {
  const { asked, formerly = "" } = point.dataset;
  return [point.hasAttribute("data-labelled") ? point.id : "", asked, ...formerly.split(/[\s,]+/)].filter(Boolean);
}

/**
 * Whether a record answers this checkpoint, in its present form or an earlier one.
 * @param {HTMLElement} point @param {string} key @param {SavedAnswer} [record]
 */
export function answers(point, key, record) {
  if (key.includes(" ")) return false; // a version that was set aside
  const names = namesOf(point);
  return key === point.dataset.key || names.includes(key) || names.includes(record?.label ?? "");
}

export class Answer {
  #point;
  #slot;
  #label;
  /** @type {string | undefined} */
  #shown;

  /** @param {HTMLElement} point */
  constructor(point) {
    this.#point = point;
    this.#slot = new Slot(ANSWERS, point.dataset.key ?? "");
    [this.#label] = namesOf(point);
  }

  get saved() {
    return this.#slot.saved;
  }

  /** @param {(saved: SavedAnswer) => void} show Gets the saved answer now, and when a tab or a file changes it. */
  follow(show) {
    const { key } = this.#slot;
    const own = held(ANSWERS)[key];
    if (own && own.label !== this.#label) store(ANSWERS, { [key]: { ...own, label: this.#label } });
    this.#slot.follow(() => {});
    watch(() => {
      const latest = this.#latest();
      if (JSON.stringify(latest) === this.#shown) return;
      this.#shown = JSON.stringify(latest);
      show(latest);
    });
  }

  /** @param {SavedAnswer} fields */
  save(fields) {
    this.#slot.save({ ...fields, solved: fields.solved || this.#latest().solved, label: this.#label });
    this.#shown = JSON.stringify(this.#latest());
  }

  /** @returns {SavedAnswer} */
  #latest() {
    const all = held(ANSWERS);
    const own = all[this.#slot.key];
    const latest = Object.entries(all)
      .filter(([key, record]) => answers(this.#point, key, record))
      .reduce((best, [, record]) => (!best || record?.time > (best.time ?? 0) ? record : best), own);
    return { ...latest, solved: own?.solved === true };
  }
}
