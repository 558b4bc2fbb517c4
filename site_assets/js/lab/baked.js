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
 * @property {[unknown[], number][]} leads
 */
/** @typedef {{pieces: string[], frames: Entry[], references: Record<string, string>}} Table */

export class Baked {
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.references = table.references;
  }

  /** The frame of a link, or the one that an event leads to from it. @param {string} link @param {unknown[]} [event] @returns {Frame | undefined} */
  frame(link, event) {
    if (event?.[0] === "open") return this.frame(String(event[1]));
    const { frames, pieces } = this.#table;
    let entry = frames.find((frame) => frame.link === link);
    if (event) {
      const wanted = JSON.stringify(event);
      const lead = entry?.leads.find(([known]) => JSON.stringify(known) === wanted);
      entry = lead && frames[lead[1]];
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

/** @type {Map<string, Promise<Baked>>} */
const loading = new Map();

/** A lab's frames. After a failure, the next call tries again. @param {string} lab */
export function loadBaked(lab) {
  const baked = loading.get(lab) ?? loadAsset(config.labs[lab].frames).then(unpack);
  loading.set(lab, baked);
  baked.catch(() => loading.delete(lab));
  return baked;
}

/** @param {string} packed */
async function unpack(packed) {
  return new Baked(await inflate(fromBase64(packed)).json());
}
