// Which page of the book some saved work belongs to. The author may since have renamed or retitled
// that page, and given its address or title to another, so neither of those is enough.

import { EDITS } from "../cells/edit.js";
import { ANSWERS } from "../checkpoints/answer.js";
import { ownKey } from "./shelves.js";

/** @typedef {import("./pages.js").Page} Page */

/**
 * A page has three signs: that no other has more of the work's cells and questions, its address, and
 * its title. It is the `home` if it has all three, or if it leads and alone has two.
 * @param {import("./file.js").PageOfWork} saved @param {Page[]} pages
 * @returns {{home?: Page, likely: Page[]}} The `likely` pages have some sign, and the best is first.
 */
export function findHome({ url, title, work }, pages) {
  const records = Object.entries({ ...work[EDITS], ...work[ANSWERS] });
  const shared = pages.map(({ keys = [] }) => {
    return records.filter(([key, { label }]) => keys.includes(ownKey(key)) || keys.includes(label)).length;
  });
  const most = Math.max(1, ...shared);
  const ranked = pages
    .map((page, place) => {
      const signs = [shared[place] === most, page.url === url, page.title === title].filter(Boolean).length;
      return { page, signs, shared: shared[place] };
    })
    .filter(({ signs }) => signs)
    .sort((a, b) => b.shared - a.shared || b.signs - a.signs);
  const [best, ...others] = ranked;
  const isSure = best?.signs === 3 || (best?.signs === 2 && others.every(({ signs }) => signs < 2));
  return { home: isSure ? best.page : undefined, likely: ranked.map(({ page }) => page) };
}
