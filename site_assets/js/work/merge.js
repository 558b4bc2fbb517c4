// Adds the work in a file to the work in this browser. Of two versions the later one stands.

import { EDITS } from "../cells/edit.js";
import { ANSWERS } from "../checkpoints/answer.js";
import { held, store } from "../saved.js";
import { cleaned, entriesOf, givenIn, isOvertaken, ownKey, QUESTIONS } from "./shelves.js";

/** @typedef {"loaded" | "present" | "older" | "full"} Fate */

const SKEW = 5 * 60_000; // ms by which two clocks may differ

/** @param {unknown} given @param {string} [url] @returns {Fate[]} What became of each piece of work. */
export function merge(given, url) {
  const work = cleaned(given);
  /** @type {Record<string, Fate>} */
  const fates = {};
  for (const shelf of [EDITS, ANSWERS]) {
    const before = held(shelf, url);
    const after = { ...before };
    const own = Object.entries(work[shelf]).map(([key, record]) => ({ key, fate: add(shelf, after, key, dated(record)) }));
    const kept = JSON.stringify(after) === JSON.stringify(before) || store(shelf, after, url);
    for (const { key, fate } of own) {
      const overtaken = shelf === ANSWERS && fate === "loaded" && after[key] && isOvertaken(key, after);
      fates[shelf + key] = overtaken ? "older" : fate === "loaded" && !kept ? "full" : fate;
    }
  }
  store(QUESTIONS, { ...work[QUESTIONS], ...held(QUESTIONS, url) }, url);
  return entriesOf(work).map(({ shelf, key }) => fates[shelf + key]);
}

/** A time in the future would defeat all that the reader does until then. @param {any} record */
function dated({ time, ...record }) {
  return time <= Date.now() + SKEW ? { ...record, time: Math.min(time, Date.now()) } : record;
}

/** @param {string} shelf @param {Record<string, any>} all It is changed. @param {string} key @param {any} theirs @returns {Fate} */
function add(shelf, all, key, theirs) {
  if (key !== ownKey(key)) return setAside(all, ownKey(key), theirs) ? "loaded" : "present";
  const ours = all[key];
  const same = Boolean(ours) && (givenIn(ours) === givenIn(theirs) || !givenIn(theirs));
  const later = !ours || (Boolean(givenIn(theirs)) && theirs.time > (ours.time ?? 0));
  // Work with no time is from version 0.1.0, and so it comes first, unless ours says nothing.
  const replaces = later || (!same && !ours.time && !givenIn(ours));
  const [stands, yields] = replaces ? [theirs, ours] : [ours, theirs];
  all[key] = ours?.solved || theirs.solved ? { ...stands, solved: true } : stands;
  // Older code may be the greater work. An older answer is dropped only if the file still has it.
  if (shelf === EDITS || replaces || !(ours?.time && theirs.time)) setAside(all, key, yields);
  if (same) return theirs.solved && !ours.solved ? "loaded" : "present";
  return replaces ? "loaded" : "older";
}

/** Keeps a version for the page to offer, unless it is there. @param {Record<string, any>} all @param {string} key @param {any} record */
function setAside(all, key, record) {
  const versions = Object.keys(all).filter((other) => ownKey(other) === key);
  if (!givenIn(record) || versions.some((other) => givenIn(all[other]) === givenIn(record))) return false;
  let number = 1;
  while (all[`${key} ${number}`]) number++;
  all[`${key} ${number}`] = record;
  return true;
}
