// Web storage that may be blocked or full. Each key belongs to one page.

import { config } from "./config.js";

/** @typedef {"localStorage" | "sessionStorage"} Area */

export const inBook = config.url !== undefined;
export const root = new URL(config.root || ".", location.href);

/** @param {string} url A page's, from the book's root. */
export function addressOf(url) {
  return new URL(`./${url.replace(/[%#?]/g, encodeURIComponent)}`, root);
}

/**
 * What a page's keys begin with. Some hosts drop ".html", so in a book it is not the address bar's.
 * @param {string} [url] Without it, this page.
 */
function prefixOf(url = config.url) {
  return `labpress:${(inBook ? addressOf(url) : location).pathname.replace(/index\.html$/, "")}:`;
}

/** @param {Area} area @param {string} key @param {string} [url] @returns {any} The stored value, or undefined. */
export function load(area, key, url) {
  try {
    return JSON.parse(window[area].getItem(prefixOf(url) + key) ?? "");
  } catch {
    return undefined;
  }
}

/** @param {Area} area @param {string} key @param {unknown} value @param {string} [url] @returns Whether it was kept. */
export function keep(area, key, value, url) {
  try {
    window[area].setItem(prefixOf(url) + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** What every page on this origin has stored under a key. @param {string} key @returns {any[]} */
export function loadAll(key) {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith("labpress:") && name.endsWith(`:${key}`));
    return names.map((name) => JSON.parse(localStorage[name]));
  } catch {
    return [];
  }
}
