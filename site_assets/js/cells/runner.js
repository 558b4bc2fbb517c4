// The Python that runs readers' code, one cell at a time. Nothing that it sends is trusted.

import { config } from "../config.js";
import { CutShort, Python } from "../runtime/python.js";
import { messageOf, say } from "../words.js";
import { History } from "./history.js";
import { readReply, textOutput } from "./reply.js";

/** @typedef {import("./reply.js").Output} Output */
/** @typedef {import("./reply.js").Outcome} Outcome */
/**
 * @typedef {object} Source A cell as Python is to run it.
 * @property {string} name
 * @property {string} code
 * @property {number} [seconds] That it may take.
 * @property {boolean} [stored] It is known to fail, and runs only for the sake of those below.
 * @property {boolean} [too_slow] It is stored, and Python only reads it.
 * @property {boolean} [mayFail] Its error is no news to the reader of a cell below.
 * @property {boolean} [steady] Unless it draws random numbers, it does the same on every run.
 * @property {string} [tests]
 * @property {object} [move] Of its controls. The cell itself is then the last of those above.
 */
/**
 * @typedef {object} Watcher
 * @property {AbortSignal} signal
 * @property {(phase: string) => void} onPhase
 * @property {(kind: string, text: string) => void} onText
 * @property {() => void} onRestart The cell runs again from its top, since it had to wait for a pack.
 * @property {boolean} [ahead] Nobody has asked for this run yet.
 */

export const MEGABYTES = 512;
const GRACE = 2000; // ms after the deadline, when a loop that no interrupt reaches is ended
const MOST_STREAMED = 5_000_000; // Python keeps to a lower limit, unless the code gets around it
const MOST_UNLINKED = 1000; // libraries that reruns have left behind
const ENDED = ["done", "raised"]; // as the cell would have ended in any Python
// What a run that nobody has asked for may take, for each cell above and for the cell itself.
const SECONDS_AHEAD = { above: 3, own: 0.5 };
const GIVEN_UP = '{"ending": "timeout", "outputs": []}';

const options = { stateful: true, memoryLimit: MEGABYTES * 2 ** 20, startWith: ["cells", "ipython"] };
const python = new Python(config.runtime, options);
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
let unused = true;
/** @type {Promise<History | undefined> | undefined} */
let starting;

/** Starts Python and IPython, so that no deadline pays for either. It gives nothing if that fails. */
export function warmUp() {
  if (python.status.phase === "failed") starting = undefined;
  return (starting ??= start().catch(() => undefined));
}

/** @returns {Promise<History>} */
async function start() {
  await python.ask({ op: "cell", code: "", folder: config.cellFolder, stand_ins: config.cellStandIns });
  return new History(python);
}

function restart() {
  const wasReady = python.status.phase === "ready";
  starting = undefined;
  python.terminate();
  if (wasReady) void warmUp();
}

/**
 * Starts Python and fetches the packages that these cells imported in the build. Otherwise each
 * such import would start its cell again. An edited cell may have no more use for one.
 * @param {Source[]} cells
 */
async function warmUpFor(cells) {
  const imports = cells.flatMap(({ name, code = "", steady }) =>
    (config.cellImports?.[name] ?? []).filter((/** @type {string} */ module) => steady || code.includes(module)),
  );
  const [history] = await Promise.all([warmUp(), python.prepare(imports)]);
  return history;
}

/** @template T @param {() => Promise<T>} work */
function inTurn(work) {
  waiting++;
  unused = false;
  const result = queue.then(work);
  queue = result.catch(() => {}).then(() => waiting--);
  return result;
}

/** The raw reply to a request, with no limit on its time. @param {Source[]} above @param {any} request */
export function askCell(above, request) {
  return inTurn(async () => {
    const history = await warmUpFor([...above, request]);
    if (!history) throw new Error(python.status.cause);
    return runAfter(history, above, request, (each) => python.ask(each));
  });
}

/** @param {Source[]} above @param {Source} cell @param {Watcher} watcher @returns {Promise<Outcome>} */
export function runCell(above, cell, watcher) {
  const { signal } = watcher;
  if (waiting) watcher.onPhase("waiting");
  return new Promise((resolve) => {
    if (signal.aborted) return resolve({ ending: "stopped" });
    signal.addEventListener("abort", () => resolve({ ending: "stopped" }));
    void inTurn(async () => signal.aborted || resolve(await supervise(above, cell, watcher)));
  });
}

/**
 * Uses the time in which the reader types before the page's first Run. The cells above run, and then
 * the cell as the author wrote it, which fetches its packs and is undone. A new package can wait,
 * since the edit may have no use for it.
 * @param {Source[]} above @param {Source} cell
 */
