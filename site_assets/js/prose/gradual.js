// Laying out a whole chapter takes one long task, which would also hold up Python's start.
// So layout.css lets the browser skip the blocks after the first lab while they are out of sight,
// and they are released here a few at a time. In the end the page is as if none had been skipped.

// Each slice moves all that is below it, so more slices for a longer page would cost its square.
const SLICES = 40;
// Python's start and self-checks go first. While they fill the cores, asking the system for a font
// can hold the page up for a fifth of a second.
const LONGEST_WAIT = 5000; // ms
const LEAPING_KEYS = new Set(["End", "Tab", "F3", "Control", "Meta"]); // the last two start a search

/** @param {import("../runtime/python.js").Python} python */
export function layOutGradually(python) {
  const waiting = [...document.querySelectorAll(".lengthy .prose > .lab ~ :not(.lab, .checkpoint)")];
  const share = Math.ceil(waiting.length / SLICES);
  /** @param {number} count */
  const release = (count) => {
    for (const block of waiting.splice(0, count)) block.toggleAttribute("data-laid-out", true);
  };
  const releaseAll = () => release(Infinity);

  /** @param {number} patientUntil */
  function slice(patientUntil) {
    const patient = python.occupied && performance.now() < patientUntil;
    if (!patient) {
      release(share);
      document.body.getBoundingClientRect(); // lays them out in this task, and not with the paint
    }
    if (waiting.length) setTimeout(slice, patient ? 100 : 0, patientUntil);
  }

  // A font that arrives late restyles all that is laid out, so the small ones are fetched first.
  for (const font of document.fonts) {
    if (waiting.length && font.family.includes("KaTeX")) font.load().catch(() => {});
  }

  // Going to a place in the page needs the true heights of all that is above it.
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (location.hash || visit?.type !== "navigate") return releaseAll();
  addEventListener(
    "click",
    ({ target }) => target instanceof Element && target.closest("a") && releaseAll(),
    { capture: true },
  );
  addEventListener("keydown", ({ key }) => LEAPING_KEYS.has(key) && releaseAll(), { capture: true });
  setTimeout(slice, 0, performance.now() + LONGEST_WAIT);
}
