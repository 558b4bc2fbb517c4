// One cell: its code, its buttons and its output.

import { config } from "../config.js";
import { copyText, make, partOf } from "../dom.js";
import { loadAsset, loadScript } from "../runtime/assets.js";
import { messageOf, say } from "../words.js";
import { Edit } from "./edit.js";
import { listenToInteracts } from "./interact.js";
import { asText, drawOutputs } from "./output.js";
import { textOutput } from "./reply.js";
import { MEGABYTES, runAhead, runCell, warmUp } from "./runner.js";

/** @typedef {import("./reply.js").Output} Output */
/** @typedef {import("./reply.js").Outcome} Outcome */

const REDRAW = 60; // ms between drawings of text that is still being printed
const LONGEST_SPOKEN = 300;
const MOST_STREAMED = 100_000;
const FAILURES = ["raised", "timeout", "flood", "memory", "broken", "unstarted"];

/** @type {Promise<Record<string, object>> | undefined} */
let bakedFacts;

export class Cell {
  /** @type {ReturnType<typeof import("./editor.js").openEditor> | undefined} */
  #editor;
  /** @type {AbortController | undefined} */
  #running;
  /** @type {Node[]} */
  #baked;
  #shownFor; // the code whose output is on show
  /** @type {string[] | undefined} The code above it at that time, unless the output is baked. */
  #shownAfter;
  /** @type {Set<AbortController>} The calls that its controls wait for. */
  #moving = new Set();
  #chain;
  /** @type {Promise<unknown>} Settles when the latest run has. */
  #finished = Promise.resolve();

