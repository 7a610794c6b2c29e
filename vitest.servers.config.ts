import { defineConfig } from "vitest/config";

// The tests that need nginx and SeaweedFS, which `npm test` does without.
export default defineConfig({
  test: {
    include: ["tests/servers/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});
