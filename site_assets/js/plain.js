// The entry of a page that runs no Python.

import { enhanceProse } from "./prose/index.js";
import { startWork } from "./work/index.js";
import { onErrand, runErrand } from "./work/pages.js";

if (onErrand) runErrand();
else {
  enhanceProse();
  startWork();
}