  /** @param {HTMLElement} element @param {Cell[]} chain The page's cells that run in order. */
  constructor(element, chain) {
    this.element = element;
    this.name = element.getAttribute("aria-label") ?? "";
    this.tests = element.dataset.tests;
    this.original = this.code = this.#shownFor = this.part(".cell-code code").textContent ?? "";
    this.edit = new Edit(element, this.original, () => this.#showEdit());
    this.#chain = chain;
    const area = this.part(".cell-output");
    // Controls change the output that they stand in.
    this.#baked = [...(area.querySelector("fieldset") ? area.cloneNode(true) : area).childNodes];
    listenToInteracts(this);

    /** @type {Record<string, () => unknown>} */
    const actions = {
      run: () => this.run(),
      stop: () => [this.#running, ...this.#moving].forEach((work) => work?.abort()),
      edit: () => this.#edit(),
      reset: () => this.#reset(),
      copy: () => this.#copy(),
    };
    for (const [name, action] of Object.entries(actions)) {
      this.part(`[data-action="${name}"]`).addEventListener("click", action);
    }
    const listing = this.part(".cell-code pre");
    listing.addEventListener("click", ({ clientX: x, clientY: y }) => {
      if (getSelection()?.isCollapsed) void this.#edit({ x, y }); // else they are selecting
    });
    listing.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      void (event.shiftKey ? this.run() : this.#edit());
    });
  }

  /** @param {string} selector */
  part(selector) {
    return partOf(this.element, selector);
  }

  /** @param {string} code @returns {import("./runner.js").Source} */
  source(code) {
    const { name, tests, element } = this;
    const unedited = code === this.original;
    const has = (/** @type {string} */ flag) => unedited && flag in element.dataset;
    const flags = { stored: has("stored"), too_slow: has("tooSlow"), mayFail: has("mayFail"), steady: has("steady") };
    return { name, code, tests, seconds: Number(element.dataset.seconds), ...flags };
  }

  /** Runs after any run that is under way, with this code if there is one. @param {string} [code] */
  async runAnew(code) {
    while (this.#running) await this.#finished;
    if (code !== undefined) this.edit.change(String(code));
    const { ending, cause, outputs = [] } = (await this.run()) ?? {};
    if (ending === "unstarted" || ending === "broken") throw new Error(say(`cell.${ending}`, { cause }));
    return outputs;
  }

  run() {
    if (this.#running) return;
    this.#running = new AbortController();
    return (this.#finished = this.#run(this.#running.signal));
  }

  get #above() {
    return this.#chain.slice(0, Math.max(0, this.#chain.indexOf(this)));
  }

  /** Whether its output is that of the code as it stands now, here and above. */
  get isCurrent() {
    const same = this.#above.every((cell, at) => cell.code === (this.#shownAfter?.[at] ?? cell.original));
    return same && this.code === this.#shownFor && !this.#running;
  }

  /** @returns Whether the output is then that of a run, which Reset may have prevented. */
  async runIfOutdated() {
    while (this.#running) await this.#finished;
    if (!this.isCurrent) await this.run();
    return this.#shownAfter !== undefined;
  }

  /**
   * Calls the function of one of its `interact`s, from the state that the cell leaves.
   * @param {object} move @param {(phase: string) => void} onPhase @returns {Promise<Outcome>}
   */
  async move(move, onPhase) {
    const cells = [...this.#above, this].map((cell) => cell.source(cell.code));
    const target = { ...this.source(this.code), move };
    const stop = new AbortController();
    this.#moving.add(stop);
    this.#showStop();
    const outcome = await runCell(cells, target, { signal: stop.signal, onPhase, onText() {}, onRestart() {} });
    this.#moving.delete(stop);
    this.#showStop();
    return { seconds: target.seconds, ...outcome };
  }

  #showStop() {
    this.part('[data-action="stop"]').ariaDisabled = String(!this.#running && !this.#moving.size);
  }

  /** @param {AbortSignal} signal @returns {Promise<Outcome>} */
  async #run(signal) {
    const { code } = this;
    const area = this.part(".cell-output");
    const cells = this.#above;
    const above = cells.map((cell) => cell.source(cell.code));
    const edited = [this, ...cells].some((cell) => cell.code !== cell.original);
    /** @type {Output[]} */
    let streamed = [];
    let size = 0;
    let redraw = 0;

    this.#editor?.markLine(undefined);
    this.element.dispatchEvent(new CustomEvent("cell", { bubbles: true }));
    this.#enter("waiting", "");
    const baked = edited ? {} : await this.#bakedFacts();
    const outcome = await runCell(above, { ...this.source(code), ...baked }, {
      signal,
      onPhase: (phase) => signal.aborted || this.#enter(phase, say(`cell.${phase}`)),
      onRestart: () => ([streamed, size] = [[], 0]),
      onText: (kind, text) => {
        const last = streamed.at(-1);
        const continues = last?.kind === kind;
        if ((size += text.length + (continues ? 0 : 500)) > MOST_STREAMED) return;
        if (continues) last.data["text/plain"] += text;
        else streamed.push(textOutput(kind, text));
        redraw ||= setTimeout(() => ((redraw = 0), area.replaceChildren(...streamed.map(asText))), REDRAW);
      },
    });
    clearTimeout(redraw);
    outcome.outputs ??= streamed;
    const drawn = await drawOutputs(outcome.outputs);
    if (signal.reason === "reset") return outcome;
    this.#running = undefined;
    area.replaceChildren(...drawn, ...(outcome.notice ? [make("p", "cell-differs", outcome.notice)] : []));
    const { alt } = this.element.dataset; // the author's words are true only of the author's code
    if (alt && !edited) for (const picture of area.querySelectorAll("img")) picture.alt = alt;
    this.#shownFor = code;
    this.#shownAfter = above.map((cell) => cell.code);
    this.#showEditState();
    this.#conclude({ seconds: Number(this.element.dataset.seconds), ...outcome });
    return outcome;
  }

  /** What the build saw of this cell, by which Python can tell that a run differs. */
  async #bakedFacts() {
    if (!("steady" in this.element.dataset)) return {};
    void warmUp();
    try {
      return (await (bakedFacts ??= loadAsset(config.bakedCells)))[this.name];
    } catch {
      bakedFacts = undefined; // the run is as good without, and the next one tries again
    }
  }

  /** @param {Outcome} outcome */
  #conclude({ ending, cause, line, passed, verdict, seconds }) {
    const area = this.part(".cell-output");
    const fold = area.closest("details");
    if (fold) fold.open = true;
    if (this.#shownFor === this.code) this.#editor?.markLine(line);
    if (passed !== undefined) {
      this.#enter(ending, "");
      const detail = this.#shownFor === this.code ? { passed, verdict } : undefined;
      this.element.dispatchEvent(new CustomEvent("cell", { bubbles: true, detail }));
      return;
    }
    const word = ending === "done" && !area.hasChildNodes() ? "done_silently" : ending;
    const spoken = [...area.querySelectorAll(ending === "done" ? ":scope > *" : ".error")]
      .map((part) => part.querySelector("[role=img]")?.ariaLabel ?? part.textContent)
      .join(" ");
    const message = say(`cell.${word}`, { seconds, cause, megabytes: MEGABYTES });
    this.#enter(ending, message, spoken.slice(-LONGEST_SPOKEN));
  }

  /** @param {string} phase @param {string} message @param {string} [spoken] For screen readers. */
  #enter(phase, message, spoken) {
    this.element.dataset.phase = phase;
    this.part('[data-action="run"]').ariaDisabled = String(Boolean(this.#running));
    this.#showStop();
    this.part(".cell-status [role=status]").classList.toggle("failed", FAILURES.includes(phase));
    this.#tell(message, spoken);
  }

  /** @param {string} message @param {string} [spoken] */
  #tell(message, spoken) {
    const text = [message, this.edit.saved ? "" : say("cell.unsaved")].join(" ").trim();
    const status = this.part(".cell-status [role=status]");
    if (status.textContent === text && !spoken) return; // or it would be announced again
    status.textContent = text;
    if (spoken) status.append(make("span", "spoken", ` ${spoken}`));
  }

  /** @param {{x: number, y: number}} [point] */
  async #edit(point) {
    const from = document.activeElement;
    void warmUp();
    try {
      const editor = await this.#open();
      // The reader may have moved on while it loaded.
      if ([from, document.body].includes(document.activeElement)) editor.focus(point);
      if (!this.#running) this.#tell("");
    } catch (error) {
      this.#tell(say("cell.no_editor", { cause: messageOf(error) }));
    }
  }

  async #open() {
    await loadScript(config.editor);
    /** @type {typeof import("./editor.js").openEditor} */
    const openEditor = /** @type {any} */ (window).labpressEditor;
    this.#editor ??= openEditor(this.part(".cell-code"), this.code, {
      label: `${say("cell.code_of", { name: this.name })}. ${say("cell.keys")}`,
      onChange: (code) => code === this.code || this.#typed(code),
      onRun: () => void this.run(),
    });
    return this.#editor;
  }

