// An output that is more than plain text, as HTML. The build runs this script under Node, and the
// page loads it when a run first needs it, so a baked output and a live one are drawn alike.

import { AnsiUp } from "ansi_up";
import { Marked } from "marked";

import { CONTROLS, drawControls, escape } from "./form.js";
import { sanitise } from "./sanitise.js";

/** @typedef {import("./reply.js").Output} Output */
/** @typedef {(tex: string, display: boolean) => string} Typeset */

const FORMULA =
  /\$\$([^]+?)\$\$|\\\[([^]+?)\\\]|(\\begin\{([a-z]+\*?)\}[^]+?\\end\{\4\})|\\\(([^]+?)\\\)|\$(?!\s)((?:\\.|[^$\\])+?)(?<!\s)\$(?!\d)/;
const PICTURES = ["image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp"];

/**
 * The order of the types is that of RICH in lab_core/cells/outputs.py.
 * @param {Output} output @param {() => Promise<Typeset>} loadTypesetter
 */
export async function draw({ kind, data, metadata }, loadTypesetter) {
  if (CONTROLS in data) return drawControls(data[CONTROLS], (label) => latex(label, loadTypesetter));
  const picture = PICTURES.find((type) => type in data);
  let html;
  if ("text/html" in data) html = sanitise(data["text/html"]);
  else if ("text/markdown" in data) html = await markdown(data["text/markdown"], loadTypesetter);
  else if ("text/latex" in data) html = await latex(data["text/latex"], loadTypesetter);
  else if (picture) html = image(picture, data, metadata?.[picture]);
  else {
    const terminal = Object.assign(new AnsiUp(), { use_classes: true, url_allowlist: {} });
    const text = terminal.ansi_to_html(data["text/plain"]);
    return `<pre class="${escape(kind)}" tabindex="0"><samp>${text}</samp></pre>`;
  }
  return html.startsWith('<div class="panel">')
    ? `<div>${html}</div>`
    : `<div class="rich" tabindex="0">${html}</div>`;
}

/**
 * In an img, an SVG picture can neither run a script nor load anything.
 * @param {string} type @param {Record<string, string>} data @param {Record<string, string>} [facts]
 */
function image(type, data, facts) {
  const content = type === "image/svg+xml" ? `,${encodeURIComponent(data[type].trim())}` : `;base64,${data[type]}`;
  const attributes = { alt: data["text/plain"] ?? "", ...facts, src: `data:${type}${content}` };
  const written = Object.entries(attributes).map(([name, value]) => `${escape(name)}="${escape(String(value))}"`);
  return sanitise(`<img ${written.join(" ")}>`);
}

/** Formulas are typeset after the rest is sanitised. @param {string} text @param {() => Promise<Typeset>} loadTypesetter */
async function markdown(text, loadTypesetter) {
  /** @type {RegExpExecArray[]} */
  const formulas = [];
  const atStart = new RegExp(`^(?:${FORMULA.source})`);
  const formula = {
    name: "formula",
    level: "inline",
    start: (/** @type {string} */ source) => FORMULA.exec(source)?.index,
    tokenizer(/** @type {string} */ source) {
      const found = atStart.exec(source);
      return found ? { type: "formula", raw: found[0], found } : undefined;
    },
    renderer: (/** @type {any} */ { found }) => `<tex>${formulas.push(found) - 1}</tex>`,
  };
  const html = sanitise(new Marked({ extensions: [formula] }).parse(text), ["tex"]);
  if (!formulas.length) return html;
  const typeset = await loadTypesetter();
  return html.replace(/<tex>(\d+)<\/tex>/g, (_, number) =>
    formulas[number] ? typesetMatch(formulas[number], typeset) : "",
  );
}

/** Text with formulas in it, or one bare formula. @param {string} text @param {() => Promise<Typeset>} loadTypesetter */
async function latex(text, loadTypesetter) {
  const typeset = await loadTypesetter();
  const source = text.trim().replace(/^\$\s*([^$]+?)\s*\$$/, "$$$1$$");
  if (!/\$|\\[[(]/.test(source)) return typeset(source, true);
  let html = "";
  let end = 0;
  for (const found of source.matchAll(new RegExp(FORMULA, "g"))) {
    html += escape(source.slice(end, found.index)) + typesetMatch(found, typeset);
    end = found.index + found[0].length;
  }
  return html + escape(source.slice(end));
}

/** @param {string[]} found @param {Typeset} typeset */
function typesetMatch([, dollars, brackets, environment, , parentheses, dollar], typeset) {
  const inline = parentheses ?? dollar;
  return typeset(inline ?? dollars ?? brackets ?? environment, inline === undefined);
}

Object.assign(globalThis, { labpressDraw: draw });
