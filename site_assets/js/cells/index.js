// Brings the page's code cells and coding exercises to life.

import { say } from "../words.js";
import { Cell } from "./cell.js";
import { offerNotebook } from "./notebook.js";
import { offerEarlierEdits } from "./recovery.js";
import { askCell as askAfter } from "./runner.js";

/** @type {Cell[]} Those that run in order, which exercises do not. */
const chain = [];
/** @type {Cell[] | undefined} */
let cells;

export function startCells() {
  if (cells) return;
  const elements = [...document.querySelectorAll(".cell[data-key][data-seconds]")];
  cells = elements.map((element) => new Cell(/** @type {HTMLElement} */ (element), chain));
  chain.push(...cells.filter((cell) => cell.tests === undefined));
  const editable = cells.filter((cell) => !cell.part(".cell-input").closest("[hidden]"));
  for (const cell of editable) cell.edit.follow();
  offerEarlierEdits(editable);
  offerNotebook(editable);
}

/** The raw reply. The request runs `after` that many of the page's cells, unedited. @param {any} request */
export async function askCell({ after = 0, ...request }) {
  await started();
  return askAfter(
    chain.slice(0, after).map((cell) => cell.source(cell.original)),
    request,
  );
}

/** Presses Run, and gives the outputs as MIME bundles. @param {number} number @param {string} [code] */
export async function pressRun(number, code) {
  await started();
  const cell = chain.find(({ element }) => element.dataset.number === String(number));
  if (!cell) throw new RangeError(say("cell.unknown", { number }));
  const outputs = await cell.runAnew(code);
  return outputs.map((output) => output.data);
}

async function started() {
  if (!cells && document.readyState === "loading") {
    await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  }
  startCells();
}
