import { randomWalk, samplePinSage, type WalkOptions } from "../../index.js";
import type { Case } from "../case.js";
import { rootBatches } from "../inputs.js";

function walks(options: Omit<WalkOptions, "metapath">, metapath?: string[]): Case {
  return {
    unit: "steps",
    prepare(inputs) {
      const graph: Parameters<typeof randomWalk>[0] = metapath ? inputs.academic() : inputs.social();
      const roots = rootBatches(graph.numNodes(graph.nodeTypes[0]), 10_000);
      return (seed) => {
        const { traces, width } = randomWalk(graph, roots(seed), { length: 80, ...options, metapath, seed });
        return (traces.length / width) * (width - 1);
      };
    },
  };
}

export const walkCases: Record<string, Case> = {
  walks: walks({}),
  "walks-weighted": walks({ weights: "weight" }),
  node2vec: walks({ p: 0.5, q: 2 }),
  "node2vec-extreme": walks({ p: 1e6, q: 1e6, length: 8 }),
  metapath: walks({}, ["writes", "has_topic", "rev_has_topic", "rev_writes"]),
  pinsage: {
    unit: "roots",
    prepare(inputs) {
      const graph = inputs.ratings();
      const roots = rootBatches(graph.numNodes("item"), 1024);
      const options = {
        metapath: ["rev_rates", "rates"],
        numTraversals: 3,
        stopProb: 0.5,
        numWalks: 200,
        numNeighbors: 10,
      };
      return (seed) => samplePinSage(graph, roots(seed), { ...options, seed }).offsets.length - 1;
    },
  },
};
