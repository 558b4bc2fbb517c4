// The book's contents: kept at the reader's place, and on a phone out of the way of the text.

import { partOf } from "../dom.js";
import { markSections } from "../prose/contents.js";

const SPARE = 48; // px of the list that show around the reader's place
const RETURNS_AFTER = 24; // px of scrolling one way, so that a trembling thumb moves nothing

export function enhanceRail() {
  const rail = partOf(document.body, "nav.book");
  const [drawer, pages] = [partOf(rail, ".book-drawer"), partOf(rail, ".book-pages")];

  /** Scrolls the list alone, and only if it must. @param {Element} row */
  const keepInView = (row) => {
    const [box, room] = [row.getBoundingClientRect(), pages.getBoundingClientRect()];
    const inView = box.top >= room.top && box.bottom <= room.bottom - SPARE;
    if (!inView) pages.scrollTop += box.top - room.top - Math.max(SPARE, (room.height - box.height) / 2);
  };
  // The page with its sections, and if those are too many, the one being read.
  const showPlace = () => pages.querySelectorAll("li:has(> [aria-current])").forEach(keepInView);
  showPlace();
  markSections([...rail.querySelectorAll(".book-sections a")], (link) => pages.matches(":hover") || keepInView(link));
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
