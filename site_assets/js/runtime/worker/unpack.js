// Getting packs from the page, and turning them into files.

import { ZSTDDecoder } from "zstddec";

import { fromBase64 } from "./base64.js";

/** @typedef {{parts: any[], size?: number}} Delivery */
/** @typedef {Iterable<[string, Uint8Array]>} Files */

/** A pack did not arrive. The page has put the cause in the reader's words. */
export class PackError extends Error {}

/** @type {Map<string, {resolve(delivery: Delivery): void, reject(error: Error): void}>} */
const awaited = new Map();
/** @type {Map<string, Promise<Files>>} Packs on their way, which several requests may want. */
const arriving = new Map();
const [FILE, FOLDER] = [0o100666, 0o40777]; // their modes
const decoder = new ZSTDDecoder();

/** @param {{pack: string, problem?: string} & Delivery} message */
export function deliver(message) {
  const waiter = awaited.get(message.pack);
  awaited.delete(message.pack);
  if (message.problem) waiter?.reject(new PackError(message.problem));
  else waiter?.resolve(message);
}

/** @param {string} name */
export async function packBytes(name) {
  const [{ parts, size }] = await Promise.all([ask("wants", name), decoder.init()]);
  try {
    const bytes = decoder.decode(joined(parts), size);
    if (bytes.length === size) return /** @type {Uint8Array<ArrayBuffer>} */ (bytes);
  } catch {
    // The decoder trapped, which means damage just as a wrong checksum does.
  }
  throw await ask("undecodable", name).catch((problem) => problem);
}

/** @param {Uint8Array[]} parts */
function joined(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((start, part) => (whole.set(part, start), start + part.length), 0);
  return whole;
}

/** @param {string} name @param {boolean} [readable] It is text, and not compressed. */
export function packFiles(name, readable) {
  const files = arriving.get(name) ?? readFiles(name, readable).finally(() => arriving.delete(name));
  arriving.set(name, files);
  return files;
}

/** @param {string} name @param {boolean} [readable] @returns {Promise<Files>} */
async function readFiles(name, readable) {
  if (readable) {
    const [listing] = (await ask("wants", name)).parts;
    return Object.entries(listing).map(([path, text]) => [
      path,
      typeof text === "string" ? new TextEncoder().encode(text) : fromBase64(text.base64),
    ]);
  }
  const bytes = await packBytes(name);
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return index.map(([path, size]) => [path, bytes.subarray(end, (end += size))]);
}

/** Relative paths are the project's. @param {any} system Emscripten's FS @param {Files} files */
export function writeFiles(system, files) {
  // `writeFile` would throw and catch several errors for each of a package's thousands of files.
  const { MEMFS } = system.filesystems;
  const inside = (/** @type {any} */ folder, /** @type {string} */ name, mode = FOLDER) =>
    Object.hasOwn(folder.contents, name) ? folder.contents[name] : MEMFS.createNode(folder, name, mode, 0);
  for (const [path, data] of files) {
    const folders = (path.startsWith("/") ? path : `/project/${path}`).split("/").slice(1);
    const name = String(folders.pop());
    const folder = folders.reduce((outer, inner) => inside(outer, inner), system.root);
    Object.assign(inside(folder, name, FILE), { contents: data, usedBytes: data.length });
  }
}

/** @param {"wants" | "undecodable"} verb @param {string} name @returns {Promise<Delivery>} */
function ask(verb, name) {
  return new Promise((resolve, reject) => {
    awaited.set(name, { resolve, reject });
    postMessage({ [verb]: name });
  });
}
