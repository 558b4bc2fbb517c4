// A snapshot is full of addresses. The build that takes it and the page that restores it both
// start Pyodide with this file, so that they mean the same.

/** @typedef {{abi: string, library: string, numpyCore: string}} Target From builder/runtime/target.py. */

/** NumPy's place in the table of functions. The engine's functions end some hundred before. */
export const NUMPY_FIRST_FUNCTION = 14_336;

/** @param {Target} target */
export const options = ({ abi, library }) => ({
  lockFileContents: /** @type {any} */ ({ info: { abi_version: abi }, packages: {} }),
  jsglobals: { Object }, // a timer could fire after its cell was undone
  stdin: () => null,
  _sysExecutable: "/bin/python",
  env: {
    HOME: "/project",
    LANG: "C.UTF-8",
    PYTHONPATH: library,
    PYTHONDONTWRITEBYTECODE: "1",
    PYTHONHASHSEED: "0", // every reader gets the order of sets that `verify` saw
  },
});

/**
 * Loads NumPy's core before Python starts, and returns its exports.
 * @param {any} emscripten @param {WebAssembly.Module} numpy @param {Target} target
 */
export function link(emscripten, numpy, { numpyCore }) {
  const { API, wasmTable } = emscripten;
  wasmTable.grow(NUMPY_FIRST_FUNCTION - wasmTable.length);
  const exports = emscripten.loadWebAssemblyModule(numpy, {}, numpyCore, {});
  emscripten.newDSO(numpyCore, undefined, exports).global = false;
  // The JavaScript values that Python holds first. With no event loop there are fewer.
  API.getExpectedKeys = () => [null, API.config.jsglobals, API.public_api];
  return exports;
}
