import { cpSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as hopkit from "hopkit";
import * as loader from "hopkit/loader";
import { expect, test } from "vitest";
import { workIn } from "../support/cli";
import { everySampler, loaderBatches, pooledCalls } from "./every-sampler.js";
import { ISOLATED, useBrowser } from "./support";

const open = useBrowser();
const html = (body) => `<!doctype html><title>hopkit</title>${body}`;
const { folder, path } = workIn({
  "index.html": html(""),
  "classic.html": html('<script src="/dist/hopkit.global.js"></script>'),
  "module.html": html('<script type="module" src="/module.js"></script>'),
  "module.js":
    'import * as hopkit from "/dist/hopkit.min.js"; import { everySampler } from "/every-sampler.js"; window.results = everySampler(hopkit);',
});
cpSync("dist", path("dist"), { recursive: true });
cpSync("tests/browser/every-sampler.js", path("every-sampler.js"));

// Code for the page is text, since the test runner would rewrite its imports.
const run = (page, body) =>
  page.evaluate(`(async () => { const tests = await import("/every-sampler.js"); ${body} })()`);

test.each(["hopkit.min.js", "hopkit.global.js"])("%s is at most 128 KB gzipped, and stands alone", (name) => {
  const code = readFileSync(`dist/${name}`, "utf8");
  expect(gzipSync(code, { level: 9 }).length).toBeLessThanOrEqual(128_000);
  expect(code).not.toMatch(/["']node:|\beval\(|new Function\(|\bimport[ ({"]/);
});

test("every sampler gives Node's bytes, under a strict content security policy", async () => {
  const headers = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  const { page, errors } = await open(folder, { path: "/module.html", headers });
  expect(await page.evaluate("window.results")).toEqual(await everySampler(hopkit));
  expect(errors).toEqual([]);
});

test("the classic script compiles nothing at load, and then takes the raw wasm", async () => {
  const { page, errors } = await open(folder, { path: "/classic.html" });
  await page.addInitScript(`
    const refuse = () => { throw new WebAssembly.CompileError("no SIMD"); };
    WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: refuse });
    WebAssembly.compile = refuse;`);
  await page.reload();
  const refusal = await run(
    page,
    "try { hopkit.permutation(3); } catch ({ code, message }) { return { code, message }; }",
  );
  expect(refusal).toEqual({
    code: "UNSUPPORTED",
    message: expect.stringMatching(/SIMD.*Chrome \d+.*Firefox \d+.*Safari \d+/),
  });
  const body =
    'await hopkit.init({ module: await WebAssembly.compileStreaming(fetch("/dist/hopkit.wasm")) }); return tests.everySampler(hopkit);';
  expect(await run(page, body)).toEqual(await everySampler(hopkit));
  expect(errors).toEqual([]);
});

test.each([
  [1000, 2],
  [140, 1_100_000],
])("%i graphs of %i nodes are alive at once, which is more than Chromium has memories", async (count, numNodes) => {
  const { page } = await open(folder, { path: "/classic.html" });
  const body = `
    const make = (_, i) => hopkit.Graph.fromEdges({ src: Array(i).fill(1), dst: Array(i).fill(0) }, { numNodes: ${numNodes} });
    return Array.from({ length: ${count} }, make).filter((graph, i) => hopkit.relabelOneHop(graph, [0]).indices.length === i).length;`;
  expect(await run(page, body)).toBe(count);
});

test.each([
  ["shares the graph with", ISOLATED, "shared"],
  ["copies the graph without", {}, "bytes"],
])("the loader %s cross-origin isolation", async (_, headers, sent) => {
  const { page, errors } = await open(folder, { headers });
  const body = `
    const kinds = new Set();
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, transfer) { if (!message.common) kinds.add(message.task ? "job" : message.home.shared ? "shared" : "bytes"); post.call(this, message, transfer); };
    return [await tests.loaderBatches(await import("/dist/index.js"), await import("/dist/loader.web.js"), 2), [...kinds]];`;
  expect(await run(page, body)).toEqual([await loaderBatches(hopkit, loader, 0), [sent, "job"]]);
  expect(errors).toEqual([]);
});

test.each([
  ["with", ISOLATED],
  ["without", {}],
])("the loader gathers features %s cross-origin isolation", async (_, headers) => {
  const { page, errors } = await open(folder, { headers });
  const body =
    'return tests.loaderBatches(await import("/dist/index.js"), await import("/dist/loader.web.js"), 2, true);';
  expect(await run(page, body)).toEqual(await loaderBatches(hopkit, loader, 0, true));
  expect(errors).toEqual([]);
});

test.each([
  ["with", ISOLATED],
  ["without", {}],
])(
  "a pool of 1, 2, 3 or 7 workers gives Node's bytes %s cross-origin isolation",
  async (_, headers) => {
    const { page, errors } = await open(folder, { headers });
    const plain = await pooledCalls(hopkit, hopkit);
    for (const workers of [1, 2, 3, 7]) {
      const body = `const pool = new (await import("/dist/loader.web.js")).Pool({ workers: ${workers} });
      return tests.pooledCalls(await import("/dist/index.js"), pool).finally(() => pool.close());`;
      const pool = new loader.Pool({ workers });
      const { embedNodes } = await pooledCalls(hopkit, pool).finally(() => pool.close());
      expect(await run(page, body)).toEqual({ ...plain, embedNodes });
    }
    expect(errors).toEqual([]);
  },
  120_000,
);
