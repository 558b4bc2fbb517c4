// Comforts for the reader. The text is complete without them.

import { followReader } from "./contents.js";
import { addCopyButtons } from "./copy.js";
import { prepareForPrint } from "./print.js";
import { focusOnlyWhatScrolls } from "./scrolling.js";

export function enhanceProse() {
  addCopyButtons();
  followReader();
  focusOnlyWhatScrolls();
  prepareForPrint();
}
