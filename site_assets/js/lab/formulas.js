// The formulas in a lab's labels. Python sends each as a placeholder that holds it in plain text.
// Those that the page arrived with are reused, and KaTeX is loaded only for another.

import { loadTypesetter } from "../cells/output.js";
import { config } from "../config.js";
import { unescaped } from "./patch.js";

const PLACEHOLDER = /<span class="tex" data-tex="([^"]*)">[^<]*<\/span>/g;

/** @type {Map<string, string> | undefined} */
let baked;
/** @type {((tex: string) => string) | undefined} */
let typeset;
/** @type {Promise<void> | undefined} */
let loading;

/** @param {string} html @returns {string} */
export function withFormulas(html) {
  const known = (baked ??= new Map(
    [...document.querySelectorAll('.tex[data-set="baked"]')].map((formula) => [
      formula.getAttribute("data-tex") ?? "",
      formula.outerHTML,
    ]),
  ));
  return html.replace(PLACEHOLDER, (placeholder, escaped) => {
    const tex = unescaped(escaped);
    if (known.has(tex)) return known.get(tex) ?? "";
    if (typeset) return `<span class="tex" data-tex="${escaped}" data-set="live">${typeset(tex)}</span>`;
    if (config.typeset) loading ??= load().catch(() => (loading = undefined)); // the plain text stays
    return placeholder;
  });
}

async function load() {
  await loadTypesetter();
  const chapter = JSON.parse(document.getElementById("labpress-macros")?.textContent ?? "{}");
  typeset = /** @type {any} */ (window).labpressLabelTypesetter(chapter);
  for (const waiting of document.querySelectorAll(".lab .tex:not([data-set])")) {
    waiting.innerHTML = typeset?.(waiting.getAttribute("data-tex") ?? "") ?? "";
    waiting.setAttribute("data-set", "live");
  }
}
