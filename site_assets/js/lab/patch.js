// Bringing an element's content to new HTML, changing only what differs, so that focus and folds stay.

import morphdom from "morphdom";

const IN_USE = '[data-typing], [data-held=""], [data-playing]';
const OUT_OF_STEP = "[data-typing], [data-held], [data-said]";
/** @type {Record<string, string>} All that the kit escapes. */
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };
const OTHER_ENTITY = /&(?!amp;|lt;|gt;|quot;)/;
const [GROUP_TAG, GROUP_END] = [/^\/?g\b/, "/g>"];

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
 * Most edits change only texts, the values of attributes and the ends of SVG groups, where a plot's
 * ticks come and go. Setting those spares the parse. It gives up, perhaps part of the way through,
 * at any other difference.
 * @param {HTMLElement} root @param {string} before @param {string} after @returns Whether it got through.
 */
function retouch(root, before, after) {
  if (before === after) return true;
  const [old, next] = [before.split("<"), after.split("<")]; // each a tag and the text after it
  const elements = root.querySelectorAll("*");
  if (old[0] !== next[0] || old.filter(opens).length - 1 !== elements.length) return false;
  /** @type {Element | undefined} The group that is open, if none has been opened within it. */
  let group;
  let [from, to, place] = [1, 1, 0];
  for (; from < old.length && to < next.length; from++, to++) {
    const element = opens(old[from]) ? elements[place] : undefined;
    if (old[from] === next[to] || (element && retouchElement(element, old[from], next[to]))) {
      if (element) place++;
      if (GROUP_TAG.test(old[from])) group = old[from].includes("/") ? undefined : element;
      continue;
    }
    const [gone, come] = [restOfGroup(old, from), restOfGroup(next, to)];
    if (!(group && gone && come && (!gone.length || element?.parentNode === group))) return false;
    while (element?.parentNode) group.lastChild?.remove();
    if (come.length) group.insertAdjacentHTML("beforeend", `<${come.join("<")}`);
    [from, to, place] = [from + gone.length, to + come.length, place + gone.filter(opens).length];
    group = undefined;
  }
  return from === old.length && to === next.length;
}

/** @param {string} piece */
function opens(piece) {
  return piece[0] !== "/";
}

/** The pieces from this one to the end of its group, unless they hold another. @param {string[]} pieces @param {number} start */
function restOfGroup(pieces, start) {
  const rest = pieces.slice(start, pieces.indexOf(GROUP_END, start));
  return pieces[start + rest.length] === GROUP_END && !rest.some((piece) => GROUP_TAG.test(piece)) && rest;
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
