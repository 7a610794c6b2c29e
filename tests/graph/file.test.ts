import { readFileSync } from "node:fs";
import { createXXHash64 } from "hash-wasm";
import { Graph, HopkitError, inducedSubgraph, LiveGraph } from "hopkit";
import { expect, test } from "vitest";
import { dateMarks } from "../support/dates";
import { range } from "../support/distribution";
import { expectError } from "../support/errors";
import { edgeKeys, mapValues } from "../support/graphs";

const graph = Graph.fromRelations(
  {
    "author:writes:paper": {
      src: ["ann", "bø", "ann"],
      dst: [0, 1, 1],
      attributes: { share: Float32Array.of(1, 0.25, 0.75) },
    },
    "paper:near:paper": { src: [0, 2], dst: [1, 2], undirected: true },
  },
  { addReverse: true, nodeAttributes: { paper: { year: [2001, 2002, 2003] } } },
);
const saved = graph.toBytes();
const hasher = await createXXHash64();

function withChecksum(bytes) {
  bytes.set(hasher.init().update(bytes.subarray(0, -8)).digest("binary").reverse(), bytes.length - 8);
  return bytes;
}

const fixture = (name) =>
  Buffer.from(readFileSync(new URL(`../fixtures/format-${name}.base64`, import.meta.url), "utf8"), "base64");

test("a file of format version 1 opens, whole", () => {
  const opened = Graph.fromBytes(fixture("1"));
  expect(opened.toCSC()).toEqual(graph.toCSC());
  expect(opened.labelsOf([0, 1], "author")).toEqual(["ann", "bø"]);
  expect([...opened.nodeAttribute("year", "paper")]).toEqual([2001, 2002, 2003]);
});

test("a file of format version 2 opens, with its removed nodes", () => {
  const bytes = fixture("2");
  const opened = Graph.fromBytes(bytes);
  expect(bytes[8]).toBe(2);
  expect(opened.toCSC()).toEqual(graph.withoutEdges({ writes: [0, 2], near: [1] }).toCSC());
  expect(opened.labelsOf([0, 1], "author")).toEqual(["", "bø"]);
  expect(opened.labelsOf([0, 1, 2], "paper")).toEqual(["0", "1", ""]);
  expect([...opened.nodeAttribute("year", "paper")]).toEqual([2001, 2002, Number.NaN]);
});

test("files of format version 3 open, with their dates marked", () => {
  const files = [fixture("3-nodes"), fixture("3-edges")];
  expect(files.map((bytes) => bytes[8])).toEqual([3, 3]);
  // A graph that is made from another has a schema written anew.
  const [nodes, edges] = files.map((bytes) => Graph.fromBytes(bytes).withAttributes({}));
  expect(dateMarks(nodes)).toEqual({ "order.at": "own", "line.at": "inherited" });
  expect([...nodes.nodeAttribute("at", "line")]).toEqual([172_800, 86_400, Number.NaN]);
  expect(nodes.labelsOf([0, 1, 2], "line")).toEqual(["0", "1", ""]);
  expect(edgeKeys(nodes.edges("order")).sort()).toEqual(["0>1#0", "1>0#1"]);
  expect(dateMarks(edges)).toEqual({ "buys.at": "own", "rev_buys.at": "own" });
  expect([...edges.edgeAttribute("at", "rev_buys")]).toEqual([86_400, 172_800]);
  expect([...edges.edgeAttribute("at", "rates")]).toEqual([7]);
  expect(edges.withAttributes({ edges: { buys: { at: [1, 2] } } }).toBytes()[8]).toBe(1);
});

test.each([
  ["3-nodes", "\n\x03", "\n\x02", "not one of format version 2"],
  ["3-nodes", '"own"', '"now"', "date"],
  ["3-edges", '"dates":[0,2]', '"dates":[0,4]', "dates"],
  ["3-edges", '"dates":[0,2]', '"dates":[   ]', "must list some of its relations"],
  ["3-edges", '"relations":[0,1,2,3]', '"relations":[  1,2,3]', "must list some of its relations"],
])("format %s is damaged if %j becomes %j", (name, from, to, message) => {
  const bytes = Buffer.from(fixture(name).toString("latin1").replace(from, to), "latin1");
  expectError(() => Graph.fromBytes(withChecksum(bytes)), message, "INVALID_FILE");
});

test("only removed nodes need version 2, and the version must be the schema's", () => {
  const live = new LiveGraph(graph);
  live.removeEdges([0], "writes");
  expect(live.toBytes()[8]).toBe(1);
  live.removeNodes([0], "paper");
  expect(live.toBytes()[8]).toBe(2);
  expectError(
    () => Graph.fromBytes(withChecksum(live.toBytes().with(8, 1))),
    "not one of format version",
    "INVALID_FILE",
  );
});

