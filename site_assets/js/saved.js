// The reader's work: shelves of named records, shared by every tab that has this page open.
// Tabs follow each other's saves, and none destroys a record that it has not shown.

import { config } from "./config.js";
import { keep, load } from "./storage.js";

/** @type {(() => void)[]} */
const watchers = [];
/** @type {Record<string, Record<string, object>>} By shelf, this page's records that storage refused. */
const refused = {};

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

/**
 * @param {string} shelf Its name ends with the format's version.
 * @param {string} [url] Of another page of the book. @returns {Record<string, any>}
 */
export function records(shelf, url) {
  const stored = load("localStorage", shelf, url);
  return stored?.constructor === Object ? stored : {};
}

/** The records, with those that only this tab has. @param {string} shelf @param {string} [url] */
export function held(shelf, url = config.url) {
  return { ...records(shelf, url), ...(url === config.url ? refused[shelf] : {}) };
}

/**
 * Makes all the changes or none, and shows them. An undefined record is removed.
 * @param {string} shelf @param {Record<string, object | undefined>} changes @param {string} [url]
 */
export function store(shelf, changes, url = config.url) {
  queueMicrotask(catchUp);
  const kept = keep("localStorage", shelf, { ...records(shelf, url), ...changes }, url);
  if (kept && url === config.url) for (const key of Object.keys(changes)) delete refused[shelf]?.[key];
  return kept;
}

/** One record, which one part of the page shows. */
export class Slot {
  /** @type {string | undefined} The stored record as this tab last saw it. */
  #seen;

  /** @param {string} shelf @param {string} key */
  constructor(shelf, key) {
    this.shelf = shelf;
    this.key = key;
    refused[shelf] ??= {};
  }

  /** Whether storage holds what is on show. It may be blocked or full. */
  get saved() {
    return !refused[this.shelf][this.key];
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
    if (store(this.shelf, { ...unseen, [this.key]: record })) this.#seen = JSON.stringify(record);
    else if (record) refused[this.shelf][this.key] = record;
    else delete refused[this.shelf][this.key];
  }
}
