import { defineConfig } from "vitest/config";

/** Their tests need Chromium, the npm registry or a server, which `npm test` does without. Each has a script. */
export const OUTSIDE = ["browser", "package", "servers", "postgres"].map((folder) => `tests/${folder}/**/*.test.ts`);

export default defineConfig({
  test: {
    include: OUTSIDE,
    testTimeout: 180_000,
    hookTimeout: 300_000,
    fileParallelism: false,
    server: { deps: { external: [/\/dist\//] } },
  },
});
