// Compiled, never run: what a typed user may write, and what must not compile.
import {
  type Block,
  Graph,
  gatherFeatures,
  gatherRows,
  type Heterogeneous,
  type Homogeneous,
  type Ids,
  inducedSubgraph,
  type Links,
  LiveGraph,
  type NeighborOptions,
  type NeighborSample,
  type RelationInput,
  randomWalk,
  type Shape,
  type SomeTypes,
  sampleHgt,
  sampleLinks,
  sampleNegatives,
  sampleNeighbors,
  splitEdges,
  toBlocks,
} from "hopkit";
import { readGraph, readTables } from "hopkit/io";
import { LinkLoader, Loader } from "hopkit/loader";

const edges = { src: [0], dst: [0] };
const graph = Graph.fromRelations(
  { "author:writes:paper": edges, "paper:like:paper": { ...edges, undirected: true } },
  { addReverse: true, numNodes: { venue: 1 } },
);
const roots = { paper: [0] };

graph.numNodes("venue");
randomWalk(graph, [0], { metapath: ["writes", "like", "rev_writes"] });
// @ts-expect-error: an undirected relation gets no reverse
graph.numEdges("rev_like");
// @ts-expect-error
sampleHgt(graph, { papr: [0] }, { numSamples: [1] });

declare const unnamed: Record<string, RelationInput>;
Graph.fromRelations(unnamed, { addReverse: true }) satisfies Graph<Heterogeneous>;
Graph.fromRelations(JSON.parse("{}")).numEdges("any");

export const sampleAny = <S extends Shape>(graph: Graph<S>, roots: SomeTypes<S, Ids>) =>
  sampleHgt(graph, roots, { numSamples: [1] });

sampleNeighbors(graph, roots, { fanouts: [1], disjoint: true }).rootOf.author;
// @ts-expect-error
sampleNeighbors(graph, roots, { fanouts: [1] }).rootOf.author;

// @ts-expect-error
new Loader(graph, roots, { sampler: "neighbors", options: { fanouts: { writes: [1], wrote: [1] } }, batchSize: 1 });
// @ts-expect-error
new Loader(graph, roots, { sampler: "hgt", options: { numSamples: [1], disjoint: true }, batchSize: 1 });
// @ts-expect-error
new Loader(graph, roots, { sampler: "hgt", options: { numSamples: [1], seed: 1 }, batchSize: 1 });
new Loader(graph, roots, {
  sampler: "hgt",
  // @ts-expect-error
  options: { numSamples: [1], time: { attribute: "year", untill: 1 } },
  batchSize: 1,
});
// @ts-expect-error
Graph.fromRelations({ "paper:like:paper": { src: [0], dst: [0], undirectd: true } });

const timed = new Loader(graph, roots, {
  sampler: "hgt",
  options: { numSamples: [1], time: { attribute: "year" } },
  batchSize: 1,
});
for await (const { sample } of timed.epoch(0)) sample.times.author;
const disjoint = new Loader(graph, roots, {
  sampler: "neighbors",
  options: { fanouts: [1], disjoint: true },
  batchSize: 1,
});
for await (const { sample } of disjoint.epoch(0)) sample.rootOf.author;
const joint = new Loader(graph, roots, {
  sampler: "neighbors",
  options: { fanouts: [1], disjoint: false },
  batchSize: 1,
});
// @ts-expect-error
for await (const { sample } of joint.epoch(0)) sample.rootOf.author;

// @ts-expect-error
splitEdges(graph, { relation: "wrote", shares: [1] });
// @ts-expect-error
graph.withoutEdges({ wrote: [0] });

