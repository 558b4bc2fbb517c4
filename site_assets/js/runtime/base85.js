// Base 85 as builder/runtime/packs.py writes it. It is 6% shorter than base 64.

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;.=>?@^_`{|}~";
const VALUES = new Uint8Array(256);
for (let value = 0; value < DIGITS.length; value++) VALUES[DIGITS.charCodeAt(value)] = value;

/** @param {string} text */
export function fromBase85(text) {
  const groups = Math.ceil(text.length / 5);
  const missing = 5 * groups - text.length;
  const digits = new Uint8Array(5 * groups).fill(DIGITS.charCodeAt(84), text.length);
  new TextEncoder().encodeInto(text, digits);
  decodeInPlace(digits, groups);
  return digits.slice(0, 4 * groups - missing);
}

/** @param {Uint8Array} digits @param {number} groups */
function decodeInPlace(digits, groups) {
  const words = new DataView(digits.buffer);
  for (let group = 0; group < groups; group++) {
    let word = 0;
    for (let at = 5 * group; at < 5 * group + 5; at++) {
      word = (Math.imul(word, 85) + VALUES[digits[at]]) | 0;
    }
    words.setInt32(4 * group, word);
  }
}
