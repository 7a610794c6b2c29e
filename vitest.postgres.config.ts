import { defineConfig } from "vitest/config";

// The tests that need PostgreSQL, which `npm test` does without.
export default defineConfig({
  test: {
    include: ["tests/postgres/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});
