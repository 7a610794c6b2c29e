import { readFileSync, writeFileSync } from "node:fs";
import { loadGraph, readGraph } from "hopkit/io";
import { importGraph } from "hopkit/paged";
import { beforeAll, expect, test } from "vitest";
import { workIn } from "../support/cli";
import { skewedEdges } from "./support";

const { attempt, run, path } = workIn({});
const { src, dst } = skewedEdges(20_000, 90_000);
const rows = (first, last, row) =>
  Array.from({ length: last - first }, (_, i) => `${row(src[first + i], dst[first + i], first + i)}\n`).join("");
const piece = (name, source, options) => importGraph(source, path(name), options);
const text = (rows) => Buffer.from(rows);

async function expectJoined(name, source, options) {
  const [joined, expected] = [await loadGraph(path(name)), await readGraph(source, options)];
  expect(Buffer.compare(joined.toBytes(), expected.toBytes())).toBe(0);
  // The header's sums, by which reverses are known, follow the schema.
  await importGraph(expected, path("expected"));
  const [header, expectedHeader] = [name, "expected"].map((file) => readFileSync(path(file)).subarray(24, 4088));
  expect(header).toEqual(expectedHeader);
}

// Node 7 is a hub, whose column takes several batches.
const plain = (first, last) => text(rows(first, last, (u, v, i) => `${u} ${i % 9 ? 7 : v} ${i / 2}`));
const undirected = { ids: "index", undirected: true } as const;

beforeAll(async () => {
  await piece("a", plain(0, 100), undirected);
  await piece("b", plain(100, 80_000), undirected);
  await piece("c", plain(80_000, 90_000), undirected);
  for (const i of [0, 1, 2]) run(`join a b c --shard ${i}/3 --memory 1M -o s${i}`);
}, 60_000);

test("pieces give one import's graph, at once or by stretches", async () => {
  run("join a b c -o direct");
  run("join a b c --stretches s0 s1 s2 -o shared");
  for (const name of ["direct", "shared"]) await expectJoined(name, plain(0, 90_000), undirected);
});

test("types, relations and attributes are joined by name", async () => {
  const author = Array.from({ length: 20_000 }, (_, i) => `a${19_999 - i}`);
  const writes = (first, last) => rows(first, last, (u, v, i) => `a${u},${v},${i < 500 ? "" : "2020-02-03"},${i}`);
  const header = "author,paper,day,share\n";
  const cites = text(`src,dst,weight\n${rows(0, 700, (u, v, i) => `${u},${v},${i}`)}`);
  const options = { ids: { paper: "index" }, addReverse: true } as const;
  const labelled = { ...options, labels: { author } };
  await piece("w0", { "author:writes:paper": text(header + writes(500, 2000)) }, labelled);
  await piece("p", { "paper:cites:paper": cites }, options);
  await piece("w1", { "author:writes:paper": text(header + writes(0, 500)) }, labelled);
  for (const i of [0, 1, 2]) run(`join w0 p w1 --shard ${i}/3 -o t${i}`);
  run("join w0 p w1 --stretches t0 t1 t2 -o typed");
  const all = text(header + writes(500, 2000) + writes(0, 500));
  await expectJoined("typed", { "author:writes:paper": all, "paper:cites:paper": cites }, labelled);
});

test("what would give another graph is refused", async () => {
  await piece("xy", text("x y\n"), { header: false });
  await piece("yx", text("y x\n"), { header: false });
  await piece("directed", plain(0, 100), { ids: "index" });
  const flipped = readFileSync(path("s1"));
  flipped[flipped.length - 5000] ^= 1;
  writeFileSync(path("flipped"), flipped);
  for (const [args, message] of [
    ["xy yx", "number the nodes"],
    ["xy yx --shard 1/2", "number the nodes"],
    ["a xy", "number the nodes"],
    ["a directed", "differ in the reverse of"],
    ["a b c --stretches s1 s0 s2", "s1 is damaged or out of order"],
    ["a b c --stretches s0 s1", "s0 is damaged or out of order"],
    ["a c b --stretches s0 s1 s2", "s0 is damaged or out of order"],
    ["a b c --stretches s0 flipped s2", "flipped is damaged"],
  ])
    expect(attempt(`join ${args} -o refused`).stderr).toContain(message);
  expect(() => readFileSync(path("refused"))).toThrow("ENOENT");
});
