// The script of offline.html. It fetches every file of the site, checks each, and saves one zip.

import { crc32, writeZip } from "../cells/zip.js";
import { config } from "../config.js";
import { partOf, saveFile } from "../dom.js";
import { messageOf, say } from "../words.js";

/** @typedef {{path: string, size: number, crc: number}} Listed */

const AT_ONCE = 4;

/** @type {(Listed & {deflated?: Listed})[]} */
const files = config.files;
const sources = files.map((file) => file.deflated ?? file);
/** @type {Map<Listed, Blob>} Those that have arrived whole, which a second try need not fetch. */
const arrived = new Map();

const [offer, button, status] = ["#offer", "button", "[role=status]"].map((part) => partOf(document.body, part));
const progress = /** @type {HTMLProgressElement} */ (partOf(offer, "progress"));

if (location.protocol === "file:") tell(say("offline.here"));
else {
  progress.max = sizeOf(sources);
  const size = Math.max(progress.max / 1e6, 0.1).toLocaleString(document.documentElement.lang, {
    maximumFractionDigits: 1,
  });
  button.textContent = say("offline.download", { size });
  button.addEventListener("click", download);
  offer.hidden = false;
  tell("");
}

async function download() {
  if (button.ariaDisabled) return;
  [button.ariaDisabled, progress.hidden, progress.value] = ["true", false, sizeOf([...arrived.keys()])];
  tell(say("offline.fetching"));
  try {
    await fetchAll();
    const entries = files.map(({ path, size, crc, deflated }, place) => {
      const data = /** @type {Blob} */ (arrived.get(sources[place]));
      return { name: `${config.name}/${path}`, size, crc, data, deflated: Boolean(deflated) };
    });
    saveFile(`${config.name}.zip`, writeZip(entries), "application/zip");
    tell(say("offline.done", { file: `${config.name}.zip` }));
  } catch (error) {
    tell(messageOf(error), true);
  }
  [button.ariaDisabled, progress.hidden] = [null, true];
}

async function fetchAll() {
  const waiting = sources.filter((file) => !arrived.has(file));
  const stop = new AbortController();
  async function work() {
    for (let file; (file = waiting.shift()); ) {
      // The browser may hold a copy from before an update.
      const blob = (await fetchWhole(file, "default", stop.signal)) ?? (await fetchWhole(file, "reload", stop.signal));
      if (!blob) throw new Error(say("offline.differs", { file: file.path }));
      arrived.set(file, blob);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work)).finally(() => stop.abort());
}

/**
 * The file, or nothing if the host sent something else.
 * @param {Listed} file @param {RequestCache} cache @param {AbortSignal} signal
 */
async function fetchWhole({ path, size, crc }, cache, signal) {
  const pieces = [];
  let [count, sum] = [0, 0];
  try {
    const response = await fetch(path.split("/").map(encodeURIComponent).join("/"), { cache, signal });
    const reader = response.body?.getReader();
    for (let piece; count <= size && (piece = (await reader?.read())?.value); ) {
      pieces.push(piece);
      [count, sum] = [count + piece.length, crc32(piece, sum)];
      progress.value += piece.length;
    }
  } catch {
    throw new Error(say("offline.unreached", { file: path }));
  }
  if (count === size && sum === crc) return new Blob(pieces);
  progress.value -= count;
}

/** @param {Listed[]} some */
function sizeOf(some) {
  return some.reduce((total, file) => total + file.size, 0);
}

/** @param {string} message */
function tell(message, failed = false) {
  status.textContent = message;
  status.classList.toggle("failed", failed);
}
