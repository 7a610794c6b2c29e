import { Graph, randomWalk, sampleNeighbors } from "hopkit";
import { Loader } from "hopkit/loader";
import { expect, onTestFinished, test } from "vitest";
import { range } from "../support/distribution";
import { expectError } from "../support/errors";
import { randomEdges } from "../support/graphs";

function open(graph, sampler, options, workers, roots = [0, 0, 0, 0]) {
  const loader = new Loader(graph, roots, { sampler, options, batchSize: 1, workers, seed: 1 });
  onTestFinished(() => loader.close());
  return loader;
}

async function samplesOf(loader) {
  const samples = [];
  for await (const { sample } of loader.epoch(0)) samples.push(sample);
  return samples;
}

const oneEdge = () => Graph.fromEdges({ src: [1], dst: [0] }, { numNodes: 4_000_000 });
// The first of a sample's three lists takes nearly all 4 GiB, untouched, and the second is refused.
const tooMany = { fanouts: [1_060_000_000], replace: true };
const many = { fanouts: [2_000_000], replace: true };
const edgeCounts = async (loader) => (await samplesOf(loader)).map(({ edges }) => edges.ids.length);

test("workers get the pages that a refused call on the calling thread took", async () => {
  const graph = oneEdge();
  await samplesOf(open(graph, "neighbors", { fanouts: [1] }, 1));
  for (const fanout of [1_069_500_000, 1_060_000_000])
    expectError(() => sampleNeighbors(graph, [0], { ...tooMany, fanouts: [fanout] }), "4 GiB", "TOO_LARGE");
  expect(await edgeCounts(open(graph, "neighbors", many, 3))).toEqual(Array(4).fill(2_000_000));
});

test("every thread gets the pages that a worker's refused call took, while that worker lives", async () => {
  const graph = oneEdge();
  await expect(samplesOf(open(graph, "neighbors", tooMany, 1, [0]))).rejects.toMatchObject({ code: "TOO_LARGE" });
  expect(sampleNeighbors(graph, [0], many).edges.ids).toHaveLength(2_000_000);
  expect(await edgeCounts(open(graph, "neighbors", many, 2))).toEqual(Array(4).fill(2_000_000));
});

test("idle workers whose pages and indexes were taken back give the same batches", async () => {
  const graph = Graph.fromEdges(randomEdges(1000, 600_000), { numNodes: 1000 });
  const loader = open(graph, "walks", { length: 20, p: 2 }, 2, range(8));
  const before = await samplesOf(loader);
  expectError(() => sampleNeighbors(graph, [0], { ...tooMany, fanouts: [1_072_000_000] }), "4 GiB", "TOO_LARGE");
  // This writes over whatever was given back.
  sampleNeighbors(graph, [0], { fanouts: [4_000_000], replace: true });
  expect(await samplesOf(loader)).toEqual(before);
});

test("a graph can be used, and gain indexes, while it moves to shared memory", async () => {
  const make = () => Graph.fromEdges(randomEdges(1_000_000, 400_000), { numNodes: 30_000_000 });
  const [graph, options] = [make(), { length: 20 }];
  const walk = (on) => randomWalk(on, range(100), { ...options, seed: 1 });
  const pending = samplesOf(open(graph, "walks", options, 2, range(8)));
  const meanwhile = await new Promise((resolve) => setTimeout(() => resolve(walk(graph))));
  expect(await pending).toEqual(await samplesOf(open(graph, "walks", options, 0, range(8))));
  expect(walk(graph)).toEqual(meanwhile);
});

test("an index that a worker fails to build is refused to the others too, and does not stall them", async () => {
  const attributes = { w: new Float32Array(600_000).fill(-1) };
  const graph = Graph.fromEdges({ ...randomEdges(1000, 600_000), attributes }, { numNodes: 1000 });
  await expect(samplesOf(open(graph, "walks", { length: 2, weights: "w" }, 3))).rejects.toThrow("not negative");
  expect(await samplesOf(open(graph, "walks", { length: 2 }, 3))).toHaveLength(4);
});
