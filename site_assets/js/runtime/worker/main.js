// The worker. It does what the page calls for; ../python.js decides whose turn it is.

import { interruptWhen, startPyodide } from "./adapt.js";
import { deliver, PackError, packBytes, packFiles, writeFiles } from "./unpack.js";

/** @typedef {import("../session.js").Compiled} Compiled */

/**
 * A pack brings the packs that its compiled modules import from, because one of those cannot
 * start again after an import has failed half-way through it.
 * @type {Record<string, string[]>}
 */
const NEEDS = {
  "numpy-rest": ["python-common"],
  "python-rest": ["python-common"],
  packages: ["python-common", "python-rest", "numpy-rest"],
};

/** @type {Awaited<ReturnType<typeof startPyodide>>} */
let python;
/** @type {{step: any, close: any}} The functions of labpress_page.py. */
let guest;
/** Whether an import can pause Python until its pack arrives. */
let pauses = false;
/** When the running request is interrupted. */
let dueAt = Infinity;
const installed = new Set();

/** @param {import("../session.js").Options & {compiled?: Compiled, modules: string[]}} options */
async function boot({ compiled, modules, stateful, memoryLimit }) {
  pauses = Boolean(stateful) && "Suspending" in WebAssembly;
  // Code that can neither pause nor run again needs every pack from the start.
  const all = modules.length ? ["packages"] : NEEDS.packages;
  const more = stateful ? (pauses ? ["python-common"] : all) : [];

  const compile = async (/** @type {keyof Compiled} */ pack) =>
    compiled?.[pack] ?? WebAssembly.compile(await packBytes(pack));
  const [engine, numpy] = [compile("engine"), compile("numpy")];
  const starting = new Promise((resolve, reject) => {
    const onFatal = (/** @type {unknown} */ error) => (python ? crash(error) : reject(error));
    const saved = packFiles("snapshot");
    Promise.all([engine, numpy, saved]).catch(reject);
    startPyodide({ engine, numpy, saved }, onFatal, memoryLimit).then(resolve, reject);
  }).then((started) => (python = started));
  const first = ["python", "sources", "bytecode", ...more];
  await Promise.all(first.map((pack) => install(pack, starting)));

  python.pyodide.registerJsModule("labpress_worker", {
    packageModules: JSON.stringify(Object.fromEntries(modules.map((name) => [name, "packages"]))),
    has: (/** @type {string} */ pack) => installed.has(pack),
    fetch: installOffTheClock,
    send: (/** @type {string} */ output) => postMessage({ output }),
  });
  const page = python.pyodide.pyimport("labpress_page");
  guest = { step: page.step, close: page.close };
  if (stateful) page.start_event_loop();
  return compiled ? undefined : { engine: await engine, numpy: await numpy };
}

/** @param {string} pack @param {Promise<unknown>} [ready] The pack is decoded meanwhile. */
async function install(pack, ready) {
  const missing = [pack, ...(NEEDS[pack] ?? [])].filter((name) => !installed.has(name));
  const [contents] = await Promise.all([Promise.all(missing.map(packFiles)), ready]);
  for (const [index, name] of missing.entries()) {
    if (!installed.has(name)) writeFiles(python.pyodide.FS, contents[index]);
    installed.add(name);
  }
}

/** A download does not count against a request's deadline. @param {string} pack */
async function installOffTheClock(pack) {
  const left = dueAt - performance.now();
  dueAt = Infinity;
  try {
    await install(pack);
  } finally {
    dueAt = performance.now() + left;
  }
}

function isDue() {
  if (performance.now() < dueAt) return false;
  dueAt = Infinity; // once only, so that Python can report where it was
  return true;
}

/** @param {number} number @param {string | undefined} request @param {number} [deadline] */
async function step(number, request, deadline) {
  const start = performance.now();
  dueAt = start + (deadline ?? Infinity);
  interruptWhen(python.pyodide, deadline === undefined ? undefined : isDue);
  let outcome = "interrupted ";
  try {
    outcome = pauses ? await guest.step.callPromising(number, request) : guest.step(number, request);
  } catch (error) {
    if (/** @type {any} */ (error)?.type !== "KeyboardInterrupt") throw error;
  }
  dueAt = Infinity;
  const space = outcome.indexOf(" ");
  const spent = performance.now() - start;
  return { kind: outcome.slice(0, space), text: outcome.slice(space + 1), spent };
}

/** @param {unknown} error */
function crash(error) {
  postMessage({ crash: String(error).trim().split("\n").at(-1) });
}

/** @type {Record<string, (...values: any[]) => unknown>} */
const functions = {
  boot,
  install,
  step,
  close: (number) => guest.close(number),
  heapSize: () => python.heapSize(),
};

addEventListener("message", async ({ data }) => {
  if ("pack" in data) return deliver(data);
  try {
    postMessage({ call: data.call, value: await functions[data.name](...data.values) });
  } catch (error) {
    if (error instanceof PackError) postMessage({ call: data.call, problem: error.message });
    else crash(error);
  }
});
