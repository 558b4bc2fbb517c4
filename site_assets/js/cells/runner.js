// The Python that runs readers' code, one cell at a time. Nothing that it sends is trusted.

import { config } from "../config.js";
import { Python } from "../runtime/python.js";
import { messageOf, say } from "../words.js";

/** @typedef {{kind: string, text: string}} Output */
/**
 * @typedef {object} Outcome
 * @property {string} ending The end of its key among the interface's words.
 * @property {Output[]} [outputs] Without them, what was streamed stands.
 * @property {number} [line]
 * @property {boolean} [passed]
 * @property {string} [verdict]
 * @property {string} [cause]
 */
/**
 * @typedef {object} Watcher
 * @property {AbortSignal} signal
 * @property {(phase: string) => void} onPhase
 * @property {(output: Output) => void} onOutput
 */

export const MEGABYTES = 512;
const GRACE = 2000; // ms after the deadline, when a loop that no interrupt reaches is ended
// Python keeps to lower limits. These hold when the reader's code has got around them.
const MOST_STREAMED = 5_000_000;
const LONGEST_REPLY = 10_000_000;
const MOST_OUTPUTS = 250;
const MOST_WRITTEN = 200_000;
const ENDINGS = ["done", "raised", "timeout", "flood", "memory"];

const python = new Python(config.runtime, { stateful: true, memoryLimit: MEGABYTES * 2 ** 20 });
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
let touched = false; // by edited code, which may have changed any module
let stale = false;
/** @type {Promise<unknown> | undefined} */
let warming;

/** @template T @param {() => Promise<T>} work */
function inTurn(work) {
  waiting++;
  const result = queue.then(() => {
    if (stale) restart();
    return work();
  });
  queue = result.catch(() => {}).then(() => waiting--);
  return result;
}

function restart() {
  const wasReady = python.status.phase === "ready";
  stale = touched = false;
  warming = undefined;
  python.terminate();
  if (wasReady) void warmUp();
}

/** Starts Python and loads what runs a cell, so that no deadline pays for either. */
export function warmUp() {
  if (python.status.phase === "failed") warming = undefined;
  return (warming ??= python.ask({ op: "cell", code: "" }).catch(() => {}));
}

/** Later runs get a Python that no edited code has run in. */
export function forgetEdits() {
  stale = touched;
  if (stale && !waiting) restart();
}

/** The raw reply to a request. @param {object} request */
export function askCell(request) {
  return inTurn(() => python.ask(request));
}

/**
 * @param {object} request @param {number} seconds @param {boolean} edited @param {Watcher} watcher
 * @returns {Promise<Outcome>}
 */
export function runCell(request, seconds, edited, watcher) {
  const { signal } = watcher;
  if (waiting) watcher.onPhase("waiting");
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve({ ending: "stopped" }));
    void inTurn(async () => {
      if (signal.aborted) return;
      touched ||= edited;
      resolve(await supervise(request, seconds, watcher));
    });
  });
}

/** @param {object} request @param {number} seconds @param {Watcher} watcher @returns {Promise<Outcome>} */
async function supervise(request, seconds, { signal, onPhase, onOutput }) {
  let ending = "";
  let streamed = 0;
  let backstop = 0;
  let over = false;
  const end = (/** @type {string} */ reason) => {
    ending ||= reason;
    restart();
  };
  const stop = () => end("stopped");
  const receive = (/** @type {unknown} */ text) => {
    if (over) return; // a timer that the code left behind
    streamed += String(text).length + 10;
    if (streamed > MOST_STREAMED) return end("flood");
    try {
      const output = JSON.parse(String(text));
      onOutput({ kind: output.kind === "stderr" ? "stderr" : "stdout", text: String(output.text) });
    } catch {
      end("broken");
    }
  };

  signal.addEventListener("abort", stop);
  try {
    onPhase(python.status.phase === "ready" ? "running" : "starting");
    await warmUp();
    if (ending) return { ending };
    if (python.status.phase === "failed") return { ending: "unstarted", cause: python.status.cause };
    onPhase("running");
    backstop = setTimeout(() => end("timeout"), seconds * 1000 + GRACE);
    const options = { onOutput: receive, deadline: seconds * 1000 };
    const outcome = read(await python.ask({ ...request, stream: true }, options));
    if (outcome.ending === "memory") restart(); // WebAssembly never gives memory back
    return outcome;
  } catch (error) {
    const timedOut = error instanceof DOMException && error.name === "TimeoutError";
    if (!ending) end(timedOut ? "timeout" : "broken");
    return { ending, cause: messageOf(error).slice(0, 300) };
  } finally {
    over = true;
    clearTimeout(backstop);
    signal.removeEventListener("abort", stop);
  }
}

/** A reply, reduced to values of known types and sizes. @param {string} text @returns {Outcome} */
function read(text) {
  if (text.length > LONGEST_REPLY) return { ending: "flood" };
  const reply = JSON.parse(text);
  if (!ENDINGS.includes(reply?.ending)) throw new Error(reply?.error ?? say("cell.unreadable"));
  const outputs = [
    ...(reply.failed ?? []).map((/** @type {unknown[]} */ [cell, cause]) => ({
      kind: "warning",
      text: say("cell.earlier_failed", { cell, cause }),
    })),
    ...reply.outputs,
    ...(reply.fault?.text ? [{ kind: "error", text: reply.fault.text }] : []),
  ].map((output) => ({ kind: String(output.kind), text: String(output.text) }));
  const written = outputs.filter(({ kind }) => kind !== "panel").map((output) => output.text);
  if (outputs.length > MOST_OUTPUTS || written.join("").length > MOST_WRITTEN) {
    return { ending: "flood" };
  }
  return {
    ending: reply.ending,
    outputs,
    line: Number.isInteger(reply.fault?.line) ? reply.fault.line : undefined,
    passed: typeof reply.passed === "boolean" ? reply.passed : undefined,
    verdict: String(reply.verdict ?? "").slice(0, 2000),
  };
}
