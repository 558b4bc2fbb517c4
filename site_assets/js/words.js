// The interface's words, which the builder puts in the page's settings.

import { config } from "./config.js";

/** @param {string} key @param {Record<string, unknown>} [values] @returns {string} */
export function say(key, values = {}) {
  const words = String(config.words?.[key] ?? key);
  return words.replace(/\{(\w+)\}/g, (slot, name) => String(values[name] ?? slot));
}

/** What to tell the reader of anything thrown. @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
