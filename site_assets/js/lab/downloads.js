// Files that a lab or a static figure makes on request.

import { saveFile } from "../dom.js";
import { fromBase64 } from "../runtime/worker/base64.js";
import { messageOf } from "../words.js";
import { askOrThrow } from "./asking.js";

/** @type {Record<string, string>} */
const TYPES = { csv: "text/csv", svg: "image/svg+xml", wav: "audio/wav" };

/** @param {Map<string, import("./lab.js").Lab>} labs @param {import("../runtime/python.js").Python} python */
export function offerDownloads(labs, python) {
  document.addEventListener("click", async ({ target }) => {
    if (!(target instanceof HTMLButtonElement && target.dataset.download) || target.ariaBusy) return;
    const figure = target.closest("figure[data-link]");
    if (!(figure instanceof HTMLElement)) return;
    const lab = labs.get(figure.id);
    const name = target.dataset.download;
    target.ariaBusy = "true";
    delete target.dataset.said;
    try {
      const request = { op: "download", name };
      const still = { lab: figure.dataset.figure, link: figure.dataset.link };
      const { text, base64 } = await (lab ? lab.ask(request) : askOrThrow(python, { ...request, ...still }));
      saveFile(name, [text ?? fromBase64(base64)], TYPES[name.split(".").at(-1) ?? ""] ?? "application/octet-stream");
    } catch (error) {
      target.dataset.said = messageOf(error);
      lab?.screen.showError(target.dataset.said);
    }
    target.ariaBusy = null;
  });
}
