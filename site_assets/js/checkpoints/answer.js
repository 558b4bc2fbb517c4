// The reader's answer to one checkpoint, kept between visits and in step with other tabs.
// A checkpoint's key changes with its text. The answer outlives that, but "solved" does not.

import { records, Slot, store } from "../saved.js";

/**
 * @typedef {object} SavedAnswer
 * @property {string[]} [answer] What was typed, or the letters of what was ticked. Code is a cell's edit.
 * @property {string[]} [choices] The words of every choice, by letter.
 * @property {boolean} [draft] The answer has changed since it was last checked.
 * @property {boolean} [solved] Some answer was right.
 * @property {string} [label] The checkpoint's, by which the answer finds it after the author changes it.
 */

const ANSWERS = "answers-v1";

export class Answer {
  #slot;
  #label;
  #names;

  /** @param {HTMLElement} point */
  constructor(point) {
    this.#slot = new Slot(ANSWERS, point.dataset.key ?? "");
    this.#label = point.hasAttribute("data-labelled") ? point.id : undefined;
    this.#names = [this.#label, ...(point.dataset.formerly ?? "").split(/[\s,]+/)].filter(Boolean);
  }

  /** @param {(saved: SavedAnswer) => void} show Gets the saved answer now, and when another tab changes it. */
  follow(show) {
    const { key } = this.#slot;
    const label = this.#label;
    const own = this.#stored();
    if (!own) show({ ...this.#earlier(), solved: false });
    else if (own.label !== label) store(ANSWERS, { [key]: { ...own, label } });
    this.#slot.follow((record) => show(record ?? {}));
  }

  /** @param {SavedAnswer} fields */
  save(fields) {
    const solved = fields.solved || this.#stored()?.solved === true;
    this.#slot.save({ ...fields, solved, label: this.#label });
  }

  #stored() {
    return records(ANSWERS)[this.#slot.key];
  }

  /** The latest answer to an earlier form of this checkpoint. */
  #earlier() {
    return Object.entries(records(ANSWERS))
      .filter(([key, record]) => this.#names.includes(key) || this.#names.includes(record?.label))
      .map(([, record]) => record)
      .reduce((latest, record) => (latest?.time > (record?.time ?? 0) ? latest : record), undefined);
  }
}
