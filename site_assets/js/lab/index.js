// Brings the page's labs to life.

import { say } from "../words.js";
import { loadBaked } from "./baked.js";
import { listenToControls } from "./controls.js";
import { offerDownloads } from "./downloads.js";
import { Lab } from "./lab.js";
import { copyLink, followLinks } from "./links.js";
import { listenToPlayers } from "./play.js";
import { listenToPlots } from "./plots.js";
import { followStatus } from "./status.js";

/** @typedef {import("../runtime/python.js").Python} Python */

/** @param {Python} python @returns {Map<string, Lab>} */
export function startLabs(python) {
  /** @type {Map<string, Lab>} */
  const labs = new Map();
  // Phones and tablets have little memory or data to spare, so there Python waits for a touch.
  const eager = !matchMedia("(pointer: coarse)").matches;
  const wake = () => python.status.phase === "idle" && void python.start();

  const nearness = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        nearness.unobserve(target);
        loadBaked(labs.get(target.id)?.name ?? "").catch(() => {}); // the status line reports it
        if (eager) wake();
      }
    },
    { rootMargin: "50% 0px" },
  );

  for (const element of document.querySelectorAll("figure.lab[data-lab]")) {
    const lab = new Lab(/** @type {HTMLElement} */ (element), python);
    labs.set(lab.id, lab);
    lab.addEventListener("change", wake);
    element.addEventListener("focusin", wake);
    followStatus(lab, python);
    listenToControls(lab);
    listenToPlots(lab);
    listenToPlayers(lab, python);
    listenToBar(lab);
    nearness.observe(element);
  }
  followLinks(labs);
  offerDownloads(labs, python);
  return labs;
}

/** @param {Lab} lab */
function listenToBar(lab) {
  const frame = lab.screen.part(".lab-frame");
  /** @type {Record<string, () => unknown>} */
  const actions = {
    undo: () => lab.undo(),
    reset: () => lab.reset(),
    link: () => lab.accepted().then(() => copyLink(lab)),
    fullscreen: () =>
      document.fullscreenElement ? document.exitFullscreen() : frame.requestFullscreen(),
  };
  for (const [name, action] of Object.entries(actions)) {
    lab.screen.part(`.lab-bar [data-action="${name}"]`).addEventListener("click", action);
  }
  const enlarge = lab.screen.part('[data-action="fullscreen"]');
  const label = enlarge.textContent;
  enlarge.hidden = !document.fullscreenEnabled;
  frame.addEventListener("fullscreenchange", () => {
    enlarge.textContent = document.fullscreenElement ? say("page.leave_full_screen") : label;
  });
}
