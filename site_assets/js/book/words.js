// How a query's words are found in a text. Nothing is split into words beforehand, so Chinese,
// Japanese and names in code are found like any others.

/** @typedef {[start: number, end: number]} Span */

// Accents, Hebrew and Arabic vowel signs, and marks that only guide the layout.
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05c1\u05c2]|[\u064b-\u065f]|[\u00ad\u0640\u200b-\u200f]/g;
const VARIANTS = new Map(Object.entries({ ß: "ss", ς: "σ", "’": "'", "–": "-", "‐": "-", "−": "-" }));
const VARIANT = new RegExp([...VARIANTS.keys()].join("|"), "g");
const LONGEST_FOLD = 18; // characters that one may become
const SHORT = 3; // letters, up to which a term is found only where a word starts

/** Without regard to case, accents or width. @param {string} text */
export function fold(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(IGNORED, "");
  return plain.replace(VARIANT, (letter) => VARIANTS.get(letter) ?? letter);
}

/** The words and quoted phrases of a query. @param {string} query */
export function termsOf(query) {
  const pieces = fold(query).matchAll(/["“„«「]([^"“”»」]+)["“”»」]?|[^\s,、"]+/g);
  const terms = [...pieces].map(([word, phrase]) => phrase?.trim().replace(/\s+/g, " ") ?? bare(word));
  return [...new Set(terms)].filter(Boolean);
}

/** Without a sentence's punctuation or, in English, a plural's ending. @param {string} word */
function bare(word) {
  const stem = word.replace(/(?<=\p{L})[?!.:;。]+$/u, "");
  return document.documentElement.lang.startsWith("en") ? stem.replace(/(?<=^[a-z]{3,}[^isu'])s$/, "") : stem;
}

/** Whether a folded text has a digit there, or a letter of Latin, Greek or Cyrillic. @param {string} text @param {number} at */
export function isLetter(text, at) {
  const code = text.charCodeAt(at);
  return (code > 96 && code < 123) || (code > 47 && code < 58) || (code > 0xdf && code < 0x530);
}

/** Where a term next occurs in a folded text, or -1. @param {string} text @param {string} term */
export function find(text, term, from = 0) {
  let at = text.indexOf(term, from);
  if (term.length > SHORT || !isLetter(term, 0)) return at;
  while (at > 0 && isLetter(text, at - 1)) at = text.indexOf(term, at + 1);
  return at;
}

/** Which of some folded texts has the most of the terms, or -1. @param {string[]} texts @param {string[]} terms */
export function bestOf(texts, terms) {
  const wanted = terms.length > 1 ? [...terms, terms.join(" ")] : terms;
  let [best, most] = [-1, 0];
  texts.forEach((text, index) => {
    const count = wanted.filter((term) => find(text, term) >= 0).length;
    if (count > most) [best, most] = [index, count];
  });
  return best;
}

/** Where the terms stand in a text as it is written, in order. @param {string} text @param {string[]} terms */
export function spansIn(text, terms) {
  const folded = fold(text);
  /** @type {Span[]} */
  const found = [];
  for (const term of terms) {
    for (let at = find(folded, term); at >= 0; at = find(folded, term, at + term.length)) {
      let end = at + term.length;
      while (isLetter(folded, end - 1) && isLetter(folded, end)) end++;
      found.push([at, end]);
    }
  }
  if (!found.length) return found;
  const origins = originsIn(text);
  /** @type {Span[]} */
  const spans = [];
  for (const [from, to] of found.sort((a, b) => a[0] - b[0])) {
    const end = origins[origins.lastIndexOf(origins[to - 1], to + LONGEST_FOLD) + 1] ?? text.length;
    const last = spans.at(-1);
    if (last && !text.slice(last[1], origins[from]).trim()) last[1] = Math.max(last[1], end);
    else spans.push([origins[from], end]);
  }
  return spans;
}

/** For each place in the folded text, the place in the text that it came from. @param {string} text */
function originsIn(text) {
  const origins = [];
  let at = 0;
  for (const letter of text) {
    for (let left = letter < "\x80" ? 1 : fold(letter).length; left > 0; left--) origins.push(at);
    at += letter.length;
  }
  return origins;
}
