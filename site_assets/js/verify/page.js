// What `labpress verify` runs in the page. It knows labs only by their markup.

const PATIENCE = 300_000; // ms for one step; the builder gives CPython as long
const BATCH = 20; // replies handed over at once
const MOST_PYTHONS = 4; // for labs
const SHORT_WORK = 1000; // ms, for which it does not pay to start another Python
/** @type {Record<string, string>} */
const KINDS = {
  slider: 'input[type="range"][data-event]',
  menu: "select[data-event]:has(option + option)",
  checkbox: 'input[type="checkbox"][data-event]',
  button: "button[data-event]",
};

/** @typedef {HTMLElement & {dataset: {lab: string, link: string}}} Lab */
/** @typedef {HTMLInputElement & HTMLSelectElement & {dataset: {event: string}}} Control */
/** @typedef {{request: any, digest: string, reply?: string | null, error?: unknown}} Task */

/** @type {Task[]} */
let untaken = [];
/** @type {{name: string, link: string, event?: unknown[]}} */
let aimed;
/** @type {string[]} The states, as `lab?link`, whose baked frames only agree with live ones. */
let unlike = [];

/** @type {(within: ParentNode, selector: string) => any[]} */
const all = (within, selector) => [...within.querySelectorAll(selector)];
const page = () => /** @type {any} */ (window).labpress;
const labWith = (/** @type {string} */ id) => /** @type {Lab} */ (document.getElementById(id));

/** @type {Record<string, (...values: any[]) => unknown>} */
const steps = {
  ask: (request) => ask(request),

  /** Sets the page to work. Cells run in order in their own Python. @param {[any, string][]} goldens */
  compute(goldens) {
    if (!("labpress" in window)) throw new Error("the page's script did not run.");
    const tasks = goldens.map(([request, digest]) => ({ request, digest }));
    const [cells, others] = [true, false].map((cell) => tasks.filter((t) => (t.request.op === "cell") === cell));
    untaken = tasks;
    void work(cells, page());
    void work(others, page());
    const helpers = Math.min(navigator.hardwareConcurrency, MOST_PYTHONS) - 1;
    for (let count = 0; count < helpers; count++) void help(others);
  },

  /** The next few replies, in order. One that has its golden's digest is null. */
  async take() {
    const over = (/** @type {Task} */ task) => "reply" in task || "error" in task;
    await until(() => untaken.slice(0, BATCH).every(over) || untaken.some((task) => task.error), Infinity);
    const failed = untaken.find((task) => task.error);
    if (failed) throw failed.error;
    const text = untaken.slice(0, BATCH).findIndex((task) => task.reply); // which may be megabytes
    return untaken.splice(0, text + 1 || BATCH).map((task) => task.reply);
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

/** @param {Task[]} queue @param {any} python */
async function work(queue, python) {
  for (let task; (task = queue.shift()); ) {
    try {
      const reply = await ask(task.request, python);
      task.reply = (await digestOf(reply)) === task.digest ? null : reply;
    } catch (error) {
      task.error = error;
      queue.length = 0;
    }
  }
}

/** Another Python like the page's own takes its share, on another processor. @param {Task[]} queue */
async function help(queue) {
  await until(() => page().python.status.phase === "ready" || !queue.length, Infinity);
  await pause(SHORT_WORK);
  if (!queue.length) return;
  const { runtime } = JSON.parse(all(document, "#labpress-config")[0].textContent);
  const python = new (page().python.constructor)(runtime);
  await python.start();
  await work(queue, python);
  python.terminate();
}

/** As `digest` in lab_core/kit/replies/abridged.py. @param {string} text */
async function digestOf(text) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)), 0, 16);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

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
    await pause(5);
  }
}

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {object} request @returns {Promise<string>} */
function ask(request, python = page()) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, PATIENCE, new Error("Python gave no answer in five minutes."));
    python.ask(request).then(resolve, reject).finally(() => clearTimeout(timer));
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
