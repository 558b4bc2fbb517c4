// KaTeX, in a script of its own that is loaded only for an output or a label that holds a formula.

import katex from "katex";

import { labelTypesetter } from "../lab/typeset.js";

/** @type {import("./rich.js").Typeset} */
function typeset(tex, displayMode) {
  const uncommented = tex.replace(/(\\.)|%.*/g, "$1"); // KaTeX keeps the source in its markup
  return katex.renderToString(uncommented, { displayMode, throwOnError: false, strict: false, maxSize: 50 });
}

Object.assign(globalThis, { labpressTypeset: typeset, labpressLabelTypesetter: labelTypesetter });
