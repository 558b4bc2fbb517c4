// One lab's state and its queue of input. What an event means is known only to Python.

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
 * @property {object} [gesture] Steps that share one are one undo. An undo itself has none.
 * @property {boolean} [data] It carries the reader's own data.
 */

const MOST_UNDOS = 200;
const GRACE = 120; // ms that slow work gets before newer input ends it, so a drag shows frames

export class Lab extends EventTarget {
  /** @type {Step[]} Input that has yet to take effect. */
  #queue = [];
  /** @type {Step[]} Input that met a failed Python, kept for the retry. */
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

  /** Asks Python about the state that the input so far leads to. @param {object} request */
  async ask(request) {
    await this.settled();
    return askOrThrow(this.#python, { lab: this.name, ...this.#position, ...request });
  }

  /** The events that bring a fresh page to where this lab is heading, less the reader's data. */
  get route() {
    const waiting = [...this.#parked, ...this.#queue];
    const personal = Object.keys(this.#position.private).length || waiting.some((step) => step.data);
    const events = waiting.map(({ jump, event }) => (jump ? ["open", jump.link] : event));
    const arrived = this.link === this.opening ? [] : [["open", this.link]];
    return personal ? arrived : [...arrived, ...events.filter(Boolean)];
  }

  /** @param {unknown[]} event @param {object} [gesture] The same for all the events of one drag. */
  send(event, gesture = {}) {
    const last = this.#queue.at(-1);
    const taken = last === this.#running?.step && this.#python.status.phase === "ready";
    if (event[0] === "open") this.#queue = this.#queue.filter((step) => step.data);
    else if (last?.event && !taken && sameTarget(last.event, event)) this.#queue.pop();
    this.#enqueue({ event, gesture });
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
    if (this.#history.length && (!waiting || waiting === this.#recorded)) {
      this.#queue = [{ jump: this.#history.pop() }];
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
      const events = step.event ? [step.event] : [];
      const reply =
        bakedFrame(from, step.event) ??
        (await askForFrame(this.#python, this.name, from, events, stop.signal, receive));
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
    if (step.gesture && step.gesture !== this.#recorded && !samePosition(before, position)) {
      this.#history = [...this.#history.slice(1 - MOST_UNDOS), before];
      this.#recorded = step.gesture;
    }
  }

  /** @param {{step: Step, accepted: boolean}} running @param {string} message */
  #refuse({ step, accepted }, message) {
    if (!accepted) this.#queue.shift();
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

/** @param {Position} a @param {Position} b */
function samePosition(a, b) {
  const names = Object.keys({ ...a.private, ...b.private });
  return a.link === b.link && names.every((name) => a.private[name] === b.private[name]);
}
