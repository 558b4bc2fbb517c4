// KaTeX for live labels, with the chapter's macros. It is bundled with cells/typeset.js.

import katex from "katex";
import "katex/contrib/mhchem";

import { COMPATIBLE, inKatexTerms } from "../tex.cjs";

/** @param {{macros?: Record<string, string>, definitions?: string[]}} chapter */
export function labelTypesetter({ macros: named, definitions = [] }) {
  const macros = { ...COMPATIBLE, ...named };
  const options = { throwOnError: false, strict: false, maxSize: 50, maxExpand: 5000 };
  for (const tex of definitions) {
    katex.renderToString(inKatexTerms(tex), { ...options, macros, globalGroup: true, displayMode: true });
  }
  return (/** @type {string} */ tex) => katex.renderToString(inKatexTerms(tex), { ...options, macros: { ...macros } });
}
