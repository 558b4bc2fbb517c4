// What every page of a book adds to the chapter's script. The book can be read without it.

import { markArrival } from "./book/arrival.js";
import { offerSearch } from "./book/dialog.js";
import { showPreviews } from "./book/previews.js";
import { enhanceRail } from "./book/rail.js";

function start() {
  enhanceRail();
  offerSearch();
  showPreviews();
  markArrival();
}

if (document.readyState === "loading") addEventListener("DOMContentLoaded", start);
else start();
