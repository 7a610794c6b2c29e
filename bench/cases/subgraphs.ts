import { relabelOneHop, sampleHgt } from "../../src/index.js";
import { type Case, countEdges } from "../case.js";
import { rootBatches } from "../inputs.js";

function hgt(numRoots: number, numSamples: number[]): Case {
  return {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.academic();
      const roots = rootBatches(graph.numNodes("paper"), numRoots);
      return (seed) => countEdges(sampleHgt(graph, { paper: roots(seed) }, { numSamples, seed }));
    },
  };
}

export const subgraphCases: Record<string, Case> = {
  hgt: hgt(1024, Array(4).fill(1024)),
  "hgt-small": hgt(128, Array(6).fill(128)),
  "hgt-one-root": hgt(1, [10, 10]),
  relabel: {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.social();
      const nodes = rootBatches(graph.numNodes(), 10_000);
      return (call) => relabelOneHop(graph, nodes(call)).indices.length;
    },
  },
};
