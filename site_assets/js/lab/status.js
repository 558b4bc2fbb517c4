// The line under a lab: how Python is doing, and whether what it shows was compared with the
// reference. Only the opening state is, and `data-check` keeps that verdict under any other.

import { config } from "../config.js";
import { messageOf, say } from "../words.js";
import { loadBaked } from "./baked.js";

/** @typedef {import("./lab.js").Lab} Lab */
/** @typedef {import("../runtime/python.js").Python} Python */

/** @param {Lab} lab @param {Python} python */
export function followStatus(lab, python) {
  const { screen } = lab;
  const [line, retry] = [screen.part(".lab-status"), screen.part('[data-action="retry"]')];
  /** @type {{check: string, text: string} | undefined} */
  let verdict;
  let checking = false;
  // Checking a lab fetches its packages and holds up the others, so it waits until the lab is seen.
  let due = !config.labs[lab.name].packages;
  const notice = () => {
    due = true;
    sight.disconnect();
    void checkOnce();
  };
  const sight = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && notice());
  screen.element.addEventListener("focusin", notice, { once: true });
  if (!due) sight.observe(screen.element);

  function show() {
    const { phase, progress, cause } = python.status;
    const failed = phase === "failed" || (phase === "ready" && verdict?.check === "failed");
    const passed = verdict?.check === "identical" || verdict?.check === "agrees";
    const uncompared = passed && !lab.showsOpening;
    const caution = lab.showsOpening ? "" : lab.caution;
    const text = {
      idle: () => say("page.baked"),
      loading: () => say("page.starting", { percent: Math.round(100 * progress) }),
      failed: () => say("page.failed", { cause }),
      ready: () => caution || (uncompared ? say("page.uncompared") : (verdict?.text ?? say("page.checking"))),
    }[phase]();
    if (line.textContent !== text) line.textContent = text;
    line.classList.toggle("good", passed && !uncompared && !failed);
    line.classList.toggle("bad", failed || verdict?.check === "differs" || caution !== "");
    const resting = failed ? "failed" : phase === "ready" ? "live" : "baked";
    screen.element.dataset.phase = lab.busy ? "busy" : resting;
    if (verdict) screen.element.dataset.check = verdict.check;
    if (retry.hidden === failed) screen.keepFocus(() => (retry.hidden = !failed));
  }

  async function checkOnce() {
    if (!due || checking || verdict || python.status.phase !== "ready") return;
    checking = true;
    try {
      verdict = await check(lab, python);
    } catch (error) {
      if (python.status.phase === "ready") verdict = { check: "failed", text: messageOf(error) };
    }
    checking = false;
    show();
  }

  retry.addEventListener("click", () => {
    if (verdict?.check === "failed") verdict = undefined;
    void python.start().then(checkOnce);
    lab.retry();
  });
  python.addEventListener("status", () => {
    if (python.status.phase === "ready") lab.retry();
    show();
    void checkOnce();
  });
  lab.addEventListener("change", show);
  show();
  void checkOnce(); // on a long page, Python can be ready before the text
}

/** Recomputes the lab's opening state, behind any input. @param {Lab} lab @param {Python} python */
async function check(lab, python) {
  const { tolerance } = config.labs[lab.name];
  const background = { background: true };
  const request = { op: "show", lab: lab.name, link: lab.opening, result: true };
  const actual = await python.ask(request, background);
  const expected = (await loadBaked(lab.name)).references[lab.opening];
  const hasFigures = "figures" in JSON.parse(expected);
  if (actual === expected && !hasFigures && typeof tolerance !== "number") {
    return { check: "identical", text: say("page.identical") };
  }
  const { difference, cause } = JSON.parse(
    await python.ask({ op: "compare", expected, actual, tolerance }, background),
  );
  if (difference) return { check: "differs", text: `${say("page.differs", difference)} ${cause}` };
  if (hasFigures) return { check: "agrees", text: say("page.agrees_in_figures") };
  if (tolerance === null) return { check: "agrees", text: say("page.agrees_but_width") };
  if (tolerance === "rounding") return { check: "agrees", text: say("page.agrees_but_rounding") };
  return { check: "agrees", text: say("page.agrees", { tolerance: tolerance.toExponential() }) };
}
