// A lab alone, for a frame in slides or in a course platform: page.html?lab=ID#ID?link

import { copyText, make, partOf } from "../dom.js";
import { say } from "../words.js";

/** @typedef {import("./lab.js").Lab} Lab */

const wanted = new URLSearchParams(location.search).get("lab");
const { classList } = document.documentElement;
// At once, so that the text is never drawn.
classList.toggle("alone", wanted !== null);

/** Call before the labs start. @returns Whether the page now shows one lab and nothing else. */
export function setLabApart() {
  if (wanted === null) return false;
  const [text, lab] = [partOf(document.body, "main .prose"), document.getElementById(wanted)];
  const found = classList.toggle("alone", Boolean(lab?.matches("figure.lab[data-lab]")));
  if (!(lab && found)) text.prepend(make("p", "lab-unknown", say("page.alone.unknown", { name: wanted })));
  else text.replaceChildren(make("h1", "spoken", document.title), lab);
  return found;
}

/** Each lab links to itself alone, and from there back to its page. Both links keep its state. @param {Iterable<Lab>} labs */
export function linkAlone(labs) {
  const alone = classList.contains("alone");
  for (const lab of labs) {
    const link = /** @type {HTMLAnchorElement} */ (make("a", "", alone ? document.title : say("page.alone")));
    /** @type {string | undefined} */
    let state;
    const follow = () => {
      if (state !== lab.link) link.href = addressOf(lab, !alone); // a lab changes thrice for each edit
      state = lab.link;
    };
    lab.addEventListener("change", follow);
    follow();
    if (!alone) lab.screen.part(".lab-foot").append(Object.assign(link, { className: "lab-alone" }));
    else {
      const line = make("p", "lab-source", `${say("page.alone.from")} `);
      line.append(link, ...(parent === window ? [frameButton(lab)] : []));
      lab.screen.element.after(line);
      if (parent !== window) link.addEventListener("click", openOutside);
    }
  }
}

/** @param {Lab} lab @param {boolean} alone */
function addressOf(lab, alone) {
  const address = new URL(location.href);
  address.search = alone ? `lab=${encodeURIComponent(lab.id)}` : "";
  address.hash = lab.link !== lab.opening ? `${lab.id}?${lab.link}` : alone ? "" : lab.id;
  return address.href;
}

/** A sandbox may forbid a new tab, and the page then opens in the frame. @this {HTMLAnchorElement} @param {Event} event */
function openOutside(event) {
  try {
    if (open(this.href)) event.preventDefault();
  } catch {
    // Firefox refuses by throwing.
  }
}

/** @param {Lab} lab */
function frameButton(lab) {
  const [holder, button] = [make("span", ""), make("button", "", say("page.alone.code"))];
  const status = make("span", "");
  status.setAttribute("role", "status");
  button.addEventListener("click", async () => {
    await lab.accepted();
    const code = Object.assign(document.createElement("iframe"), {
      src: addressOf(lab, true),
      title: lab.screen.part(".lab-bar b").textContent,
      width: "100%",
      height: String(Math.ceil(partOf(document.body, "main").offsetHeight / 10) * 10),
    }).outerHTML;
    status.replaceChildren((await copyText(code)) ? say("page.copied") : make("code", "", code));
  });
  holder.append(button, status);
  return holder;
}
