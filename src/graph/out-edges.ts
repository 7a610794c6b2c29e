// The lazy indexes of a relation's edges by source.
import type { Index } from "./graph-call.js";
import type { Relation } from "./layout.js";

/** Each node's targets in ascending order, with their edges' positions. */
export function sortedOutEdges({ index }: Relation): Index<"OutEdges"> {
  return {
    key: `sorted out-edges ${index}`,
    build({ kernels, graph }, keep) {
      const edges = keep(() => kernels.allocateOutEdges(graph, index));
      kernels.transpose(graph, edges);
      return edges;
    },
  };
}

/** In any order, and not for use with weights. The columns of the relation's mirror serve, if it has one. */
export function outEdges(relation: Relation): Index<"OutEdges"> {
  if (relation.mirror === null) return sortedOutEdges(relation);
  return {
    key: `mirrored out-edges ${relation.index}`,
    build: ({ kernels, graph }, keep) => keep(() => kernels.mirroredOutEdges(graph, relation.index)),
  };
}

/** Rules out most pairs of nodes that the relation does not join. */
export function edgeFilter(relation: Relation): Index<"EdgeFilter"> {
  return {
    key: `edge filter ${relation.index}`,
    build(call, keep) {
      const edges = call.find(sortedOutEdges(relation));
      const filter = keep(() => call.kernels.allocateEdgeFilter(edges));
      call.kernels.fillEdgeFilter(call.graph, edges, filter);
      return filter;
    },
  };
}
