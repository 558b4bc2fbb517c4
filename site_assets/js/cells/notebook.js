// The page as a Jupyter notebook. The build wrote it, and this puts the reader's edits in.

import { config } from "../config.js";
import { make, saveFile } from "../dom.js";
import { loadAsset } from "../runtime/assets.js";
import { fromBase64 } from "../runtime/worker/base64.js";
import { messageOf, say } from "../words.js";
import { addToZip } from "./zip.js";

/** @param {import("./cell.js").Cell[]} cells */
export function offerNotebook(cells) {
  if (!config.notebook) return;
  const button = make("button", "as-link", say("page.notebook"));
  const status = Object.assign(make("p", ""), { role: "status" });
  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    [button.ariaBusy, status.textContent] = ["true", ""];
    await save(cells).catch((error) => (status.textContent = messageOf(error)));
    button.ariaBusy = null;
  });
  const links = document.querySelector(".colophon .links");
  links?.prepend(button);
  links?.after(status);
}

/** @param {import("./cell.js").Cell[]} cells */
async function save(cells) {
  const { name, folder } = config.notebook;
  const [text, files] = await Promise.all([config.notebook.text, config.notebook.files].map(loadWhole));
  const notebook = JSON.parse(text);
  const edits = new Map(cells.map(({ edit }) => [edit.key, edit.code]));
  for (const cell of notebook.cells) {
    cell.source = edits.get(cell.key) ?? cell.source;
    delete cell.key;
  }
  const bytes = new TextEncoder().encode(`${JSON.stringify(notebook, null, 1)}\n`);
  if (files) saveFile(`${name}.zip`, addToZip(fromBase64(files), `${folder}${name}.ipynb`, bytes), "application/zip");
  else saveFile(`${name}.ipynb`, [bytes], "application/x-ipynb+json");
}

/** @param {string[]} pieces */
async function loadWhole(pieces) {
  return (await Promise.all(pieces.map(loadAsset))).join("");
}
