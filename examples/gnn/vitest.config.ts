import { defineConfig } from "vitest/config";

// hopkit is a link, which vitest would otherwise transform as if it were source.
export default defineConfig({
  test: { testTimeout: 60_000, server: { deps: { external: [/\/dist\//] } } },
});
