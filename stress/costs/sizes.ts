// What a sample costs when many small graphs are used in turn.
import { Graph, type Homogeneous, permutation, sampleNeighbors } from "hopkit";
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
