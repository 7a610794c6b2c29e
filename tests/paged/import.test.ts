import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Graph } from "hopkit";
import { loadGraph, readGraph } from "hopkit/io";
import { importGraph } from "hopkit/paged";
import { describe, expect, test } from "vitest";
import { parquet } from "../io/graph-fixtures";
import { cliPath } from "../support/cli";
import { npy, pagedFolder, skewedEdges } from "./support";

const { folder, newPath } = pagedFolder();
const range = (length) => Array.from({ length }, (_, i) => i);

/** More rows than two chunks of a column hold. */
const { src, dst } = skewedEdges(3000, 35_000);
const table = (header, row, count = src.length) =>
  Buffer.from(
    `${header}${range(count)
      .map((i) => `${row(src[i], dst[i], i)}\n`)
      .join("")}`,
  );
const integers = table("", (u, v) => `${u} ${v}`);
const day = (i) => `2020-01-${10 + (i % 19)}`;
const dated = table("source,target,weight,day\n", (u, v, i) => `u${u},u${v},${i % 7 ? i / 4 : ""},${day(i)}`);
const triples = table("", (u, v, i) => `e${u}\tr${(i * i) % 11}\te${v}\t${i}`);
const writes = table("author,paper,share\n", (u, v, i) => `a${u},${v},${i}`);

async function expectSameGraph(path, graph) {
  expect(Buffer.compare((await loadGraph(path)).toBytes(), graph.toBytes())).toBe(0);
}

describe("gives readGraph's graph and notes, from", () => {
  test.each([
    ["integers", integers, {}],
    ["undirected integers with loops, gzipped", gzipSync(integers), { undirected: true, numNodes: 4000 }],
    ["sparse integers", table("", (u, v) => `${u * 1000 + 5} ${v * 1000 + 5}`), {}],
    ["two ranges that raise a doubt", table("", (_u, _v, i) => `${i % 101} ${i % 997}`), {}],
    ["labels, numbers and dates", dated, {}],
    ["chosen attributes, undirected", dated, { attributes: ["day"], undirected: true }],
    ["given labels", dated, { labels: range(3100).map((i) => `u${3099 - i}`) }],
    [
      "columns that are empty, or go bad late",
      table("src,dst,empty,bad,good\n", (u, v, i) => `${u},${v},,${i === 34_000 ? "x" : i},${i}`),
      {},
    ],
    ["dictionaries", table("", (u, v, i) => `${u} ${v} {'w': ${i}${i === 20_000 ? ", 'late': 1" : ""}}`), {}],
    ["a column of relations", triples, { relationColumn: 1, addReverse: true }],
    ["a column of undirected relations", triples, { relationColumn: 1, undirected: true }],
    [
      "several relations",
      { "author:writes:paper": writes, "paper:cites:paper": integers, "author:knows:author": dated },
      { addReverse: true, undirected: { knows: true } },
    ],
    [
      "JSON Lines",
      table(
        "",
        (u, v, i) => JSON.stringify({ source: `n${u}`, target: `n${v}`, w: i > 17_000 ? i : undefined }),
        20_000,
      ),
      {},
    ],
    ["N-Triples", table("", (u, v, i) => `<http://e/${u}> <http://e/p${i % 3}> _:b${v} .`, 500), { addReverse: true }],
    ["an adjacency list with lone nodes", Buffer.from("a b c\nd\nc a\n"), { format: "adjlist" }],
    ["a matrix", Buffer.from("%%MatrixMarket matrix coordinate real general\n2 3 2\n1 3 0.5\n2 1 4\n"), {}],
    ["an array", npy("<i4", [2, src.length], Int32Array.from([...src, ...dst])), {}],
    ["Parquet", parquet, {}],
    [
      "node-link JSON",
      Buffer.from('{"nodes":[{"id":"a","x":1},{"id":"b","x":2}],"links":[{"source":"a","target":"b"}]}'),
      {},
    ],
    ["a saved graph", Graph.fromEdges({ src, dst }, { undirected: true }).toBytes(), {}],
    ["a header alone", Buffer.from("source,target\n"), {}],
  ])("%s", async (_, source, options) => {
    const [path, notes, expectedNotes] = [newPath(), [], []];
    const graph = await readGraph(source, { ...options, onNote: (note) => expectedNotes.push(note) });
    const result = await importGraph(source, path, { ...options, memory: 2 ** 17, onNote: (note) => notes.push(note) });
    expect(result).toEqual({
      numNodes: graph.numNodes(),
      numEdges: graph.numEdges(),
      bytes: readFileSync(path).length,
    });
    expect(notes).toEqual(expectedNotes);
    await expectSameGraph(path, graph);
  });
});

test("a hub may have more edges than memory holds, in several relations", async () => {
  const source = table("", (u, v, i) => `e${u}\tr${i % 9 ? i % 2 : i % 7}\t${i % 10 ? "hub" : `e${v}`}\t${i}`);
  const [path, options] = [newPath(), { relationColumn: 1, addReverse: true }];
  await importGraph(source, path, { ...options, memory: 2 ** 14 });
  await expectSameGraph(path, await readGraph(source, options));
});

