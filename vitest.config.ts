import { readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { OUTSIDE } from "./vitest.outside.config.js";

// The tests import the built package by name, as users do.
export default defineConfig({
  // For the few tests of internals, which import sources.
  plugins: [
    {
      name: "embed-wasm",
      enforce: "pre",
      load: (path) =>
        path.endsWith(".wasm") ? `export default ${JSON.stringify(readFileSync(path, "hex"))};` : undefined,
    },
  ],
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: OUTSIDE,
    testTimeout: 60_000,
    // Tests of damaged files print warnings by the hundred.
    silent: "passed-only",
    // The default leaves a core idle, which on two is half of them.
    maxWorkers: 2,
    // Node 20 parses these certificates at every start, and the tests start it hundreds of times without using TLS.
    env: { NODE_EXTRA_CA_CERTS: "" },
    server: { deps: { external: [/\/dist\//] } },
  },
});
