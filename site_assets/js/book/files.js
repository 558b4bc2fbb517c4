// The book's texts and previews, which are loaded only when they are wanted.

import { config } from "../config.js";
import { loadAsset } from "../runtime/assets.js";

/** @typedef {{search: string[], previews: Record<string, string>}} Listing */

/** The way from this page to the book's root. */
export const root = String(config.root ?? "");

/** @type {Promise<Listing> | undefined} */
let listing;
/** @type {Map<string, Promise<any>>} */
const files = new Map();

/** Which files the book has now: it may have been updated since this page was opened. */
export function loadListing() {
  const earlier = listing;
  listing = loadAsset(`${root}book.js?${Date.now()}`).catch((error) => earlier ?? Promise.reject(error));
  return listing;
}

/** A file is loaded and prepared once. @template T @param {string} path @param {(payload: any) => T} prepare @returns {Promise<T>} */
export function loadFile(path, prepare) {
  const file = files.get(path) ?? loadAsset(root + path).then(prepare);
  files.set(path, file);
  file.catch(() => files.delete(path));
  return file;
}

/** The HTML of a page's equations and figures, by id. @param {string} url @returns {Promise<Map<string, string>>} */
export function loadPreviews(url) {
  /** @param {Listing} listed */
  const load = async ({ previews }) =>
    url in previews ? loadFile(previews[url], (byId) => new Map(Object.entries(byId))) : new Map();
  return listing ? listing.then(load).catch(() => loadListing().then(load)) : loadListing().then(load);
}
