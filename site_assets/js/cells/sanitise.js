// What may remain of the HTML that a cell shows: text, tables, drawings, and its own pictures and sounds.

import sanitizeHtml from "sanitize-html";

const list = (/** @type {string} */ names) => names.split(/\s+/);
const DRAWING = list("svg g path line rect circle ellipse polygon polyline text tspan a");
const ELEMENTS = list(`div span p br hr h1 h2 h3 h4 h5 h6 blockquote pre code kbd samp a img
  b i u s em strong small sub sup mark del ins abbr ul ol li dl dt dd details summary figure
  figcaption table caption colgroup col thead tbody tfoot tr th td audio source`).concat(DRAWING);
// A browser mends any other nesting by closing elements early. Their end tags would then close the
// page's own, and the output would be out of its box.
const CELLS = list("tr th td");
/** @type {Record<string, string[]>} All that each of these may hold. */
const CHILDREN = {
  table: list("caption colgroup col thead tbody tfoot tr th td"),
  colgroup: ["col"],
  thead: CELLS,
  tbody: CELLS,
  tfoot: CELLS,
  tr: list("th td"),
};
/** @type {Record<string, string[]>} */
const LISTS = { li: list("ul ol"), dt: ["dl"], dd: ["dl"] };
const ATTRIBUTES = list(`style role tabindex aria-label aria-hidden title lang dir open start
  colspan rowspan scope align alt width height viewBox preserveAspectRatio overflow transform
  x y x1 x2 y1 y2 dx dy d cx cy r rx ry points color fill fill-opacity opacity stroke stroke-width
  stroke-opacity stroke-linecap stroke-linejoin stroke-dasharray vector-effect text-anchor
  data-spare shape-rendering dominant-baseline font-size font-weight`);
// The kit's. Any other might be one that the page's own scripts act on.
const CLASSES = list(`panel plot plot-* half labels readout remark lab-audio lab-note lab-table lab-scroll
  plain good warning blue orange green purple red teal grey ink grid paper`);
const STYLES = list(`color background background-color opacity font-family font-size font-style
  font-weight text-align text-decoration vertical-align white-space border border-collapse
  border-radius padding margin width height max-width fill stroke stroke-width --bars --ratio`);
const PLAIN_STYLE = /^(?:[\w\s#%.,'"+-]|(?:rgb|hsl)a?\([\w\s%.,/]*\))+$/;

/** The attributes that are not free text, each with the values that it may have. */
const VALUES = {
  href: /^(https?:\/\/|mailto:)/i,
  src: /^data:(image|audio)\//,
  role: /^(img|group)$/,
  tabindex: /^0$/,
  fill: PLAIN_STYLE, // so no url()
  stroke: PLAIN_STYLE,
};

/** @param {string} tagName @param {Record<string, string>} attribs */
function withKnownValues(tagName, attribs) {
  for (const [name, pattern] of Object.entries(VALUES)) {
    if (!pattern.test(attribs[name] ?? "")) delete attribs[name];
  }
  return { tagName, attribs };
}

/** The element to make of a tag inside these. @param {string} name @param {string[]} open */
function nested(name, open) {
  if (!ELEMENTS.includes(name)) return name;
  const children = open.includes("svg") ? DRAWING : CHILDREN[open.at(-1) ?? ""];
  if (children ? !children.includes(name) : CHILDREN.table.includes(name)) return "misplaced";
  if ([name, open.join(" ")].every((tags) => /h\d/.test(tags))) return "div";
  const holder = open.filter((tag) => tag !== "div").at(-1) ?? "";
  return name in LISTS && !LISTS[name].includes(holder) ? "div" : name;
}

/** @param {string} html @param {string[]} [more] Further elements to keep. @returns {string} */
export function sanitise(html, more = []) {
  /** @type {string[]} */
  const open = [];
  return sanitizeHtml(html, {
    allowedTags: [...ELEMENTS, ...more, "misplaced"], // it loses count of a tag that it renames and drops
    onOpenTag: (/** @type {string} */ name) => open.push(nested(name, open.filter((tag) => ELEMENTS.includes(tag)))),
    onCloseTag: () => open.pop(),
    allowedAttributes: { "*": ATTRIBUTES, a: ["href"], img: ["src"], audio: ["controls", "src"], source: ["src"] },
    allowedClasses: { "*": CLASSES },
    allowedStyles: { "*": Object.fromEntries(STYLES.map((name) => [name, [PLAIN_STYLE]])) },
    allowedSchemesByTag: { img: ["data"], audio: ["data"], source: ["data"] },
    transformTags: { "*": (/** @type {string} */ name, /** @type {any} */ attribs) => withKnownValues(open.at(-1) ?? name, attribs) },
    nonTextTags: list("script style textarea option title metadata"),
    nestingLimit: 32,
    parser: { lowerCaseAttributeNames: false }, // SVG has viewBox
  }).replace(/<\/?misplaced[^>]*>/g, "");
}
