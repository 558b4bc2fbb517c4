// Asking Python for a frame. Private values may be megabytes, so they go once, under a number.

/** @typedef {import("./lab.js").Position} Position */

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap();
let lastNumber = 0;

/**
 * @param {import("../runtime/python.js").Python} python @param {string} lab
 * @param {Position} from @param {unknown[][]} events
 * @param {AbortSignal} signal @param {(partial: any) => void} onPartial
 * @returns {Promise<any>} The final reply.
 */
export async function askForFrame(python, lab, from, events, signal, onPartial) {
  /** @param {object} rest */
  async function ask(rest) {
    const request = { op: "show", lab, link: from.link, events, ...rest };
    const text = await python.ask(request, { signal, onPartial: (part) => onPartial(JSON.parse(part)) });
    signal.throwIfAborted();
    return JSON.parse(text);
  }

  if (!Object.keys(from.private).length) return ask({});
  if (!numbers.has(from.private)) numbers.set(from.private, ++lastNumber);
  const numbered = { private_number: numbers.get(from.private) };
  const reply = await ask(numbered);
  return reply.resend ? ask({ ...numbered, private: from.private }) : reply;
}
