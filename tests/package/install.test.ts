// Installs the package as users do, in folders outside the checkout.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as hopkit from "hopkit";
import * as loader from "hopkit/loader";
import { importGraph } from "hopkit/paged";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { everySampler, loaderBatches } from "../browser/every-sampler.js";
import { ISOLATED, useBrowser } from "../browser/support";
import { linksIn, pages, readPage } from "../docs/pages";
import { las } from "../io/las-support";
import { workIn } from "../support/cli";

const open = useBrowser();
// npm hands its settings down to scripts, and they would point a nested npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|NODE_ENV$)/.test(name)),
);
const shell = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
const tool = (name) => resolve("node_modules/.bin", name);

const scratch = mkdtempSync(join(tmpdir(), "hopkit-"));
await importGraph(hopkit.Graph.fromEdges({ src: [0, 1], dst: [1, 2] }), join(scratch, "chain"));
const pagedChain = readFileSync(join(scratch, "chain"), "base64");
rmSync(scratch, { recursive: true });

const laz = las([[1, 2, 3, 4]], { format: 7, isCompressed: true, repeats: 2 });
const report = `
  const { attributes } = await io.readPoints(Uint8Array.of(${laz.join()}));
  const { faces } = await io.readMesh(new Blob(["v 0 0 0\\nv 2 1 0\\nv 4 0 0\\nv 2 4 0\\nf 1 2 3 4"]));
  const graph = await io.readGraph(new TextEncoder().encode("a,b\\nb,c\\n"), { header: false });
  const opened = await paged.openGraph(new Blob([Uint8Array.from(atob("${pagedChain}"), (byte) => byte.charCodeAt(0))]));
  const { nodes } = await opened.sampleNeighbors([2], { fanouts: [1, 1] });
  return JSON.stringify([await tests.everySampler(hopkit), await tests.loaderBatches(hopkit, loader, 2), graph.numEdges(), [...attributes.green], faces.length, [...nodes]]);`;
const imports = `import * as hopkit from "hopkit"; import * as loader from "hopkit/loader"; import * as io from "hopkit/io"; import * as paged from "hopkit/paged"; import * as tests from "./every-sampler.mjs";`;
const typed = (type, relation) => `
  import { Graph, randomWalk, sampleHgt } from "hopkit";
  import { Loader } from "hopkit/loader";
  import { saveGraph } from "hopkit/io";
  import { openArray } from "hopkit/paged";
  export const rows: Promise<Float32Array> = openArray<Float32Array>("x.npy").then((x) => x.gather([0]));
  const graph = Graph.fromRelations({ "author:writes:paper": { src: [0], dst: [0] } }, { addReverse: true });
  export const authors: Int32Array = sampleHgt(graph, { ${type}: [0] }, { numSamples: [1] }).nodes.author;
  randomWalk(graph, [0], { metapath: ["writes", "${relation}"] });
  export async function count(): Promise<number> {
    await saveGraph(graph, "graph.hopkit");
    const batches = new Loader(graph, { paper: [0] }, { sampler: "neighbors", options: { fanouts: [1] }, batchSize: 1 });
    for await (const { sample } of batches.epoch(0)) return sample.edges["paper:rev_writes:author"].ids.length;
    return 0;
  }`;
const consumer = {
  "package.json": '{ "private": true }',
  "import.mjs": `${imports} console.log(await (async () => { ${report} })());`,
  "require.cjs": `const [hopkit, loader, io, paged] = ["hopkit", "hopkit/loader", "hopkit/io", "hopkit/paged"].map((name) => require(name));
    import("./every-sampler.mjs").then(async (tests) => { ${report} }).then(console.log);`,
  "page.js": `${imports} window.report = (async () => { ${report} })();`,
  "index.html": '<!doctype html><title>hopkit</title><script type="module" src="./page.js"></script>',
  "good.mts": typed("paper", "rev_writes"),
  "good.cts": typed("paper", "rev_writes"),
  "bad.mts": typed("papr", "rev_wrote"),
};

const packed = workIn({});
let tarball = null;
let expected = null;
beforeAll(async () => {
  const [{ filename, files }] = JSON.parse(
    shell(".", "npm", "pack", "--ignore-scripts", "--json", "--pack-destination", packed.folder),
  );
  tarball = { path: packed.path(filename), files: files.map(({ path }) => path) };
  expected = [await everySampler(hopkit), await loaderBatches(hopkit, loader, 0), 2, [304, 304], 6, [2, 1, 0]];
});

