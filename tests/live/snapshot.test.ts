import { readFileSync } from "node:fs";
import {
  coarsen,
  embedNodes,
  Graph,
  gatherFeatures,
  LiveGraph,
  sampleLinks,
  sampleNegatives,
  sampleNeighbors,
  splitEdges,
} from "hopkit";
import { loadGraph, saveGraph } from "hopkit/io";
import { LinkLoader } from "hopkit/loader";
import { expect, test } from "vitest";
import { workIn } from "../support/cli";
import { range, sorted } from "../support/distribution";
import { expectError } from "../support/errors";

/** A ring, whose node 1 is removed with the edges 0, 1 and 5. All that is secret belongs to that node. */
function ring({ label = "secret", value = 1, friend = "d" } = {}) {
  const labels = ["a", label, "c", "d", "e"];
  const edges = { src: range(5), dst: [1, 2, 3, 4, 0], attributes: { w: [value, value, 2, 3, 4] } };
  const live = new LiveGraph(
    Graph.fromEdges(edges, { labels, nodeAttributes: { age: [1, value, 3, 4, 5] }, undirected: true }),
  );
  live.addEdges({ src: [label, "f"], dst: [friend, "a"], attributes: { w: [value, 6] } });
  live.removeNodes([1]);
  return live;
}

const PRESENT = [0, 2, 3, 4, 5];
const saved = ring().snapshot().toBytes();
const { run, attempt, path } = workIn({ "ring.hopkit": saved });
const negativesOf = (graph) =>
  sorted(new Set(sampleNegatives(graph, { src: [0], dst: [4] }, { count: 200, filter: false, seed: 1 }).dst));

test("a snapshot saves and loads with every id, and later changes do not reach it", async () => {
  const live = ring();
  const snapshot = live.snapshot();
  live.removeNodes([0]);
  live.addEdges({ src: ["g"], dst: ["c"], attributes: { w: [0.1] } });
  expect(snapshot.toBytes()).toEqual(saved);
  await saveGraph(snapshot, path("again.hopkit"));
  const restarted = new LiveGraph(await loadGraph(path("again.hopkit")));
  expect(restarted.endpoints([2, 3, 4, 6])).toEqual(ring().endpoints([2, 3, 4, 6]));
  expectError(() => restarted.addEdges({ src: [1], dst: [0], attributes: { w: [1] } }), "has been removed");
  expect([...restarted.addEdges({ src: ["secret"], dst: ["a"], attributes: { w: [1] } })]).toEqual([7]);
  expect([...restarted.idsOf(["secret", "f"])]).toEqual([6, 5]);
});

test("the graph that it was copied from is not changed", () => {
  const graph = Graph.fromBytes(saved);
  new LiveGraph(graph).removeNodes([0, 2]);
  expect(graph.toBytes()).toEqual(saved);
});

test("its bytes are the same whatever a removed node's label, attributes and edges were", () => {
  expect(ring({ label: "another, and too long for a slot", value: 12345.678, friend: "e" }).toBytes()).toEqual(saved);
});

test("a live graph's features go by id, new ones included", () => {
  const live = ring();
  const sample = sampleNeighbors(live, [0], { fanouts: [-1], exclude: [4] });
  const features = {
    nodes: { x: { values: Int32Array.from(range(6), (id) => 10 * id), shape: [6] } },
    edges: { y: { values: Int32Array.from(range(7)), shape: [7] } },
  };
  expect(gatherFeatures(live, sample, features)).toEqual({
    nodes: { x: Int32Array.of(0, 50) },
    edges: { y: Int32Array.of(6) },
  });
});

test("links hide a new edge, and refuse one that has gone", () => {
  const options = { sampler: "neighbors", options: { fanouts: [-1] } };
  expect([...sampleLinks(ring(), { ids: [6] }, options).sample.edges.ids]).toEqual([4]);
  expectError(() => sampleLinks(ring(), { ids: [5] }, options), "5");
  expectError(() => ring().endpoints([5]), "5");
});

test.each([
  (graph) => graph,
  (graph) => graph.withoutEdges([2]),
  (graph) => graph.withAttributes({ nodes: { size: Array(6).fill(1) } }),
  (graph) => graph.toHomogeneous(),
  (graph) => new LiveGraph(graph),
])("a node stays removed in %s", (derive) => {
  const graph = Graph.fromBytes(derive(Graph.fromBytes(saved)).toBytes());
  expect(graph.labelsOf(range(6))).toEqual(["a", "", "c", "d", "e", "f"]);
  for (const label of ["", "secret"]) expectError(() => graph.idsOf([label]), "no node with that label");
  expect(negativesOf(graph)).toEqual(PRESENT);
});

test("toHomogeneous moves each type's removed nodes with it", () => {
  const live = new LiveGraph(Graph.fromRelations({ "user:rates:item": { src: ["a", "b", "c"], dst: [0, 1, 2] } }));
  live.removeNodes([0, 1], "user");
  live.removeNodes([1], "item");
  const merged = live.snapshot().toHomogeneous();
  expect(merged.labelsOf(range(6))).toEqual(["", "", "user:c", "item:0", "", "item:2"]);
  expect([...merged.idsOf(["item:2"])]).toEqual([5]);
  expect(negativesOf(merged)).toEqual([2, 3, 5]);
});

test("splits, embeddings and coarsening take a removed node for one with no edges", async () => {
  const graph = Graph.fromBytes(saved);
  expect(sorted(splitEdges(graph, { shares: [0.5, 0.5], seed: 1 }).flatMap((ids) => [...ids]))).toEqual([2, 3, 4, 6]);
  const { vectors } = await embedNodes(graph, { dim: 4, walk: { length: 4 }, seed: 1 });
  expect(range(6).filter((id) => vectors.subarray(4 * id, 4 * id + 4).some(Boolean))).toEqual(PRESENT);
  const [{ parents }] = coarsen(graph, { weights: "w", seed: 1 });
  expect(parents.filter((parent) => parent === parents[1])).toHaveLength(1);
});

test.each([0, 1])("a loader with %i workers never draws a removed node", async (workers) => {
  const negatives = { count: 200, filter: false };
  const settings = { sampler: "neighbors", options: { fanouts: [1] }, negatives, batchSize: 1, workers, seed: 1 };
  const loader = new LinkLoader(Graph.fromBytes(saved), { ids: [2] }, settings);
  const seen = [];
  for await (const { sample } of loader.epoch(0)) seen.push(sorted(sample.nodes));
  await loader.close();
  expect(seen).toEqual([PRESENT]);
});

test("the command leaves removed nodes out, but for NPY's row per id", () => {
  const firstFields = (args) =>
    run(args)
      .trimEnd()
      .split("\n")
      .map((line) => line.split(/[ ,]/)[0])
      .join();
  expect(firstFields("walks ring.hopkit --length 2")).toBe("a,c,d,e,f");
  expect(firstFields("coarsen ring.hopkit")).toBe("node,a,c,d,e,f");
  expect(firstFields("embed ring.hopkit --dim 2 --length 2")).toBe("5,a,c,d,e,f");
  run("embed ring.hopkit --dim 2 --length 2 -o vectors.npy");
  expect(readFileSync(path("vectors.npy"), "latin1")).toContain("(6, 2)");
  expect(run("info ring.hopkit")).toContain("node: 6 (a, c, d, ...), of which 1 removed");
  expect(attempt("walks ring.hopkit --length 2 --roots secret").stderr).toContain("is not a node");
});
