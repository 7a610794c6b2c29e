import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Graph, sampleNeighbors } from "hopkit";
import { readPoints, writePoints } from "hopkit/io";
import { Loader } from "hopkit/loader";
import { expect, onTestFinished, test } from "vitest";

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
