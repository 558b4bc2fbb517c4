// Which cells the readers' Python has run, and how to reach the state that a given cell starts from.
// Every run begins just where a fresh Python would be after the cells above it.

/**
 * @typedef {object} Step A cell that has run.
 * @property {string} name
 * @property {string} code
 * @property {number} cost The milliseconds that it and those above it took.
 * @property {string} [failure] The summary of its error.
 * @property {boolean} [chance] It may have drawn random numbers, which running it again would change.
 */

/** A state is saved on the way once the cells since the last one took this many milliseconds. */
const WORTH_SAVING = 250;

/** @param {{name: string, code: string}} cell @param {Step} [step] */
const same = (cell, step) => cell.name === step?.name && cell.code === step.code;

export class History {
  /** @type {Step[]} From the page's first cell on. */
  steps = [];
  /** @type {number | undefined} How many of them Python's present state has seen, if it is theirs. */
  #depth = 0;
  /** @type {number | undefined} The depth of the state that was last saved or restored. */
  #savedAt;
  #seeded = false;
  #python;

  /** @param {import("../runtime/python.js").Python} python It has run no cell yet. */
  constructor(python) {
    this.#python = python;
  }

  /**
   * Puts Python as far along these cells as is possible without running any.
   * @param {{name: string, code: string}[]} cells @param {boolean} seeded
   * @param {boolean} aside What comes next is an exercise, and so no step.
   * @returns How many have run then, and whether Python has gone on from that state before.
   */
  async approach(cells, seeded, aside) {
    if (seeded !== this.#seeded) await this.#cut(0);
    this.#seeded = seeded;
    let shared = 0;
    while (shared < cells.length && same(cells[shared], this.steps[shared])) shared++;
    if (this.#depth === shared) return { depth: shared, again: false };
    // The reader may well come back to the present state, unless this run is about to replace it.
    if (aside || this.#depth !== cells.length + 1) await this.#save();
    const depth = await this.#python.states("restore", shared);
    this.#depth = this.#savedAt = depth;
    return { depth, again: true };
  }

  /** Call before a cell runs. @param {boolean} last Whether it is the one that was asked for. */
  async leave(last) {
    const unsaved = this.#costAt(this.#depth) - this.#costAt(this.#savedAt);
    const drawn = this.steps[(this.#depth ?? 0) - 1]?.chance;
    if (last || drawn || this.#savedAt === undefined || unsaved > WORTH_SAVING) await this.#save();
    this.#depth = undefined;
  }

  /**
   * Call after a cell has come to its end. The steps below it stand only if it `repeats` its last run.
   * @param {number} depth @param {Step} step With its own cost. @param {boolean} repeats
   */
  async arrive(depth, step, repeats) {
    if (!repeats || !same(step, this.steps[depth])) await this.#cut(depth);
    this.steps[depth] ??= { ...step, cost: this.#costAt(depth) + step.cost };
    this.#depth = depth + 1;
  }

  async #save() {
    if (this.#depth === undefined || this.#depth === this.#savedAt) return;
    await this.#python.states("save", this.#depth, this.#costAt(this.#depth));
    this.#savedAt = this.#depth;
  }

  /** @param {number} depth */
  async #cut(depth) {
    if (this.steps.length <= depth) return;
    this.steps.length = depth;
    if ((this.#depth ?? 0) > depth) this.#depth = undefined;
    await this.#python.states("forget", depth);
  }

  #costAt(depth = 0) {
    return this.steps[depth - 1]?.cost ?? 0;
  }
}
