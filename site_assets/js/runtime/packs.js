// The runtime's packs, still compressed. All workers share them, so a restart downloads nothing.

import { distrust, loadAsset } from "./assets.js";
import { fromBase85 } from "./base85.js";

/** @typedef {{path: string, size: number}} Part */
/**
 * @typedef {object} Pack
 * @property {string} stamp
 * @property {Part[]} parts
 * @property {number} [size] Its bytes once decompressed. A pack of readable text has none.
 * @property {boolean} [first] Python starts with it.
 * @property {string[]} [modules] An import of one of these fetches it.
 * @property {string[]} [needs] The packs that come with it.
 * @property {string[]} [mayNeed] Others that its compiled modules might import from.
 * @property {boolean} [inMemory] It holds no files, but the tables of a built-in module.
 * @property {string} [partOf] The main pack of its package, which has placeholders for its files.
 * @property {boolean} [forLabs] It is of a package that labs use.
 */

/** @type {Map<string, Promise<unknown>>} */
const parts = new Map();

/** @type {Promise<unknown>} */
let line = Promise.resolve();

/**
 * Downloads these once those of earlier calls have arrived. They would otherwise share the line
 * and all arrive late, whereas now Python can work on the earlier ones meanwhile.
 * @param {Pack[]} packs @param {(bytes: number) => void} [onPart]
 */
export function loadInTurn(packs, onPart) {
  const turn = line;
  const loading = packs.map((pack) => turn.then(() => loadPack(pack, onPart)));
  line = Promise.allSettled(loading);
  return loading;
}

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

/**
 * Through a Response this would take another task, which waits long while the page is loading.
 * @param {any[]} gzipped A pack's parts. @returns {Promise<BlobPart[]>}
 */
export async function gunzip(gzipped) {
  const source = new ReadableStream({
    start(stream) {
      for (const part of gzipped) stream.enqueue(part);
      stream.close();
    },
  });
  const reader = source.pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  for (let chunk; (chunk = (await reader.read()).value); ) chunks.push(chunk);
  return chunks;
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
    return typeof payload.data === "string" ? fromBase85(payload.data) : payload.data;
  } catch (error) {
    parts.delete(path);
    throw error;
  }
}
