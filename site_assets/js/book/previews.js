// A reference shows what it points to while it has the pointer or the keyboard's focus.

import { make } from "../dom.js";
import { targetOf } from "./arrival.js";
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
  const holder = document.createElement("template");
  const { preview } = link.dataset;
  if (!preview) {
    const target = targetOf(link.getAttribute("href") ?? "");
    const shown = target?.matches(".equation *") ? target.closest(".equation") : target;
    if (!shown?.matches(WORTH_SHOWING) || shown.contains(link) || !shown.checkVisibility()) return;
    holder.content.append(...[...(shown.matches("li") ? shown.childNodes : [shown])].map((n) => n.cloneNode(true)));
    return holder.content;
  }
  const cut = preview.indexOf("#");
  const html = (await loadPreviews(preview.slice(0, cut))).get(preview.slice(cut + 1));
  if (!html) return;
  holder.innerHTML = html;
  for (const image of holder.content.querySelectorAll("img")) {
    const source = image.getAttribute("src") ?? "";
    if (source.startsWith("assets/")) image.src = root + source;
    else if (!source.startsWith("data:")) image.replaceWith(image.alt); // this page may not load it
  }
  return holder.content;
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
