// The page's entry: its public interface first, then everything that moves.

import { askCell, pressRun, startCells } from "./cells/index.js";
import { startCheckpoints } from "./checkpoints/index.js";
import { config } from "./config.js";
import { linkAlone, setLabApart } from "./lab/alone.js";
import { startLabs } from "./lab/index.js";
import { layOutGradually } from "./prose/gradual.js";
import { enhanceProse } from "./prose/index.js";
import { inline } from "./runtime/assets.js";
import { Python } from "./runtime/python.js";
import { startWork } from "./work/index.js";
import { onErrand, runErrand } from "./work/pages.js";

const RESULT_PREFIX = '{"result":';
const BRIEF = 20; // ms; past this, as on a very long page, each step of the start is a task of its own

const python = new Python(config.runtime);

/** The raw reply to a request of the protocol, always live. @param {{op: string}} request */
function ask(request) {
  return request.op === "cell" ? askCell(request) : python.ask(request);
}

/** The same text as `labpress run`. @param {string} lab @param {object | string} [state] */
async function run(lab, state = {}) {
  // JSON would turn NaN into null, and the message would name the wrong value.
  const values = typeof state === "string" ? state : JSON.stringify(state, spellNonFinite);
  const reply = await python.ask({ op: "run", lab, state: JSON.parse(values) });
  if (!reply.startsWith(RESULT_PREFIX)) throw new Error(JSON.parse(reply).error);
  return reply.slice(RESULT_PREFIX.length, -1); // parsing it would respell its numbers
}

/** @param {string} _key @param {unknown} value */
function spellNonFinite(_key, value) {
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

Object.assign(window, { labpress: { run, ask, cell: pressRun, python } });

async function start() {
  if (setLabApart()) return linkAlone(startLabs(python).values());
  const begun = performance.now();
  const giveWay = () => performance.now() - begun > BRIEF && new Promise((resolve) => setTimeout(resolve));
  layOutGradually(python);
  enhanceProse();
  startCells();
  await giveWay();
  const labs = startLabs(python);
  await giveWay();
  linkAlone(labs.values());
  startCheckpoints(labs);
  await giveWay();
  startWork();
}

// Unless it is in a single file, this script runs before the text, so Python can start meanwhile.
if (onErrand) runErrand();
else if (inline) void start();
else addEventListener("DOMContentLoaded", () => setTimeout(start)); // that task is long already
