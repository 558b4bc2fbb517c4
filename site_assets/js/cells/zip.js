// Adds one file, uncompressed, to a zip that the build made.

const END = 22; // bytes in the record that ends a zip with no comment
const [VERSION, UTF8_NAME, DATE] = [20, 0x800, 0x21];

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** The parts of the new zip. @param {Bytes} zip @param {string} fileName @param {Bytes} data */
export function addToZip(zip, fileName, data) {
  const name = new TextEncoder().encode(fileName);
  const end = new DataView(zip.buffer, zip.byteOffset + zip.length - END, END);
  const [count, start] = [end.getUint16(10, true) + 1, end.getUint32(16, true)];
  const facts = [...words(VERSION, UTF8_NAME, 0, 0, DATE), ...longs(crc32(data), data.length, data.length)];
  facts.push(...words(name.length, 0));
  const header = Uint8Array.from([...longs(0x04034b50), ...facts, ...name]);
  const entry = [...longs(0x02014b50), ...words(VERSION), ...facts, ...words(0, 0, 0), ...longs(0, start), ...name];
  const directory = zip.subarray(start, -END);
  const sizes = longs(directory.length + entry.length, start + header.length + data.length);
  const ending = [...longs(0x06054b50), ...words(0, 0, count, count), ...sizes, ...words(0)];
  return [zip.subarray(0, start), header, data, directory, Uint8Array.from([...entry, ...ending])];
}

/** @param {number[]} numbers */
const words = (...numbers) => numbers.flatMap((number) => [number & 255, (number >>> 8) & 255]);
/** @param {number[]} numbers */
const longs = (...numbers) => numbers.flatMap((number) => words(number, number >>> 16));

/** @param {Bytes} data */
function crc32(data) {
  let crc = ~0;
  for (const byte of data) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc;
}
