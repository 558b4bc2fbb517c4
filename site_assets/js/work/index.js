// "Save my work" and "Load my work". They say what became of every page's work.

import { make, partOf, saveFile } from "../dom.js";
import { inBook } from "../storage.js";
import { messageOf, say } from "../words.js";
import { listEarlierWork } from "./earlier.js";
import { readFile, writeFile } from "./file.js";
import { collect, deliver, openBook, pagesWithWork, thisPage } from "./pages.js";
import { noteQuestions } from "./questions.js";
import { entriesOf } from "./shelves.js";

/** @typedef {import("./pages.js").Page} Page */
/** @typedef {(string | Node)[]} Report */

export function startWork() {
  noteQuestions();
  listEarlierWork();
  const box = /** @type {HTMLElement | null} */ (document.querySelector(".work[role=group]"));
  if (!box || !(inBook || document.querySelector(":is(.cell, .checkpoint)[data-key]"))) return;
  const status = partOf(box, "[role=status]");
  const picker = /** @type {HTMLInputElement} */ (partOf(box, "input"));

  /** @param {() => Promise<Report>} task */
  const perform = async (task) => {
    if (box.dataset.busy) return;
    [box.dataset.busy, status.textContent] = ["true", say("page.work.working")];
    const report = await task().catch((error) => [messageOf(error)]);
    status.replaceChildren(...report.flatMap((part) => [part, " "]));
    delete box.dataset.busy;
  };
  /** @param {File} file */
  const loadChosen = async (file) => {
    const [saved, book] = [await readFile(file), await openBook()];
    if (saved.title === book.title) return load(saved.pages, book.pages);
    const anyway = make("button", "", say("page.work.anyway"));
    anyway.addEventListener("click", () => {
      loadButton.focus();
      void perform(() => load(saved.pages, book.pages));
    });
    return [say("page.work.other_book", { title: saved.title }), anyway];
  };

  const loadButton = partOf(box, '[data-action="load-work"]');
  partOf(box, '[data-action="save-work"]').addEventListener("click", () => perform(save));
  loadButton.addEventListener("click", () => box.dataset.busy || picker.click());
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) await perform(() => loadChosen(file));
    picker.value = ""; // or the same file could not be chosen again
  });
  box.hidden = false;
}

/** @returns {Promise<Report>} */
async function save() {
  const book = await openBook().catch(() => undefined);
  const known = [...(book?.pages ?? []), ...pagesWithWork(), thisPage];
  const pages = known.filter((page, place) => known.findIndex(({ url }) => url === page.url) === place);
  const works = await Promise.all(pages.map(collect));
  const found = pages.flatMap(({ url, title }, place) => {
    const work = works[place];
    return work && entriesOf(work).length ? [{ url, title: String(title), work }] : [];
  });
  const unreached = pages.filter((_, place) => !works[place]);
  const warnings = [...(book ? [] : [say("page.work.unlisted")]), ...naming("unreached", unreached)];
  if (!found.length) return warnings.length ? warnings : [say("page.work.none")];

  const { title } = book ?? thisPage;
  const words = `${say("page.work.name")} ${title}`.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  const file = `${[...words].slice(0, 60).join("").replace(/-$/, "")}.html`;
  saveFile(file, [writeFile({ title, pages: found }, warnings)], "text/html");
  const count = found.flatMap(({ work }) => entriesOf(work)).length;
  return [say("page.work.saved", { file, count }), ...warnings];
}

/** @param {import("./file.js").PageOfWork[]} saved @param {Page[]} pages @returns {Promise<Report>} */
async function load(saved, pages) {
  const homes = saved.map((page) => homeOf(page, pages));
  const fates = await Promise.all(saved.map(({ work }, place) => homes[place] && deliver(homes[place], work)));
  const counts = ["loaded", "present", "older"].flatMap((fate) => {
    const count = fates.flat().filter((each) => each === fate).length;
    return count ? [say(`page.work.${fate}`, { count })] : [];
  });
  return [
    ...counts,
    ...naming("full", saved.filter((_, place) => fates[place]?.includes("full"))),
    ...naming("unreached", saved.filter((_, place) => homes[place] && !fates[place])),
    ...naming("elsewhere", saved.filter((_, place) => !homes[place])),
  ];
}

/** A page may have been renamed, or a chapter put in a book. @param {Page} saved @param {Page[]} pages */
function homeOf(saved, pages) {
  const namesakes = pages.filter(({ title }) => title === saved.title);
  return namesakes.length === 1 ? namesakes[0] : pages.find(({ url }) => url === saved.url);
}

/** @param {string} word @param {Page[]} pages */
function naming(word, pages) {
  return pages.length ? [say(`page.work.${word}`, { pages: pages.map(({ title }) => title).join("; ") })] : [];
}
