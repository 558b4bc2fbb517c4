// Paper can be neither unfolded nor scrolled. So for printing, folded text is opened, the answers
// are unpacked at the end, and wide things are measured for print.css. All is undone afterwards.

const FOLDED = "main details:not([open], .lab *, .lab-figure *, .checkpoint > *)";
const WIDE = "main :is(table, .katex-display > .katex, .scroll.long .katex)";
const ALWAYS_FITS = 30; // ems

export function prepareForPrint() {
  /** @type {(() => void)[] | undefined} */
  let undo;
  addEventListener("beforeprint", () => {
    if (undo) return;
    undo = [...unpackAnswers(), ...unfold()];
    measureWideThings();
  });
  addEventListener("afterprint", () => {
    for (const step of undo ?? []) step();
    undo = undefined;
  });
}

function unpackAnswers() {
  return [...document.querySelectorAll("noscript.paper")].map((packed) => {
    const copy = Object.assign(document.createElement("div"), { innerHTML: packed.textContent });
    packed.after(copy);
    return () => copy.remove();
  });
}

function unfold() {
  return [...document.querySelectorAll(FOLDED)].map((details) => {
    details.setAttribute("open", "");
    return () => details.removeAttribute("open");
  });
}

function measureWideThings() {
  const things = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(WIDE)]);
  document.body.classList.add("measuring");
  const widths = things.map((thing) => leastWidth(thing) / parseFloat(getComputedStyle(thing).fontSize));
  document.body.classList.remove("measuring");
  things.forEach((thing, index) => {
    if (thing.toggleAttribute("data-wide", widths[index] > ALWAYS_FITS)) {
      thing.style.setProperty("--ems", String(widths[index]));
    }
  });
}

/** A formula needs room for its longest unbreakable piece and its numbers. @param {HTMLElement} thing */
function leastWidth(thing) {
  if (thing.matches("table")) return thing.offsetWidth;
  const widest = (/** @type {string} */ selector) =>
    Math.max(0, ...[...thing.querySelectorAll(selector)].map((piece) => piece.getBoundingClientRect().width));
  return widest(".katex-base") + widest(".katex-tag");
}
