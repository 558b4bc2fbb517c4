// A reply of the readers' Python, reduced to values of known types and sizes.

import { say } from "../words.js";

/** @typedef {Record<string, string>} Bundle Jupyter's: the same thing in several media types. */
/** @typedef {{kind: string, data: Bundle, metadata?: Record<string, Record<string, string>>}} Output */
/**
 * @typedef {object} Outcome
 * @property {string} ending The end of its key among the interface's words.
 * @property {Output[]} [outputs] Without them, what was streamed stands.
 * @property {number} [line]
 * @property {number} [seconds] The limit that was passed, if it was another cell's.
 * @property {boolean} [passed]
 * @property {string} [verdict]
 * @property {string} [cause]
 * @property {string} [notice] Why the outputs are not those of the build.
 */

// Python keeps to lower limits. These hold when the reader's code has got around them.
const LONGEST_REPLY = 10_000_000;
const MOST_OUTPUTS = 250;
const MOST_WRITTEN = 200_000;
const ENDINGS = ["done", "raised", "timeout", "flood", "memory"];
const KINDS = ["stdout", "stderr", "warning", "error"];

/** @param {string} kind @param {string} text @returns {Output} */
export function textOutput(kind, text) {
  return { kind, data: { "text/plain": text } };
}

/** @param {string} text @returns {Outcome} */
export function readReply(text) {
  if (text.length > LONGEST_REPLY) return { ending: "flood" };
  const reply = JSON.parse(text);
  if (!ENDINGS.includes(reply?.ending)) throw new Error(reply?.error ?? say("cell.unreadable"));
  const error = reply.fault?.text ? [textOutput("error", reply.fault.text)] : [];
  /** @type {Output[]} */
  const outputs = [...reply.outputs, ...error].map(({ kind, data, metadata }) => ({
    kind: KINDS.includes(kind) ? kind : "value",
    data: Object.fromEntries(Object.entries(data).map(([type, content]) => [type, String(content)])),
    metadata,
  }));
  const written = outputs.filter(({ data }) => Object.keys(data).length === 1);
  const length = written.map(({ data }) => data["text/plain"]).join("").length;
  if (outputs.length > MOST_OUTPUTS || length > MOST_WRITTEN) return { ending: "flood" };
  return {
    ending: reply.ending,
    outputs,
    line: Number.isInteger(reply.fault?.line) ? reply.fault.line : undefined,
    passed: typeof reply.passed === "boolean" ? reply.passed : undefined,
    verdict: String(reply.verdict ?? "").slice(0, 2000),
    notice: String(reply.notice ?? "").slice(0, 2000),
  };
}
