// A reference shows what it points to while it has the pointer or the keyboard's focus.

import { config } from "../config.js";
import { make, targetOf } from "../dom.js";
import { loadPreviews, root } from "./files.js";

const REFERENCES = '.prose a:is([data-preview], [href^="#"]):not(.anchor, .try, .back, .to-lab)';
const WORTH_SHOWING = ".equation, .figure, .lab-figure, div.callout-statement, .footnotes li, .references li";
const NOT_SHOWN = "script, style, iframe, video, audio, button, details, .cell-input, .checkpoint, .lab, .back";
const PAUSE = 150; // ms, so that a pointer can pass over a link, or cross from it to its preview
const MARGIN = 8; // px

const box = Object.assign(make("div", "preview prose"), { id: "labpress-preview", role: "tooltip" });
/** @type {HTMLElement | null} The reference that is shown, or is about to be. */
let wanted = null;
let timer = 0;

export function showPreviews() {
  addEventListener("pointerover", ({ target, pointerType }) => {
    if (pointerType === "touch") return; // a tap follows the link
    if (target instanceof Node && box.contains(target)) want(wanted ?? shownFor());
    else want(referenceAt(target) ?? referenceAt(document.querySelector("a:focus-visible")));
  });
  addEventListener("focusin", () => want(referenceAt(document.querySelector("a:focus-visible")) ?? hovered()));
  addEventListener("focusout", () => want(hovered()));
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  addEventListener("click", ({ target }) => referenceAt(target) && hide());
}

/** @param {EventTarget | null} target @returns {HTMLElement | null} */
function referenceAt(target) {
  return target instanceof Element ? target.closest(REFERENCES) : null;
}

function hovered() {
  return box.matches(":hover") ? shownFor() : null;
}

/** @returns {HTMLElement | null} */
function shownFor() {
  return document.querySelector(`[aria-describedby="${box.id}"]`);
}

/** @param {HTMLElement | null} link */
function want(link) {
  if (link === wanted) return;
  wanted = link;
  clearTimeout(timer);
  if (link !== shownFor()) timer = setTimeout(() => (link ? show(link) : hide()), PAUSE);
}

function hide() {
  clearTimeout(timer);
  shownFor()?.removeAttribute("aria-describedby");
  box.remove();
}

/** @param {HTMLElement} link */
async function show(link) {
  const content = await contentFor(link).catch(() => undefined); // the link still leads there
  if (link !== wanted) return;
  hide();
  if (!content) return;
  for (const part of content.querySelectorAll(NOT_SHOWN)) part.remove();
  for (const part of content.querySelectorAll(":not(svg *)")) {
    for (const name of ["id", "href", "data-preview", "tabindex", "loading"]) part.removeAttribute(name);
  }
  box.replaceChildren(content);
  link.setAttribute("aria-describedby", box.id);
  document.querySelector("main")?.append(box);
  place(link);
  // A picture or a formula's font may change its size.
  const sizes = [document.fonts.ready, ...[...box.querySelectorAll("img")].map((image) => image.decode())];
  await Promise.allSettled(sizes);
  if (link === shownFor()) place(link);
}

/** @param {HTMLElement} link */
async function contentFor(link) {
  const [url, ...id] = link.dataset.preview?.split("#") ?? [];
  if (url) return loaded(url, id.join("#"));
  const target = targetOf(link.getAttribute("href") ?? "");
  const shown = target?.closest(".equation") ?? target; // a row stands for its whole equation
  if (!shown || shown.contains(link) || !shown.checkVisibility()) return;
  if (shown.matches(".lab")) return loaded(config.url, shown.id); // without its controls
  if (!shown.matches(WORTH_SHOWING)) return;
  const copy = new DocumentFragment();
  copy.append(...[...(shown.matches("li") ? shown.childNodes : [shown])].map((node) => node.cloneNode(true)));
  return copy;
}

/** @param {string} url @param {string} id */
async function loaded(url, id) {
  const innerHTML = (await loadPreviews(url)).get(id);
  if (!innerHTML) return;
  const { content } = Object.assign(document.createElement("template"), { innerHTML });
  for (const image of content.querySelectorAll("img")) {
    const source = image.getAttribute("src") ?? "";
    if (source.startsWith("assets/")) image.src = root + source;
    else if (!source.startsWith("data:")) image.replaceWith(image.alt); // this page may not load it
  }
  return content;
}

/** Below the link if it fits there, and else on the side with more room. @param {HTMLElement} link */
function place(link) {
  const { left, right, top, bottom } = link.getBoundingClientRect();
  const [above, below] = [top - 2 * MARGIN, innerHeight - bottom - 2 * MARGIN];
  Object.assign(box.style, { left: "0", maxHeight: "" });
  const goesBelow = box.offsetHeight <= below || below >= above;
  box.style.maxHeight = `${goesBelow ? below : above}px`;
  const farthest = document.documentElement.clientWidth - box.offsetWidth - MARGIN;
  const x = Math.max(MARGIN, Math.min((left + right - box.offsetWidth) / 2, farthest));
  const y = goesBelow ? bottom + MARGIN : top - MARGIN - box.offsetHeight;
  Object.assign(box.style, { left: `${x + scrollX}px`, top: `${y + scrollY}px` });
}
