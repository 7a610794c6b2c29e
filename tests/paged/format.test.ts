import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Graph, HopkitError, LiveGraph, sampleNeighbors } from "hopkit";
import { loadGraph, readGraph } from "hopkit/io";
import { importGraph, openGraph } from "hopkit/paged";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/bench/random";
import { Dice } from "../../stress/fuzz/dice";
import { corruptPaged, forgePaged } from "../../stress/fuzz/inputs/damaged-pages";
import { PAGE, seal, splitPaged } from "../../stress/fuzz/oracle/read-paged";
import { range } from "../support/distribution";
import { expectError } from "../support/errors";
import { randomEdges } from "../support/graphs";
import { pagedFolder } from "./support";

const { newPath, open } = pagedFolder();

const live = new LiveGraph(
  Graph.fromRelations(
    {
      "author:writes:paper": {
        src: ["ann", "bø", "ann", "cy"],
        dst: [0, 1, 1, 2],
        attributes: { share: Float32Array.of(1, 0.25, 0.75, 1) },
      },
      "paper:near:paper": { src: [0, 2], dst: [1, 2], undirected: true },
    },
    { addReverse: true, nodeAttributes: { paper: { year: [2001, 2002, 2003] } } },
  ),
);
live.removeNodes([2], "author");
const small = live.snapshot();
const large = Graph.fromRelations(
  {
    "a:r:b": { ...randomEdges(700, 30_000), attributes: { t: Float64Array.from(range(30_000)) } },
    "b:s:b": { ...randomEdges(700, 900, 2), undirected: true },
  },
  { addReverse: true },
);

async function pagedBytes(graph) {
  const path = newPath();
  await importGraph(graph, path);
  return new Uint8Array(readFileSync(path));
}

function saved(bytes) {
  const path = newPath();
  writeFileSync(path, bytes);
  return path;
}

const fixture = new Uint8Array(
  Buffer.from(readFileSync(new URL("../fixtures/format-4.base64", import.meta.url), "utf8"), "base64"),
);

test("a file of format version 4 opens, and loads whole", async () => {
  expect((await loadGraph(fixture)).toBytes()).toEqual(small.toBytes());
  const paged = await open(saved(fixture));
  const call = [{ paper: [0, 1] }, { fanouts: [-1, -1] }];
  expect(await paged.sampleNeighbors(...call)).toEqual(sampleNeighbors(small, ...call));
  expect([...(await paged.findIds(["bø", "cy", "ann"], "author"))]).toEqual([1, -1, 0]);
  expect([...(await paged.nodeIds("author"))]).toEqual([0, 1]);
});

test.each([
  ["of many pages", large],
  ["with no edges", Graph.fromEdges({ src: [], dst: [] })],
  ["with a schema of many pages", Graph.fromRelations({ [`a:${"r".repeat(300_000)}:b`]: { src: [0], dst: [1] } })],
])("a paged graph %s loads as it was, from any source", async (_, graph) => {
  const bytes = await pagedBytes(graph);
  for (const source of [saved(bytes), gzipSync(bytes), new Blob([bytes]).stream()])
    expect(Buffer.compare((await readGraph(source)).toBytes(), graph.toBytes())).toBe(0);
  await expect(loadGraph(new Blob([bytes, "x"]).stream())).rejects.toThrow("but its header needs");
  expectError(() => Graph.fromBytes(bytes), /paged graph.*loadGraph or openGraph/, "INVALID_FILE");
});

