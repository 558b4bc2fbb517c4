// The reader's work: shelves of named records, shared by every tab that has this page open.
// Tabs follow each other's saves, and none destroys a record that it has not shown.

import { keep, load } from "./storage.js";

/** @type {(() => void)[]} */
const watchers = [];

// A tab that was asleep or in the history may have missed "storage".
for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, catchUp);

function catchUp() {
  for (const watcher of watchers) watcher();
}

/** Calls `watcher` now, and whenever the shelves may have changed. @param {() => void} watcher */
export function watch(watcher) {
  watchers.push(watcher);
  watcher();
}

/** @param {string} shelf Its name ends with the format's version. @returns {Record<string, any>} */
export function records(shelf) {
  const stored = load("localStorage", shelf);
  return stored?.constructor === Object ? stored : {};
}

/**
 * Makes all the changes or none, and shows them. An undefined record is removed.
 * @param {string} shelf @param {Record<string, object | undefined>} changes
 */
export function store(shelf, changes) {
  queueMicrotask(catchUp);
  return keep("localStorage", shelf, { ...records(shelf), ...changes });
}

/** One record, which one part of the page shows. */
export class Slot {
  /** Whether storage holds what is on show. It may be blocked or full. */
  saved = true;
  /** @type {string | undefined} The stored record as this tab last saw it. */
  #seen;

  /** @param {string} shelf @param {string} key */
  constructor(shelf, key) {
    this.shelf = shelf;
    this.key = key;
  }

  /** @param {(record: any) => void} show Gets the record now, and when another tab changes it. */
  follow(show) {
    watch(() => {
      const record = records(this.shelf)[this.key];
      if (!this.saved || JSON.stringify(record) === this.#seen) return;
      this.#seen = JSON.stringify(record);
      show(record);
    });
  }

  /** A stored record that this tab never showed moves to "KEY TIME". @param {object} [fields] */
  save(fields) {
    const time = Date.now();
    const record = fields && { ...fields, time };
    const stored = records(this.shelf)[this.key];
    const unseen = JSON.stringify(stored) === this.#seen ? {} : { [`${this.key} ${time}`]: stored };
    const stands = store(this.shelf, { ...unseen, [this.key]: record });
    if (stands) this.#seen = JSON.stringify(record);
    this.saved = stands || !record;
  }
}
