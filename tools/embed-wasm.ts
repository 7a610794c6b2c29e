import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/** Lets the source import a .wasm file as hexadecimal text, which gzips a sixth smaller than base64. */
export const embedWasm = (read: (path: string) => Uint8Array = readFileSync): Plugin => ({
  name: "embed-wasm",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
      contents: Buffer.from(read(path)).toString("hex"),
      loader: "text",
    })),
});