export async function runAhead(above, cell) {
  if (!unused || !(await warmUpFor(above)) || !unused) return;
  const code = cell.stored || config.cellImports?.[cell.name] ? "" : cell.code;
  const brief = above.map((each) => ({ ...each, seconds: Math.min(Number(each.seconds), SECONDS_AHEAD.above) }));
  const { signal } = new AbortController();
  const nobody = { signal, ahead: true, onPhase() {}, onText() {}, onRestart() {} };
  await inTurn(async () => {
    await supervise(brief, { name: "", code, seconds: SECONDS_AHEAD.own }, nobody);
    if (waiting > 1) return;
    const history = await warmUp();
    await history?.approach(above, false, true).catch(() => {}); // the next run reports a crash
  });
}

/**
 * Runs those of the cells above that no saved state covers, and then the cell.
 * @param {History} history @param {Source[]} above @param {Source & {seeded?: boolean}} target
 * @param {(request: object, cell: Source) => Promise<string>} ask
 * @returns {Promise<string>} The target's reply, or that of a cell above which did not finish.
 */
async function runAfter(history, above, target, ask) {
  const { seeded = false } = target;
  const aside = !target.name || target.tests !== undefined || "move" in target;
  let { depth, again } = await history.approach(above, seeded, aside);
  for (; ; depth++, again = false) {
    const cell = above[depth] ?? target;
    await history.leave(cell === target);
    const muted = cell !== target && !cell.stored; // which must meet the limits that it met in the build
    const begun = performance.now();
    let text;
    try {
      text = await ask({ ...cell, op: "cell", seeded, again, muted }, cell);
    } catch (error) {
      if (error instanceof CutShort) return runAfter(history, above, target, ask);
      throw error;
    }
    const { ending, fault, chance } = JSON.parse(text);
    const ended = ENDED.includes(ending) || (cell.stored && ending === "flood");
    if (ended && !(aside && cell === target)) {
      const cost = performance.now() - begun;
      const step = { name: cell.name, code: cell.code, cost, failure: fault?.summary, chance };
      await history.arrive(depth, step, Boolean(cell.steady) && !chance);
    }
    if (cell === target || !ended) return text;
  }
}

/** @param {Source[]} above @param {Source} target @param {Watcher} watcher @returns {Promise<Outcome>} */
async function supervise(above, target, { signal, onPhase, onText, onRestart, ahead }) {
  let ending = "";
  let streamed = 0;
  let backstop = 0;
  let current = target;
  const end = (/** @type {string} */ reason) => {
    ending ||= reason;
    restart();
  };
  const stop = () => end("stopped");
  const onOutput = (/** @type {unknown} */ message) => {
    streamed += String(message).length + 10;
    if (streamed > MOST_STREAMED) return end("flood");
    try {
      const [kind, text] = JSON.parse(String(message));
      onText(kind === "stderr" ? "stderr" : "stdout", String(text));
    } catch {
      end("broken");
    }
  };
  const onPack = () => (clearTimeout(backstop), onRestart());
  /** @param {object} request @param {Source} cell */
  const ask = async (request, cell) => {
    if (ahead && waiting > 1) return GIVEN_UP;
    const deadline = Number((current = cell).seconds) * 1000;
    const dueAt = performance.now() + deadline;
    backstop = setTimeout(() => end("timeout"), deadline + GRACE);
    const asked = python.ask({ ...request, stream: cell === target && !cell.move }, { onOutput, onPack, deadline });
    const text = await asked.finally(() => clearTimeout(backstop));
    // The code may have caught an interrupt that a real run would not have had.
    return ahead && performance.now() >= dueAt ? GIVEN_UP : text;
  };
  /** @param {Outcome} outcome */
  const blamed = (outcome) => {
    if (current === target || outcome.ending === "stopped") return outcome;
    const outputs = [textOutput("warning", say("cell.earlier_stopped", { cell: current.name }))];
    return { ...outcome, seconds: current.seconds, line: undefined, outputs };
  };

  signal.addEventListener("abort", stop);
  try {
    onPhase(python.status.phase === "ready" ? "running" : "starting");
    const history = await warmUpFor([...above, target]);
    if (ending) return { ending };
    if (!history) return { ending: "unstarted", cause: python.status.cause };
    onPhase("running");
    const outcome = readReply(await runAfter(history, above, target, ask));
    outcome.outputs?.unshift(...failuresAmong(above, history));
    // WebAssembly never gives memory back, nor a library that was linked.
    if (outcome.ending === "memory" || (await python.states("unlinked")) > MOST_UNLINKED) restart();
    return blamed(outcome);
  } catch (error) {
    const timedOut = error instanceof DOMException && error.name === "TimeoutError";
    if (!ending) end(timedOut ? "timeout" : "broken");
    return blamed({ ending, cause: messageOf(error).slice(0, 300) });
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

/** Later errors tend to follow from the first. @param {Source[]} above @param {History} history */
function failuresAmong(above, { steps }) {
  const place = above.findIndex((cell, at) => steps[at]?.failure && !cell.mayFail);
  if (place < 0) return [];
  const facts = { cell: above[place].name, cause: String(steps[place].failure).slice(0, 2000) };
  return [textOutput("warning", say("cell.earlier_failed", facts))];
}