test("one that cannot fit is refused by its header", async () => {
  const header = (await pagedBytes(Graph.fromEdges({ src: [0], dst: [1] }))).slice(0, PAGE);
  const text = Buffer.from(JSON.stringify(splitPaged(header).schema).replace(/("count|Limit)":1,/g, '$1":2000000000,'));
  const fields = new DataView(header.fill(0, 32).buffer);
  header.set(text, 32);
  fields.setUint32(12, text.length, true);
  fields.setBigUint64(24, 2_000_000_000n, true);
  async function* endless() {
    yield seal(header, PAGE);
    for (let i = 0; i < 200; i++) yield new Uint8Array(PAGE);
    throw new Error("too much was read");
  }
  await expect(loadGraph(endless())).rejects.toMatchObject({
    code: "TOO_LARGE",
    message: expect.stringContaining("openGraph"),
  });
});

test("the manual is enough to read a file", async () => {
  const bytes = await pagedBytes(small);
  const { schema, salt, headerBytes, sums, directory, nodeTypes, removed, columns, numPages } = splitPaged(bytes);
  expect([numPages * PAGE, bytes[8]]).toEqual([bytes.length, 4]);
  expect(seal(bytes.slice(), headerBytes)).toEqual(bytes);
  const list = (records, read) => range(records.length).map((i) => records.at(i)[read](0, true));
  const pairOf = (record) => [record.getInt32(0, true), record.getInt32(4, true)];

  const starts = [0, 3];
  const edges = schema.relations.map(() => []);
  const entries = list(directory, "getBigUint64");
  for (const node of range(6)) {
    const type = +(node >= starts[1]);
    const [first, end] = [node, node + 1].map((at) => Number(BigInt.asUintN(48, entries[at])));
    const heads = range(Number(entries[node] >> 48n)).map((i) => pairOf(columns.at(first + i)));
    const runs =
      heads.length > 0 ? heads : [[schema.relations.findIndex(({ target }) => target === type), end - first]];
    let at = first + heads.length;
    for (const [relation, length] of runs)
      for (const record of range(length).map(() => columns.at(at++))) {
        const [source, id] = pairOf(record);
        edges[relation].push([source - starts[schema.relations[relation].source], node - starts[type], id]);
        if (relation === 0) expect(record.getFloat32(8, true)).toBe(small.edgeAttribute("share", "writes")[id]);
      }
  }
  const mix = (high, low) => {
    let bits = (BigInt(high + 1) << 32n) | BigInt(low + 1);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return bits ^ (bits >> 31n);
  };
  for (const [index, relation] of small.relations.entries()) {
    const { src, dst, ids } = small.edges(relation);
    expect(edges[index]).toEqual(range(ids.length).map((i) => [src[i], dst[i], ids[i]]));
    const sumOf = (from, to) =>
      BigInt.asUintN(
        64,
        edges[index].reduce((sum, edge) => sum + mix(edge[from], edge[to]), 0n),
      );
    expect([0, 8].map((at) => sums.getBigUint64(16 * index + at, true))).toEqual([sumOf(0, 1), sumOf(1, 0)]);
  }
  expect(list(removed, "getUint8")).toEqual([0, 0, 1, 0, 0, 0]);
  expect(list(nodeTypes[1].attributes[0], "getFloat64")).toEqual([2001, 2002, 2003]);

  const { offsets, text, table } = nodeTypes[0].labels;
  const label = list(text, "getUint8").slice(...list(offsets, "getInt32").slice(1, 3));
  expect(Buffer.from(label).toString()).toBe("bø");
  let hash = label.reduce((sum, byte) => Math.imul(sum ^ byte, 16777619), Number(BigInt.asIntN(32, salt)));
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  hash ^= hash >>> 16;
  // Only one other label can have taken its place.
  expect([0, 1].map((step) => pairOf(table.at(((hash >>> 0) + step) % table.length)))).toContainEqual([hash, 2]);
});

/** Reads every section of the fixture. */
async function readAll(bytes) {
  const paged = await openGraph(saved(bytes));
  try {
    const roots = { author: [0, 1], paper: [0, 1, 2] };
    const linked = { sampler: "hgt", options: { numSamples: [2] }, negatives: { filter: false }, seed: 1 };
    return [
      await paged.sampleNeighbors(roots, { fanouts: [2, -1], seed: 1 }),
      await paged.sampleLinks({ relation: "writes", src: [0], dst: [1] }, linked),
      await paged.idsOf(["ann", "bø"], "author"),
      await paged.nodeAttribute("year", [0, 1, 2], "paper"),
    ];
  } finally {
    await paged.close();
  }
}

test("flipped bits, moved pages and cut files never reach a result", async () => {
  const dice = new Dice(seededRandom(1));
  await readAll(fixture);
  for (const bytes of range(100).map(() => corruptPaged(dice, fixture))) {
    if (Buffer.compare(bytes, fixture) === 0) continue;
    for (const read of [loadGraph, readAll])
      await expect(read(bytes)).rejects.toMatchObject({ code: expect.stringMatching(/INVALID_FILE|UNSUPPORTED/) });
  }
});

test("a change behind repaired checksums gives an error, or the samples of the graph that loads", async () => {
  const dice = new Dice(seededRandom(1));
  const refused = (error) => void expect(error).toBeInstanceOf(HopkitError);
  let numLoaded = 0;
  for (const bytes of range(200).map(() => forgePaged(dice, fixture))) {
    const [graph, results] = [await loadGraph(bytes).catch(refused), await readAll(bytes).catch(refused)];
    if (!graph || !results) continue;
    numLoaded++;
    expect(results[0]).toEqual(
      sampleNeighbors(graph, { author: [0, 1], paper: [0, 1, 2] }, { fanouts: [2, -1], seed: 1 }),
    );
  }
  expect(numLoaded).toBeGreaterThan(10);
  expect(numLoaded).toBeLessThan(120);
});

test("columns that overlap are refused", async () => {
  const bytes = await pagedBytes(Graph.fromEdges({ src: [1, 1, 1], dst: [0, 0, 2] }));
  splitPaged(bytes).directory.at(2).setInt32(0, 0, true);
  const paged = await open(saved(seal(bytes, PAGE)));
  await expect(paged.sampleNeighbors([0, 2], { fanouts: [-1] })).rejects.toThrow("does not bound a column");
});