test("the tarball has only what users need, and its exports and types are sound", () => {
  expect(tarball.files.filter((name) => !/^(dist|docs)\/|^examples\/\w+\/README\.md$/.test(name)).sort()).toEqual([
    "CHANGELOG.md",
    "LICENSE",
    "README.md",
    "package.json",
  ]);
  expect(shell(".", tool("publint"), "run", tarball.path, "--strict")).toContain("All good");
  expect(shell(".", tool("attw"), tarball.path)).toContain("No problems found");
});

describe.each([
  ["a tarball", () => tarball.path],
  ["git", () => `git+${pathToFileURL(resolve("."))}`],
])("installed from %s", (origin, specifier) => {
  const { folder, path } = workIn(consumer);
  let installation = null;
  beforeAll(() => {
    cpSync("tests/browser/every-sampler.js", path("every-sampler.mjs"));
    installation = spawnSync("npm", ["install", "--loglevel=warn", specifier()], {
      cwd: folder,
      env,
      encoding: "utf8",
    });
    expect(installation.status, installation.stderr).toBe(0);
  });

  test("npm has no script to warn of", () => {
    expect(installation.stdout + installation.stderr).not.toMatch(/script/i);
    // Older versions of npm give no warning, whatever the scripts.
    const { scripts } = JSON.parse(readFileSync(path("node_modules/hopkit/package.json"), "utf8"));
    expect(Object.keys(scripts).filter((name) => /^((pre|post)?install|prepare)$/.test(name))).toEqual([]);
  });

  test("every link in the README works, as do the manual's links to pages and pictures", () => {
    const [readme, ...manual] = pages.map((page) => linksIn(readPage(path(`node_modules/hopkit/${page.path}`))));
    const links = [...readme, ...manual.flat().filter(({ target }) => /\.(md|png|svg)$/.test(target))];
    expect(readme.length).toBeGreaterThan(10);
    expect(links.filter(({ target }) => !existsSync(target))).toEqual([]);
  });

  test.each(["import.mjs", "require.cjs"])("%s runs the samplers, the loader's workers and the readers", (script) => {
    expect(JSON.parse(shell(folder, process.execPath, script))).toEqual(expected);
  });

  test("the command runs", () => {
    expect(shell(folder, path("node_modules/.bin/hopkit"), "bench", "hgt", "--scale", "0.01")).toMatch(
      /hgt .* edges\/s/,
    );
  });

  test("a strict consumer compiles, and a misspelt name does not", () => {
    const compile = (...files) =>
      spawnSync(tool("tsc"), ["--strict", "--noEmit", "--module", "node16", "--target", "es2022", ...files], {
        cwd: folder,
        encoding: "utf8",
      }).stdout;
    expect(compile("good.mts", "good.cts")).toBe("");
    expect(
      compile("--lib", "es2022", "--typeRoots", resolve("node_modules/@types"), "--types", "node", "good.mts"),
    ).toBe("");
    expect(compile("bad.mts")).toMatch(/papr.*rev_wrote/s);
  });

  // Both origins give the same files, so bundling one is enough.
  if (origin === "git") return;
  test("the types compile with the oldest TypeScript that the manual names", () => {
    shell(folder, "npm", "install", "typescript@5.4");
    cpSync("tests/api/usage.ts", path("usage.mts"));
    const args = ["--strict", "--noEmit", "--module", "node16", "--target", "es2022", "good.mts", "usage.mts"];
    const { status, stdout } = spawnSync(path("node_modules/.bin/tsc"), args, { cwd: folder, encoding: "utf8" });
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
  });

  test.each([
    ["vite", ["vite@7"], ["build", "--outDir", "vite"]],
    [
      "webpack",
      ["webpack@5", "webpack-cli@6"],
      ["--mode", "production", "--entry", "./page.js", "--output-path", "webpack"],
    ],
  ])("a production build by %s runs with no configuration, workers included", async (bundler, packages, args) => {
    shell(folder, "npm", "install", ...packages);
    shell(folder, path(`node_modules/.bin/${bundler}`), ...args);
    if (bundler === "webpack")
      writeFileSync(path("webpack/index.html"), '<!doctype html><script src="main.js"></script>');
    const { page, errors } = await open(path(bundler), { headers: ISOLATED });
    expect(JSON.parse(await page.evaluate("window.report"))).toEqual(expected);
    expect(errors).toEqual([]);
  });

  test("vite dev runs with no configuration, workers included", async () => {
    shell(folder, "npm", "install", "vite@7");
    const { createServer } = await import(pathToFileURL(path("node_modules/vite/dist/node/index.js")).href);
    const server = await createServer({ root: folder, logLevel: "silent", server: { host: "127.0.0.1", port: 0 } });
    onTestFinished(() => server.close());
    await server.listen();
    const { page } = await open(folder);
    await page.goto(server.resolvedUrls.local[0]);
    expect(JSON.parse(await page.evaluate("window.report"))).toEqual(expected);
  });
});
