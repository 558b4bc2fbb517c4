// The book's contents: kept at the reader's place, and on a phone out of the way of the text.

import { partOf } from "../dom.js";
import { markSections } from "../prose/contents.js";

const RETURNS_AFTER = 24; // px of scrolling one way, so that a trembling thumb moves nothing

export function enhanceRail() {
  const rail = partOf(document.body, "nav.book");
  const [drawer, pages] = [partOf(rail, ".book-drawer"), partOf(rail, ".book-pages")];

  /** Scrolls the list alone, and only if it must. @param {Element | null} link */
  const keepInView = (link) => {
    if (!link || pages.matches(":hover") && pages.scrollTop) return;
    const [row, room] = [link.getBoundingClientRect(), pages.getBoundingClientRect()];
    const inView = row.top >= room.top && row.bottom <= room.top + 0.7 * room.height;
    if (!inView) pages.scrollTop += row.top - room.top - room.height / 3;
  };
  const showPlace = () => keepInView([...pages.querySelectorAll("[aria-current]")].at(-1) ?? null);
  showPlace();
  markSections([...rail.querySelectorAll(".book-sections a")], keepInView);
  drawer.addEventListener("toggle", showPlace);
  drawer.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest(".book-pages a")) drawer.togglePopover(false);
  });
  hideWhileReading(rail);
}

/** The bar leaves as the reader goes on, and returns when they turn back. @param {HTMLElement} bar */
function hideWhileReading(bar) {
  let last = scrollY;
  addEventListener("scroll", () => {
    if (Math.abs(scrollY - last) < RETURNS_AFTER) return;
    bar.classList.toggle("away", scrollY > Math.max(last, bar.offsetHeight));
    last = scrollY;
  });
}