test("progress goes through the reading, and then the writing", async () => {
  const heard = [];
  await importGraph(dated, newPath(), { onProgress: (progress) => heard.push(progress) });
  const shares = heard.map(({ shareWritten }) => shareWritten);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(heard[0].shareWritten).toBe(0);
  expect(shares.some((share) => share > 0 && share < 1)).toBe(true);
  expect(heard.at(-1)).toEqual({ bytesRead: dated.length, totalBytes: dated.length, shareWritten: 1 });
});

test.each([
  [integers, { numNodes: 5 }, "numNodes is 5, but the graph has ids up to 2999"],
  [integers, { addReverse: true }, "addReverse needs named relations"],
  [dated, { attributes: ["wieght"] }, 'did you mean "weight"'],
  [{ "a:r:b": integers }, { undirected: true }, "joins two node types"],
  [{ "a:r:b": integers, "b:rev_r:a": integers }, { addReverse: true }, "is already given"],
])("refuses what readGraph does, in its words: %#", async (source, options, message) => {
  const expected = await readGraph(source, options).catch((error) => error);
  expect(expected.message).toContain(message);
  await expect(importGraph(source, newPath(), options)).rejects.toMatchObject({
    code: expected.code,
    message: expected.message,
  });
});

test.each([
  [integers, { memory: "1G" }, 'memory is "1G"'],
  [integers, { memry: 1 }, 'did you mean "memory"'],
  [integers, { tempFolder: 7 }, "tempFolder is 7"],
  [integers, { tempFolder: join(folder, "absent") }, /a temporary file in .*absent/],
  [integers, { onProgress: true }, "onProgress is true"],
  [Graph.fromEdges({ src, dst }), { undirected: true }, "undirected is given, but source is a graph"],
  [7, {}, "source is 7"],
])("refuses bad arguments: %#", async (source, options, message) => {
  await expect(importGraph(source as never, newPath(), options as never)).rejects.toThrow(message);
});

/** A folder with an old file, and a check that it is all that is there. */
function oldFile() {
  const own = mkdtempSync(join(folder, "out-"));
  const path = join(own, "old.hopkit");
  writeFileSync(path, "old");
  const expectWhole = () => expect([readdirSync(own), readFileSync(path, "utf8")]).toEqual([["old.hopkit"], "old"]);
  return { own, path, expectWhole };
}

describe("leaves the old file whole, and nothing else, after", () => {
  test.each([0, 0.2, 0.8])("an abort with %d written", async (share) => {
    const { path, expectWhole } = oldFile();
    const aborter = new AbortController();
    const onProgress = ({ shareWritten }) => shareWritten >= share && aborter.abort(new Error("enough"));
    await expect(importGraph(dated, path, { signal: aborter.signal, onProgress })).rejects.toThrow("enough");
    expectWhole();
  });

  // A limit on a file's size fails a write as a full disk does. Many nodes make the output the larger file.
  test.skipIf(process.platform === "win32").each([
    ["temporary file", 100, "a temporary file in"],
    ["output", 4000, "old.hopkit"],
  ])("a disk that has no room for the %s", (_, blocks, named) => {
    const { path, expectWhole } = oldFile();
    const command = [process.execPath, cliPath, "import", "-", "--paged", "--num-nodes", "1000000", "-o", path];
    const { status, stderr } = spawnSync("sh", ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", ...command], {
      input: integers,
    });
    expect([status, `${stderr}`]).toEqual([1, expect.stringMatching(`^error: .*${named}.* limit on a file's size\n$`)]);
    expectWhole();
  });

  test.skipIf(process.platform === "win32").each(["SIGINT", "SIGTERM"] as const)("%s", async (signal) => {
    const { own, path, expectWhole } = oldFile();
    const child = spawn(process.execPath, [cliPath, "import", "-", "--paged", "-o", path]);
    await new Promise((written) => child.stdin.write(dated, written));
    while (readdirSync(own).length < 2) await sleep(10);
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    expectWhole();
  });
});

describe("hopkit import --paged", () => {
  const run = (args, input?) =>
    spawnSync(process.execPath, [cliPath, "import", ...args.split(" ")], { cwd: folder, input, encoding: "utf8" });

  test("takes the flags for reading, and a node table", async () => {
    const labels = range(3000).map((i) => `u${2999 - i}`);
    writeFileSync(join(folder, "nodes.csv"), `id\n${labels.join("\n")}\n`);
    const flags = "--nodes nodes.csv --undirected --attributes day --memory 1M --temp-folder .";
    expect(run(`- --paged ${flags} -o out.hopkit`, dated)).toMatchObject({ status: 0, stderr: "" });
    await expectSameGraph(
      join(folder, "out.hopkit"),
      await readGraph(dated, { labels, undirected: true, attributes: ["day"] }),
    );
  });

  test.each([
    ["- --paged", "name a file with -o"],
    ["- --memory 1M -o x", "go only with --paged"],
    ["- --paged --memory lots -o x", "such as 256M"],
  ])("refuses %s", (args, message) => {
    expect(run(args)).toMatchObject({ stderr: expect.stringContaining(message), stdout: "" });
  });
});
