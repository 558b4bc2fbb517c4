// What may remain of the HTML that a cell shows: text, tables, drawings, and its own pictures and sounds.

import sanitizeHtml from "sanitize-html";

const list = (/** @type {string} */ names) => names.split(/\s+/);
const ELEMENTS = list(`div span p br hr h1 h2 h3 h4 h5 h6 blockquote pre code kbd samp a img
  b i u s em strong small sub sup mark del ins abbr ul ol li dl dt dd details summary figure
  figcaption table caption colgroup col thead tbody tfoot tr th td audio source
  svg g path line rect circle ellipse polygon polyline text tspan`);
const ATTRIBUTES = list(`style role tabindex aria-label aria-hidden title lang dir open start
  colspan rowspan scope align alt width height viewBox preserveAspectRatio overflow transform
  x y x1 x2 y1 y2 dx dy d cx cy r rx ry points color fill fill-opacity opacity stroke stroke-width
  stroke-opacity stroke-linecap stroke-linejoin stroke-dasharray vector-effect text-anchor
  data-spare dominant-baseline font-size font-weight`);
// The kit's. Any other might be one that the page's own scripts act on.
const CLASSES = list(`panel plot plot-* half labels readout remark lab-note lab-table lab-scroll
  plain good warning blue orange green purple red teal grey ink grid paper`);
const STYLES = list(`color background background-color opacity font-family font-size font-style
  font-weight text-align text-decoration vertical-align white-space border border-collapse
  border-radius padding margin width height max-width fill stroke stroke-width`);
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

/** @param {string} html @param {string[]} [more] Further elements to keep. @returns {string} */
export function sanitise(html, more = []) {
  return sanitizeHtml(html, {
    allowedTags: [...ELEMENTS, ...more],
    allowedAttributes: { "*": ATTRIBUTES, a: ["href"], img: ["src"], audio: ["controls", "src"], source: ["src"] },
    allowedClasses: { "*": CLASSES },
    allowedStyles: { "*": Object.fromEntries(STYLES.map((name) => [name, [PLAIN_STYLE]])) },
    allowedSchemesByTag: { img: ["data"], audio: ["data"], source: ["data"] },
    transformTags: { "*": withKnownValues },
    nonTextTags: list("script style textarea option title metadata"),
    nestingLimit: 32,
    parser: { lowerCaseAttributeNames: false }, // SVG has viewBox
  });
}
