// Reaches the work on every page of the book.
//
// On file://, Firefox gives each file a storage of its own, so there each page is opened in a hidden
// frame and asked. That cannot be the only way: WebKit shares storage among files, but not with frames.

import { plainText } from "../checkpoints/form.js";
import { config } from "../config.js";
import { partOf } from "../dom.js";
import { loadAsset } from "../runtime/assets.js";
import { addressOf, inBook, loadAll, root } from "../storage.js";
import { merge } from "./merge.js";
import { questions, title } from "./questions.js";
import { cleaned, QUESTIONS, workOf } from "./shelves.js";

/** @typedef {{url: string, title: string, keys?: string[]}} Page The keys are those of its cells and questions. */

const ERRAND = "#labpress-work";
const PATIENCE = 20_000; // ms; a frame gives no sign if its file is missing
const AT_ONCE = 6;

const apart = location.protocol === "file:" && /Gecko\/\d/.test(navigator.userAgent);
/** Whether this page is open only to be asked. */
export const onErrand = apart && parent !== window && location.hash === ERRAND;

export const thisPage = { url: config.url ?? "index.html", title };

/** @returns {Promise<{title: string, pages: Page[]}>} */
export async function openBook() {
  if (!inBook) {
    const parts = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(":is(.cell, .checkpoint)[data-key]")]);
    const keys = parts.flatMap(({ dataset: { key = "", asked = key } }) => [key, asked]);
    return { title, pages: [{ ...thisPage, keys }] };
  }
  const { pages } = await loadAsset(`${config.root}book.js?${Date.now()}`);
  return { title: plainText(partOf(document.body, ".book-title")), pages };
}

/** Those of this book that have stored work, though they may since have been renamed. @returns {Page[]} */
export function pagesWithWork() {
  const pages = inBook ? loadAll(QUESTIONS).map((notes) => notes?.page) : [];
  return pages.filter((page) => page?.root === root.pathname && typeof page.url === "string");
}

/** @param {Page} page @returns {Promise<import("./shelves.js").Work | undefined>} Nothing if it is out of reach. */
export async function collect({ url }) {
  if (url === thisPage.url) return cleaned({ ...workOf(), [QUESTIONS]: questions() });
  return apart ? ask(url, null) : workOf(url);
}

/** @param {Page} page @param {unknown} work @returns {Promise<import("./merge.js").Fate[] | undefined>} */
export async function deliver({ url }, work) {
  if (url !== thisPage.url) return apart ? ask(url, work) : merge(work, url);
  const fates = merge(work);
  questions(); // the file may be from another edition
  return fates;
}

export function runErrand() {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => port1.postMessage(data ? merge(data) : workOf());
  parent.postMessage(ERRAND, "*", [port2]);
}

const lanes = Array.from({ length: AT_ONCE }, () => Promise.resolve());

/** @param {string} url @param {unknown} work @returns {Promise<any>} */
function ask(url, work) {
  const reply = (lanes.shift() ?? Promise.resolve()).then(() => askNow(url, work));
  lanes.push(reply);
  return reply;
}

/** @param {string} url @param {unknown} work @returns {Promise<any>} */
function askNow(url, work) {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: addressOf(url) + ERRAND });
  const over = new AbortController();
  return new Promise((resolve) => {
    const greet = (/** @type {MessageEvent} */ { source, ports: [port] }) => {
      if (source !== frame.contentWindow || !port) return;
      port.onmessage = ({ data }) => resolve(data);
      port.postMessage(work);
    };
    addEventListener("message", greet, { signal: over.signal });
    setTimeout(resolve, PATIENCE);
    document.body.append(frame);
  }).finally(() => (over.abort(), frame.remove()));
}
