// One lab's state and its queue of input. What an event means is known only to Python.

import { config } from "../config.js";
import { messageOf } from "../words.js";
import { askForFrame, askOrThrow } from "./asking.js";
import { loadBaked } from "./baked.js";
import { Screen } from "./screen.js";

/** @typedef {import("./screen.js").Frame} Frame */
/** @typedef {{link: string, private: Record<string, unknown>}} Position */
/**
 * @typedef {object} Step
 * @property {unknown[]} [event]
 * @property {Position} [jump] Where to start, if not from the present position.
 * @property {Position["private"]} [restore] The private values that an undo goes back to.
 * @property {object} [gesture] Steps that share one are one undo. An undo itself has none.
 * @property {boolean} [data] It carries the reader's own data.
 */

const MOST_UNDOS = 200;
const GRACE = 120; // ms that slow work gets before newer input ends it, so a drag shows frames

export class Lab extends EventTarget {
  /** @type {Step[]} Input that has yet to take effect. */
  #queue = [];
  /** @type {Step[]} Input that met a failed Python, or a refused link. A retry or reload repeats it. */
  #parked = [];
  /** @type {Position[]} */
  #history = [];
  /** @type {object | undefined} The gesture that the newest entry of the history undoes. */
  #recorded;
  /** @type {Position} The newest accepted state. Its frame may still be on its way. */
  #position;
  /** @type {{position: Position, frame: Frame} | undefined} The last state that was fully drawn. */
  #good;
  /** @type {{step: Step, since: number, accepted: boolean, stop: AbortController} | undefined} */
  #running;
  /** @type {Promise<void> | undefined} */
  #draining;
  #python;
  /** What Python has had to say of this lab's results. */
  caution = "";

  /** @param {HTMLElement} element @param {import("../runtime/python.js").Python} python */
  constructor(element, python) {
    super();
    this.screen = new Screen(element);
    this.id = element.id;
    this.name = element.dataset.lab ?? "";
    this.opening = element.dataset.link ?? "";
    this.#position = { link: this.opening, private: {} };
    this.#python = python;
  }

  get link() {
    return this.#position.link;
  }

  get busy() {
    return this.#draining !== undefined;
  }

