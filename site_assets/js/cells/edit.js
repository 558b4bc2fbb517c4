// What the reader has made of one cell's code, kept between visits and in step with other tabs.

import { Slot, store } from "../saved.js";

/**
 * @typedef {object} SavedEdit
 * @property {string} label The cell's, by which the edit finds it after the author changes it.
 * @property {string} original
 * @property {string} [code] Absent after Reset.
 * @property {string} [discarded] What Reset replaced.
 */

export const EDITS = "edits-v1";

export class Edit {
  /** @type {string | undefined} What Reset replaced, until the next edit. */
  discarded;
  #slot;
  #show;

  /**
   * @param {HTMLElement} cell @param {string} original
   * @param {() => void} show Called after every change, whichever tab made it.
   */
  constructor(cell, original, show) {
    this.key = cell.dataset.key ?? "";
    this.label = cell.id || (cell.closest(".checkpoint[data-labelled]")?.id ?? cell.dataset.asked ?? "");
    this.original = this.code = original;
    this.#slot = new Slot(EDITS, this.key);
    this.#show = show;
  }

  get saved() {
    return this.#slot.saved;
  }

  /** Takes up the edit of an earlier visit, and from now on those of other tabs. */
  follow() {
    this.#slot.follow((record) => {
      this.code = textOf(record?.code) ?? this.original;
      this.discarded = textOf(record?.discarded);
      this.#show();
    });
  }

  /** @param {string} code @param {string} [discarded] */
  change(code, discarded) {
    this.code = code;
    this.discarded = discarded;
    this.#slot.save(this.#record());
    this.#show();
  }

  reset() {
    this.change(this.original, this.code === this.original ? undefined : this.code);
  }

  /** Takes the code that is stored under another key, and leaves its own there. @param {string} key @param {string} code */
  exchange(key, code) {
    const own = this.code === code ? undefined : this.#record();
    this.change(code);
    if (this.saved) store(EDITS, { [key]: own?.code === undefined ? undefined : own });
  }

  /** @returns {SavedEdit | undefined} */
  #record() {
    const { label, original, code, discarded } = this;
    if (code !== original) return { label, original, code };
    return discarded === undefined ? undefined : { label, original, discarded };
  }
}

/** Storage may hold anything. @param {unknown} value */
function textOf(value) {
  return typeof value === "string" ? value : undefined;
}
