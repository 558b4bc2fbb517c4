// A lab's requests to Python.

/** @typedef {import("../runtime/python.js").Python} Python */
/** @typedef {import("./lab.js").Position} Position */

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap();
let lastNumber = 0;

/**
 * Private values may be megabytes, so they go once, under a number.
 * @param {Python} python @param {string} lab
 * @param {Position} from @param {unknown[][]} events
 * @param {AbortSignal} signal @param {(partial: any) => void} onPartial
 * @param {(caution: string) => void} onOutput
 * @returns {Promise<any>} The final reply.
 */
export async function askForFrame(python, lab, from, events, signal, onPartial, onOutput) {
  /** @param {object} rest */
  async function ask(rest) {
    const request = { op: "show", lab, link: from.link, events, ...rest };
    const text = await python.ask(request, { signal, onOutput, onPartial: (part) => onPartial(JSON.parse(part)) });
    signal.throwIfAborted();
    return JSON.parse(text);
  }

  if (!Object.keys(from.private).length) return ask({});
  if (!numbers.has(from.private)) numbers.set(from.private, ++lastNumber);
  const numbered = { private_number: numbers.get(from.private) };
  const reply = await ask(numbered);
  return reply.resend ? ask({ ...numbered, private: from.private }) : reply;
}

/** @param {Python} python @param {object} request @returns {Promise<any>} */
export async function askOrThrow(python, request) {
  const reply = JSON.parse(await python.ask(request));
  if (reply.error) throw new Error(reply.error);
  return reply;
}
