// Putting back what builder/making/inside/snapshot.cjs saved. Call the methods in their order.

import { link, NUMPY_FIRST_FUNCTION } from "./link.js";

const SPARE_FUNCTIONS = 64; // Emscripten adds a few of its own, more in some browsers

/** @param {any} engine Its exports. @param {import("./unpack.js").Files} stretches Each after its address. */
export function writeMemory(engine, stretches) {
  const memory = new Uint8Array(engine.memory.buffer);
  for (const [address, bytes] of stretches) memory.set(bytes, Number(address));
}

export class Snapshot {
  /** @type {[string, Uint8Array][]} Each stretch of memory, after its address. */
  #stretches;
  /** @type {[string, number][]} Each function whose address was taken, and that address. */
  #functions;
  #references;
  #emscripten;
  #engine;

  /**
   * @param {import("./unpack.js").Files} files
   * @param {any} emscripten
   * @param {any} engine The exports of its instance.
   */
  constructor(files, emscripten, engine) {
    const { state, ...stretches } = Object.fromEntries(files);
    const saved = JSON.parse(new TextDecoder().decode(state));
    const ofEngine = Object.keys(engine).map((name, place) => [name, saved.engine[place]]);
    this.#functions = [...ofEngine.filter(([, number]) => number), ...saved.numpy];
    this.#references = saved.references;
    this.#stretches = Object.entries(stretches);
    this.#emscripten = emscripten;
    this.#engine = engine;
  }

  /** Readies the engine for Emscripten's start, and returns the exports to start it with. */
  prepare() {
    const engine = this.#engine;
    writeMemory(this.#engine, this.#stretches);
    this.#numberFunctions();
    // The engine's constructors ran before the snapshot. This is what they do outside memory.
    const construct = () => {
      engine.emscripten_stack_init();
      for (const value of [null, new Map()]) engine._hiwire_immortal_add(value);
      engine._hiwire_set(0, null);
    };
    return { ...engine, __wasm_call_ctors: construct };
  }

  /** @param {WebAssembly.Module} module @param {import("./link.js").Target} target */
  linkNumpy(module, target) {
    const numpy = link(this.#emscripten, module, target);
    const table = this.#emscripten.wasmTable;
    for (const [name, number] of this.#functions) {
      if (number >= table.length) table.grow(number + 1 - table.length);
      table.set(number, this.#engine[name] ?? numpy[name]);
    }
  }

  /**
   * Undoes what NumPy's constructors did to memory, but for two things that are this browser's.
   * @returns {unknown} The JavaScript values that Python refers to, in Pyodide's notation.
   */
  restore() {
    const { _PyRuntime, _PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET, timezone, daylight, tzname } =
      this.#engine;
    const words = this.#emscripten.HEAPU32;
    const at = (_PyRuntime.value + words[_PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET.value / 4]) / 4;
    const trampoline = words[at];
    writeMemory(this.#engine, this.#stretches);
    this.#stretches = [];
    words[at] = trampoline;
    const zoneNames = new Uint32Array(words.buffer, tzname.value, 2);
    this.#emscripten.__tzset_js(timezone.value, daylight.value, ...zoneNames);
    return this.#references;
  }

  /** Left to itself, Emscripten would take longer, and in WebKit it would count differently. */
  #numberFunctions() {
    const { GOT } = this.#emscripten;
    for (const name in GOT) if (name.startsWith("emscripten_gl")) GOT[name].value = 0; // no screen
    for (const [name, number] of this.#functions) {
      (GOT[name] ??= new WebAssembly.Global({ value: "i32", mutable: true })).value = number;
    }
    const table = this.#engine.__indirect_function_table;
    table.grow(NUMPY_FIRST_FUNCTION - SPARE_FUNCTIONS - table.length);
  }
}
