/**
 * Reading the response fails if the bytes are damaged.
 * @param {Uint8Array<ArrayBuffer>} bytes @param {"deflate" | "gzip"} [format]
 */
export function inflate(bytes, format = "deflate") {
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream(format)));
}
