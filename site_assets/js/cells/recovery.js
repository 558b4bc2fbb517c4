// Edits of code that the author has since changed. The new code stands, and the edit is offered.

import { make } from "../dom.js";
import { records, save } from "../saved.js";
import { say } from "../words.js";
import { EDITS } from "./cell.js";

/** @typedef {import("./cell.js").Cell} Cell */
/** @typedef {{label: string, original: string, code: string}} Edit */

/** @param {Cell[]} cells */
export function offerEarlierEdits(cells) {
  const editable = cells.filter((cell) => !cell.part(".cell-input").closest("[hidden]"));
  for (const [key, edit] of Object.entries(records(EDITS))) {
    if (typeof edit?.code !== "string") continue;
    const unchanged = editable.find((cell) => cell.key === key);
    if (unchanged) unchanged.restore(edit.code);
    else if (editable.length) offer(successor(edit, editable), key, edit.code);
  }
}

/** The cell with the edit's label, or else the one most like its original. @param {Edit} edit @param {Cell[]} cells */
function successor(edit, cells) {
  const before = words(String(edit.original));
  const likeness = cells.map((cell) => {
    const now = words(cell.original);
    const shared = [...now].filter((word) => before.has(word)).length;
    if (edit.label && cell.label === edit.label) return Infinity;
    return shared / (now.size + before.size - shared || 1);
  });
  return cells[likeness.indexOf(Math.max(...likeness))];
}

/** @param {string} code */
function words(code) {
  return new Set(code.match(/[\p{L}\d_.]+/gu));
}

/** @param {Cell} cell @param {string} key @param {string} code */
function offer(cell, key, code) {
  const notice = make("details", "cell-recovery");
  const listing = make("pre", "", code);
  listing.tabIndex = 0;
  const [restore, discard] = ["cell.restore", "cell.discard"].map((word) => make("button", "", say(word)));
  const close = () => {
    notice.remove();
    cell.part('[data-action="edit"]').focus();
  };
  restore.addEventListener("click", () => {
    // The old record goes only once the new one is safe.
    if (cell.replace(code)) save(EDITS, key, undefined);
    close();
  });
  discard.addEventListener("click", () => {
    save(EDITS, key, undefined);
    close();
  });
  notice.append(make("summary", "", say("cell.changed")), listing, restore, discard);
  cell.element.prepend(notice);
}