  get showsOpening() {
    return !this.busy && this.link === this.opening && !Object.keys(this.#position.private).length;
  }

  /** Resolves when all input so far has been answered. */
  async settled() {
    await this.#draining;
  }

  /** Resolves when `link` holds all input so far, though slow work on it may go on. */
  async accepted() {
    while (this.#queue.length) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  /** Asks Python about the state that the input so far leads to. @param {object} request */
  async ask(request) {
    await this.settled();
    return askOrThrow(this.#python, { lab: this.name, ...this.#position, ...request });
  }

  /** The events that bring a fresh page to where this lab is heading, less the reader's data. */
  get route() {
    const steps = [...this.#parked, ...this.#queue];
    const waiting = steps.slice(Math.max(steps.findLastIndex((step) => step.jump), 0));
    const from = waiting[0]?.jump ?? this.#position;
    const personal = Object.keys(from.private).length || waiting.some((step) => step.data);
    const arrived = from.link === this.opening ? [] : [["open", from.link]];
    return personal ? arrived : [...arrived, ...waiting.map((step) => step.event).filter(Boolean)];
  }

  /** @param {unknown[]} event @param {object} [gesture] The same for all the events of one drag. */
  send(event, gesture = {}) {
    const last = this.#queue.at(-1);
    const taken = last === this.#running?.step && this.#python.status.phase === "ready";
    if (event[0] === "open") this.#queue = this.#queue.filter((step) => this.#outlastsLink(step));
    else if (last?.event && !taken && sameTarget(last.event, event)) this.#queue.pop();
    this.#enqueue({ event, gesture });
  }

  /** Whether waiting input still matters once a link has come after it. @param {Step} step */
  #outlastsLink({ data, jump, restore, event }) {
    return data || jump || restore || (event?.[0] === "open" && config.labs[this.name].remembers);
  }

  /** Sends a file or a pasted table, which no link can replace. @param {unknown[]} event */
  sendData(event) {
    this.#enqueue({ event, gesture: {}, data: true });
  }

  reset() {
    this.#queue = [];
    this.#enqueue({ jump: { link: this.opening, private: {} }, gesture: {} });
  }

  undo() {
    const waiting = this.#queue.at(-1)?.gesture;
    if (waiting) this.#queue = this.#queue.filter((step) => step.gesture !== waiting);
    const earlier = (!waiting || waiting === this.#recorded) && this.#history.pop();
    if (earlier) {
      // Python takes the step back, so that a lab can keep what it must not forget.
      this.#queue = this.#queue.filter((step) => step.restore);
      this.#queue.push({ event: ["open", earlier.link], restore: earlier.private });
      this.#recorded = undefined;
    }
    this.#enqueue();
  }

  /** Takes up the input that a failure of Python left unanswered, unless newer input has come. */
  retry() {
    const parked = this.#parked.splice(0);
    if (parked.length && !this.#queue.length) this.#enqueue(...parked);
  }

  /** @param {Step[]} steps */
  #enqueue(...steps) {
    this.#good ??= { position: this.#position, frame: this.screen.read() };
    this.#queue.push(...steps);
    this.screen.showError("");
    this.screen.showStale(true);
    this.#giveWay();
    this.#draining ??= this.#drain();
    this.dispatchEvent(new Event("input"));
    this.#changed();
  }

  #giveWay() {
    const running = this.#running;
    if (!running) return;
    if (!running.accepted) {
      if (this.#queue[0] !== running.step) running.stop.abort(); // it was withdrawn
    } else if (this.#queue.length) {
      setTimeout(() => running.stop.abort(), running.since + GRACE - performance.now());
    }
  }

  async #drain() {
    const baked = await loadBaked(this.name).catch(() => undefined);
    while (this.#queue.length || this.#position !== this.#good?.position) {
      if (!this.#queue.length) this.#queue.push({}); // its drawing was cut short
      await this.#take(this.#queue[0], baked);
    }
    const { frame } = this.#good;
    this.screen.release();
    this.screen.showPanels(frame.panels);
    this.screen.showControls(frame.controls);
    this.screen.showProgress(undefined);
    this.screen.showStale(false);
    this.screen.element.dataset.link = frame.link;
    this.screen.announce(frame.summary);
    this.#draining = undefined;
    this.#changed();
  }

  /** @param {Step} step @param {import("./baked.js").Baked | undefined} baked */
  async #take(step, baked) {
    const from = step.jump ?? this.#position;
    const stop = new AbortController();
    this.#running = { step, since: performance.now(), accepted: false, stop };
    const running = this.#running;
    /** @param {Position} at @param {unknown[]} [event] */
    const bakedFrame = (at, event) =>
      Object.keys(at.private).length ? undefined : baked?.frame(at.link, event);

    /** @param {any} reply A frame, or a part of one. */
    const receive = (reply) => {
      if (stop.signal.aborted) return;
      if (reply.link && !running.accepted) {
        running.accepted = true;
        // Unchanged values stay the same object, by which they are known to have been sent.
        const own = reply.private ? { ...from.private, ...reply.private } : from.private;
        this.#accept(step, { link: reply.link, private: own });
        if (!this.#queue.length && "progress" in reply) this.screen.showControls(reply.controls);
        this.#giveWay();
      }
      const frame = "progress" in reply ? reply.link && bakedFrame(this.#position) : reply;
      if (frame) {
        this.#good = { position: this.#position, frame };
        stop.abort();
      } else this.screen.showProgress(reply.progress);
      const panels = (frame ?? reply).panels;
      if (panels) {
        this.screen.showPanels(panels);
        this.screen.showStale(this.#queue.length > 0);
      }
    };

    try {
      const restored = step.restore && differences(from.private, step.restore);
      const event = step.event && restored ? [...step.event, restored] : step.event;
      const note = (/** @type {string} */ caution) => void (this.caution = caution);
      const reply =
        bakedFrame(from, event) ??
        (await askForFrame(this.#python, this.name, from, event ? [event] : [], stop.signal, receive, note));
      if (reply.error) this.#refuse(running, reply.error);
      else receive(reply);
    } catch (error) {
      if (!stop.signal.aborted) this.#park(running, error);
    }
    this.#running = undefined;
  }

  /** @param {Step} step @param {Position} position */
  #accept(step, position) {
    const before = this.#position;
    this.#queue.shift();
    this.#parked = [];
    this.#position = position;
    const moved = before.link !== position.link || differences(before.private, position.private);
    if (step.gesture && step.gesture !== this.#recorded && moved) {
      this.#history = [...this.#history.slice(1 - MOST_UNDOS), before];
      this.#recorded = step.gesture;
    }
    this.#changed();
  }

  /** @param {{step: Step, accepted: boolean}} running @param {string} message */
  #refuse({ step, accepted }, message) {
    if (!accepted) this.#queue.shift();
    if (step.event?.[0] === "open" && !step.restore) this.#parked = [step];
    if (accepted || !step.event) this.#fallBack();
    this.screen.showError(message);
  }

  /** @param {{accepted: boolean}} running @param {unknown} error */
  #park({ accepted }, error) {
    if (accepted) this.#parked.push({ jump: this.#position, gesture: {} });
    this.#parked.push(...this.#queue.splice(0));
    this.#fallBack();
    this.screen.showError(messageOf(error));
  }

  #fallBack() {
    this.#position = this.#good?.position ?? this.#position;
    const place = this.#history.indexOf(this.#position);
    if (place < 0) return;
    this.#history.length = place;
    this.#recorded = undefined;
  }

  #changed() {
    const undo = this.screen.part('[data-action="undo"]');
    undo.ariaDisabled = String(!this.#history.length && !this.#queue.at(-1)?.gesture);
    this.dispatchEvent(new Event("change"));
  }
}

/** Whether the later event makes the earlier one pointless. @param {unknown[]} a @param {unknown[]} b */
function sameTarget(a, b) {
  const same = a[0] === b[0] && a[1] === b[1];
  return same && (a[0] === "set" || (a[0] === "drag" && a[2] === b[2]));
}

/**
 * The private values to set, if any, with null for one that goes back to its default.
 * @param {Position["private"]} from @param {Position["private"]} to
 */
function differences(from, to) {
  const names = Object.keys({ ...from, ...to }).filter((name) => from[name] !== to[name]);
  return names.length ? Object.fromEntries(names.map((name) => [name, to[name] ?? null])) : undefined;
}
