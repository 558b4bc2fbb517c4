// The runtime's packs, still encoded. All workers share them, so a restart downloads nothing.

import { distrust, loadAsset } from "./assets.js";
import { inflate } from "./inflate.js";
import { fromBase85 } from "./worker/base85.js";

/** @typedef {{path: string, size: number}} Part */
/**
 * @typedef {object} Pack
 * @property {string} stamp
 * @property {Part[]} parts
 * @property {number} [size] Its bytes once decompressed. A pack of readable text has none.
 * @property {boolean} [first] Python starts with it.
 * @property {string[]} [modules] An import of one of these fetches it.
 * @property {string[]} [needs] The packs that come with it.
 * @property {string} [partOf] The main pack of its package, which has placeholders for its files.
 * @property {boolean} [forLabs] It is of a package that labs use.
 */

/** @type {Map<string, Promise<unknown>>} */
const parts = new Map();

/** The data of each part. @param {Pack} pack @param {(bytes: number) => void} [onPart] */
export function loadPack(pack, onPart) {
  return Promise.all(
    pack.parts.map(async ({ path, size }) => {
      const loading = parts.get(path) ?? loadPart(path, pack.stamp);
      parts.set(path, loading);
      const data = await loading;
      onPart?.(size);
      return data;
    }),
  );
}

/** @param {unknown[]} encoded A gzipped pack's parts. */
export async function gunzip(encoded) {
  return inflate(fromBase85(encoded), "gzip").arrayBuffer();
}

/** Drops a pack that did not decode, and returns the error for it. @param {Pack} pack */
export function discardPack(pack) {
  for (const { path } of pack.parts) parts.delete(path);
  return pack.parts.map(({ path }) => distrust("damaged", path))[0];
}

/** @param {string} path @param {string} stamp */
async function loadPart(path, stamp) {
  try {
    const payload = await loadAsset(path);
    if (payload?.stamp !== stamp) throw distrust("stale", path);
    return payload.data;
  } catch (error) {
    parts.delete(path);
    throw error;
  }
}
