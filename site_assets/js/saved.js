// Named records in the page's storage. Each write starts from what is stored, for other tabs' sake.

import { keep, load } from "./storage.js";

/** @param {string} shelf Its name ends with the format's version. @returns {Record<string, any>} */
export function records(shelf) {
  const stored = load("localStorage", shelf);
  return stored?.constructor === Object ? stored : {};
}

/** An undefined record is removed. @param {string} shelf @param {string} key @param {object} [record] */
export function save(shelf, key, record) {
  return keep("localStorage", shelf, { ...records(shelf), [key]: record });
}
