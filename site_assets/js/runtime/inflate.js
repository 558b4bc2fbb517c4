/**
 * Reading the response fails if the bytes are damaged.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function inflate(bytes) {
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate")));
}
