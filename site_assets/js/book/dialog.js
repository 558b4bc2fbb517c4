// The search dialog. It has an entry in the browser's history, so that Back closes it, and Back
// from a result opens it again as it was left.

import { partOf, targetOf } from "../dom.js";
import { markArrival } from "./arrival.js";
import { loadFile, loadListing } from "./files.js";
import { resultFor } from "./results.js";
import { search, sectionsIn } from "./search.js";

const AT_A_TIME = 12; // results

/** @typedef {{query: string, chosen: number}} Kept What an entry in the history holds of a search. */

export function offerSearch() {
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog.search"));
  const finder = new Finder(dialog);
  partOf(document.body, ".book-search").addEventListener("click", () => finder.open());
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || dialog.open || !isShortcut(event)) return;
    event.preventDefault();
    finder.open();
  });
  addEventListener("popstate", () => finder.followHistory());
  finder.followHistory();
}

/** @param {KeyboardEvent} event */
function isShortcut({ key, ctrlKey, metaKey, altKey, target }) {
  const typing = target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
  return !typing && !altKey && key === (ctrlKey || metaKey ? "k" : "/");
}

class Finder {
  /** @type {import("./search.js").Section[] | undefined} */
  sections;
  /** @type {ReturnType<typeof search>} */
  outcome = { terms: [], found: [], respelt: false };

  /** @param {HTMLDialogElement} dialog */
  constructor(dialog) {
    this.dialog = dialog;
    this.input = /** @type {HTMLInputElement} */ (partOf(dialog, "input"));
    this.list = partOf(dialog, ".search-results");
    this.more = partOf(dialog, ".search-more");
    this.input.addEventListener("input", () => this.update());
    this.more.addEventListener("click", () => this.choose(this.list.children.length));
    this.list.addEventListener("click", (event) => this.follow(event));
    partOf(dialog, ".search-close").addEventListener("click", () => this.close());
    dialog.addEventListener("click", ({ target }) => target === dialog && this.close()); // its backdrop
    dialog.addEventListener("keydown", (event) => this.onKey(event));
    dialog.addEventListener("cancel", () => this.close());
  }

  open() {
    // `met` tells lab/history.js that this entry is no new address for a lab.
    history.pushState({ met: true, search: { query: this.input.value, chosen: -1 } }, "");
    this.followHistory();
    this.input.select();
  }

  close() {
    if (!this.dialog.open) return;
    this.dialog.close();
    if (history.state?.search) history.back();
  }

  followHistory() {
    /** @type {Kept | undefined} */
    const kept = history.state?.search;
    if (!kept) return this.dialog.close();
    if (this.dialog.open) return;
    this.input.value = kept.query;
    this.dialog.showModal();
    void this.load().then(() => kept.chosen >= 0 && this.input.value === kept.query && this.choose(kept.chosen));
  }

  async load() {
    const before = this.sections;
    if (before) this.update();
    else this.say("loading");
    try {
      const { search: paths } = await loadListing();
      const sections = (await Promise.all(paths.map((path) => loadFile(path, sectionsIn)))).flat();
      if (sections.length === before?.length && sections.every((each, n) => each === before[n])) return;
      this.sections = sections;
      this.update();
    } catch {
      if (!before) this.say("failed");
    }
  }

  update() {
    if (!this.sections) return;
    const { terms, found, respelt } = (this.outcome = search(this.sections, this.input.value));
    const words = found.length ? (respelt ? "instead" : "found") : "none";
    this.say(terms.length ? words : "", { count: found.length.toLocaleString(), words: terms.join(" ") });
    this.list.replaceChildren();
    this.showUpTo(0);
    partOf(this.dialog, ".search-body").scrollTop = 0;
  }

  /** @param {string} key @param {Record<string, string>} [values] */
  say(key, values = {}) {
    const words = this.dialog.dataset[key] ?? "";
    partOf(this.dialog, ".search-status").textContent = words.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  }

  /** @param {number} index */
  showUpTo(index) {
    const { terms, found } = this.outcome;
    const added = found.slice(this.list.children.length, index - (index % AT_A_TIME) + AT_A_TIME);
    this.list.append(...added.map((section) => resultFor(section, terms)));
    this.more.hidden = this.list.children.length === found.length;
  }

  /** Focuses a result or, before the first, the field. @param {number} index */
  choose(index) {
    if (index < 0) return this.input.focus();
    this.showUpTo(index);
    this.links()[index]?.focus();
  }

  links() {
    return [...this.list.querySelectorAll("a")];
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key, target } = event;
    if (event.isComposing || event.keyCode === 229) return; // Safari ends a composition first
    const index = this.links().findIndex((link) => link === target);
    if (key === "ArrowDown" || key === "ArrowUp") this.choose(index + (key === "ArrowUp" ? -1 : 1));
    else if (key === "Enter" && target === this.input) this.links()[0]?.click();
    else if (key === "Escape") this.close(); // the field would only empty itself
    else {
      const types = (key.length === 1 || key === "Backspace") && !(event.ctrlKey || event.metaKey);
      if (types && index >= 0) this.input.focus();
      return;
    }
    event.preventDefault();
  }

  /** @param {MouseEvent} event */
  follow(event) {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const kept = { query: this.input.value, chosen: this.links().indexOf(link) };
    history.replaceState({ ...history.state, search: kept }, "");
    this.input.defaultValue = kept.query; // to which Safari resets the field on the way back
    if (pageOf(link) !== pageOf(location)) return;
    event.preventDefault(); // loading this page again would stop its Python
    this.dialog.close();
    history.pushState({ met: true }, "", `${link.search}${link.hash}`);
    const target = targetOf(link.hash) ?? partOf(document.body, "main");
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    markArrival();
  }
}

/** A host may serve a page without the end of its name. @param {{pathname: string}} address */
function pageOf({ pathname }) {
  return pathname.replace(/(\/)index\.html$|\.html$/, "$1");
}
