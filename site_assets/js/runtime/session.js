// One worker, from its start to its end: feeding it packs, and calling it.

import { say } from "../words.js";
import { discardPack, gunzip, loadInTurn, loadPack } from "./packs.js";

/** @typedef {{packs: Record<string, import("./packs.js").Pack>, target: import("./worker/link.js").Target}} RuntimeConfig */
/** @typedef {{stateful?: boolean, memoryLimit?: number, startWith?: string[]}} Options */
/** @typedef {Record<"engine" | "numpy", WebAssembly.Module>} Compiled */

const ENGINE_PACKS = ["worker", "engine", "numpy", "snapshot"];
const DOWNLOAD_SHARE = 0.9; // of the progress; the rest is Python's start
// builder/making/trim_pyodide.cjs says why it matters. An iPad passes for a Mac, but for its touch
// screen, which a worker cannot see.
const { userAgent, maxTouchPoints } = navigator;
const IS_IOS = /iPhone|iPad|iPod/.test(userAgent) || (/Macintosh/.test(userAgent) && maxTouchPoints > 1);

/** @type {Compiled | undefined} The first worker compiles these for the later ones. */
let compiled;

export class Session {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Map<number, {resolve(value: any): void, reject(error: unknown): void}>} */
  #calls = new Map();
  #lastCall = 0;
  /** @type {Set<string>} */
  #sentAhead = new Set();
  /** @type {unknown} */
  #ended;
  #config;
  #onFailure;
  /** @type {((text: string) => void) | undefined} */
  onOutput;

  /** @param {RuntimeConfig} config @param {(error: Error) => void} onFailure */
  constructor(config, onFailure) {
    this.#config = config;
    this.#onFailure = onFailure;
  }

  /** @param {Options} options @param {(fraction: number) => void} onProgress */
  async boot(options, onProgress) {
    if (typeof WebAssembly !== "object") throw new Error(say("runtime.no_wasm"));
    if (!("Tag" in WebAssembly && "DecompressionStream" in globalThis)) throw new Error(say("runtime.old_browser"));
    const { packs } = this.#config;
    const own = Object.keys(packs).filter((name) => packs[name].first);
    const asked = (options.startWith ?? []).flatMap((name) => [...(packs[name].needs ?? []), name]);
    const first = [...new Set(["python", ...own, ...asked])];
    const all = [...ENGINE_PACKS, ...first];
    const parts = all.flatMap((name) => packs[name].parts);
    const total = parts.reduce((sum, part) => sum + part.size, 0);
    let loaded = 0;
    const onPart = (/** @type {number} */ size) => onProgress((DOWNLOAD_SHARE * (loaded += size)) / total);

    const early = [ENGINE_PACKS, first].flatMap((names) => loadInTurn(names.map((name) => packs[name]), onPart));
    Promise.all(early).catch(this.#onFailure);

    const code = await gunzip(await early[0]).catch(() => {
      throw discardPack(packs.worker);
    });
    if (this.#ended) throw this.#ended;
    this.#spawn(code);
    const booting = this.call("boot", { ...options, ...this.#config, compiled, first });
    // The worker wants these at once. By the time it says so, this thread may be busy.
    this.#sentAhead = new Set(all.slice(compiled ? all.indexOf("snapshot") : 1));
    for (const name of this.#sentAhead) this.#feed(name, early[all.indexOf(name)]);
    const fresh = await booting;
    compiled ??= fresh;
  }

  /** Calls a function of worker/main.js. @param {string} name @param {unknown[]} values */
  call(name, ...values) {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      this.#calls.set(++this.#lastCall, { resolve, reject });
      this.#worker?.postMessage({ call: this.#lastCall, name, values });
    });
  }

  /** @param {unknown} reason What the open calls reject with. */
  end(reason) {
    this.#ended = reason;
    this.#worker?.terminate();
    for (const call of this.#calls.values()) call.reject(reason);
    this.#calls.clear();
  }

  /** @param {BlobPart[]} code */
  #spawn(code) {
    const address = URL.createObjectURL(new Blob(code, { type: "text/javascript" }));
    const worker = (this.#worker = new Worker(address, { name: IS_IOS ? "ios" : "" }));
    const forget = () => URL.revokeObjectURL(address);
    worker.addEventListener("message", forget, { once: true });
    worker.addEventListener("message", ({ data }) => this.#receive(data));
    worker.addEventListener("messageerror", () => this.#crash("A message was unreadable."));
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      forget();
      this.#crash(event.message ?? "The worker did not start.");
    });
  }

  /** @param {any} message */
  #receive(message) {
    if (this.#ended) return;
    if ("output" in message) this.onOutput?.(message.output);
    else if ("wants" in message) {
      if (!this.#sentAhead.delete(message.wants)) this.#feed(message.wants);
    } else if ("undecodable" in message) {
      const error = discardPack(this.#config.packs[message.undecodable]);
      this.#worker?.postMessage({ pack: message.undecodable, problem: error.message });
    } else if ("crash" in message) this.#crash(message.crash);
    else {
      const call = this.#calls.get(message.call);
      this.#calls.delete(message.call);
      if ("problem" in message) call?.reject(new Error(message.problem));
      else call?.resolve(message.value);
    }
  }

  /** @param {string} name */
  #feed(name, loading = loadPack(this.#config.packs[name])) {
    const { size } = this.#config.packs[name];
    loading.then(
      (parts) => this.#worker?.postMessage({ pack: name, parts, size }),
      (error) => this.#worker?.postMessage({ pack: name, problem: error.message }),
    );
  }

  /** @param {string} cause */
  #crash(cause) {
    this.#onFailure(new Error(say("runtime.crashed", { cause })));
  }
}
