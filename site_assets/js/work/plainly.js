// A question's text and formulas, with nothing that could run, load or lead anywhere.

const TEXT = "p ul ol li pre code em strong b i sub sup br blockquote table thead tbody tr th td dl dt dd";
const MATH = `math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover
  mtable mtr mtd mstyle mpadded mphantom menclose`;
const ELEMENTS = new Set(`${TEXT} ${MATH}`.split(/\s+/));
const ATTRIBUTES = "display displaystyle scriptlevel mathvariant stretchy fence accent linethickness".split(" ");
const UNSEEN = "[aria-hidden=true], [hidden], annotation, script, style, noscript, button, svg, .lab-frame, .cell-bar";

/** Copies, made only of the elements above. @param {Iterable<Node>} nodes @returns {(Node | string)[]} */
function plainly(nodes) {
  return [...nodes].flatMap((node) => {
    if (node instanceof Text) return [node.data];
    if (!(node instanceof Element) || node.matches(UNSEEN)) return [];
    if (node.localName === "img") return [`[${node.getAttribute("alt") ?? ""}]`];
    if (!ELEMENTS.has(node.localName)) return plainly(node.childNodes);
    const copy = document.createElementNS(node.namespaceURI, node.localName);
    for (const name of ATTRIBUTES) {
      const value = node.getAttribute(name);
      if (value && /^[\w.-]+$/.test(value)) copy.setAttribute(name, value);
    }
    copy.append(...plainly(node.childNodes));
    return [copy];
  });
}

/** @param {Element[]} elements */
export function toHtml(...elements) {
  const holder = document.createElement("div");
  holder.append(...plainly(elements));
  return holder.innerHTML;
}

/** The parser's document is inert: it runs and loads nothing. @param {string} html */
export function fromHtml(html) {
  return plainly(new DOMParser().parseFromString(html, "text/html").body.childNodes);
}
