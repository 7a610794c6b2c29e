import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { farthestPointSample, Graph, permutation, randomWalk, sampleHgt, sampleNeighbors } from "hopkit";
import { readPoints, writePoints } from "hopkit/io";
import { Loader } from "hopkit/loader";
import { expect, onTestFinished, test } from "vitest";
import { expectError } from "../support/errors";

function detached(Type) {
  const array = new Type(4);
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

const loop = Graph.fromEdges({ src: [0], dst: [0], attributes: { time: [1] } });

test("detached ids count as none", () => {
  const loader = new Loader(loop, detached(Int32Array), { sampler: "walks", options: { length: 1 }, batchSize: 1 });
  expect(loader.length).toBe(0);
});

test("detached numbers count as none", () => {
  const empty = Graph.fromEdges({ src: [], dst: [] }, { nodeAttributes: { size: detached(Float32Array) } });
  expect(empty.nodeAttribute("size")).toEqual(new Float32Array());
  const time = { attribute: "time", until: detached(Float64Array) };
  expect(sampleNeighbors(loop, [], { fanouts: [1], time }).nodes).toEqual(new Int32Array());
});

test("a cloud of detached arrays is written as an empty one", async () => {
  const folder = mkdtempSync(join(tmpdir(), "hopkit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "empty.ply");
  await writePoints({ points: detached(Float32Array), attributes: { red: detached(Uint8Array) } }, path);
  expect(await readPoints(path)).toEqual({ points: new Float32Array(), dim: 3, attributes: { red: new Uint8Array() } });
});

/** A list whose one item runs `change` when it is read. */
const spoiling = (item, change) => Object.defineProperty([], 0, { get: () => change() && item });
const detach = (array) => structuredClone(array.buffer, { transfer: [array.buffer] });

test("ids that a later getter changes are taken as they were checked", () => {
  const spoilt = (call) => {
    const roots = Int32Array.of(0);
    return call(roots, (item) => spoiling(item, () => roots.fill(2e9)));
  };
  expect(spoilt((roots, list) => sampleNeighbors(loop, roots, { fanouts: list(1) })).nodes).toEqual(Int32Array.of(0));
  expect(spoilt((roots, list) => sampleHgt(loop, roots, { numSamples: list(1) })).nodes).toEqual(Int32Array.of(0));
  expect(spoilt((roots, list) => randomWalk(loop, roots, { length: 1, stopProb: list(0) })).traces).toEqual(
    Int32Array.of(0, 0),
  );
});

test("options are read once, before anything is checked", () => {
  const offsets = Int32Array.of(0, 2);
  const options = {
    offsets,
    get seed() {
      return offsets.fill(2e9, 1).length;
    },
  };
  expectError(() => permutation(2, options), "offsets[1] is 2000000000");
});

test("long arrays that a later getter changes or takes away are refused", () => {
  const build = (change) => {
    const edges = { src: Int32Array.of(0), dst: Int32Array.of(0), attributes: { w: Float32Array.of(1) } };
    return () => Graph.fromEdges(edges, { numNodes: 1, nodeAttributes: { x: spoiling(1, () => change(edges)) } });
  };
  expectError(
    build(({ src }) => src.fill(2e9)),
    "src[0] is 2000000000",
  );
  for (const pick of [({ src }) => src, ({ dst }) => dst, ({ attributes }) => attributes.w])
    expectError(
      build((edges) => detach(pick(edges))),
      "transferred or resized",
    );
  const points = new Float32Array(6);
  expectError(
    () => farthestPointSample(points, { count: spoiling(1, () => detach(points)) }),
    "transferred or resized",
  );
});

test("a getter or an iterator may call hopkit in the middle of a call", () => {
  const growMemory = () => permutation(3_000_000).length;
  const graph = Graph.fromEdges({
    src: ["a"],
    dst: Object.defineProperty(["b"], 0, { get: () => growMemory() && "b" }),
  });
  const bytes = graph.toBytes();
  function* chunks() {
    yield bytes.subarray(0, 16);
    permutation(40_000_000);
    yield bytes.subarray(16);
  }
  const loaded = Graph.fromBytes({ byteLength: bytes.length, chunks: chunks() });
  expect(loaded.idsOf(spoiling("b", growMemory))).toEqual(Int32Array.of(1));
});
