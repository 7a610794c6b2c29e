// Lets the source import a .wasm file as text, which src/engine/embedded.ts unpacks.
import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/**
 * A character for each byte gzips a fifth smaller than base64. High bytes are escaped, since bundlers write them as
 * UTF-8, which a page that names no charset reads wrongly.
 */
const toAscii = (wasm: Uint8Array): string =>
  Buffer.from(wasm)
    .toString("latin1")
    .replace(/[%\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);

export const embedWasm = (read: (path: string) => Uint8Array = readFileSync): Plugin => ({
  name: "embed-wasm",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({ contents: toAscii(read(path)), loader: "text" })),
});
