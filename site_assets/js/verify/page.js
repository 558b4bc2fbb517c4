// What `labpress verify` runs in the page. It knows labs only by their markup.

const PATIENCE = 300_000; // ms for one step; the builder gives CPython as long
/** @type {Record<string, string>} */
const KINDS = {
  slider: 'input[type="range"][data-event]',
  menu: "select[data-event]:has(option + option)",
  checkbox: 'input[type="checkbox"][data-event]',
  button: "button[data-event]",
};

/** @typedef {HTMLElement & {dataset: {lab: string, link: string}}} Lab */
/** @typedef {HTMLInputElement & HTMLSelectElement & {dataset: {event: string}}} Control */

/** @type {{name: string, link: string, event?: unknown[]}} */
let aimed;
/** @type {string[]} The states, as `lab?link`, whose baked frames only agree with live ones. */
let unlike = [];

/** @type {(within: ParentNode, selector: string) => any[]} */
const all = (within, selector) => [...within.querySelectorAll(selector)];
const labWith = (/** @type {string} */ id) => /** @type {Lab} */ (document.getElementById(id));

/** @type {Record<string, (...values: any[]) => unknown>} */
const steps = {
  async askAll(requests) {
    if (!("labpress" in window)) throw new Error("the page's script did not run.");
    const replies = [];
    for (const request of requests) replies.push(await ask(request));
    return replies;
  },

  /** The kinds of control in one element of each lab, once every element has passed its own check. */
  async controls(states) {
    unlike = states;
    const labs = all(document, "figure.lab[data-lab]");
    for (const lab of labs) {
      lab.dispatchEvent(new Event("focusin")); // one with packages waits to be seen or used
      await until(() => lab.dataset.check || lab.dataset.phase === "failed");
      if (!["identical", "agrees"].includes(lab.dataset.check)) {
        throw new Error(`#${lab.id} says: ${lab.querySelector(".lab-status").textContent}`);
      }
      expectPanels(`loading #${lab.id}`, lab, await frameOf(lab, lab.dataset.link));
    }
    const ids = [...new Map(labs.map((lab) => [lab.dataset.lab, lab.id])).values()];
    const pairs = ids.flatMap((id) => Object.keys(KINDS).map((kind) => [id, kind]));
    return pairs.filter(([id, kind]) => findControl(id, kind));
  },

  /** Focuses a control, and returns the key that will work it. */
  aim(id, kind) {
    const lab = labWith(id);
    const control = findControl(id, kind);
    const name = `the ${kind} "${control.dataset.field ?? control.textContent}" of #${id}`;
    aimed = { name, link: lab.dataset.link };
    const aim = aimed;
    const notice = () => (aim.event = JSON.parse(control.dataset.event).concat(valueOf(control)));
    const gesture = kind === "button" ? "click" : "input";
    control.addEventListener(gesture, notice, { once: true, capture: true });
    control.focus();
    if (kind === "slider") return control.valueAsNumber > +control.min ? "ArrowLeft" : "ArrowRight";
    if (kind !== "menu") return "Space";
    // No one key changes a menu on every system.
    control.selectedIndex = (control.selectedIndex + 1) % control.length;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    return null;
  },

  /** The lab must show what Python, asked directly, makes of the same gesture. */
  async checkAndReset(id) {
    const lab = labWith(id);
    const { name, link } = aimed;
    await until(() => aimed.event, 5000, `${name} did not take the key.`);
    await until(() => lab.dataset.phase !== "busy");
    const frame = await frameOf(lab, link, [aimed.event]);
    if (frame.crash !== undefined) throw new Error(`after ${name}: ${frame.error}`);
    expect(name, "message", all(lab, ".lab-error")[0].textContent, frame.error ?? "");
    expect(name, "state", lab.dataset.link, frame.link ?? link);
    expectPanels(name, lab, frame);
    all(lab, '.lab-bar [data-action="reset"]')[0].click();
    await until(() => lab.dataset.phase !== "busy");
    expect(`Reset in #${id}`, "state", lab.dataset.link, link);
  },
};

/** @param {string} id @param {string} kind @returns {Control} */
function findControl(id, kind) {
  const controls = all(labWith(id), `.lab-controls ${KINDS[kind]}`);
  const usable = (/** @type {Control} */ control) =>
    control.checkVisibility() &&
    !control.matches(':disabled, [aria-disabled="true"], details:not([open]) *') &&
    !(kind === "slider" && +control.min + (+control.step || 1) > +control.max);
  return controls.find(usable);
}

/** @param {Control} control */
function valueOf(control) {
  if (control.localName === "button") return [];
  if (control.matches("[type=checkbox]")) return String(control.checked);
  return control.dataset.stops?.split(" ")[+control.value] ?? control.value;
}

/** @param {string} cause @param {Lab} lab @param {{panels?: string[][]}} frame */
function expectPanels(cause, lab, { panels = [] }) {
  if (unlike.includes(`${lab.dataset.lab}?${lab.dataset.link}`)) return; // printed digits may differ
  lab.dispatchEvent(new Event("toggle")); // folded panels are drawn late, or when one unfolds
  const shown = all(lab, ".panel").map((panel) => wordsOf(panel.cloneNode(true)));
  const template = document.createElement("template");
  panels.forEach(([, html], at) => {
    template.innerHTML = html;
    expect(cause, "panel", shown[at], wordsOf(template.content));
  });
}

/** A formula counts by its TeX, whether or not it has been typeset. @param {any} copy @returns {string} */
function wordsOf(copy) {
  for (const formula of all(copy, ".tex")) formula.replaceWith(formula.dataset.tex);
  return copy.textContent;
}

/** @param {string} cause @param {string} what */
function expect(cause, what, shown = "", wanted = "") {
  if (shown === wanted) return;
  let start = 0;
  while (shown[start] === wanted[start]) start++;
  const near = (/** @type {string} */ text) => JSON.stringify(text.slice(Math.max(0, start - 40), start + 40));
  throw new Error(`after ${cause}, the ${what} is ${near(shown)} and should be ${near(wanted)}.`);
}

/** @param {() => unknown} holds */
async function until(holds, patience = PATIENCE, failure = "a lab stayed busy for five minutes.") {
  for (const end = performance.now() + patience; !holds(); ) {
    if (performance.now() > end) throw new Error(failure);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

/** @param {object} request @returns {Promise<string>} */
function ask(request) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, PATIENCE, new Error("Python gave no answer in five minutes."));
    const { labpress } = /** @type {any} */ (window);
    labpress.ask(request).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** @param {Lab} lab @param {string} link @param {unknown[]} events */
async function frameOf(lab, link, events = []) {
  return JSON.parse(await ask({ op: "show", lab: lab.dataset.lab, link, events }));
}

/** @type {any} */ (window).verifier = async (/** @type {[string]} */ [step, ...values]) => {
  try {
    return JSON.stringify({ value: await steps[step](...values) });
  } catch (error) {
    return JSON.stringify({ failure: /** @type {Error} */ (error).message });
  }
};
