import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Plugin } from "esbuild";

/**
 * Bundles laz-perf. As a dependency it would fetch its wasm from an address that no bundler sets up, and in Node it
 * would take over the process's uncaught errors.
 */
export const bundleLazPerf: Plugin = {
  name: "bundle-laz-perf",
  setup(bundler) {
    bundler.onResolve({ filter: /^laz-perf\// }, ({ path }) => ({
      path: createRequire(import.meta.url).resolve(path),
    }));
    // Its build for pages needs nothing of one, but checks for a window, and adds debugging aids to the global object.
    bundler.onLoad({ filter: /laz-perf\.js$/ }, ({ path }) => ({
      contents: `const window = {}, globalThis = {};\n${readFileSync(path, "utf8")}`,
    }));
  },
};
