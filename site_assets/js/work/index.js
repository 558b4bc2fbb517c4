// "Save my work" and "Load my work". They say what became of every page's work.

import { make, partOf, saveFile } from "../dom.js";
import { inBook } from "../storage.js";
import { messageOf, say } from "../words.js";
import { listEarlierWork } from "./earlier.js";
import { readFile, writeFile } from "./file.js";
import { findHome } from "./homes.js";
import { collect, deliver, openBook, pagesWithWork, thisPage } from "./pages.js";
import { noteQuestions } from "./questions.js";
import { entriesOf } from "./shelves.js";

/** @typedef {import("./pages.js").Page} Page */
/** @typedef {(string | Node)[]} Report */
/** @typedef {(words: string, task: () => Promise<Report>) => Node} Offer Makes a button. */
/** @typedef {import("./file.js").PageOfWork & ReturnType<typeof findHome>} Bound */

const MOST_OFFERS = 4;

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
  /** @type {Offer} */
  const offer = (words, task) => {
    const button = make("button", "", words);
    button.addEventListener("click", () => {
      loadButton.focus();
      void perform(task);
    });
    return button;
  };
  /** @param {File} file */
  const loadChosen = async (file) => {
    const [saved, book] = [await readFile(file), await openBook()];
    const go = () => load(saved.pages.map((page) => ({ ...page, ...findHome(page, book.pages) })), offer);
    if (saved.title === book.title) return go();
    return [say("page.work.other_book", { title: saved.title }), offer(say("page.work.anyway"), go)];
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

/** Work whose page is in doubt waits for the reader to choose one. @param {Bound[]} saved @param {Offer} offer @returns {Promise<Report>} */
async function load(saved, offer) {
  const fates = await Promise.all(saved.map(({ work, home }) => home && deliver(home, work)));
  const counts = ["loaded", "present", "older"].flatMap((fate) => {
    const count = fates.flat().filter((each) => each === fate).length;
    return count ? [say(`page.work.${fate}`, { count })] : [];
  });
  const waiting = saved.filter(({ home }) => !home);
  /** @param {Bound} page */
  const question = (page) => [
    say("page.work.which", { title: page.title }),
    ...page.likely.slice(0, MOST_OFFERS).map((home) => {
      const chosen = waiting.map((each) => (each === page ? { ...page, home } : each));
      return offer(say("page.work.into", { title: home.title, url: home.url }), () => load(chosen, offer));
    }),
  ];
  return [
    ...counts,
    ...naming("full", saved.filter((_, place) => fates[place]?.includes("full"))),
    ...naming("unreached", saved.filter(({ home }, place) => home && !fates[place])),
    ...naming("elsewhere", waiting.filter(({ likely }) => !likely.length)),
    ...waiting.filter(({ likely }) => likely.length).flatMap(question),
  ];
}

/** @param {string} word @param {Page[]} pages */
function naming(word, pages) {
  return pages.length ? [say(`page.work.${word}`, { pages: pages.map(({ title }) => title).join("; ") })] : [];
}
