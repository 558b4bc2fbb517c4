// Files that the page loads late. Each is a classic script, the one kind of file that file://
// allows. In a single file each is an inert block instead.

import { say } from "../words.js";
import { inflate } from "./inflate.js";
import { fromBase64 } from "./worker/base64.js";

/** A file did not arrive whole. `kind` is the end of its key among the interface's words. */
class AssetError extends Error {
  /** @param {"missing" | "damaged" | "stale"} kind @param {string} path */
  constructor(kind, path) {
    super(say(`runtime.${kind}`, { file: path }));
    this.path = path;
  }
}

/** Whether this script is part of a single file, where it stands between the text and the blocks. */
export const inline = !document.currentScript?.hasAttribute("src");

/** @type {Map<string, Promise<unknown>>} */
const scripts = new Map();
/** Files that failed once. The browser may hold a bad copy, so a retry changes the address. */
const distrusted = new Set();

Object.assign(globalThis, {
  labpressAsset: (/** @type {string} */ _key, /** @type {unknown} */ payload) => {
    // On the element, since a book's script has its own copy of this module.
    Object.assign(document.currentScript ?? {}, { payload });
  },
});

/** The payload of a data asset. @param {string} path @returns {Promise<any>} */
export async function loadAsset(path) {
  const block = await findBlock(path);
  const payload = block ? await readBlock(block) : (await addScript(path)).payload;
  if (payload === undefined) throw distrust("damaged", path);
  return payload;
}

/** Runs a script asset, once. @param {string} path @returns {Promise<unknown>} */
export function loadScript(path) {
  const loading = scripts.get(path) ?? runScript(path);
  scripts.set(path, loading);
  loading.catch(() => scripts.delete(path));
  return loading;
}

/** @param {"missing" | "damaged" | "stale"} kind @param {string} path */
export function distrust(kind, path) {
  distrusted.add(path);
  return new AssetError(kind, path);
}

/** @param {string} path */
async function runScript(path) {
  const block = await findBlock(path);
  const code = block && (await scriptIn(block.textContent ?? "", path));
  let broken = false;
  const notice = (/** @type {ErrorEvent} */ event) => {
    // On file:// an error has no file name.
    broken ||= !event.filename || event.filename.includes(path);
  };
  addEventListener("error", notice);
  try {
    if (code !== null) {
      const script = document.createElement("script");
      script.textContent = code;
      document.head.append(script);
    } else await addScript(path);
  } finally {
    removeEventListener("error", notice);
  }
  if (broken) throw distrust("damaged", path);
}

/** A single file holds its scripts deflated. @param {string} base64 @param {string} path */
async function scriptIn(base64, path) {
  try {
    return await inflate(fromBase64(base64)).text();
  } catch {
    throw distrust("damaged", path);
  }
}

/** @param {string} path @returns {Promise<{payload?: unknown}>} */
function addScript(path) {
  const script = document.createElement("script");
  script.src = distrusted.delete(path) ? `${path}?retry=${Date.now()}` : path;
  return new Promise((resolve, reject) => {
    script.onload = () => resolve(script);
    script.onerror = () => reject(distrust("missing", path));
    document.head.append(script);
  }).finally(() => script.remove());
}

/** The block for `path`, once the parser has passed it. @param {string} path */
async function findBlock(path) {
  if (!inline) return null;
  for (;;) {
    const block = document.querySelector(`script[data-asset="${CSS.escape(path)}"]`);
    if (document.readyState !== "loading" || block?.nextSibling) return block;
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
}

let reading = Promise.resolve();

/** Each block is parsed in a task of its own, to keep the page responsive. @param {Element} block */
async function readBlock(block) {
  await (reading = reading.then(nextTask));
  const text = block.textContent ?? "";
  try {
    return JSON.parse(text.slice(text.indexOf('",') + 2, text.lastIndexOf(")")));
  } catch {
    return undefined;
  }
}

/** @returns {Promise<void>} */
function nextTask() {
  const { port1, port2 } = new MessageChannel(); // timers are slow in a hidden tab
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
