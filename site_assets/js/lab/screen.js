// One lab's element, which shows frames.

import { make, partOf } from "../dom.js";
import { withFormulas } from "./formulas.js";
import { patch, restoreValues } from "./patch.js";

/** @typedef {[name: string, html: string][]} Panels */
/** @typedef {{link: string, controls: string, panels: Panels, summary: string}} Frame */

const ANNOUNCE_AFTER = 500; // ms of rest, so that a slider in motion is not read out at each step
const PAUSE = 100; // ms of rest, after which what is unseen is drawn
const DIM_AFTER = 150; // ms, so that quick answers come with no flicker

export class Screen {
  /** @type {Map<HTMLElement, string>} Folded panels, whose changes wait until the reader pauses. */
  #unseen = new Map();
  /** @type {Panels | undefined} Those on show, unless a held part has been released since. */
  #panels;
  #pausing = 0;
  #announcing = 0;
  #dimming = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    for (const unfolding of ["click", "toggle"]) {
      element.addEventListener(unfolding, this.#drawUnseen, { capture: true });
    }
  }

  /** @param {string} selector @returns {HTMLElement} */
  part(selector) {
    return partOf(this.element, selector);
  }

  /** The frame that the page arrived with. @returns {Frame} */
  read() {
    const panels = /** @type {HTMLElement[]} */ ([...this.element.querySelectorAll(".panel")]);
    return {
      link: this.element.dataset.link ?? "",
      controls: this.part(".lab-controls").innerHTML,
      panels: panels.map((panel) => [panel.dataset.name ?? "", panel.innerHTML]),
      summary: "",
    };
  }

  /** @param {string} html */
  showControls(html) {
    const form = this.part(".lab-controls");
    this.keepFocus(() => patch(form, withFormulas(html)));
    restoreValues(form);
  }

  /** @param {Panels} panels */
  showPanels(panels) {
    if (panels === this.#panels) return;
    this.#panels = panels;
    this.keepFocus(() => {
      this.#fill(this.part(".lab-lead"), panels.slice(0, 1));
      this.#fill(this.part(".lab-panels"), panels.slice(1));
    });
    clearTimeout(this.#pausing);
    this.#pausing = setTimeout(this.#drawUnseen, PAUSE);
  }

  /** Keeps older frames off a part of a panel that the reader has moved. @param {Element} part */
  hold(part) {
    part.setAttribute("data-held", "");
  }

  /** Lets the next frame put every held part where the state says. */
  release() {
    for (const part of this.element.querySelectorAll("[data-held]")) {
      part.setAttribute("data-held", "released"); // still unlike its new markup, so it is redrawn
      this.#panels = undefined;
    }
  }

  /** Makes a change that may move, disable or remove what has the focus. @param {() => void} change */
  keepFocus(change) {
    const focused = document.activeElement;
    const inside = focused instanceof HTMLElement && this.element.contains(focused);
    change();
    if (!inside) return;
    const usable = focused.isConnected && !focused.matches(":disabled, [hidden]");
    const heir = usable ? focused : this.part(".lab-controls");
    if (heir !== document.activeElement) heir.focus({ preventScroll: true });
  }

  /** @param {boolean} stale Whether the panels have yet to answer the controls. */
  showStale(stale) {
    const { element } = this;
    if (stale === element.hasAttribute("data-stale")) return;
    element.toggleAttribute("data-stale", stale);
    clearTimeout(this.#dimming);
    // A delayed CSS transition would have every edit pay for its layers.
    if (stale) this.#dimming = setTimeout(() => element.classList.add("dimmed"), DIM_AFTER);
    else element.classList.toggle("dimmed", false);
  }

  /** @param {string} message */
  showError(message) {
    const place = this.part(".lab-error");
    if (message || place.textContent) place.textContent = message;
  }

  /** @param {number | undefined} fraction Undefined when no work is under way. */
  showProgress(fraction) {
    const bar = /** @type {HTMLProgressElement} */ (this.part(".lab-bar progress"));
    if (bar.hidden && fraction === undefined) return;
    bar.hidden = fraction === undefined;
    bar.value = fraction ?? 0;
  }

  /** @param {string} summary */
  announce(summary) {
    clearTimeout(this.#announcing);
    const speak = () => {
      if (this.element.hasAttribute("data-moving")) this.announce(summary); // once it has stopped
      else this.part(".lab-summary").textContent = summary;
    };
    this.#announcing = setTimeout(speak, ANNOUNCE_AFTER);
  }

  /** @param {HTMLElement} panel @param {string} html */
  #draw(panel, html) {
    patch(panel, withFormulas(html));
    this.#unseen.delete(panel);
  }

  #drawUnseen = () => this.#unseen.forEach((html, panel) => this.#draw(panel, html));

  /** @param {HTMLElement} holder @param {Panels} panels */
  #fill(holder, panels) {
    const spare = /** @type {HTMLElement[]} */ ([...holder.children]);
    const elements = panels.map(([name, html]) => {
      const found = spare.findIndex((panel) => panel.dataset.name === name);
      const panel = found < 0 ? newPanel(name) : spare.splice(found, 1)[0];
      const folded = panel.firstElementChild?.matches("details:not([open])");
      if (folded) this.#unseen.set(panel, html);
      else this.#draw(panel, html);
      return panel;
    });
    for (const panel of spare) panel.remove();
    for (const [place, panel] of elements.entries()) {
      if (holder.children[place] !== panel) holder.insertBefore(panel, holder.children[place]);
    }
  }
}

/** @param {string} name */
function newPanel(name) {
  const panel = make("div", "panel");
  panel.dataset.name = name;
  return panel;
}