const features = { nodes: { paper: { x: new Float32Array(1) } }, edges: { writes: { w: new Uint8Array(1) } } };
const subgraph = sampleHgt(graph, roots, { numSamples: [1] });
const rows = gatherFeatures(graph, subgraph, features);
rows.nodes.paper.x satisfies Float32Array;
rows.edges["paper:rev_writes:author"].w satisfies Uint8Array;
// @ts-expect-error
rows.nodes.author.x;
// @ts-expect-error
gatherFeatures(graph, subgraph, { nodes: { paper: {}, papr: {} } });
const shaped = { values: new Int16Array(2), shape: [1, 2] };
const shapedRows = gatherFeatures(graph, subgraph, { nodes: { paper: { shaped } }, edges: { writes: { shaped } } });
shapedRows.nodes.paper.shaped satisfies Int16Array;
shapedRows.edges["paper:rev_writes:author"].shaped satisfies Int16Array;
gatherRows(shaped, 2, [0]) satisfies Int16Array;
// @ts-expect-error
gatherFeatures(graph, subgraph, { nodes: { paper: { x: { values: shaped.values } } } });
new LiveGraph(graph).removeNodes(["a label"], "paper");
const flat = graph.toHomogeneous();
gatherFeatures(flat, sampleHgt(flat, [0], { numSamples: [1] }), { nodes: { shaped } }).nodes
  .shaped satisfies Int16Array;
gatherFeatures(flat, sampleHgt(flat, [0], { numSamples: [1] }), { nodes: features.nodes.paper }).nodes
  .x satisfies Float32Array;
const fed = new Loader(graph, roots, { sampler: "hgt", options: { numSamples: [1] }, batchSize: 1, features });
for await (const batch of fed.epoch(0)) batch.features.nodes.paper.x satisfies Float32Array;
// @ts-expect-error
for await (const batch of joint.epoch(0)) batch.features;
// @ts-expect-error
new Loader(graph, [0], { sampler: "walks", options: { length: 1 }, batchSize: 1, features });

const user = { source: "users.csv", key: "id" };
const shop = await readTables(
  { user, order: { source: "orders.csv", references: { buyer: "user" } } },
  { addReverse: true },
);
shop.numEdges("user:rev_buyer:order");
// @ts-expect-error
shop.numEdges("seller");
// @ts-expect-error
readTables({ user, order: { source: "orders.csv", references: { buyer: "usr" } } });
// @ts-expect-error
readTables({ user: { source: "users.csv", keys: "id" } });
declare const anyTables: Record<string, { source: string; references?: Record<string, string> }>;
(await readTables(anyTables)).numEdges("any");
type Papers = typeof graph extends Graph<infer S> ? S : never;
const fanouts = [1];
const time = { attribute: "year", until: 1 };

sampleNeighbors(graph, roots, { fanouts, disjoint: true }) satisfies Required<NeighborSample<Papers>>;
sampleNeighbors(graph, roots, { fanouts, time }).rootOf.author;
sampleNeighbors(graph, roots, { fanouts, time: { attribute: ["a", "b"], until: new Date(), window: 1 } }).rootOf.author;
sampleNeighbors(graph, roots, { fanouts, frontier: "all" }).frontier satisfies "all";
sampleNeighbors(graph, roots, { fanouts, frontier: "all", time }).rootOf.author;
declare const whole: Required<NeighborSample<Papers>>;
// @ts-expect-error
whole.frontier;
// @ts-expect-error
sampleNeighbors(graph, roots, { fanouts, time: { ...time, shared: true } }).rootOf.author;
// @ts-expect-error
sampleNeighbors(graph, roots, { fanouts, time: { ...time, shared: Math.random() < 0.5 } }).rootOf.author;
// @ts-expect-error: only links may leave until out
sampleNeighbors(graph, roots, { fanouts, time: { attribute: "year" } });
// @ts-expect-error
sampleNeighbors(graph, roots, { fanouts, time: { attribute: "year", until: 1, stirct: true } });
// @ts-expect-error
sampleNeighbors(graph, roots, { fanouts, exclude: { wrote: [0] } });
// @ts-expect-error
sampleHgt(graph, roots, { numSamples: [1], exclude: { wrote: [0] } });
// @ts-expect-error
inducedSubgraph(graph, roots, { exclude: { wrote: [0] } });
declare const anyOptions: NeighborOptions<Papers>;
sampleNeighbors(graph, roots, anyOptions).rootOf?.author;
const shared = new Loader(graph, roots, {
  sampler: "neighbors",
  options: { fanouts, time: { ...time, shared: true } },
  batchSize: 1,
});
// @ts-expect-error
for await (const { sample } of shared.epoch(0)) sample.rootOf.author;

