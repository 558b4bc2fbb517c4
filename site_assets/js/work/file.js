// The file of saved work: a page for a teacher to read, with no script, and the same as data.

import { make } from "../dom.js";
import { say } from "../words.js";
import { drawEntry, when } from "./entry.js";
import { cleaned, entriesOf } from "./shelves.js";

/** @typedef {{url: string, title: string, work: import("./shelves.js").Work}} PageOfWork */
/** @typedef {{title: string, pages: PageOfWork[]}} Saved */

const VERSION = 1;
const DATA = '<script type="application/json" id="labpress-work">';
const LARGEST = 50_000_000; // bytes; storage holds a tenth of that
const STYLE = `
:root { color-scheme: light dark }
body { max-width: 44rem; margin: 2.5rem auto; padding: 0 1rem; font: 1.05rem/1.5 Charter, Georgia, serif; overflow-wrap: anywhere }
h1 { margin-bottom: 0.3rem; line-height: 1.15 }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #8888 }
h3 { margin: 1.8rem 0 0; font: 600 1rem system-ui, sans-serif }
h2, h3, .work-facts { break-after: avoid }
p, ul, pre { margin-block: 0.5rem }
pre { font-size: 0.85rem; white-space: pre-wrap }
summary, .work-facts { margin: 0.2rem 0; font: 0.82rem/1.5 system-ui, sans-serif; opacity: 0.8 }
.work-question { overflow-x: auto; overflow-y: hidden }
.work-choices { padding: 0; list-style: none }
.work-choices > li, .work-answer { padding: 0.25rem 0.7rem; border-inline-start: 3px solid transparent }
.work-choices > .work-answer, .work-answer { border-color: #3b82d0; background: #3b82d018 }
`;

/** @param {Saved} saved @param {string[]} warnings Of what may be missing. */
export function writeFile(saved, warnings) {
  const time = Date.now();
  const name = `${say("page.work.name")}: ${saved.title}`;
  const main = make("main", "");
  const about = say("page.work.about", { time: when(time), load: say("page.work.load") });
  main.append(make("h1", "", name), ...[about, ...warnings].map((text) => make("p", "work-facts", text)));
  for (const { title, work } of saved.pages) {
    main.append(make("h2", "", title), ...entriesOf(work).map((entry) => drawEntry(entry, "h3")));
  }
  const { lang, dir } = document.documentElement;
  return `<!doctype html>
<html lang="${lang}" dir="${dir}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
${make("title", "", name).outerHTML}
<style>${STYLE}</style>
</head>
<body>
${main.outerHTML}
${DATA}${JSON.stringify({ version: VERSION, time, ...saved }).replaceAll("<", "\\u003c")}</script>
</body>
</html>
`;
}

/** The file is never read as HTML. @param {File} file @returns {Promise<Saved>} */
export async function readFile(file) {
  const text = file.size > LARGEST ? "" : await file.text();
  const start = text.lastIndexOf(DATA);
  if (start < 0) throw new Error(say(text.includes('class="work-facts"') ? "page.work.damaged" : "page.work.foreign"));
  let saved;
  try {
    saved = JSON.parse(text.slice(start + DATA.length, text.indexOf("</script>", start)));
  } catch {
    throw new Error(say("page.work.damaged"));
  }
  if (saved?.version > VERSION) throw new Error(say("page.work.newer"));
  const isBook = saved?.version === VERSION && typeof saved.title === "string" && Array.isArray(saved.pages);
  if (!isBook || !saved.pages.length || !saved.pages.every(isWhole)) throw new Error(say("page.work.damaged"));
  return saved;
}

/** Whether it is just as it would have been written. @param {any} page */
function isWhole(page) {
  const named = typeof page?.url === "string" && typeof page.title === "string";
  return named && JSON.stringify(cleaned(page.work)) === JSON.stringify(page.work) && entriesOf(page.work).length > 0;
}
