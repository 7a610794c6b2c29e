import {
  coarsen,
  Graph,
  gatherFeatures,
  matchNeighbors,
  permutation,
  sampleNeighbors,
  splitEdges,
} from "../../index.js";
import { type Case, wholeGraph } from "../case.js";
import { rootBatches } from "../inputs.js";

function matching(weights: string | undefined): Case {
  return {
    unit: "nodes",
    prepare(inputs) {
      const graph = inputs.social();
      return (seed) => matchNeighbors(graph, { weights, seed }).length;
    },
  };
}

export const graphCases: Record<string, Case> = {
  shuffle: { unit: "items", prepare: (inputs) => (seed) => permutation(inputs.sized(2_500_000), { seed }).length },
  matching: matching(undefined),
  "matching-weighted": matching("weight"),
  coarsen: wholeGraph(
    (inputs) => inputs.social(),
    (graph, seed) => coarsen(graph, { weights: "weight", seed }),
  ),
  "split-edges": wholeGraph(
    (inputs) => inputs.social(),
    (graph, seed) => splitEdges(graph, { shares: [0.8, 0.1, 0.1], seed }),
  ),
  "without-edges": wholeGraph(
    (inputs) => inputs.social(),
    (graph) => graph.withoutEdges(new Int32Array(graph.numEdges() / 20).map((_, i) => 9 * i)),
  ),
  "to-homogeneous": wholeGraph(
    (inputs) => inputs.academic(),
    (graph) => graph.toHomogeneous(),
  ),
  features: {
    unit: "rows",
    prepare(inputs) {
      const graph = inputs.social();
      const nodes = { x: new Float32Array(100 * graph.numNodes()).fill(1) };
      const sample = sampleNeighbors(graph, rootBatches(graph.numNodes(), 256)(0), { fanouts: [15, 10], seed: 1 });
      return () => gatherFeatures(graph, sample, { nodes }).nodes.x.length / 100;
    },
  },
  build: {
    unit: "edges",
    prepare(inputs) {
      const edges = inputs.socialEdges();
      return () => Graph.fromEdges(edges, { numNodes: inputs.sized(250_000) }).numEdges();
    },
  },
  load: {
    unit: "bytes",
    prepare(inputs) {
      const bytes = inputs.academic().toBytes();
      return () => {
        Graph.fromBytes(bytes);
        return bytes.length;
      };
    },
  },
};
