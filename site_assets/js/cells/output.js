// Showing what a run produced. Plain text is shown as text, and rich.js draws all else.

import { config } from "../config.js";
import { make } from "../dom.js";
import { loadAsset, loadScript } from "../runtime/assets.js";
import { messageOf, say } from "../words.js";

/** @typedef {import("./reply.js").Output} Output */

const MOST_TAGS = 50_000;
// oxlint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;
const loaded = /** @type {any} */ (window);

/** @type {HTMLElement | undefined} */
let formulaStyle;

/** The elements for a run's outputs. @param {Output[]} outputs @returns {Promise<Node[]>} */
export async function drawOutputs(outputs) {
  const drawn = [];
  let tags = 0;
  for (const output of outputs) {
    const texts = Object.values(output.data);
    const plain = "text/plain" in output.data && texts.length === 1 && !texts[0].includes("\x1b");
    tags += plain ? 0 : texts.join("").split("<", MOST_TAGS + 2).length - 1;
    drawn.push(...(plain || tags > MOST_TAGS ? [asText(output)] : await drawRich(output)));
  }
  return drawn;
}

/** @param {Output} output */
export function asText({ kind, data }) {
  const block = make("pre", kind);
  block.tabIndex = 0;
  block.append(make("samp", "", data["text/plain"]?.replace(COLOUR, "")));
  return block;
}

/** @param {Output} output */
async function drawRich(output) {
  try {
    await loadScript(config.rich);
    const inert = document.createElement("template");
    inert.innerHTML = await loaded.labpressDraw(output, loadTypesetter);
    return [inert.content];
  } catch (error) {
    const text = say("cell.undrawn", { cause: messageOf(error) });
    return [asText({ kind: "warning", data: { "text/plain": text } }), asText(output)];
  }
}

export async function loadTypesetter() {
  const style = formulaStyle ? "" : loadAsset(config.formulaStyle);
  const [css] = await Promise.all([style, loadScript(config.typeset)]);
  formulaStyle ??= document.head.appendChild(make("style", "", css));
  return loaded.labpressTypeset;
}
