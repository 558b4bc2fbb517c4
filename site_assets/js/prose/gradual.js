// Laying out a whole chapter takes one long task, which would also hold up Python's start.
// So layout.css lets the browser skip a long page's blocks while they are out of sight, and they
// are released here a few at a time. In the end the page is as if none had been skipped.

import { targetOf } from "../dom.js";

// After each slice Chromium walks the whole page, so more for a longer page would cost its square.
const SLICES = 24;
const NEAR = 20; // blocks, which fill more than a window. As in layout.css
// Python's start and self-checks go first. While they fill the cores, asking the system for a font
// can hold the page up for a fifth of a second.
const LONGEST_WAIT = 5000; // ms

// A visit that starts at a place in the page needs the true heights of all that is above it. Then
// nothing is skipped, and the text is laid out piece by piece as it is parsed.
const { classList } = document.documentElement;
const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
const fromTheTop = visit?.type === "navigate" && !(location.hash || location.search);
const keepsItsPlace = CSS.supports("overflow-anchor: auto") && Boolean(window.navigation?.currentEntry);
classList.toggle("gradual", fromTheTop && keepsItsPlace);

const topOf = (/** @type {Element} */ block) => block.getBoundingClientRect().top;

/** @param {import("../runtime/python.js").Python} python */
export function layOutGradually(python) {
  const blocks = [...document.querySelectorAll(".gradual .lengthy .prose > *")];
  if (!blocks.length) return;
  const share = Math.ceil(blocks.length / SLICES);
  const patientUntil = performance.now() + LONGEST_WAIT;
  let done = NEAR;

  const reader = () => blocks.findLastIndex((block) => topOf(block) < 0) + 1; // the first block in view
  const around = (/** @type {number} */ place) => blocks.slice(Math.max(place - NEAR, 0), place + NEAR);

  /** All down to one block, and those around another. @param {number} end @param {number} place */
  function release(end, place) {
    const seen = blocks[reader()] ?? blocks[blocks.length - 1];
    const before = topOf(seen);
    for (const block of [...blocks.slice(done, end), ...around(place)]) block.toggleAttribute("data-laid-out", true);
    done = Math.max(done, end);
    const moved = topOf(seen) - before; // not every browser's scroll anchoring makes up for it
    if (Math.abs(moved) >= 1) scrollBy(0, moved);
  }

  function slice() {
    const here = reader();
    const patient = python.occupied && performance.now() < patientUntil && here + NEAR <= done;
    if (!patient) release(done + share, here);
    if (done < blocks.length) setTimeout(slice, patient ? 100 : 0);
  }
  setTimeout(slice);

  // The browser notes the place that is left as a count of pixels, and goes to the new one at once.
  navigation.addEventListener("navigate", ({ navigationType, destination }) => {
    if (navigationType === "replace" || done >= blocks.length) return;
    const target = targetOf(new URL(destination.url).hash.split("?")[0]);
    release(reader(), blocks.findIndex((block) => block.contains(target)));
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "End" || done >= blocks.length) return;
    release(blocks.length, 0); // the browser glides there, past all of them
    if (event.target !== document.body || event.shiftKey) return;
    event.preventDefault(); // after so large a layout, Chromium sometimes drops its glide
    scrollTo({ top: document.body.scrollHeight, behavior: "instant" });
  });
  addEventListener("beforeprint", () => classList.remove("gradual"));

  // A font that arrives late restyles all that is laid out, so the small ones are fetched first.
  for (const font of document.fonts) {
    if (font.family.includes("KaTeX")) font.load().catch(() => {});
  }
}
