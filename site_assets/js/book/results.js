// One result of a search: where it is, and the words around what was found.

import { make } from "../dom.js";
import { addressOf } from "./arrival.js";
import { bestOf, find, fold, spansIn } from "./words.js";

const LEAD = 45; // characters of an excerpt ahead of what was found
const LENGTH = 240; // more than two lines, which is where the styles cut it

/** @param {import("./search.js").Section} section @param {string[]} terms */
export function resultFor(section, terms) {
  const { page, heading } = section;
  const link = Object.assign(document.createElement("a"), { href: addressOf(section, terms) });
  const place = make("span", "search-place");
  place.append(marked("b", heading || page.title, terms));
  if (heading) place.append(" ", marked("small", `${page.number} ${page.title}`.trim(), []));
  const lines = linesFor(section, terms);
  const excerpt = marked("p", excerptOf(lines, terms), terms);
  if (isCode(lines[0])) Object.assign(excerpt, { className: "search-code", dir: "ltr" });
  link.append(place, " ", excerpt);
  const item = document.createElement("li");
  item.append(link);
  return item;
}

/** @param {string} line */
function isCode(line) {
  return line.startsWith("\t");
}

/** The best line, and the next few of its kind. @param {import("./search.js").Section} section @param {string[]} terms */
function linesFor({ text, folded }, terms) {
  const best = Math.max(0, bestOf(folded.text.split("\n"), terms));
  const lines = text.split("\n").slice(best, best + 8);
  const end = lines.findIndex((line) => isCode(line) !== isCode(lines[0]));
  return end < 0 ? lines : lines.slice(0, end);
}

/** @param {string[]} lines @param {string[]} terms */
function excerptOf(lines, terms) {
  const first = fold(lines[0]);
  const telling = [terms.join(" "), ...terms.toSorted((a, b) => b.length - a.length)];
  const found = spansIn(lines[0], telling.filter((term) => find(first, term) >= 0).slice(0, 1))[0]?.[0] ?? 0;
  // An ideograph is twice as wide as a letter.
  const lead = /[\u3000-\ud7af]/.test(lines[0]) ? LEAD >> 1 : LEAD;
  const space = lines[0].slice(0, found).indexOf(" ", found - lead);
  const start = found <= lead ? 0 : space < 0 ? found - lead : space + 1;
  const excerpt = lines.join(isCode(lines[0]) ? "\n" : " ").slice(start, start + LENGTH);
  return (start ? "…" : "") + excerpt.replace(/\p{Surrogate}/gu, "");
}

/** @param {string} name @param {string} text @param {string[]} terms */
function marked(name, text, terms) {
  const element = Object.assign(document.createElement(name), { dir: "auto" });
  let done = 0;
  for (const [start, end] of spansIn(text, terms)) {
    element.append(text.slice(done, start), make("mark", "", text.slice(start, end)));
    done = end;
  }
  element.append(text.slice(done));
  return element;
}
