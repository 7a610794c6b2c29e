// What a small call costs among many graphs, in a large one, and at a hub.
import {
  findCommunities,
  Graph,
  type Homogeneous,
  permutation,
  personalizedPageRank,
  sampleLinks,
  sampleNeighbors,
} from "hopkit";
import { randomEdges } from "../../bench/meters.js";
import { checkCost } from "../support/costs.js";

/** Each round samples from 100 graphs, or 100 times from the first few. The time order is an index as large as the graph. */
function roundOn(numGraphs: number, numEdges: number): () => void {
  const numNodes = numEdges / 20;
  const edges = { ...randomEdges(numNodes, numEdges), attributes: { t: Float32Array.from(permutation(numEdges)) } };
  const graphs = Array.from({ length: numGraphs }, () => Graph.fromEdges(edges, { numNodes }));
  const options = { fanouts: [10, 10], time: { attribute: "t", until: numEdges } };
  const sample = (graph: Graph<Homogeneous>): unknown => sampleNeighbors(graph, edges.dst.subarray(0, 8), options);
  // A graph is copied and indexed at most twice.
  for (const graph of [...graphs, ...graphs]) sample(graph);
  let next = 0;
  return () => {
    for (let i = 0; i < 100; i++) sample(graphs[next++ % numGraphs]);
  };
}

for (const [numGraphs, numEdges] of [
  [2000, 5000],
  [40, 250_000],
  [240, 250_000],
]) {
  await checkCost(`${numGraphs} graphs of ${numEdges} edges, used in turn, against 4 of them`, 4, () => {
    const awkward = roundOn(numGraphs, numEdges);
    return { plain: roundOn(4, numEdges), awkward };
  });
}

await checkCost("PageRank from one root, among 10M nodes against 100,000", 4, () => {
  const rankAmong = (numNodes: number): (() => unknown) => {
    const graph = Graph.fromEdges(randomEdges(numNodes, 10 * numNodes), { numNodes });
    let root = 0;
    return () => personalizedPageRank(graph, [root++ % numNodes], { tolerance: 1e-4 });
  };
  return { plain: rankAmong(100_000), awkward: rankAmong(10_000_000) };
});

// Node 0 has a million edges, and node 1 the last 100.
const src = new Int32Array(1_000_100).map((_, id) => 2 + id);
const withHub = Graph.fromEdges({ src, dst: src.map((_, id) => Number(id >= 1e6)) }, { undirected: true });
const fanouts = [10];
for (const [what, call] of Object.entries<(node: number, id: number) => unknown>({
  excluding: (node, id) => sampleNeighbors(withHub, [node], { fanouts, exclude: [id] }),
  hiding: (_, id) => sampleLinks(withHub, { ids: [id] }, { sampler: "neighbors", options: { fanouts }, negatives: {} }),
}))
  await checkCost(`${what} an edge of a hub of 1M, against one of a node of 100`, 2, () => ({
    plain: () => call(1, 1_000_050),
    awkward: () => call(0, 500_000),
  }));

await checkCost("communities of a chain of 300,000 rising weights, against falling ones", 3, () => {
  const src = new Int32Array(300_000).map((_, id) => id);
  const dst = src.map((id) => id + 1);
  const findWith = (weight: Int32Array): (() => unknown) => {
    const chain = Graph.fromEdges({ src, dst, attributes: { weight } });
    return () => findCommunities(chain, { weights: "weight", resolution: 0, seed: 1 });
  };
  return { plain: findWith(dst.toReversed()), awkward: findWith(dst) };
});
