// Python in a worker: its status, and whose turn it is.

import { loadInTurn } from "./packs.js";
import { Session } from "./session.js";

/** @typedef {"idle" | "loading" | "ready" | "failed"} Phase */
/** @typedef {{phase: Phase, progress: number, cause: string}} Status */
/**
 * @typedef {object} AskOptions
 * @property {(reply: string) => void} [onPartial]
 * @property {(text: string) => void} [onOutput] Gets what Python gives `labpress_page.send`.
 * @property {() => void} [onPack] A stateful request has ended, and waits for a download.
 * @property {AbortSignal} [signal]
 * @property {boolean} [background] Runs only while no other request waits.
 * @property {number} [deadline] Milliseconds of running after which Python is interrupted.
 */
/**
 * @typedef {object} Progress
 * @property {number} number
 * @property {string} request
 * @property {boolean} begun
 * @property {boolean} parked It waits for a pack.
 * @property {number} made Partial replies of this attempt.
 * @property {number} shown Partial replies of all attempts that the caller has seen.
 * @property {(reply: string) => void} resolve
 * @property {(error: unknown) => void} reject
 */
/** @typedef {AskOptions & Progress} Job */

/** A stateful request ended at an import. The pack that it needed has arrived since. */
export class CutShort extends Error {
  name = "CutShort";
}

export class Python extends EventTarget {
  /** @type {Status} */
  status = { phase: "idle", progress: 0, cause: "" };
  #config;
  #options;
  /** @type {Session | undefined} */
  #session;
  /** @type {Promise<void>} */
  #starting = Promise.resolve();
  /** @type {Set<Job>} In the order of their next turns. */
  #jobs = new Set();
  #lastJob = 0;
  #busy = false;

  /**
   * A request that imports from a pack which has not arrived is run again once it has. With
   * `stateful`, for code whose effects last, it rejects with CutShort instead, and the caller can
   * go back to a saved state. `memoryLimit` caps the heap, in bytes. `startWith` names more packs.
   * @param {import("./session.js").RuntimeConfig} config
   * @param {import("./session.js").Options} [options]
   */
  constructor(config, options = {}) {
    super();
    this.#config = config;
    this.#options = options;
  }

  /** Whether it is starting, or has a request to answer. */
  get occupied() {
    return this.status.phase === "loading" || this.#jobs.size > 0;
  }

