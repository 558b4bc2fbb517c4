// Brings the page's code cells and coding exercises to life.

import { Cell } from "./cell.js";
import { offerEarlierEdits } from "./recovery.js";

export { askCell } from "./runner.js";

export function startCells() {
  /** @type {Cell[]} */
  const cells = [];
  for (const element of document.querySelectorAll(".cell[data-key][data-seconds]")) {
    const earlier = cells.filter((cell) => cell.tests === undefined);
    cells.push(new Cell(/** @type {HTMLElement} */ (element), earlier));
  }
  const editable = cells.filter((cell) => !cell.part(".cell-input").closest("[hidden]"));
  for (const cell of editable) cell.edit.follow();
  offerEarlierEdits(editable);
}
