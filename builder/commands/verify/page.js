// What `labpress verify` runs in the page. It knows labs only by their markup.

const PATIENCE = 300_000; // ms for one step; the builder gives CPython as long
const KINDS = {
  slider: 'input[type="range"][data-event]',
  menu: "select[data-event]:has(option + option)",
  checkbox: 'input[type="checkbox"][data-event]',
  button: "button[data-event]",
};

let aimed;

const steps = {
  async askAll(requests) {
    if (!window.labpress) throw new Error("the page's script did not run.");
    const replies = [];
    for (const request of requests) replies.push(await inTime(labpress.ask(request)));
    return replies;
  },

  /** One element for each lab, once every element has passed its own check. */
  async labs() {
    const labs = [...document.querySelectorAll("figure.lab[data-lab]")];
    for (const lab of labs) {
      await until(() => lab.dataset.check || lab.dataset.phase === "failed");
      if (!["identical", "agrees"].includes(lab.dataset.check)) {
        throw new Error(`#${lab.id} says: ${lab.querySelector(".lab-status").textContent}`);
      }
      const request = { op: "show", lab: lab.dataset.lab, link: lab.dataset.link };
      expectPanels(`loading #${lab.id}`, lab, JSON.parse(await inTime(labpress.ask(request))));
    }
    return [...new Map(labs.map((lab) => [lab.dataset.lab, lab.id])).values()];
  },

  kinds(id) {
    return Object.keys(KINDS).filter((kind) => findControl(id, kind));
  },

  /** Focuses a control, and returns the key that will work it. */
  aim(id, kind) {
    const lab = document.getElementById(id);
    const control = findControl(id, kind);
    const name = `the ${kind} "${control.dataset.field ?? control.textContent}" of #${id}`;
    const aim = (aimed = { name, link: lab.dataset.link });
    const notice = () => {
      const values = kind === "button" ? [] : [valueOf(control)];
      aim.event = [...JSON.parse(control.dataset.event), ...values];
    };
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
    const lab = document.getElementById(id);
    const { name, link } = aimed;
    await until(() => aimed.event, 5000, `${name} did not take the key.`);
    await until(() => lab.dataset.phase !== "busy");
    const request = { op: "show", lab: lab.dataset.lab, link, events: [aimed.event] };
    const frame = JSON.parse(await inTime(labpress.ask(request)));
    if (frame.crash !== undefined) throw new Error(`after ${name}: ${frame.error}`);
    expect(name, "message", lab.querySelector(".lab-error").textContent, frame.error ?? "");
    expect(name, "state", lab.dataset.link, frame.link ?? link);
    expectPanels(name, lab, frame);
    lab.querySelector('.lab-bar [data-action="reset"]').click();
    await until(() => lab.dataset.phase !== "busy");
    expect(`Reset in #${id}`, "state", lab.dataset.link, link);
  },
};

function findControl(id, kind) {
  const controls = document.getElementById(id).querySelectorAll(`.lab-controls ${KINDS[kind]}`);
  const usable = (control) =>
    control.checkVisibility() &&
    !control.matches(':disabled, [aria-disabled="true"], details:not([open]) *') &&
    !(kind === "slider" && +control.min + (+control.step || 1) > +control.max);
  return [...controls].find(usable);
}

function valueOf(control) {
  if (control.type === "checkbox") return String(control.checked);
  return control.dataset.stops?.split(" ")[control.value] ?? control.value;
}

function expectPanels(cause, lab, { panels = [] }) {
  if (lab.dataset.check !== "identical") return; // within a tolerance, printed digits may differ
  lab.dispatchEvent(new Event("toggle")); // folded panels are drawn late, or when one unfolds
  const shown = [...lab.querySelectorAll(".panel")].map((panel) => panel.textContent);
  panels.forEach(([, html], at) => expect(cause, "panel", shown[at], textOf(html)));
}

function textOf(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.textContent;
}

function expect(cause, what, shown = "", wanted) {
  if (shown === wanted) return;
  let start = 0;
  while (shown[start] === wanted[start]) start++;
  const near = (text) => JSON.stringify(text.slice(Math.max(0, start - 40), start + 40));
  throw new Error(`after ${cause}, the ${what} is ${near(shown)} and should be ${near(wanted)}.`);
}

async function until(holds, patience = PATIENCE, failure = "a lab stayed busy for five minutes.") {
  for (const end = performance.now() + patience; !holds(); ) {
    if (performance.now() > end) throw new Error(failure);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

function inTime(work) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, PATIENCE, new Error("Python gave no answer in five minutes."));
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

window.verifier = async ([step, ...values]) => {
  try {
    return JSON.stringify({ value: await steps[step](...values) });
  } catch (error) {
    return JSON.stringify({ failure: error.message });
  }
};