test.each([0, 1])("a file may not mark end %i of an edge as removed", (node) => {
  const live = new LiveGraph(Graph.fromEdges({ src: [0], dst: [1] }, { numNodes: 3 }));
  live.removeNodes([2]);
  // The file ends with its bits, in 16 bytes, and the checksum.
  const bytes = live.toBytes();
  expect(bytes.at(-24)).toBe(0b100);
  expectError(
    () => Graph.fromBytes(withChecksum(bytes.with(-24, 1 << node))),
    "removed node has an edge",
    "INVALID_FILE",
  );
});

test("the checksum is XXH64 of everything before it", () => {
  for (const size of range(9)) {
    const bytes = Graph.fromEdges({ src: range(size), dst: range(size) }).toBytes();
    expect(withChecksum(bytes.slice())).toEqual(bytes);
  }
});

test("bytes may be unaligned, and are not kept", () => {
  const shifted = new Uint8Array(saved.length + 1).subarray(1);
  shifted.set(saved);
  const opened = Graph.fromBytes(shifted);
  shifted.fill(0);
  expect(opened.toBytes()).toEqual(saved);
});

test("bytes may come in chunks, from code that itself calls hopkit", () => {
  function* chunks() {
    for (let at = 0; at < saved.length; at += 5) {
      inducedSubgraph(Graph.fromBytes(saved), { paper: [0, 1] });
      yield saved.subarray(at, at + 5);
    }
  }
  expect(Graph.fromBytes({ byteLength: saved.length, chunks: chunks() }).toBytes()).toEqual(saved);
  expectError(() => Graph.fromBytes({ byteLength: saved.length + 8, chunks: [saved] }), "cut short", "INVALID_FILE");
  expectError(() => Graph.fromBytes({ byteLength: saved.length, chunks: saved }), "bytes.chunks");
  expectError(() => Graph.fromBytes({ byteLength: 8, chunks: [saved] }), "more than the 8 bytes", "INVALID_FILE");
});

test("any changed byte, cut or addition is refused", () => {
  for (const at of range(saved.length)) {
    expectError(() => Graph.fromBytes(saved.with(at, saved[at] ^ 1)), /damaged|not a saved/, "INVALID_FILE");
    expectError(() => Graph.fromBytes(saved.subarray(0, at)), /cut short|not a saved/, "INVALID_FILE");
  }
  expectError(() => Graph.fromBytes(Uint8Array.of(...saved, ...Array(16).fill(0))), "damaged", "INVALID_FILE");
});

test("a newer version asks for an upgrade", () => {
  expectError(() => Graph.fromBytes(withChecksum(saved.with(8, 2))), /upgrade.*version 2/, "UNSUPPORTED");
  expectError(() => Graph.fromBytes(withChecksum(saved.with(8, 3))), /upgrade.*version 3/, "UNSUPPORTED");
  expectError(() => Graph.fromBytes(withChecksum(saved.with(8, 5))), /upgrade.*version 5.*newer/, "UNSUPPORTED");
});

test("behind a repaired checksum, damage is refused or leaves a consistent graph", () => {
  const reasons = new Set();
  for (const at of range(saved.length - 8)) {
    for (const flip of [1, 2, 128]) {
      let opened = null;
      try {
        opened = Graph.fromBytes(withChecksum(saved.with(at, saved[at] ^ flip)));
      } catch (error) {
        expect(error).toBeInstanceOf(HopkitError);
        reasons.add(error.message);
        continue;
      }
      const all = Object.fromEntries(opened.nodeTypes.map((type) => [type, range(opened.numNodes(type))]));
      const { edges } = inducedSubgraph(opened, all);
      expect(mapValues(edges, (found) => edgeKeys(found).sort())).toEqual(
        mapValues(edges, (_, name) => edgeKeys(opened.edges(name)).sort()),
      );
    }
  }
  for (const part of [
    "column offsets",
    "out of order or",
    "source is not",
    "edge id",
    "its mirror",
    "label offsets",
    "not JSON",
  ]) {
    expect([...reasons].join()).toContain(part);
  }
});

test("a self-loop must have the same id in its mirror", () => {
  const bytes = Graph.fromRelations({ "a:to:a": { src: [0, 0], dst: [0, 0] } }, { addReverse: true }).toBytes();
  // The file ends with four edge ids, their relations and the checksum.
  const edgeIds = new Int32Array(bytes.buffer, bytes.length - 40, 4);
  expect([...edgeIds]).toEqual([0, 1, 0, 1]);
  edgeIds[3] = 0;
  expectError(() => Graph.fromBytes(withChecksum(bytes)), "differ from those of its mirror", "INVALID_FILE");
});
