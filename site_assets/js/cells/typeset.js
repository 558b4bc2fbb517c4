// KaTeX, in a script of its own that is loaded only for an output that holds a formula.

import katex from "katex";

/** @type {import("./rich.js").Typeset} */
function typeset(tex, displayMode) {
  return katex.renderToString(tex, { displayMode, throwOnError: false, strict: false, maxSize: 50 });
}

Object.assign(globalThis, { labpressTypeset: typeset });
