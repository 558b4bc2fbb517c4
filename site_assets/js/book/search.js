// Search reads the whole book at each keystroke. That takes a few milliseconds for a hundred pages,
// and needs no index to be built, shipped or kept in step with the text.

import { find, fold, isLetter, termsOf } from "./words.js";

/**
 * @typedef {{url: string, number: string, title: string, folded: string}} Page
 * @typedef {{page: Page, id: string, heading: string, text: string, folded: {heading: string, text: string}}} Section
 * @typedef {[[url: string, number: string, title: string], [id: string, heading: string, text: string][]][]} Payload
 */

const IN_HEADING = 3; // what a term is worth there; in the text it is worth less than 1
const IN_TITLE = 0.5; // of the page, for each of its sections
const ENOUGH = 6; // occurrences in a section, after which more tell nothing
const TYPICAL_LENGTH = 1500; // characters of a section
const SHORTEST_MISSPELT = 5; // letters
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** @param {Payload} payload @returns {Section[]} */
export function sectionsIn(payload) {
  return payload.flatMap(([[url, number, title], sections]) => {
    const page = { url, number, title, folded: fold(title) };
    return sections.map(([id, heading, text]) => {
      const folded = { heading: id ? fold(heading) : page.folded, text: fold(text) };
      return { page, id, heading, text, folded };
    });
  });
}

/** The sections that have every term, best first. @param {Section[]} sections @param {string} query */
export function search(sections, query) {
  let terms = termsOf(query);
  let found = ranked(sections, terms);
  let respelt = false;
  if (!found.length) {
    const others = terms.flatMap((term) => standIns(sections, term));
    if (others.join() !== terms.join()) {
      respelt = others.join("") !== terms.join("");
      [terms, found] = [others, ranked(sections, others)];
    }
  }
  return { terms, found, respelt };
}

/** @param {Section[]} sections @param {string[]} terms */
function ranked(sections, terms) {
  if (!terms.length) return [];
  let hits = sections.map((section) => ({ section, score: 0, own: false }));
  // The longest term is likely to leave the fewest sections for the others.
  for (const term of terms.toSorted((a, b) => b.length - a.length)) {
    hits = hits.filter((hit) => {
      const worth = worthIn(hit.section, term);
      hit.own ||= worth > 0;
      const total = worth + (find(hit.section.page.folded, term) >= 0 ? IN_TITLE : 0);
      hit.score += total * Math.min(term.length, 6); // short words say little
      return total > 0;
    });
  }
  hits = hits.filter((hit) => hit.own);
  if (terms.length > 1) {
    const phrase = terms.join(" ");
    for (const hit of hits) hit.score *= 1 + worthIn(hit.section, phrase);
  }
  return hits.sort((a, b) => b.score - a.score).map((hit) => hit.section);
}

/** @param {Section} section @param {string} term */
function worthIn({ folded: { heading, text } }, term) {
  const named = Math.min(1, countIn(heading, term));
  const count = countIn(text, term);
  const inHeading = named && named * (IN_HEADING + term.length / heading.length);
  return inHeading + count / (count + 0.5 + text.length / TYPICAL_LENGTH);
}

/** A whole word counts for most, and the middle of one for least. @param {string} text @param {string} term */
function countIn(text, term) {
  let count = 0;
  let left = ENOUGH;
  for (let at = find(text, term); at >= 0; at = --left ? find(text, term, at + term.length) : -1) {
    count += isLetter(text, at - 1) ? 0.2 : isLetter(text, at + term.length) ? 0.7 : 1;
  }
  return count;
}

/** For a term that is nowhere: its several words, or the word that it may be a slip for. @param {Section[]} sections @param {string} term */
function standIns(sections, term) {
  const texts = sections.flatMap(({ folded }) => [folded.heading, folded.text]);
  if (texts.some((text) => text.includes(term))) return [term];
  if (UNSPACED.test(term)) {
    const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(term.normalize());
    return [...words].filter((word) => word.isWordLike).map((word) => fold(word.segment));
  }
  const isWord = term.length >= SHORTEST_MISSPELT && /^\p{L}+$/u.test(term);
  return [(isWord && respell(texts, term)) || term];
}

/** The first word that is one letter or one swap away, and starts alike. @param {string[]} texts @param {string} term */
function respell(texts, term) {
  const slips = term.split("").flatMap((letter, at) => {
    const [before, after] = [term.slice(0, at), term.slice(at + 1)];
    const swapped = after.slice(0, 1) + letter + after.slice(1);
    return at < 2 ? [] : [`${before}\\p{L}${letter}${after}`, before + swapped, `${before}\\p{L}?${after}`];
  });
  const near = new RegExp(slips.join("|"), "uy");
  const start = term.slice(0, 2);
  for (const text of texts) {
    for (let at = find(text, start); at >= 0; at = find(text, start, at + 1)) {
      near.lastIndex = at;
      const word = near.exec(text);
      if (word) return word[0];
    }
  }
}
