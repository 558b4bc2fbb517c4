// The frames that the build drew in advance, and the events that lead between them.

import { config } from "../config.js";
import { loadAsset } from "../runtime/assets.js";
import { inflate } from "../runtime/inflate.js";
import { fromBase64 } from "../runtime/worker/base64.js";

/** @typedef {import("./screen.js").Frame} Frame */
/**
 * @typedef {object} Entry
 * @property {string} link
 * @property {string} summary
 * @property {number} controls
 * @property {[string, number][]} panels
 * @property {[unknown[], number | null][]} leads A link has one only if it leads elsewhere than it says.
 */
/** @typedef {{pieces: string[], frames: Entry[], references: Record<string, string>}} Table */

export class Baked {
  #table;
  #remembers;

  /** @param {Table} table @param {boolean} remembers Whether a link's effect depends on the state. */
  constructor(table, remembers) {
    this.#remembers = remembers;
    this.#table = table;
    this.references = table.references;
  }

  /** The frame of a link, or the one that an event leads to from it. @param {string} link @param {unknown[]} [event] @returns {Frame | undefined} */
  frame(link, event) {
    const { frames, pieces } = this.#table;
    let entry = frames.find((frame) => frame.link === link);
    if (event) {
      const lead = entry?.leads.find(([known]) => isSame(known, event));
      const plainLink = event[0] === "open" && event.length === 2 && (entry || !this.#remembers);
      if (!lead && plainLink) return this.frame(String(event[1]));
      entry = frames[lead?.[1] ?? -1];
    }
    return (
      entry && {
        link: entry.link,
        summary: entry.summary,
        controls: pieces[entry.controls],
        panels: entry.panels.map(([name, piece]) => [name, pieces[piece]]),
      }
    );
  }
}

/** @param {unknown[]} a @param {unknown[]} b */
function isSame(a, b) {
  return (a[0] !== "set" || a[2] === b[2]) && JSON.stringify(a) === JSON.stringify(b);
}

/** @type {Map<string, Promise<Baked>>} */
const loading = new Map();

/** A lab's frames. After a failure, the next call tries again. @param {string} lab */
export function loadBaked(lab) {
  const { frames, remembers } = config.labs[lab];
  const baked =
    loading.get(lab) ??
    loadAsset(frames).then(
      async (packed) => new Baked(await inflate(fromBase64(packed)).json(), remembers),
    );
  loading.set(lab, baked);
  baked.catch(() => loading.delete(lab));
  return baked;
}
