import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, openAsBlob, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { sampleNeighbors } from "hopkit";
import { importGraph, openGraph } from "hopkit/paged";
import { beforeAll, expect, test } from "vitest";
import { pagedFolder, skewedGraph } from "./support";

const { folder, newPath, open } = pagedFolder();
const [graph, other] = [1, 2].map((seed) => skewedGraph(20_000, 100_000, seed));
const [path, otherPath] = [newPath(), newPath()];
const [roots, options] = [[0, 7919, 12_345], { fanouts: [10, 10], seed: 1 }];
const expected = sampleNeighbors(graph, roots, options);
beforeAll(async () => {
  await importGraph(graph, path);
  await importGraph(other, otherPath);
});

function copy() {
  const to = newPath();
  copyFileSync(path, to);
  return to;
}

test.each([
  ["a file: URL", () => pathToFileURL(path)],
  ["a file: URL as text", () => pathToFileURL(path).href],
  ["a Blob", () => new Blob([readFileSync(path)])],
  ["a Blob on a file", () => openAsBlob(path)],
])("%s opens with one read, and gives the sample", async (_, source) => {
  const paged = await open(await source(), undefined);
  expect(paged.stats).toEqual({ reads: 1, bytesRead: 4096 });
  expect(await paged.sampleNeighbors(roots, options)).toEqual(expected);
});

test("a file that is imported over gives the old graph", async () => {
  const replaced = copy();
  const paged = await open(replaced, undefined);
  await importGraph(other, replaced);
  expect(await paged.sampleNeighbors(roots, options)).toEqual(expected);
});

test.each([
  ["overwritten", (to) => writeFileSync(to, readFileSync(otherPath))],
  ["cut", (to) => truncateSync(to, 8192)],
])("a file that is %s is an error", async (_, change) => {
  const changed = copy();
  const graphs = [await open(changed, undefined), await open(await openAsBlob(changed), undefined)];
  change(changed);
  for (const paged of graphs)
    await expect(paged.sampleNeighbors(roots, options)).rejects.toMatchObject({ code: "INVALID_FILE" });
});

test("what is no file is refused by name", async () => {
  await expect(openGraph(newPath())).rejects.toThrow("there is no such file");
  await expect(openGraph(folder)).rejects.toThrow("it is a folder");
  await expect(openGraph(new Blob([]))).rejects.toThrow("the Blob is not a paged graph");
  await expect(openGraph(7 as never)).rejects.toThrow("source is 7, but must be a path, a URL or a Blob");
});

test.runIf(process.platform === "linux")("a named pipe is refused without waiting for a writer", async () => {
  const pipe = newPath();
  execFileSync("mkfifo", [pipe]);
  await expect(openGraph(pipe)).rejects.toThrow("it is a pipe");
});

test.runIf(process.platform === "linux")("dropped graphs give their descriptors back, without a warning", () => {
  const script = `import { readdirSync } from "node:fs";
    import { openGraph } from "hopkit/paged";
    const count = () => readdirSync("/proc/self/fd").length;
    const drop = async () => void (await (await openGraph(process.argv[1])).sampleNeighbors([0], { fanouts: [2] }));
    await (await openGraph(process.argv[1])).close();
    const before = count();
    for (let i = 0; i < 20; i++) await drop();
    for (let i = 0; i < 100 && count() > before; i++) await new Promise((resolve) => setTimeout(resolve, 10, gc()));
    console.log(count() - before);`;
  const args = ["--expose-gc", "--input-type=module", "-e", script, path];
  expect(spawnSync(process.execPath, args, { encoding: "utf8" })).toMatchObject({ stdout: "0\n", stderr: "" });
});

test("a header that claims a long schema is refused at its first page", async () => {
  const head = readFileSync(path).subarray(0, 4096);
  head.writeUInt32LE(2 ** 25, 12);
  let numAsked = 0;
  class Counted extends Blob {
    override slice(start, end) {
      numAsked += end - start;
      return super.slice(start, end);
    }
  }
  await expect(openGraph(new Counted([head, new Uint8Array(2 ** 25)]))).rejects.toThrow("its schema is not JSON");
  expect(numAsked).toBe(4096);
});
