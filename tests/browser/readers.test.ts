import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import * as io from "hopkit/io";
import { beforeAll, expect, test } from "vitest";
import { readersProject } from "../docs/project";
import { las } from "../io/las-support";
import { everyReader } from "./every-sampler.js";
import { useBrowser } from "./support";

const open = useBrowser();
const { folder, path } = readersProject({
  "index.html": '<!doctype html><title>hopkit</title><script type="module" src="/out/page.js"></script>',
  "page.js": `import * as io from "hopkit/io";
    import { everyReader } from "./every-sampler.js";
    window.readAll = (files) => everyReader(io, files);
    window.read = async (name) => (await io.readPoints(new URL(name, location))).attributes.green.join();`,
});

beforeAll(async () => {
  cpSync("tests/browser/every-sampler.js", path("every-sampler.js"));
  writeFileSync(path("a.las"), las([[1, 2, 3, 4]], { format: 7 }));
  writeFileSync(path("a.laz"), las([[1, 2, 3, 4]], { format: 7, isCompressed: true, repeats: 2 }));
  await build({
    entryPoints: [path("page.js")],
    outdir: path("out"),
    bundle: true,
    splitting: true,
    format: "esm",
    logLevel: "error",
  });
});

test("a bundled page fetches the LAZ decoder only for LAZ, and runs it under a strict policy", async () => {
  const headers = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  const { page, errors } = await open(folder, { headers });
  const hasDecoder = () => page.evaluate('performance.getEntries().some(({ name }) => name.includes("laz-decoder"))');
  expect([await page.evaluate('read("a.las")'), await hasDecoder()]).toEqual(["304", false]);
  expect([await page.evaluate('read("a.laz")'), await hasDecoder()]).toEqual(["304,304", true]);
  expect(errors).toEqual([]);
});

test("every reader gives Node's bytes", async () => {
  await io.writeArrays({ x: { values: Float64Array.of(0.1, 2, 3, 4), shape: [2, 2] } }, path("a.npz"));
  const files = { laz: [...readFileSync(path("a.laz"))], npz: [...readFileSync(path("a.npz"))] };
  const { page, errors } = await open(folder);
  expect(await page.evaluate(`readAll(${JSON.stringify(files)})`)).toEqual(await everyReader(io, files));
  expect(errors).toEqual([]);
});
