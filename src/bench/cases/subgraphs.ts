import {
  type Homogeneous,
  type NeighborOptions,
  relabelOneHop,
  sampleHgt,
  sampleNeighbors,
  toBlocks,
} from "../../index.js";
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

function neighbors(numRoots: number, options: NeighborOptions<Homogeneous>): Case {
  return {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.social();
      const roots = rootBatches(graph.numNodes(), numRoots);
      return (seed) => countEdges(sampleNeighbors(graph, roots(seed), { ...options, seed }));
    },
  };
}

export const subgraphCases: Record<string, Case> = {
  hgt: hgt(1024, Array(4).fill(1024)),
  "hgt-small": hgt(128, Array(6).fill(128)),
  "hgt-one-root": hgt(1, [10, 10]),
  neighbors: neighbors(1024, { fanouts: [15, 10, 5] }),
  "neighbors-one-root": neighbors(1, { fanouts: [10, 10] }),
  "neighbors-weighted": neighbors(1024, { fanouts: [15, 10], weights: "weight" }),
  "neighbors-timed": neighbors(1024, { fanouts: [15, 10], time: { attribute: "weight", until: 0.8 } }),
  labor: neighbors(1024, { fanouts: [15, 10, 5], method: "labor" }),
  "neighbors-hetero": {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.academic();
      const roots = rootBatches(graph.numNodes("paper"), 1024);
      return (seed) => countEdges(sampleNeighbors(graph, { paper: roots(seed) }, { fanouts: [10, 10], seed }));
    },
  },
  blocks: {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.social();
      const roots = rootBatches(graph.numNodes(), 1024);
      return (seed) =>
        toBlocks(sampleNeighbors(graph, roots(seed), { fanouts: [15, 10, 5], frontier: "all", seed })).reduce(
          (sum, block) => sum + countEdges(block),
          0,
        );
    },
  },
  relabel: {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.social();
      const nodes = rootBatches(graph.numNodes(), 10_000);
      return (call) => relabelOneHop(graph, nodes(call)).indices.length;
    },
  },
};
