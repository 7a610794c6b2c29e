// esbuild leaves a worker's file behind.
import { cpSync } from "node:fs";
import { build } from "esbuild";
import * as hopkit from "hopkit";
import * as loader from "hopkit/loader";
import { expect, test } from "vitest";
import { workIn } from "../support/cli";
import { loaderBatches } from "./every-sampler.js";
import { ISOLATED, useBrowser } from "./support";

const open = useBrowser();
const { folder, path } = workIn({
  "esm.html": '<!doctype html><script type="module" src="/esm/page.js"></script>',
  "iife.html": '<!doctype html><script src="/iife/page.js"></script>',
});
const PAGE = `
  import * as hopkit from "hopkit";
  import * as loader from "hopkit/loader";
  import { loaderBatches } from "./tests/browser/every-sampler.js";
  window.batches = loaderBatches(hopkit, loader, 2).catch(({ code, message }) => ({ code, message }));`;

async function runBundle(format, headers) {
  const outfile = path(`${format}/page.js`);
  await build({ stdin: { contents: PAGE, resolveDir: "." }, bundle: true, format, outfile, logLevel: "error" });
  const { page } = await open(folder, { path: `/${format}.html`, headers });
  return page.evaluate("window.batches");
}

test.each([
  ["esm", ISOLATED],
  ["esm", {}],
  ["iife", ISOLATED],
])("a loader's workers run in a bundle of format %s, with the headers %j", async (format, headers) => {
  expect(await runBundle(format, headers)).toEqual(await loaderBatches(hopkit, loader, 0));
});

test("where blobs are forbidden, the error gives the step that is needed", async () => {
  const headers = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  expect(await runBundle("esm", headers)).toEqual({
    code: "WORKER_FAILED",
    message: expect.stringContaining("Copy node_modules/hopkit/dist/worker.web.js into"),
  });
  cpSync("dist/worker.web.js", path("esm/worker.web.js"));
  expect(await runBundle("esm", headers)).toEqual(await loaderBatches(hopkit, loader, 0));
});
