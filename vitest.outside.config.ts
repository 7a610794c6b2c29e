import { defineConfig } from "vitest/config";

// The tests that need Chromium or the npm registry, which `npm test` does without.
export default defineConfig({
  test: {
    include: ["tests/browser/**/*.test.ts", "tests/package/*.test.ts"],
    testTimeout: 180_000,
    hookTimeout: 300_000,
    fileParallelism: false,
    server: { deps: { external: [/\/dist\//] } },
  },
});
