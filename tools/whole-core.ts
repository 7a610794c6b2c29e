import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Plugin } from "esbuild";

/**
 * The bundler makes a chunk for each set of entry points that reach a file, and each chunk adds a millisecond to an import.
 * With this, whatever lies outside the core reaches all of it, so the core is one chunk.
 */
export const wholeCore: Plugin = {
  name: "whole-core",
  setup: (bundler) =>
    bundler.onLoad({ filter: /src[\\/](io|paged|loader|cli|bench)[\\/].*\.ts$/ }, ({ path }) => ({
      contents: `${readFileSync(path, "utf8")}\nexport {} from ${JSON.stringify(resolve("src/index.ts"))};`,
      loader: "ts",
    })),
};