  /** @param {string} code */
  #typed(code) {
    this.edit.change(code);
    const cells = this.#above;
    if (this.tests !== undefined || cells.some((cell) => cell.code !== cell.original)) return;
    void runAhead(cells.map((cell) => cell.source(cell.code)), this.source(this.original));
  }

  /** Shows the code as it has been edited, here or elsewhere. It runs only when the reader asks. */
  #showEdit() {
    if (this.code !== this.edit.code) {
      this.code = this.edit.code;
      this.#updateListing();
      this.#editor?.setCode(this.code);
      this.#open().catch(() => {}); // pressing Edit tries again, and tells the cause
      this.element.dispatchEvent(new CustomEvent("cell", { bubbles: true }));
      if (!this.#running) this.#enter("edited", "");
    }
    this.#showEditState();
  }

  /** The plain listing stands in until the editor arrives, and again in print. */
  #updateListing() {
    const listing = this.part(".cell-code > pre");
    if (listing.textContent === this.code) return;
    listing.replaceChildren(make("code", "", this.code));
    listing.dataset.numbers = this.code.split("\n").map((_, index) => index + 1).join("\n");
  }

  #showEditState() {
    const area = this.part(".cell-output");
    if (this.code === this.#shownFor) delete area.dataset.outdated;
    else area.dataset.outdated = say("cell.outdated");
    const undoes = this.edit.discarded !== undefined;
    this.part('[data-action="reset"]').textContent = say(undoes ? "cell.undo_reset" : "cell.reset");
  }

  #reset() {
    if (this.edit.discarded !== undefined) return this.edit.change(this.edit.discarded);
    this.#running?.abort("reset");
    this.#running = undefined;
    this.edit.reset();
    this.#editor?.markLine(undefined);
    this.#shownFor = this.original;
    this.#shownAfter = undefined;
    this.part(".cell-output").replaceChildren(...this.#baked.map((node) => node.cloneNode(true)));
    this.#showEditState();
    this.#enter("baked", say("cell.was_reset"));
    this.element.dispatchEvent(new CustomEvent("cell", { bubbles: true }));
  }

  async #copy() {
    this.#tell(say((await copyText(this.code)) ? "cell.copied" : "cell.not_copied"));
  }
}
