// Small helpers for the document.

/** @param {string} name @param {string} className @param {string} [text] */
export function make(name, className, text = "") {
  return Object.assign(document.createElement(name), { textContent: text }, className && { className });
}

/** A part that the template always holds. @param {Element} element @param {string} selector */
export function partOf(element, selector) {
  return /** @type {HTMLElement} */ (element.querySelector(selector));
}

/** The element that an address such as "#proof" names. @param {string} hash */
export function targetOf(hash) {
  const id = new URLSearchParams(`id=${hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("id");
  return document.getElementById(id ?? ""); // decodeURIComponent would throw at a stray %
}

/** @param {string} text @returns Whether it was copied. Plain HTTP has no clipboard. */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} name @param {BlobPart[]} parts @param {string} type */
export function saveFile(name, parts, type) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
