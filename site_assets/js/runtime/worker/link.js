// A snapshot is full of addresses. The build that takes it and the page that restores it both
// start Pyodide with this file, so that they mean the same.

const NUMPY_CORE =
  "/lib/python3.14/site-packages/numpy/_core/_multiarray_umath.cpython-314-wasm32-emscripten.so";
/** Its place in the table of functions. The engine's functions end some hundred before. */
export const NUMPY_FIRST_FUNCTION = 14_336;

export const OPTIONS = {
  lockFileContents: /** @type {any} */ ({ info: { abi_version: "2026_0" }, packages: {} }),
  jsglobals: { Object, setTimeout, clearTimeout, setInterval, clearInterval },
  stdin: () => null,
  _sysExecutable: "/bin/python",
  env: {
    HOME: "/project",
    LANG: "C.UTF-8",
    PYTHONPATH: "/lib/python3.14",
    PYTHONDONTWRITEBYTECODE: "1",
    PYTHONHASHSEED: "0", // every reader gets the order of sets that `verify` saw
  },
};

/**
 * Loads NumPy's core before Python starts, and returns its exports.
 * @param {any} emscripten @param {WebAssembly.Module} numpy
 */
export function link(emscripten, numpy) {
  const { API, wasmTable } = emscripten;
  wasmTable.grow(NUMPY_FIRST_FUNCTION - wasmTable.length);
  const exports = emscripten.loadWebAssemblyModule(numpy, {}, NUMPY_CORE, {});
  emscripten.newDSO(NUMPY_CORE, undefined, exports).global = false;
  // The JavaScript values that Python holds first. With no event loop there are fewer.
  API.getExpectedKeys = () => [null, API.config.jsglobals, API.public_api];
  return exports;
}
