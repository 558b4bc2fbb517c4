// All that it takes to restore Pyodide from a snapshot, in a classic blob: worker with no network.

import "./seal.js";

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

import { options } from "./link.js";
import { Snapshot } from "./snapshot.js";

const NOWHERE = "labpress:/";
const PAGE_BYTES = 65536;

/**
 * @typedef {object} Ingredients
 * @property {Promise<WebAssembly.Module>} engine
 * @property {Promise<WebAssembly.Module>} numpy
 * @property {Promise<import("./unpack.js").Files>} saved The snapshot's files.
 * @property {import("./link.js").Target} target
 */

/**
 * @param {Ingredients} ingredients
 * @param {(error: unknown) => void} onFatal
 * @param {number} [memoryLimit]
 */
export async function startPyodide({ engine, numpy, saved, target }, onFatal, memoryLimit = Infinity) {
  /** @type {any} */
  let emscripten;
  /** @type {Snapshot} */
  let snapshot;
  /** @type {import("./states.js").Engine} */
  let parts;

  /** The loader only logs a failure in its hooks, and then waits for ever. @param {unknown} error */
  const stop = (error) => (onFatal(error), new Promise(() => {}));

  /** @param {WebAssembly.Imports} imports */
  async function instantiate(imports) {
    const module = await engine;
    const { exports } = await WebAssembly.instantiate(module, imports);
    limit(/** @type {WebAssembly.Memory} */ (exports.memory), memoryLimit);
    snapshot = new Snapshot(await saved, emscripten, exports);
    parts = { emscripten, exports, symbols: imports.env };
    return { module, instance: { exports: snapshot.prepare() } };
  }

  Object.assign(WebAssembly, {
    instantiateStreaming: (/** @type {unknown} */ _, /** @type {WebAssembly.Imports} */ imports) =>
      instantiate(imports).catch(stop),
  });

  const pyodide = await loadPyodide({
    ...options(target),
    indexURL: NOWHERE,
    packageBaseUrl: NOWHERE,
    fsInit: () => numpy.then((module) => snapshot.linkNumpy(module, target)).catch(stop),
    _loadSnapshot: new Uint8Array(), // Pyodide's own format holds all memory, used or not
    async createPyodideModule(settings) {
      await createPyodideModule((emscripten = settings));
      emscripten.API.restoreSnapshot = () => snapshot.restore();
      return emscripten;
    },
  });
  emscripten.API.on_fatal = onFatal;
  // @ts-expect-error `instantiate` has set it
  return { pyodide, parts, heapSize: () => emscripten.HEAPU8.length };
}

/**
 * Raises KeyboardInterrupt in Python once `isDue()`. Pyodide expects shared memory, which needs
 * special headers, but it only ever reads and writes index 0.
 * @param {import("pyodide").PyodideAPI} pyodide @param {(() => boolean) | undefined} isDue
 */
export function interruptWhen(pyodide, isDue) {
  const SIGINT = 2;
  const buffer = isDue && {
    get 0() {
      return isDue() ? SIGINT : 0;
    },
    set 0(_) {},
  };
  pyodide.setInterruptBuffer(/** @type {any} */ (buffer));
}

/** Past the limit `malloc` fails, which is a MemoryError in Python.
 * @param {WebAssembly.Memory} memory @param {number} bytes */
function limit(memory, bytes) {
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    if (memory.buffer.byteLength + pages * PAGE_BYTES > bytes) throw new RangeError("memory limit");
    return grow(pages);
  };
}
