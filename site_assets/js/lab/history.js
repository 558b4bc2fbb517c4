// Back and Forward move the reader through the page. They never change a lab.
//
// So an address acts on a lab only when its entry in the browser's history is new, and each entry
// is marked once it has been met. An entry also notes the link by which the reader left it: the
// browser's own record is a pixel count, which is wrong once a lab above has changed its height.

/** @typedef {{link: number, top: number}} Place A link, by its index, and its height in the window. */

/** @param {() => void} onNewAddress */
export function followHistory(onNewAddress) {
  mark();
  addEventListener("popstate", () => {
    const { met, left } = history.state ?? {};
    mark({ left: undefined });
    if (!met) onNewAddress();
    else if (left) requestAnimationFrame(() => returnTo(left)); // after the browser's own scroll
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest('a[href^="#"]') : null;
    const here = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey);
    if (!(here && link instanceof HTMLAnchorElement) || link.hash === location.hash) return;
    if (link.closest("main")) mark({ left: placeOf(link) }); // the contents do not move with the text
  });
}

/** Makes an entry for a link that a script follows. @param {HTMLAnchorElement} link */
export function leave(link) {
  const place = placeOf(link);
  mark({ left: place });
  history.pushState({ met: true, from: place.link }, "", link.href);
  return place;
}

/** Does what Back would, unless the reader has made other entries since. @param {Place} place */
export function goBack(place) {
  if (history.state?.from === place.link) history.back();
  else returnTo(place);
}

/** @param {string} address */
export function showAddress(address) {
  history.replaceState({ ...history.state, met: true }, "", address);
}

/** @param {{left?: Place}} [notes] */
function mark(notes) {
  history.replaceState({ ...history.state, met: true, ...notes }, "");
}

/** @param {HTMLAnchorElement} link @returns {Place} */
function placeOf(link) {
  return { link: textLinks().indexOf(link), top: link.getBoundingClientRect().top };
}

/** @param {Place} place */
function returnTo(place) {
  const link = textLinks()[place.link];
  if (!link) return;
  scrollBy({ top: link.getBoundingClientRect().top - place.top, behavior: "instant" });
  link.focus({ preventScroll: true });
}

function textLinks() {
  return /** @type {HTMLAnchorElement[]} */ ([...document.querySelectorAll('a[href^="#"]')]);
}
