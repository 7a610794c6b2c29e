import { coarsen, Graph, matchNeighbors, permutation } from "../../index.js";
import type { Case } from "../case.js";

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
  coarsen: {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.social();
      return (seed) => {
        coarsen(graph, { weights: "weight", seed });
        return graph.numEdges();
      };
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
