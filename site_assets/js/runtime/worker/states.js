// Saving all that Python is, between two requests, and going back to it: its memory, its files, the
// JavaScript values that it refers to and the libraries that it has linked.

const CHUNK = 32_768; // bytes of memory; states share the chunks that they have in common
const MOST_BYTES = 256 * 2 ** 20; // past this, only the first state and the newest are kept
const MOST_STATES = 40;

/** @typedef {{emscripten: any, exports: any, symbols: object}} Engine */
/** @typedef {{cost: number, chunks: Int32Array[], data: ArrayBufferView[], undo: (() => void)[]}} State */

export class States {
  /** How many libraries going back has dropped. They still take up memory. */
  unlinked = 0;
  /** @type {Map<number, State>} By depth: how many cells had run. */
  #saved = new Map();
  /** @type {Int32Array[]} The memory as it was last saved or restored. */
  #chunks = [];
  /** @type {WeakSet<Uint8Array>} Contents of files that no state or pack shares. */
  #unshared = new WeakSet();
  /** @type {{count: number, undo: () => void} | undefined} The libraries as last saved or restored. */
  #linked;
  #engine;
  #unpacked;

  /** @param {Engine} engine @param {Set<string>} unpacked The packs whose files Python has. */
  constructor(engine, unpacked) {
    this.#engine = engine;
    this.#unpacked = unpacked;
    // Such a proxy would be released in a memory that may never have held it.
    engine.emscripten.finalizationRegistry = { register() {}, unregister() {} };
    // Emscripten calls this before each write into a file's existing bytes.
    const { MEMFS } = engine.emscripten.FS.filesystems;
    const expand = MEMFS.expandFileStorage;
    MEMFS.expandFileStorage = (/** @type {any} */ node, /** @type {number} */ size) => {
      if (!this.#unshared.has(node.contents)) node.contents = node.contents.slice();
      expand(node, size);
      this.#unshared.add(node.contents);
    };
  }

  /** @param {number} depth @param {number} cost The milliseconds that its cells took in all. */
  save(depth, cost) {
    const { FS } = this.#engine.emscripten;
    this.#saved.delete(depth);
    const streams = FS.streams.filter(Boolean);
    // What waits in a pipe or a socket is not saved, so such a state is reached by running cells.
    if (streams.some((/** @type {any} */ { node }) => node.pipe || node.sock)) return;
    const nodes = new Set(streams.map((/** @type {any} */ stream) => stream.node));
    for (let node of FS.nameTable) for (; node; node = node.name_next) nodes.add(node);
    const contents = [...nodes].map((/** @type {any} */ node) => node.contents).filter(Boolean);
    const folders = contents.filter((content) => !ArrayBuffer.isView(content));
    const positions = streams.map((/** @type {any} */ stream) => stream.shared);
    const { currentPath, nextInode } = FS;
    const undo = [
      ...[...nodes, ...streams, ...positions].map(fieldsOf),
      ...[FS.nameTable, FS.streams, this.#unpacked, ...folders].map(membersOf),
      () => Object.assign(FS, { currentPath, nextInode }),
      this.#references(),
      this.#libraries(),
    ];
    this.#unshared = new WeakSet();
    const chunks = this.#copyMemory();
    // A file that is a slice of a pack costs nothing, since the pack is kept anyway.
    const written = contents.filter((content) => content.byteOffset === 0);
    this.#saved.set(depth, { cost, chunks, data: [...chunks, ...written], undo });
    this.#thin(depth);
  }

  /** Goes back to the deepest state that is no deeper than this, and returns its depth. @param {number} depth */
  restore(depth) {
    const nearest = Math.max(...[...this.#saved.keys()].filter((each) => each <= depth));
    const { chunks, undo } = /** @type {State} */ (this.#saved.get(nearest));
    const { HEAP32 } = this.#engine.emscripten;
    chunks.forEach((chunk, index) => HEAP32.set(chunk, (index * CHUNK) / 4));
    for (const step of undo) step();
    this.#chunks = chunks;
    this.#unshared = new WeakSet();
    return nearest;
  }

  /** Drops the states that are deeper than this. @param {number} depth */
  forget(depth) {
    for (const each of this.#saved.keys()) if (each > depth) this.#saved.delete(each);
  }

  #copyMemory() {
    const { exports } = this.#engine;
    const length = Math.ceil((exports.sbrk(0) >>> 0) / CHUNK);
    return (this.#chunks = Array.from({ length }, (_, index) => {
      const now = new Int32Array(exports.memory.buffer, index * CHUNK, CHUNK / 4);
      const before = this.#chunks[index];
      return before && same(before, now) ? before : now.slice();
    }));
  }

  /** Pyodide's table of JavaScript values, and its index from a value to a place in the table. */
  #references() {
    const { _hiwire_get, _hiwire_set, _hiwire_immortal_get } = this.#engine.exports;
    /** @type {unknown[]} */
    const values = [];
    try {
      for (;;) values.push(_hiwire_get(values.length));
    } catch {
      // Only a read past its end tells the table's length.
    }
    const restoreIndex = membersOf(_hiwire_immortal_get(1));
    return () => (values.forEach((value, place) => _hiwire_set(place, value)), restoreIndex());
  }

  /** There are tens of thousands of symbols, so states with the same libraries share one record. */
  #libraries() {
    const { emscripten, symbols } = this.#engine;
    const { GOT, LDSO } = emscripten;
    const count = () => Object.keys(LDSO.loadedLibsByName).length;
    const isCurrent = () => this.#linked?.count === count();
    if (!isCurrent()) {
      const linkedNow = count();
      const addresses = Object.values(GOT).map((entry) => [entry, entry.value]);
      const tables = [GOT, symbols, LDSO.loadedLibsByName].map(membersOf);
      const undo = () => {
        this.unlinked += Math.max(0, count() - linkedNow);
        for (const restore of tables) restore();
        for (const [entry, address] of addresses) entry.value = address;
      };
      this.#linked = { count: linkedNow, undo };
    }
    const linked = this.#linked;
    const restoreHandles = membersOf(LDSO.loadedLibsByHandle);
    return () => {
      if (this.#linked !== linked || !isCurrent()) linked?.undo();
      this.#linked = linked;
      restoreHandles();
    };
  }

  /** Drops the states that are quickest to reach from the one before. @param {number} newest */
  #thin(newest) {
    while (this.#saved.size > MOST_STATES || this.#bytes() > MOST_BYTES) {
      const states = [...this.#saved].sort(([a], [b]) => a - b);
      const [cheapest] = states
        .slice(1)
        .map(([depth, { cost }], before) => ({ depth, saves: cost - states[before][1].cost }))
        .filter(({ depth }) => depth !== newest)
        .sort((a, b) => a.saves - b.saves);
      if (!cheapest) return;
      this.#saved.delete(cheapest.depth);
    }
  }

  #bytes() {
    const data = new Set([...this.#saved.values()].flatMap((state) => state.data));
    return [...data].reduce((sum, part) => sum + part.byteLength, 0);
  }
}

/** A function that gives an object's fields their present values again. @param {any} object */
function fieldsOf(object) {
  const fields = { ...object };
  return () => Object.assign(object, fields);
}

/** The same for a collection, which also loses the members that it gains. @param {any} collection */
function membersOf(collection) {
  if (collection instanceof Map || collection instanceof Set) {
    const entries = [...collection.entries()];
    return () => {
      collection.clear();
      for (const [key, value] of entries) {
        if (collection instanceof Map) collection.set(key, value);
        else collection.add(key);
      }
    };
  }
  const members = { ...collection };
  return () => {
    for (const key of Object.keys(collection)) delete collection[key];
    Object.assign(collection, members);
  };
}

/** @param {Int32Array} one @param {Int32Array} other */
function same(one, other) {
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return true;
}
