import { type Graph, type Homogeneous, sampleLinks, sampleNegatives } from "../../index.js";
import { type Case, countEdges } from "../case.js";
import { rootBatches } from "../inputs.js";

function onEdges(unit: string, run: (graph: Graph<Homogeneous>, ids: Int32Array, seed: number) => number): Case {
  return {
    unit,
    prepare(inputs) {
      const graph = inputs.social();
      // Each id of an undirected graph is stored at most twice.
      const ids = rootBatches(graph.numEdges() >> 1, 1024);
      return (seed) => run(graph, ids(seed), seed);
    },
  };
}

function links(time?: { attribute: string }): Case {
  const options = { sampler: "neighbors", options: { fanouts: [10, 10], time }, negatives: {} } as const;
  return onEdges("edges", (graph, ids, seed) => countEdges(sampleLinks(graph, { ids }, { ...options, seed }).sample));
}

export const linkCases: Record<string, Case> = {
  links: links(),
  "links-timed": links({ attribute: "weight" }),
  negatives: onEdges("pairs", (graph, ids, seed) => sampleNegatives(graph, { ids }, { count: 32, seed }).src.length),
  "find-edges": onEdges("edges", (graph, ids) => graph.hasEdges(graph.endpoints(ids)).length),
};
