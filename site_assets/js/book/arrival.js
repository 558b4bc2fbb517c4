// A search's result leads to a section. There its words are marked, and brought into view.

import { targetOf } from "../dom.js";
import { root } from "./files.js";
import { bestOf, fold, spansIn } from "./words.js";

const PARAMETER = "find";
const BLOCKS = "p, li, dt, dd, tr, pre, figcaption, summary, h1, h2, h3, h4, h5, h6, div";
const NOT_SEARCHED = ".katex, .lab-frame, .cell-output, button, script, style, noscript";
const SECTION_HEADINGS = ".prose > :is(h1, h2, h3, h4, h5, h6)";

/** @param {import("./search.js").Section} section @param {string[]} terms */
export function addressOf({ page, id }, terms) {
  const query = new URLSearchParams(terms.map((term) => [PARAMETER, term]));
  const path = page.url.split("/").map(encodeURIComponent).join("/");
  return `${root}${path}?${query}${id && `#${encodeURIComponent(id)}`}`;
}

/** Acts on the terms in this page's address, and then takes them out of it. */
export function markArrival() {
  const address = new URL(location.href);
  const terms = address.searchParams.getAll(PARAMETER).filter(Boolean);
  if (!terms.length) return;
  address.searchParams.delete(PARAMETER);
  history.replaceState(history.state, "", address);
  const start = targetOf(address.hash);
  if (start) start.scrollIntoView();
  else scrollTo(0, 0);

  const blocks = blocksFrom(start);
  const texts = blocks.map((nodes) => nodes.map((node) => node.data).join("").replace(/\s/g, " "));
  const ranges = blocks.map((nodes, n) => spansIn(texts[n], terms).map((span) => rangeIn(nodes, span)));
  CSS.highlights?.set("found", new Highlight(...ranges.flat()));
  addEventListener("pointerdown", () => CSS.highlights?.delete("found"), { once: true });
  const [best] = ranges[bestOf(texts.map(fold), terms)] ?? [];
  // The browser keeps to the address's own target until the page has loaded.
  if (best && document.readyState === "complete") reveal(best);
  else if (best) addEventListener("load", () => setTimeout(reveal, 0, best));
}

/** The text nodes of a section, block by block. @param {Element | null} start */
function blocksFrom(start) {
  const text = /** @type {Element} */ (document.querySelector(".prose"));
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.matches(NOT_SEARCHED) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  );
  walker.currentNode = start ?? text;
  /** @type {Map<Element | null | undefined, Text[]>} */
  const blocks = new Map();
  for (let node; (node = walker.nextNode()); ) {
    if (node instanceof Element && node.matches(SECTION_HEADINGS)) break;
    if (!(node instanceof Text) || node.parentElement?.checkVisibility?.() === false) continue;
    const block = node.parentElement?.closest(BLOCKS);
    if (!blocks.get(block)?.push(node)) blocks.set(block, [node]);
  }
  return [...blocks.values()];
}

/** @param {Text[]} nodes @param {import("./words.js").Span} span */
function rangeIn(nodes, [start, end]) {
  const range = new Range();
  let at = 0;
  for (const node of nodes) {
    if (at <= start && start < at + node.length) range.setStart(node, start - at);
    if (at < end && end <= at + node.length) range.setEnd(node, end - at);
    at += node.length;
  }
  return range;
}

/** @param {Range} range */
function reveal(range) {
  const { top, bottom } = range.getBoundingClientRect();
  if (bottom > 0.8 * innerHeight) scrollBy(0, top - innerHeight / 3);
}
