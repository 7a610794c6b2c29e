import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { sampleNeighbors } from "hopkit";
import { importGraph } from "hopkit/paged";
import { beforeAll, expect, test } from "vitest";
import { readersProject } from "../docs/project";
import { serve } from "../paged/server";
import { skewedGraph } from "../paged/support";
import { useBrowser } from "./support";

const open = useBrowser();
const { folder, path } = readersProject({
  "index.html": '<!doctype html><title>hopkit</title><input type="file"><script type="module" src="/out.js"></script>',
  "page.js": `import { openGraph } from "hopkit/paged";
    window.sample = async (source, headers) => {
      const paged = await openGraph(source, { headers });
      const { nodes } = await paged.sampleNeighbors([7919], { fanouts: [10, 10], seed: 1 });
      return { nodes: [...nodes], reads: paged.stats.reads };
    };`,
});
const graph = skewedGraph(50_000, 500_000);
const nodes = [...sampleNeighbors(graph, [7919], { fanouts: [10, 10], seed: 1 }).nodes];
const headers = { "x-api-key": "SECRET" };

beforeAll(async () => {
  await importGraph(graph, path("graph.hopkit"));
  await build({ entryPoints: [path("page.js")], outfile: path("out.js"), bundle: true, format: "esm" });
});

/** Another origin than the page's, with the CORS settings of the manual unless `exposed` says otherwise. */
const bucket = (exposed = "Content-Range, Content-Encoding, ETag", fault = undefined) =>
  serve(readFileSync(path("graph.hopkit")), (reply, _, { method }) => {
    if (method === "OPTIONS") Object.assign(reply, { status: 204, body: "" });
    else fault?.(reply);
    reply.headers["access-control-allow-origin"] = "*";
    reply.headers["access-control-allow-headers"] = "range, x-api-key";
    reply.headers["access-control-expose-headers"] = exposed;
  });

async function sample({ url }, given = undefined) {
  const { page } = await open(folder);
  return page.evaluate(`sample(new URL("${url}"), ${JSON.stringify(given)})`);
}

test("a page samples by URL from another origin, with no preflight", async () => {
  const mock = await bucket();
  expect(await sample(mock)).toEqual({ nodes, reads: mock.requests.length });
  expect(mock.requests.length).toBeLessThanOrEqual(30);
});

test("it does so with headers, and where no header is exposed", async () => {
  const mock = await bucket("");
  expect(await sample(mock, headers)).toMatchObject({ nodes });
  expect(mock.requests.at(-1).headers).toMatchObject(headers);
});

test("a redirect is followed, unless headers would go with it", async () => {
  const store = await bucket();
  const front = await bucket("", (reply) =>
    Object.assign(reply, { status: 302, headers: { location: `${store.url}` } }),
  );
  await expect(sample(front, headers)).rejects.toThrow("it redirects");
  expect(store.requests).toEqual([]);
  expect(await sample(front)).toMatchObject({ nodes });
});

test("a server without CORS settings is named as such", async () => {
  await expect(sample(await serve(readFileSync(path("graph.hopkit"))))).rejects.toThrow("CORS settings");
});

test("a page samples a File, and has no paths", async () => {
  const { page, errors } = await open(folder);
  await page.setInputFiles("input", path("graph.hopkit"));
  expect(await page.evaluate('sample(document.querySelector("input").files[0])')).toMatchObject({ nodes });
  await expect(page.evaluate('sample("graph.hopkit")')).rejects.toThrow("no file system");
  expect(errors).toEqual([]);
});
