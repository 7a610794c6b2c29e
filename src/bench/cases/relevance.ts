import { embedNodes, Graph, type Homogeneous, personalizedPageRank, recommend } from "../../index.js";
import type { Case } from "../case.js";
import { type Inputs, rootBatches } from "../inputs.js";
import { endpoints } from "../random.js";

/** Small enough for work on every node. */
export function village(inputs: Inputs): Graph<Homogeneous> {
  const numNodes = inputs.sized(20_000);
  const [src, dst] = [1, 2].map((seed) => endpoints(numNodes, 5 * numNodes, 1.1, seed));
  return Graph.fromEdges({ src, dst }, { numNodes, undirected: true });
}

export const relevanceCases: Record<string, Case> = {
  pagerank: {
    unit: "queries",
    prepare(inputs) {
      const graph = inputs.social();
      const roots = rootBatches(graph.numNodes(), 3);
      return (call) => {
        personalizedPageRank(graph, roots(call), { count: 50, tolerance: 1e-5 });
        return 1;
      };
    },
  },
  "pagerank-all": {
    unit: "edges",
    prepare(inputs) {
      const graph = village(inputs);
      const roots = rootBatches(graph.numNodes(), 3);
      return (call) => {
        personalizedPageRank(graph, roots(call), { tolerance: 1e-14 });
        return graph.numEdges();
      };
    },
  },
  // Three steps reach nearly every rating, so the job is roots times edges.
  recommend: {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.ratings();
      const roots = rootBatches(graph.numNodes("user"), 16);
      const metapath = ["rates", "rev_rates", "rates"];
      return (call) => (recommend(graph, roots(call), { metapath }).offsets.length - 1) * graph.numEdges();
    },
  },
  embed: {
    unit: "walks",
    prepare(inputs) {
      const graph = village(inputs);
      return async (seed) => {
        await embedNodes(graph, { walk: { length: 9 }, walksPerNode: 1, window: 5, seed });
        return graph.numNodes();
      };
    },
  },
};
