// Reads {folder, code} from stdin, runs the code in a Pyodide like the page's, and saves its memory.
const { readFileSync, writeFileSync } = require("node:fs");
const { pathToFileURL } = require("node:url");

// What Python saw of this machine would stay in the snapshot.
Date.now = performance.now = () => 0;
process.env.TZ = "UTC";
process.getuid = () => 0;
// Pyodide defines `run_sync` only if it can pause. Whether it really can is seen on each call.
WebAssembly.promising = WebAssembly.Suspending = function (inner) {
  return inner;
};

const { folder, code } = JSON.parse(readFileSync(0, "utf8"));
const PYODIDE = `${process.env.NODE_PATH}/pyodide`;
const compile = (path) => new WebAssembly.Module(readFileSync(path));
const load = (path) => import(pathToFileURL(path));
const target = JSON.parse(readFileSync(`${folder}/target.json`, "utf8"));
const save = (name, data) => writeFileSync(`${folder}/out/${name}`, data);

/** What is left in freed memory would be downloaded too. A large block comes after all the gaps. */
function clearGaps({ _calloc, _free }) {
  const taken = [_calloc(100_000, 1)];
  for (const size of [4096, 256, 32]) {
    do taken.push(_calloc(size, 1));
    while (taken.at(-1) < taken[0]);
  }
  for (const block of taken) _free(block);
}

async function main() {
  const { loadPyodide } = await load(`${PYODIDE}/pyodide.mjs`);
  const { default: createModule } = await load(`${PYODIDE}/pyodide.asm.mjs`);
  const { link, options } = await load(`${folder}/link.mjs`);
  const [engine, numpy] = [`${PYODIDE}/pyodide.asm.wasm`, `${folder}/numpy.wasm`].map(compile);
  let emscripten;
  const pyodide = await loadPyodide({
    ...options(target),
    _makeSnapshot: true,
    packageBaseUrl: "labpress:/",
    stdLibURL: `${folder}/empty.zip`,
    createPyodideModule: (settings) => createModule((emscripten = settings)),
    async fsInit(files) {
      for (const path of JSON.parse(readFileSync(`${folder}/paths.json`, "utf8"))) {
        files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        files.writeFile(path, readFileSync(folder + path));
      }
      link(emscripten, numpy, target);
    },
  });
  save("modules", pyodide.runPython(code));
  const numbers = (module) =>
    WebAssembly.Module.exports(module).map(({ name, kind }) => [name, kind === "function" && emscripten.GOT[name]?.value]);
  const functions = {
    engine: numbers(engine).map(([, number]) => number || 0), // its thousands of names are in the page
    numpy: numbers(numpy).filter(([, number]) => number),
  };
  const references = emscripten.API.serializeHiwireState();
  save("state", JSON.stringify({ ...functions, references }));
  clearGaps(emscripten);
  // Below the stack lie the engine's variables, and above it the heap.
  const stack = [emscripten._emscripten_stack_get_end(), emscripten._emscripten_stack_get_base()];
  save("0", emscripten.HEAPU8.subarray(0, stack[0]));
  save(stack[1], emscripten.HEAPU8.subarray(stack[1], emscripten._sbrk(0)));
}

main().catch((error) => {
  console.error(String(error));
  process.exitCode = 1;
});
