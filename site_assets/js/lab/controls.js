// From a lab's inputs, buttons and dropped files to its events.

import { say } from "../words.js";

/** @typedef {import("./lab.js").Lab} Lab */

const REPLAY_PAUSE = 1800; // ms

/** @param {Element} element @param {string} [attribute] @returns {unknown[]} */
export function eventOf(element, attribute = "data-event") {
  return JSON.parse(element.getAttribute(attribute) ?? "[]");
}

/** @param {Lab} lab */
export function listenToControls(lab) {
  const { element } = lab.screen;
  /** @type {{slider: EventTarget} | undefined} */
  let drag;
  let replaying = 0;

  /** @param {number} place */
  function replay(place) {
    const steps = element.querySelectorAll(".replay [data-event]");
    lab.send(eventOf(steps[place]));
    if (place + 1 < steps.length) replaying = setTimeout(() => replay(place + 1), REPLAY_PAUSE);
  }

  lab.addEventListener("input", () => clearTimeout(replaying));
  for (const gesture of ["input", "click"]) {
    element.addEventListener(gesture, () => clearTimeout(replaying), { capture: true });
  }

  element.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (button?.dataset.event) lab.send(eventOf(button));
    else if (button?.dataset.action === "replay") replay(0);
  });

  element.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return;
    if (!target.dataset.event) return;
    if (target.type === "range") {
      const box = target.parentElement?.querySelector("input");
      if (box) box.value = textOf(target);
      if (drag?.slider !== target) drag = { slider: target };
      lab.send([...eventOf(target), textOf(target)], drag);
    } else if (target.type.startsWith("text")) target.toggleAttribute("data-typing", true);
  });

  element.addEventListener("change", ({ target }) => {
    drag = undefined;
    const input = /** @type {HTMLInputElement} */ (target);
    if (!input.dataset.event || input.type === "range") return;
    input.removeAttribute("data-typing");
    if (input.type === "file") void sendFile(lab, input, input.files?.[0]);
    else if (input.type === "textarea") sendText(lab, input, input.value);
    else lab.send([...eventOf(input), textOf(input)]);
    if (input.closest(".panel")) lab.screen.hold(input);
  });

  element.addEventListener("focusout", ({ target }) => {
    if (target instanceof Element) target.removeAttribute("data-typing");
  });

  // A table never enters the box, where megabytes of text would stall the page.
  element.addEventListener("paste", (event) => {
    if (!(event.target instanceof HTMLTextAreaElement && event.target.dataset.event)) return;
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    // A copied picture or file may come with its name or address, and copied cells with a picture.
    const onlyAName = event.clipboardData?.files.length && !/[\t\r\n]/.test(text.trim());
    if (onlyAName || !text.trim()) lab.screen.showError(say("page.no_text"));
    else sendText(lab, event.target, text);
  });

  for (const gesture of /** @type {const} */ (["dragover", "drop"])) {
    element.addEventListener(gesture, (event) => {
      const picker = element.querySelector('input[type="file"]');
      if (!(picker instanceof HTMLInputElement && event.dataTransfer?.types.includes("Files"))) return;
      event.preventDefault();
      if (gesture === "drop") void sendFile(lab, picker, event.dataTransfer.files[0]);
    });
  }

  // What the reader changed before this script arrived.
  for (const input of element.querySelectorAll("input[data-field], select[data-event]")) {
    const field = /** @type {HTMLInputElement} */ (input);
    if (edited(field)) lab.send([...eventOf(field), textOf(field)]);
  }
}

/** @param {HTMLInputElement | HTMLSelectElement} input */
function edited(input) {
  if (input instanceof HTMLSelectElement) {
    return [...input.options].some((option) => option.defaultSelected && !option.selected);
  }
  const untouched = /** @type {HTMLInputElement} */ (input.cloneNode());
  untouched.value = input.defaultValue; // a slider rounds it to its step
  return input.type === "checkbox"
    ? input.checked !== input.defaultChecked
    : input.value !== untouched.value;
}

/** @param {HTMLInputElement | HTMLTextAreaElement} input */
function textOf(input) {
  if (input instanceof HTMLInputElement && input.type === "checkbox") return String(input.checked);
  return input.dataset.stops?.split(" ")[Number(input.value)] ?? input.value;
}

/** @param {Lab} lab @param {Element} box @param {string} text */
function sendText(lab, box, text) {
  if (text.trim()) lab.sendData([...eventOf(box), text]);
}

/** @param {Lab} lab @param {HTMLInputElement} picker @param {File | undefined} file */
async function sendFile(lab, picker, file) {
  if (!file) return;
  const reader = new FileReader();
  reader.readAsDataURL(file.slice(0, Number(picker.dataset.limit) + 1)); // enough to refuse it
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  picker.value = "";
  if (reader.error) return lab.screen.showError(reader.error.message);
  lab.sendData([...eventOf(picker), String(reader.result).split(",")[1] ?? "", file.name]);
}
