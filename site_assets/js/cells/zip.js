// Writes zips, of files that are stored as they are or that the build has deflated.

const END = 22; // bytes in the record that ends a zip with no comment
const [VERSION, UTF8_NAME, DEFLATED, DATE] = [20, 0x800, 8, 0x21];
const [MOST_FILES, MOST_BYTES] = [0xffff, 0xffffffff];

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{name: string, data: Blob, size: number, crc: number, deflated?: boolean}} Entry Size and CRC are of the file itself. */

/**
 * The parts of a zip.
 * @param {Entry[]} entries
 * @param {{body: Bytes, directory: Bytes, count: number}} [before] The zip that they are added to.
 */
export function writeZip(entries, before = { body: new Uint8Array(), directory: new Uint8Array(), count: 0 }) {
  /** @type {BlobPart[]} */
  const body = [before.body];
  const directory = [before.directory];
  let start = before.body.length;
  for (const { name: text, data, size, crc, deflated } of entries) {
    const name = new TextEncoder().encode(text);
    const facts = [...words(VERSION, UTF8_NAME, deflated ? DEFLATED : 0, 0, DATE), ...longs(crc, data.size, size)];
    facts.push(...words(name.length, 0));
    const header = Uint8Array.from([...longs(0x04034b50), ...facts, ...name]);
    const entry = [...longs(0x02014b50), ...words(VERSION), ...facts, ...words(0, 0, 0), ...longs(0, start), ...name];
    body.push(header, data);
    directory.push(Uint8Array.from(entry));
    start += header.length + data.size;
  }
  const count = before.count + entries.length;
  if (count >= MOST_FILES || start >= MOST_BYTES) throw new RangeError("This is more than a zip can hold.");
  const length = directory.reduce((total, entry) => total + entry.length, 0);
  const ending = [...longs(0x06054b50), ...words(0, 0, count, count), ...longs(length, start), ...words(0)];
  return [...body, ...directory, Uint8Array.from(ending)];
}

/** The parts of a zip with one more file. @param {Bytes} zip @param {string} name @param {Bytes} data */
export function addToZip(zip, name, data) {
  const end = new DataView(zip.buffer, zip.byteOffset + zip.length - END, END);
  const [count, start] = [end.getUint16(10, true), end.getUint32(16, true)];
  const entry = { name, data: new Blob([data]), size: data.length, crc: crc32(data) };
  return writeZip([entry], { body: zip.subarray(0, start), directory: zip.subarray(start, -END), count });
}

/** @param {number[]} numbers */
const words = (...numbers) => numbers.flatMap((number) => [number & 255, (number >>> 8) & 255]);
/** @param {number[]} numbers */
const longs = (...numbers) => numbers.flatMap((number) => words(number, number >>> 16));

const CRC_OF_BYTE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  return crc;
});

/** @param {Uint8Array} data @param {number} before The CRC of what came before it. */
export function crc32(data, before = 0) {
  let crc = ~before;
  for (let at = 0; at < data.length; at++) crc = (crc >>> 8) ^ CRC_OF_BYTE[(crc ^ data[at]) & 255];
  return ~crc >>> 0;
}
