// Playing a number field. The clock says where its slider should be, so slow frames are dropped.

import { loadBaked } from "./baked.js";
import { eventOf } from "./controls.js";

/** @typedef {import("./lab.js").Lab} Lab */
/** @typedef {import("../runtime/python.js").Python} Python */

const ONE_PASS = 6000; // ms, unless the field says otherwise
const LONGEST_STEP = 600; // ms, so that a slider with few places does not crawl
const STILL = 1000; // ms between frames, for a reader who asks for less motion

const nextFrame = () => new Promise(requestAnimationFrame);

/** @param {Lab} lab @param {Python} python */
export function listenToPlayers(lab, python) {
  const { element } = lab.screen;
  /** @type {{button: HTMLElement, sending: boolean} | undefined} */
  let playing;

  function pause() {
    playing?.button.removeAttribute("data-playing");
    element.removeAttribute("data-moving");
    playing = undefined;
  }

  /** All its steps are one gesture, and so one Undo. @param {HTMLElement} button */
  async function play(button) {
    const run = { button, sending: false };
    playing = run;
    button.setAttribute("data-playing", "");
    const baked = await loadBaked(lab.name).catch(() => undefined);
    await lab.settled();
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const loops = button.dataset.play === "loop" && !calm;
    let track = new Track(button);
    let shown = track.place < track.last ? track.place : -1;
    let [played, since] = [Math.max(shown, 0) * track.pace, performance.now()];
    const isBaked = (/** @type {number} */ place) => baked?.frame(lab.link, track.event(place));

    while (playing === run && button.isConnected && (loops || shown < track.last)) {
      track = new Track(button); // its stops may depend on the state
      played += performance.now() - since;
      since = performance.now();
      const steps = Math.floor(played / track.pace);
      const due = loops ? steps % (track.last + 1) : Math.min(steps, track.last);
      const live = python.status.phase === "ready";
      const place = live ? due : track.latest(due, shown, isBaked, loops);
      if (place !== shown) {
        const waits = !live && !isBaked(place);
        element.toggleAttribute("data-moving", !waits);
        run.sending = true;
        lab.send(track.event((shown = place)), run);
        run.sending = false;
        const rest = calm ? new Promise((resolve) => setTimeout(resolve, STILL)) : nextFrame();
        await Promise.all([lab.settled(), rest]);
        if (waits) since = performance.now(); // Python's start is no part of the film
        if (lab.screen.part(".lab-error").textContent) break;
      } else await nextFrame();
    }
    if (playing === run) pause();
  }

  element.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest(".player button") : null;
    if (!(button instanceof HTMLElement)) return;
    const wasPlaying = playing?.button === button;
    pause();
    if (button.dataset.step) new Track(button).step(Number(button.dataset.step), lab);
    else if (!wasPlaying) void play(button);
  });

  // Anything else that the reader does to the lab pauses it, and so does looking away.
  lab.addEventListener("input", () => playing?.sending || pause());
  for (const gesture of ["pointerdown", "keydown"]) {
    element.addEventListener(gesture, ({ target }) => target instanceof HTMLInputElement && pause());
  }
  for (const leaving of ["visibilitychange", "beforeprint"]) addEventListener(leaving, pause);
  new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting || pause()).observe(element);
}

/** The places of a slider, from 0 to `last`. */
class Track {
  #slider;
  #stops;
  #low;
  #step;

  /** @param {HTMLElement} button One of the slider's player. */
  constructor(button) {
    const slider = button.closest(".control")?.querySelector('[type="range"]');
    this.#slider = /** @type {HTMLInputElement} */ (slider);
    const { min, max, step, valueAsNumber, dataset } = this.#slider;
    this.#stops = dataset.stops?.split(" ");
    this.#low = Number(min);
    this.#step = Number(step) || 1;
    this.last = Math.floor((Number(max) - this.#low) / this.#step + 1e-9);
    this.place = Math.round((valueAsNumber - this.#low) / this.#step);
    const steps = Math.max(this.last, 1);
    /** ms from one place to the next. */
    this.pace = (1000 * Number(button.dataset.seconds)) / steps || Math.min(ONE_PASS / steps, LONGEST_STEP);
  }

  /** @param {number} place */
  event(place) {
    const probe = /** @type {HTMLInputElement} */ (this.#slider.cloneNode());
    probe.value = String(this.#low + place * this.#step); // it rounds as it does under a hand
    return [...eventOf(probe), this.#stops?.[place] ?? probe.value];
  }

  /** @param {number} by @param {Lab} lab */
  step(by, lab) {
    const place = this.place + by;
    if (place < 0 || place > this.last) return;
    this.#slider.value = String(this.#low + place * this.#step); // so that quick presses add up
    lab.send(this.event(place));
  }

  /**
   * Where to go while there is no Python: the last baked place that is due, or else stay for one
   * that is to come. With neither, it must be the place that is due, which waits for Python.
   * @param {number} due @param {number} shown @param {(place: number) => unknown} isBaked @param {boolean} loops
   */
  latest(due, shown, isBaked, loops) {
    const from = due < shown ? -1 : shown;
    for (let place = due; place > from; place--) if (isBaked(place)) return place;
    for (let place = loops ? 0 : due + 1; place <= this.last; place++) {
      if (place !== shown && isBaked(place)) return shown;
    }
    return due;
  }
}