  /** Starts Python unless it runs. Resolves when it is ready or has failed; see `status`. */
  start() {
    if (!this.#session) this.#starting = this.#boot();
    return this.#starting;
  }

  /** @param {object} request @param {AskOptions} [options] @returns {Promise<string>} */
  ask(request, options = {}) {
    const { signal } = options;
    let abort = () => {};
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const progress = { begun: false, parked: false, made: 0, shown: 0, resolve, reject };
      const number = ++this.#lastJob;
      const job = { ...options, ...progress, number, request: JSON.stringify(request) };
      abort = () => this.#drop(job, new DOMException("The request was aborted.", "AbortError"));
      signal?.addEventListener("abort", abort);
      this.#jobs.add(job);
      void this.start();
      void this.#work();
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  /** Stops Python at once. Open requests reject with AbortError; the next one starts it anew. */
  terminate() {
    this.#end(new DOMException("Python was stopped.", "AbortError"));
    this.#report("idle");
  }

  /**
   * Fetches the packs of modules that are about to be imported. An import will report any failure.
   * @param {string[]} modules
   */
  async prepare(modules) {
    const { packs } = this.#config;
    const names = Object.keys(packs).filter((name) => packs[name].modules?.some((each) => modules.includes(each)));
    if (!names.length) return;
    const started = this.start();
    const downloads = names.flatMap((name) => [...(packs[name].needs ?? []), name]);
    loadInTurn(downloads.map((name) => packs[name]));
    await started; // from here on the worker decodes each pack as it arrives
    if (this.status.phase === "ready") await this.#session?.call("install", ...names).catch(() => {});
  }

  /** The bytes of WebAssembly memory that Python holds. @returns {Promise<number>} */
  async heapSize() {
    return this.status.phase === "ready" ? this.#session?.call("heapSize") : 0;
  }

  /**
   * Calls a method of worker/states.js, between the requests of a stateful Python.
   * @param {"save" | "restore" | "forget" | "unlinked"} method @param {number[]} values @returns {Promise<number>}
   */
  async states(method, ...values) {
    if (!this.#session) throw new DOMException("Python was stopped.", "AbortError");
    return this.#session.call(method, ...values);
  }

  async #boot() {
    const session = new Session(this.#config, (error) => this.#fail(session, error));
    const current = () => this.#session === session;
    this.#session = session;
    this.#report("loading");
    try {
      await session.boot(this.#options, (progress) => {
        if (current() && this.status.phase === "loading") this.#report("loading", progress);
      });
      if (current()) this.#report("ready", 1);
      void this.#work();
    } catch (error) {
      this.#fail(session, error);
    }
  }

  async #work() {
    const session = this.#session;
    if (!session || this.#busy || this.status.phase !== "ready") return;
    this.#busy = true;
    try {
      for (let job; this.#session === session && (job = this.#next()); ) {
        await this.#turn(session, job);
      }
    } catch (error) {
      this.#fail(session, error);
    }
    if (this.#session === session) this.#busy = false;
  }

  #next() {
    const able = [...this.#jobs].filter((job) => !job.parked);
    return able.find((job) => !job.background) ?? able[0];
  }

  /** @param {Session} session @param {Job} job */
  async #turn(session, job) {
    const request = job.begun ? undefined : job.request;
    job.begun = true;
    session.onOutput = job.onOutput;
    const { kind, text, spent } = await session.call("step", job.number, request, job.deadline);
    if (!this.#jobs.delete(job)) return; // it was aborted meanwhile
    if (kind === "reply") return job.resolve(text);
    if (kind === "raised") return job.reject(new Error(text));
    if (kind === "interrupted") return job.reject(new DOMException("Time is up.", "TimeoutError"));

    this.#jobs.add(job);
    if (kind === "wants") return this.#park(session, job, text);
    if (job.deadline !== undefined) job.deadline -= spent;
    if (text && ++job.made > job.shown) {
      job.shown = job.made;
      // In a microtask, the next turn is on its way first, and a faulty listener stops nothing.
      void Promise.resolve().then(() => queueMicrotask(() => job.onPartial?.(text)));
    }
  }

  /** @param {Session} session @param {Job} job @param {string} pack */
  #park(session, job, pack) {
    Object.assign(job, { begun: false, parked: true, made: 0 });
    if (this.#options.stateful) job.onPack?.();
    session.call("install", pack).then(
      () => {
        job.parked = false;
        if (this.#options.stateful) this.#drop(job, new CutShort(pack));
        return this.#work();
      },
      (error) => this.#fail(session, error),
    );
  }

  /** @param {Job} job @param {unknown} reason */
  #drop(job, reason) {
    if (this.#jobs.delete(job) && job.begun) {
      this.#session?.call("close", job.number).catch(() => {}); // it fails only with the worker
    }
    job.reject(reason);
  }

  /** @param {Session} session @param {unknown} error */
  #fail(session, error) {
    if (this.#session !== session) return;
    this.#end(error);
    this.#report("failed", 0, error instanceof Error ? error.message : String(error));
  }

  /** @param {unknown} reason */
  #end(reason) {
    this.#session?.end(reason);
    this.#session = undefined;
    this.#busy = false;
    for (const job of this.#jobs) job.reject(reason);
    this.#jobs.clear();
  }

  /** @param {Phase} phase */
  #report(phase, progress = 0, cause = "") {
    this.status = { phase, progress, cause };
    this.dispatchEvent(new Event("status"));
  }
}
