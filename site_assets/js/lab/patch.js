// Bringing an element's content to new HTML, changing only what differs, so that focus and folds stay.

import morphdom from "morphdom";

const IN_USE = '[data-typing], [data-held=""], [data-playing]';
const OUT_OF_STEP = "[data-typing], [data-held], [data-said]";
/** @type {Record<string, string>} All that the kit escapes. */
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };
const OTHER_ENTITY = /&(?!amp;|lt;|gt;|quot;)/;

/** @type {WeakMap<Element, string>} The HTML that an element is known to show. */
const shown = new WeakMap();

/** @param {HTMLElement} element @param {string} html */
export function patch(element, html) {
  const before = element.querySelector(OUT_OF_STEP) ? undefined : shown.get(element);
  if (before === undefined || !retouch(element, before, html)) morph(element, html);
  if (element.querySelector(IN_USE)) shown.delete(element);
  else shown.set(element, html);
}

/** An input can differ from its markup, as after a refused edit. @param {HTMLElement} form */
export function restoreValues(form) {
  for (const input of form.querySelectorAll("input, textarea")) {
    if (!(input instanceof HTMLInputElement || input instanceof HTMLTextAreaElement)) continue;
    if (input.hasAttribute("data-typing") || input.type === "file") continue;
    if (input instanceof HTMLInputElement && input.type === "checkbox") {
      input.checked = input.defaultChecked;
    } else if (input.value !== input.defaultValue) input.value = input.defaultValue;
  }
  for (const option of form.querySelectorAll("option")) {
    if (option.defaultSelected && !option.selected) option.selected = true;
  }
}

/** @param {HTMLElement} element @param {string} html */
function morph(element, html) {
  const wanted = document.createElement("div");
  wanted.innerHTML = html;
  morphdom(element, wanted, {
    childrenOnly: true,
    getNodeKey: (node) => (node instanceof HTMLElement ? node.dataset.key : undefined),
    onBeforeElUpdated(old, next) {
      if (old.matches(IN_USE)) return false;
      if (old instanceof HTMLDetailsElement) next.toggleAttribute("open", old.open);
      if (old.hasAttribute("data-roving")) next.tabIndex = old.tabIndex;
      return !old.isEqualNode(next);
    },
  });
}

/**
 * Most edits change only texts and the values of attributes, and setting those spares the parse.
 * It gives up, perhaps part of the way through, at any other difference.
 * @param {HTMLElement} root @param {string} before @param {string} after @returns Whether it got through.
 */
function retouch(root, before, after) {
  if (before === after) return true;
  const [old, next] = [before.split("<"), after.split("<")]; // each a tag and the text after it
  const elements = root.querySelectorAll("*");
  const opened = next.filter((piece) => piece[0] !== "/").length - 1;
  if (old.length !== next.length || old[0] !== next[0] || opened !== elements.length) return false;
  for (let index = 1, place = 0; index < next.length; index++) {
    const element = next[index][0] === "/" ? undefined : elements[place++];
    if (old[index] === next[index]) continue;
    if (!element || !retouchElement(element, old[index], next[index])) return false;
  }
  return true;
}

/** @param {Element} element @param {string} before @param {string} after As in `a href="…">text`. */
function retouchElement(element, before, after) {
  const [[oldTag, oldText], [tag, text, ...surplus]] = [before.split(">"), after.split(">")];
  const [old, next] = [oldTag.split('"'), tag.split('"')]; // names, then values, by turns
  if (old.length !== next.length || surplus.length || OTHER_ENTITY.test(after)) return false;
  if (old.some((part, index) => index % 2 === 0 && part !== next[index])) return false;
  for (let index = 1; index < next.length; index += 2) {
    if (old[index] === next[index]) continue;
    const name = next[index - 1].slice(next[index - 1].lastIndexOf(" ") + 1, -1);
    if (name === "data-key") return false; // another control, which must not inherit the focus
    element.setAttribute(name, unescaped(next[index]));
  }
  if (oldText === text) return true;
  if (!(element.firstChild instanceof Text && text)) return false;
  element.firstChild.data = unescaped(text);
  return true;
}

/** @param {string} html */
export function unescaped(html) {
  return html.replace(/&\w+;/g, (entity) => ENTITIES[entity]);
}
