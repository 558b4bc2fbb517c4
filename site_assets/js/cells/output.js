// Showing what a run produced. Text stays text, and a panel is rebuilt from known parts alone.

import { make } from "../dom.js";

/** @typedef {import("./runner.js").Output} Output */

const TEXT_KINDS = ["stdout", "stderr", "value", "warning", "error"];
const set = (/** @type {string} */ names) => new Set(names.split(/\s+/));
const ELEMENTS = set(`div span b p dl dt dd details summary table thead tbody tr th td
  svg g path line rect text`);
const ATTRIBUTES = set(`viewBox preserveAspectRatio overflow width height x y x1 x2 y1 y2 dx dy d
  color fill opacity stroke stroke-width stroke-linecap stroke-linejoin stroke-dasharray
  vector-effect text-anchor aria-hidden open`);
const CLASSES = set(`plot plot-head plot-area plot-foot plot-data half labels readout lab-note
  lab-table lab-scroll plain good warning blue orange green purple red teal grey ink grid paper`);
const PLAIN_VALUE = /^[\w\s#%.,+-]*$/; // so no url()
const MOST_TAGS = 50_000;
const DEEPEST = 16;

/** @param {HTMLElement} area @param {Output[]} outputs */
export function showOutputs(area, outputs) {
  let tags = 0;
  const drawn = outputs.map(({ kind, text }) => {
    if (kind !== "panel") return textBlock(kind, text);
    const panel = make("div", "panel");
    tags += text.split("<", MOST_TAGS + 2).length - 1;
    if (tags > MOST_TAGS) return panel;
    const inert = document.createElement("template");
    inert.innerHTML = text;
    copyKnown(inert.content, panel, 0);
    return panel;
  });
  area.replaceChildren(...drawn);
}

/** @param {string} kind @param {string} text */
function textBlock(kind, text) {
  const block = make("pre", TEXT_KINDS.includes(kind) ? kind : "value");
  block.tabIndex = 0;
  block.append(make("samp", "", text));
  return block;
}

/** @param {Node} source @param {Element} target @param {number} depth */
function copyKnown(source, target, depth) {
  for (const node of source.childNodes) {
    if (node instanceof Text) target.append(node.data);
    if (!(node instanceof Element) || !ELEMENTS.has(node.localName) || depth > DEEPEST) continue;
    const copy = document.createElementNS(node.namespaceURI, node.localName);
    for (const { name, value } of node.attributes) {
      if (isKnown(name, value)) copy.setAttribute(name, value);
    }
    copyKnown(node, copy, depth + 1);
    target.append(copy);
  }
}

/** @param {string} name @param {string} value */
function isKnown(name, value) {
  if (name === "class") return value.split(" ").every((word) => CLASSES.has(word));
  if (name === "role") return value === "img" || value === "group";
  if (name === "tabindex") return value === "0";
  return name === "aria-label" || (ATTRIBUTES.has(name) && PLAIN_VALUE.test(value));
}
