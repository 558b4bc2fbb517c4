// A lab's state in an address (#id?link), and across a reload.

import { copyText } from "../dom.js";
import { keep, load } from "../storage.js";
import { say } from "../words.js";
import { followHistory, goBack, leave, showAddress } from "./history.js";

/** @typedef {import("./lab.js").Lab} Lab */

const STORED = "labs:v2";

/** @param {Map<string, Lab>} labs */
export function followLinks(labs) {
  /** @param {string} hash @returns {Lab | undefined} The lab that it names, if any. */
  function open(hash) {
    const [, id, link] = /^#([^?]*)(?:\?(.*))?$/s.exec(hash) ?? [];
    const lab = [...labs.values()].find((lab) => id === lab.id || id === encodeURI(lab.id));
    if (link !== undefined) lab?.send(["open", link]);
    return lab;
  }

  followHistory(() => open(location.hash)?.screen.element.scrollIntoView());
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a.try, a.to-lab") : null;
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const lab = open(link.getAttribute("href") ?? "");
    if (lab) visit(lab, link);
  });

  // A browser may discard a hidden tab with no further event, and reload it later.
  for (const leaving of ["pagehide", "visibilitychange"]) {
    addEventListener(leaving, () => {
      const routes = [...labs].map(([id, lab]) => [id, lab.route]);
      keep("sessionStorage", STORED, Object.fromEntries(routes));
    });
  }
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const stored = arrival?.type === "navigate" ? undefined : load("sessionStorage", STORED);
  if (!stored) return open(location.hash)?.screen.element.scrollIntoView({ behavior: "instant" });
  for (const [id, route] of Object.entries(stored)) {
    for (const event of [route].flat().filter(Array.isArray)) labs.get(id)?.send(event);
  }
}

/** Scrolls to a lab, and offers a way back to the link. @param {Lab} lab @param {HTMLAnchorElement} link */
function visit({ screen }, link) {
  const { top, bottom } = screen.part(".lab-lead").getBoundingClientRect();
  if (top >= 0 && bottom <= innerHeight) return;
  const place = leave(link);
  screen.part(".lab-frame").scrollIntoView(); // the caption is about the opening state
  screen.element.focus({ preventScroll: true });

  const back = screen.part(".lab-return");
  const watcher = new IntersectionObserver((entries) => {
    if (entries.at(-1)?.isIntersecting) return;
    back.hidden = true;
    watcher.disconnect();
  });
  watcher.observe(screen.element);
  for (const button of document.querySelectorAll(".lab-return")) {
    button.toggleAttribute("hidden", button !== back);
  }
  const hide = () => (back.hidden = true);
  addEventListener("popstate", hide, { once: true });
  back.onclick = () => {
    goBack(place);
    hide();
  };
}

/** @param {Lab} lab */
export async function copyLink(lab) {
  const address = new URL(`#${lab.id}?${lab.link}`, location.href).href;
  showAddress(address);
  const button = lab.screen.part('[data-action="link"]');
  const copied = await copyText(address);
  button.dataset.said = say(copied ? "page.link_copied" : "page.link_in_address_bar");
  lab.screen.announce(button.dataset.said);
  setTimeout(() => delete button.dataset.said, 2500);
}