const [block] = toBlocks(sampleNeighbors(graph, roots, { fanouts, frontier: "all" }));
block.edges["author:writes:paper"].src satisfies Int32Array;
// @ts-expect-error
block.numSrc.papr;
toBlocks(whole)[0].numDst.paper satisfies number;
toBlocks(sampleNeighbors(flat, [0], { fanouts }))[0].numDst satisfies number;
export const layersOf = <S extends Shape>(sample: NeighborSample<S>): Block<S>[] => toBlocks(sample);
// @ts-expect-error
toBlocks(subgraph);

const links = { relation: "writes", ids: [0] } satisfies Links<Papers>;
graph.hasEdges(sampleNegatives(graph, links), "writes") satisfies Uint8Array;
sampleNegatives(flat, flat.endpoints([0]) satisfies Links<Homogeneous>, { corrupt: "either" });
// @ts-expect-error
graph.endpoints([0], "wrote");
// @ts-expect-error
graph.hasEdges(edges, "wrote");
// @ts-expect-error
sampleNegatives(graph, { relation: "wrote", ids: [0] });
// @ts-expect-error
sampleNegatives(graph, { relation: "writes", ids: [0], times: [1] });

const neighbors = { sampler: "neighbors", options: { fanouts } } as const;
const ownTimes = sampleLinks(graph, links, { sampler: "neighbors", options: { fanouts, time: { attribute: "t" } } });
toBlocks(ownTimes.sample)[0].numSrc.paper satisfies number;
ownTimes.sample.rootOf.author;
sampleLinks(graph, links, { sampler: "hgt", options: { numSamples: [1], time } }).sample.times.author;
// @ts-expect-error
sampleLinks(graph, links, neighbors).sample.rootOf.author;
// @ts-expect-error
sampleLinks(graph, links, { ...neighbors, negatives: { count: 1, seed: 1 } });
// @ts-expect-error
sampleLinks(graph, links, { ...neighbors, hdie: false });
// @ts-expect-error
sampleLinks(graph, links, { sampler: "hgt", options: { fanouts } });
// @ts-expect-error
sampleLinks(graph, links, { sampler: "neighbors", options: { fanouts: { writes: [1], wrote: [1] } } });

for await (const batch of new LinkLoader(graph, links, { ...neighbors, batchSize: 1, features }).epoch(0)) {
  batch.pairs.labels satisfies Float32Array;
  batch.features.nodes.paper.x satisfies Float32Array;
  toBlocks(batch.sample)[0].numDst.author satisfies number;
}
// @ts-expect-error
new LinkLoader(graph, { relation: "wrote", ids: [0] }, { ...neighbors, batchSize: 1 });
// @ts-expect-error
new LinkLoader(graph, links, { ...neighbors, negatives: { count: 1, corupt: "src" }, batchSize: 1 });

const live = new LiveGraph(graph);
live.addNodes(["ann"], { type: "author" }) satisfies Int32Array;
live.removeEdges(live.addEdges({ src: ["ann"], dst: [0] }, "writes"), "rev_writes");
sampleNeighbors(live, roots, { fanouts }).nodes.author satisfies Int32Array;
sampleLinks(live, links, neighbors).sample.nodes.paper satisfies Int32Array;
sampleNeighbors(new LiveGraph(flat), [0], { fanouts }).nodes satisfies Int32Array;
live.snapshot() satisfies typeof graph;
// @ts-expect-error
live.addNodes(1, { type: "autor" });
// @ts-expect-error
live.addEdges(edges, "wrote");
// @ts-expect-error
live.removeEdges([0], "wrote");
// @ts-expect-error
live.removeNodes([0], "papr");
// @ts-expect-error
sampleNeighbors(live, { papr: [0] }, { fanouts });
// @ts-expect-error
new LinkLoader(live, links, { ...neighbors, batchSize: 1 });
// @ts-expect-error
splitEdges(live, { relation: "writes", shares: [1] });

const facts = await readGraph("facts.tsv", { relationColumn: 1 });
sampleNeighbors(facts, { node: [0] }, { fanouts }).edges["node:knows:node"].src satisfies Int32Array;
facts.numEdges("knows") satisfies number;
// @ts-expect-error
sampleNeighbors(facts, [0], { fanouts });
