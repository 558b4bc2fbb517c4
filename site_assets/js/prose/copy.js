// A copy button on each listing.

import { copyText } from "../dom.js";
import { say } from "../words.js";

const NOTICE_MILLISECONDS = 2000;

export function addCopyButtons() {
  for (const listing of document.querySelectorAll(".prose .code > pre")) {
    const button = document.createElement("button");
    button.type = "button";
    button.className = "copy";
    button.ariaLive = "polite";
    button.textContent = say("page.copy");
    button.addEventListener("click", async () => {
      button.textContent = say(await copy(listing));
      setTimeout(() => (button.textContent = say("page.copy")), NOTICE_MILLISECONDS);
    });
    listing.after(button);
  }
}

/** @param {Element} listing @returns {Promise<string>} the key of what to tell the reader */
async function copy(listing) {
  if (await copyText(listing.textContent ?? "")) return "page.copied";
  getSelection()?.selectAllChildren(listing);
  return "page.copy_by_hand";
}
