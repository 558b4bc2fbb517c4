// The worker. It does what the page calls for; ../python.js decides whose turn it is.

import { interruptWhen, startPyodide } from "./adapt.js";
import { guardIntegers } from "./integers.js";
import { writeMemory } from "./snapshot.js";
import { States } from "./states.js";
import { deliver, PackError, packBytes, packFiles, writeFiles } from "./unpack.js";

/** @typedef {import("../session.js").Compiled} Compiled */

const PLACEHOLDER = "\0pack "; // as builder/runtime/cutting.py writes it
const LONGEST_PLACEHOLDER = 100;

/** @type {Awaited<ReturnType<typeof startPyodide>>} */
let python;
/** @type {{step: any, close: any}} The functions of labpress_page.py. */
let guest;
/** @type {Record<string, import("../packs.js").Pack>} */
let packs;
/** @type {States} */
let states;
/** When the running request is interrupted. */
let dueAt = Infinity;
/** @type {Map<string, import("./unpack.js").Files>} The packs that have arrived. */
const arrived = new Map();
/** @type {Set<string>} Those of them that are in Python's file system. */
const unpacked = new Set();

/**
 * @param {import("../session.js").Options & import("../session.js").RuntimeConfig
 *   & {compiled?: Compiled, first: string[]}} options
 */
async function boot({ compiled, first, target, stateful, memoryLimit, ...config }) {
  packs = config.packs;
  const compile = async (/** @type {keyof Compiled} */ pack) =>
    compiled?.[pack] ?? WebAssembly.compile(await packBytes(pack));
  const [engine, numpy] = [compile("engine"), compile("numpy")];
  const starting = new Promise((resolve, reject) => {
    const onFatal = (/** @type {unknown} */ error) => (python ? crash(error) : reject(error));
    const saved = packFiles("snapshot");
    Promise.all([engine, numpy, saved]).catch(reject);
    startPyodide({ engine, numpy, saved, target }, onFatal, memoryLimit).then(resolve, reject);
  }).then((started) => (python = started));
  await Promise.all([starting, install(...first)]);
  if (stateful) states = new States(python.parts, unpacked);
  first.forEach(unpack);

  const packOf = Object.entries(packs).flatMap(([name, { modules = [] }]) =>
    modules.map((module) => [module, name]),
  );
  python.pyodide.registerJsModule("labpress_worker", {
    packOf: JSON.stringify(Object.fromEntries(packOf)),
    unpack,
    packHolding,
    guardIntegers: (/** @type {string} */ known) => guardIntegers(python.parts, JSON.parse(known)),
    hasParts: Object.values(packs).some((pack) => pack.partOf),
    send: (/** @type {string} */ output) => postMessage({ output }),
  });
  python.pyodide.pyimport("sitecustomize").forget_changed_kit();
  const page = python.pyodide.pyimport("labpress_page");
  guest = { step: page.step, close: page.close };
  return compiled ? undefined : { engine: await engine, numpy: await numpy };
}

/**
 * The packs that come with one. A package's parts go last, since they replace its placeholders.
 * Only a Python with saved states can undo half an import, so any other takes all that it may need.
 * @param {string} pack
 */
function withNeeds(pack) {
  const { needs = [], mayNeed = [], partOf, forLabs } = packs[pack];
  const along = Object.keys(packs).filter(
    (name) => (partOf && packs[name].partOf === partOf) || (forLabs && !states && packs[name].forLabs),
  );
  const all = [...new Set([...needs, ...(states ? [] : mayNeed), ...along, pack])];
  return [...all.filter((name) => !packs[name].partOf), ...all.filter((name) => packs[name].partOf)];
}

/** The pack that has the real file, if this one is a placeholder. @param {string} path */
function packHolding(path) {
  const { contents, usedBytes } = python.pyodide.FS.analyzePath(path).object ?? {};
  if (!(usedBytes < LONGEST_PLACEHOLDER)) return undefined;
  return String.fromCharCode(...contents.subarray(0, usedBytes)).split(PLACEHOLDER)[1];
}

/** @param {string[]} wanted */
async function install(...wanted) {
  const missing = [...new Set(wanted.flatMap(withNeeds))].filter((name) => !arrived.has(name));
  await Promise.all(
    missing.map(async (name) => arrived.set(name, await packFiles(name, !packs[name].size))),
  );
}

/** Gives Python a pack's files, and returns whether they had arrived. @param {string} pack */
function unpack(pack) {
  if (!withNeeds(pack).every((name) => arrived.has(name))) return false;
  for (const name of withNeeds(pack).filter((each) => !unpacked.has(each))) {
    const files = arrived.get(name) ?? [];
    if (packs[name].inMemory) writeMemory(python.parts.exports, files);
    else writeFiles(python.pyodide.FS, files);
    unpacked.add(name);
  }
  return true;
}

function isDue() {
  if (performance.now() < dueAt) return false;
  dueAt = Infinity; // once only, so that Python can report where it was
  return true;
}

/** @param {number} number @param {string | undefined} request @param {number} [deadline] */
function step(number, request, deadline) {
  const start = performance.now();
  dueAt = start + (deadline ?? Infinity);
  interruptWhen(python.pyodide, deadline === undefined ? undefined : isDue);
  let outcome = "interrupted ";
  try {
    outcome = guest.step(number, request);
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
  save: (depth, cost) => states.save(depth, cost),
  restore: (depth) => states.restore(depth),
  forget: (depth) => states.forget(depth),
  unlinked: () => states.unlinked,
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
