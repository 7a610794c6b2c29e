import {
  connectNodes,
  findCommunities,
  findComponents,
  findPath,
  type Graph,
  type Homogeneous,
  randomWalk,
} from "../../index.js";
import { type Case, wholeGraph } from "../case.js";
import { rootBatches } from "../inputs.js";
import { village } from "./relevance.js";

/** Each query gets the five nodes of a walk, which are as near each other on a graph of any size. */
function onNearNodes(run: (graph: Graph<Homogeneous>, nodes: Int32Array) => unknown): Case {
  return {
    unit: "queries",
    prepare(inputs) {
      const graph = inputs.social();
      const ids = rootBatches(graph.numEdges() >> 1, 1);
      return (seed) => {
        run(graph, randomWalk(graph, graph.endpoints(ids(seed)).src, { length: 4, seed }).traces);
        return 1;
      };
    },
  };
}

export const structureCases: Record<string, Case> = {
  communities: wholeGraph(village, (graph, seed) => findCommunities(graph, { seed })),
  components: wholeGraph((inputs) => inputs.social(), findComponents),
  paths: onNearNodes((graph, nodes) => findPath(graph, [nodes[0]], [nodes[3]])),
  connect: onNearNodes((graph, nodes) => connectNodes(graph, [nodes[0], nodes[2], nodes[4]])),
};
