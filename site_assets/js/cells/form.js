// The controls of an `interact`, as HTML like a lab's. Readers' code describes them, so each
// part of the description is taken as text.

/**
 * @typedef {object} Control
 * @property {string} type "slider", "menu", "toggle" or "box"
 * @property {string} name
 * @property {string} label
 * @property {string} text Its value, as the reader sees it.
 * @property {boolean} disabled
 * @property {string | number | null} [place] Of its handle, or among its options.
 * @property {string[]} [labels] Of its places, if they are listed.
 * @property {string[]} [stops] The number at each place. Without them Python is told the place.
 * @property {string} [min]
 * @property {string} [max]
 * @property {string} [step]
 */

export const CONTROLS = "application/vnd.labpress.controls+json"; // as in lab_core/cells/outputs.py

/** @param {unknown} text */
export const escape = (text) => String(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/**
 * They arrive disabled, since without the page's script no output would answer them.
 * @param {string} json @param {(text: string) => Promise<string>} typeset Text with formulas in it.
 */
export async function drawControls(json, typeset) {
  const form = JSON.parse(json);
  if (!form) return '<div class="cell-answered" hidden></div>';
  let html = "";
  for (const control of /** @type {Control[]} */ (form.controls)) {
    const label = /\$.+\$/.test(control.label) ? await typeset(control.label) : escape(control.label);
    html += tag("div", { class: "control", "data-key": control.name }, inputs(control, `<span>${label}</span>`));
  }
  if (form.button) html += `<div class="actions"><button type="button">${escape(form.button)}</button></div>`;
  const facts = { class: "lab-controls cell-controls", "aria-label": form.label, "data-interact": form.number };
  return tag("fieldset", { ...facts, disabled: true }, html);
}

/** @param {Control} control @param {string} label */
function inputs(control, label) {
  const { type, name, text, place, labels, stops } = control;
  const spoken = String(control.label).replace(/\$(.+?)\$/g, (_, tex) => tex.replace(/[\\{}]/g, ""));
  const shared = { name, "aria-label": spoken, autocomplete: "off", disabled: Boolean(control.disabled) };
  if (type === "toggle") {
    return tag("label", { class: "toggle" }, tag("input", { type: "checkbox", checked: text === "True", ...shared }) + label);
  }
  if (type === "menu") {
    const none = place === null ? '<option value="-1" selected></option>' : "";
    const entries = (labels ?? []).map((each, value) => tag("option", { value, selected: value === place }, escape(each)));
    return `<label>${label}${tag("select", shared, none + entries.join(""))}</label>`;
  }
  const onlyShows = labels && !stops ? { readonly: true, tabindex: -1 } : {};
  const box = tag("input", { type: "text", value: text, ...onlyShows, ...shared });
  if (type !== "slider") return `<label>${label}${box}</label>`;
  const { min = 0, max = (labels?.length ?? 1) - 1, step } = control;
  const listed = { "data-labels": JSON.stringify(labels), "data-stops": JSON.stringify(stops), "aria-valuetext": text };
  const slider = tag("input", { type: "range", min, max, step, value: place, ...listed, ...shared });
  return tag("label", { class: "slides" }, label + box) + slider;
}

/** @param {string} name @param {Record<string, unknown>} attributes @param {string} [html] */
function tag(name, attributes, html) {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([key, value]) => ` ${key}="${value === true ? "" : escape(value)}"`);
  return `<${name}${written.join("")}>${html === undefined ? "" : `${html}</${name}>`}`;
}
