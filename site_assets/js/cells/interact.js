// The controls in a cell's output. Moving one asks Python for the output that answers it, which
// stands between the controls and the next `.cell-answered`.

import { make } from "../dom.js";
import { patch, restoreValues } from "../lab/patch.js";
import { say } from "../words.js";
import { drawOutputs } from "./output.js";
import { textOutput } from "./reply.js";
import { MEGABYTES } from "./runner.js";

/** @typedef {import("./cell.js").Cell} Cell */
/** @typedef {HTMLInputElement | HTMLSelectElement} Input */

const DIM_AFTER = 150; // ms, so that quick answers come with no flicker
const LONGEST_SPOKEN = 300;

/** @param {Cell} cell */
export function listenToInteracts(cell) {
  const area = cell.part(".cell-output");
  /** @type {Map<string, Interact>} By number. Each outlasts a run that it has asked for. */
  const interacts = new Map();
  const enable = () => area.querySelectorAll("fieldset").forEach((form) => (form.disabled = false));
  new MutationObserver(enable).observe(area, { childList: true });
  enable();

  /** @param {Event} event */
  function interactOf({ target }) {
    const form = target instanceof Element ? target.closest("fieldset") : null;
    if (!form) return undefined;
    const number = form.dataset.interact ?? "";
    if (interacts.get(number)?.form !== form) interacts.set(number, new Interact(cell, form));
    return interacts.get(number);
  }

  area.addEventListener("input", (event) => {
    const input = /** @type {Input} */ (event.target);
    if (input.type === "text") input.toggleAttribute("data-typing", true);
    else interactOf(event)?.take(input);
  });
  area.addEventListener("change", (event) => {
    const input = /** @type {Input} */ (event.target);
    input.removeAttribute("data-typing");
    if (input.type === "text") interactOf(event)?.take(input);
  });
  area.addEventListener("focusout", ({ target }) => /** @type {Element} */ (target).removeAttribute("data-typing"));
  area.addEventListener("click", (event) => {
    if (event.target instanceof HTMLButtonElement) void interactOf(event)?.ask();
  });
}

class Interact {
  /** @type {Record<string, string>} What the reader has set, by name. */
  #texts = {};
  #changes = 0;
  #wanted = false;
  #asking = false;
  #dimming = 0;
  #phase = "";
  #status = make("p", "cell-waiting");
  #cell;

  /** @param {Cell} cell @param {HTMLFieldSetElement} form */
  constructor(cell, form) {
    this.#cell = cell;
    this.form = form;
    this.#status.role = "status";
    form.after(this.#status);
  }

  /** @param {Input} input */
  take(input) {
    let text = input.value;
    if (input.type === "checkbox") text = /** @type {HTMLInputElement} */ (input).checked ? "True" : "False";
    if (input.type === "range") {
      const box = /** @type {HTMLInputElement} */ (input.parentElement?.querySelector("input"));
      const { labels = "[]", stops = "[]" } = input.dataset;
      box.value = input.ariaValueText = JSON.parse(labels)[text] ?? text;
      text = JSON.parse(stops)[text] ?? text;
    }
    this.#texts[input.name] = text;
    this.#changes++;
    if (this.form.querySelector("button")) this.#show([]); // it is called only when asked
    else void this.ask();
  }

  /** One call at a time, and of the input that came meanwhile only the last. */
  async ask() {
    this.#wanted = true;
    this.#markStale(true);
    if (this.#asking) return;
    this.#asking = true;
    while (this.#wanted && (await this.#catchUp())) {
      this.#wanted = false;
      await this.#call();
    }
    this.#asking = false;
    this.#markStale(false);
  }

  /** After an edit the cell runs first, and its new controls take over. @returns If it has any. */
  async #catchUp() {
    const { form } = this;
    if (!form.isConnected || this.#cell.isCurrent) return form.isConnected;
    const focused = [...form.elements].findIndex((each) => each === document.activeElement);
    this.#tell("running");
    const ran = await this.#cell.runIfOutdated();
    const heir = this.#cell.element.querySelector(`fieldset[data-interact="${Number(form.dataset.interact)}"]`);
    if (!ran || !(heir instanceof HTMLFieldSetElement)) return false;
    // A place among options means the same only if the options are the same.
    for (const name of Object.keys(this.#texts)) {
      if (choicesOf(form, name) !== choicesOf(heir, name)) delete this.#texts[name];
    }
    this.form = heir;
    heir.after(this.#status);
    if (document.activeElement === document.body) /** @type {Input | undefined} */ (heir.elements[focused])?.focus();
    this.#markStale(true);
    return true;
  }

  async #call() {
    const changes = this.#changes;
    const move = { number: Number(this.form.dataset.interact), texts: { ...this.#texts } };
    const { ending, cause, seconds, outputs = [] } = await this.#cell.move(move, (phase) => this.#tell(phase));
    if (ending !== "done" && ending !== "raised") {
      outputs.push(textOutput("error", say(`cell.${ending}`, { seconds, cause, megabytes: MEGABYTES })));
    }
    const drawn = make("div", "");
    drawn.append(...(await drawOutputs(outputs)));
    // Until it is decoded, a picture would show as a blank.
    await Promise.allSettled([...drawn.querySelectorAll("img")].map((picture) => picture.decode()));
    const controls = drawn.querySelector("fieldset");
    for (const part of drawn.querySelectorAll("fieldset, .cell-answered")) part.remove();
    const isLatest = changes === this.#changes;
    if (!this.form.isConnected || !(isLatest || this.#wanted)) return;
    if (controls && isLatest) {
      patch(this.form, controls.innerHTML); // as Python has read them
      restoreValues(this.form);
    }
    this.#show([...drawn.children]);
  }

  /** The elements that answer the controls. */
  #answer() {
    const parts = [];
    let part = this.#status.nextElementSibling;
    for (; part && !part.matches(".cell-answered"); part = part.nextElementSibling) parts.push(part);
    return parts;
  }

  /** @param {Element[]} parts */
  #show(parts) {
    for (const old of this.#answer()) old.remove();
    this.#status.after(...parts);
    if (this.#wanted) this.#markStale(true);
  }

  /** @param {boolean} stale Whether the output has yet to answer the controls. */
  #markStale(stale) {
    for (const part of this.#answer()) part.toggleAttribute("data-stale", stale);
    this.form.ariaBusy = String(stale);
    if (stale) {
      this.#dimming ||= setTimeout(() => this.#dim(true), DIM_AFTER);
      return;
    }
    clearTimeout(this.#dimming);
    this.#dimming = 0;
    this.#dim(false);
    const words = this.#answer().map((part) => part.querySelector("img")?.alt ?? part.textContent);
    this.#status.append(make("span", "spoken", words.join(" ").slice(0, LONGEST_SPOKEN)));
  }

  /** @param {boolean} dimmed */
  #dim(dimmed) {
    this.#status.classList.toggle("dimmed", dimmed);
    this.#status.textContent = dimmed && this.#phase ? say(`cell.${this.#phase}`) : "";
  }

  /** @param {string} phase */
  #tell(phase) {
    if (phase === this.#phase) return;
    this.#phase = phase;
    if (this.#status.classList.contains("dimmed")) this.#dim(true);
  }
}

/** What a control's texts refer to. @param {HTMLFieldSetElement} form @param {string} name */
function choicesOf(form, name) {
  const inputs = /** @type {Input[]} */ ([...form.elements]).filter((input) => input.name === name);
  return JSON.stringify(inputs.map((input) => [input.type, input.textContent, input.dataset.labels]));
}
