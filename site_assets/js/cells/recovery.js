// Edits that no cell holds: of code that the author has since changed, or made in another tab at
// the same time. What is in the cell stands, and the edit is offered above it.

import { make, partOf } from "../dom.js";
import { records, store, watch } from "../saved.js";
import { say } from "../words.js";
import { EDITS } from "./edit.js";

/** @typedef {import("./edit.js").SavedEdit & {code: string}} SavedEdit */
/** @typedef {{element: HTMLElement, edit: import("./edit.js").Edit}} Cell */

/** @param {Cell[]} cells */
export function offerEarlierEdits(cells) {
  /** @type {Map<string, HTMLElement>} By the key and text of their records. */
  let notices = new Map();
  if (!cells.length) return;
  watch(() => {
    const before = notices;
    notices = new Map();
    for (const [key, record] of Object.entries(records(EDITS))) {
      if (typeof record?.code !== "string" || cells.some(({ edit }) => edit.key === key)) continue;
      const name = `${key}\n${record.code}`;
      notices.set(name, before.get(name) ?? offer(successor(key, record, cells), key, record));
    }
    for (const [name, notice] of before) if (!notices.has(name)) notice.remove();
  });
}

/**
 * The cell that the edit was made in, or has its label, or else is most like its original.
 * @param {string} key @param {SavedEdit} record @param {Cell[]} cells
 */
function successor(key, record, cells) {
  const before = words(String(record.original));
  const likeness = cells.map(({ edit }) => {
    if (key.startsWith(`${edit.key} `) || (record.label && edit.label === record.label)) return Infinity;
    const now = words(edit.original);
    const shared = [...now].filter((word) => before.has(word)).length;
    return shared / (now.size + before.size - shared || 1);
  });
  return cells[likeness.indexOf(Math.max(...likeness))];
}

/** @param {string} code */
function words(code) {
  return new Set(code.match(/[\p{L}\d_.]+/gu));
}

/** @param {Cell} cell @param {string} key @param {SavedEdit} record */
function offer({ element, edit }, key, { original, code }) {
  const notice = make("details", "cell-recovery");
  const reason = say(original === edit.original ? "cell.other_version" : "cell.changed");
  const listing = make("pre", "", code);
  listing.tabIndex = 0;
  const [restore, discard] = ["cell.restore", "cell.discard"].map((word) => make("button", "", say(word)));
  restore.addEventListener("click", () => edit.exchange(key, code));
  discard.addEventListener("click", () => store(EDITS, { [key]: undefined }));
  for (const button of [restore, discard]) {
    button.addEventListener("click", () => partOf(element, '[data-action="edit"]').focus());
  }
  notice.append(make("summary", "", reason), listing, restore, discard);
  element.prepend(notice);
  return notice;
}
