// Putting back what builder/making/inside/snapshot.cjs saved. Call the methods in their order.

import { link, NUMPY_FIRST_FUNCTION } from "./link.js";

const SPARE_FUNCTIONS = 64; // Emscripten adds a few of its own, more in some browsers

export class Snapshot {
  /** @type {[string, Uint8Array][]} Each stretch of memory, after its address. */
  #stretches;
  /** @type {{functions: Record<string, number>, references: unknown}} */
  #state;
  #emscripten;
  #engine;

  /**
   * @param {import("./unpack.js").Files} files
   * @param {any} emscripten
   * @param {any} engine The exports of its instance.
   */
  constructor(files, emscripten, engine) {
    const { state, ...stretches } = Object.fromEntries(files);
    this.#state = JSON.parse(new TextDecoder().decode(state));
    this.#stretches = Object.entries(stretches);
    this.#emscripten = emscripten;
    this.#engine = engine;
  }

  /** Readies the engine for Emscripten's start, and returns the exports to start it with. */
  prepare() {
    const engine = this.#engine;
    this.#writeMemory();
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
    for (const [name, number] of Object.entries(this.#state.functions)) {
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
    this.#writeMemory();
    this.#stretches = [];
    words[at] = trampoline;
    const zoneNames = new Uint32Array(words.buffer, tzname.value, 2);
    this.#emscripten.__tzset_js(timezone.value, daylight.value, ...zoneNames);
    return this.#state.references;
  }

  #writeMemory() {
    const memory = new Uint8Array(this.#engine.memory.buffer);
    for (const [address, bytes] of this.#stretches) memory.set(bytes, Number(address));
  }

  /** Left to itself, Emscripten would take longer, and in WebKit it would count differently. */
  #numberFunctions() {
    const { GOT } = this.#emscripten;
    for (const name in GOT) if (name.startsWith("emscripten_gl")) GOT[name].value = 0; // no screen
    for (const [name, number] of Object.entries(this.#state.functions)) {
      (GOT[name] ??= new WebAssembly.Global({ value: "i32", mutable: true })).value = number;
    }
    const table = this.#engine.__indirect_function_table;
    table.grow(NUMPY_FIRST_FUNCTION - SPARE_FUNCTIONS - table.length);
  }
}
