// The lazy indexes of a relation's edges by source.
import { NONE } from "../engine/records.js";
import { graphKernels, walkKernels } from "../kernels.js";
import type { Index } from "./graph-call.js";
import type { EdgeAttribute, Layout, Relation } from "./layout.js";

/** Each node's targets in ascending order. The edges' positions, which lead to their ids and attributes, double its size. */
export function sortedOutEdges({ index }: Pick<Relation, "index">, withPositions = true): Index<"OutEdges"> {
  return {
    key: `sorted ${withPositions ? "out-edges" : "targets"} ${index}`,
    build({ kernels, graph }, keep) {
      const edges = keep(() => kernels(graphKernels).allocateOutEdges(graph, index, withPositions));
      kernels(graphKernels).transpose(graph, edges);
      return edges;
    },
  };
}

/** With the relation's own attributes, and fit for finding the edges between two nodes. */
export function ownOutEdges(layout: Layout, relation: Relation): Index<"OutEdges"> {
  return layout.isLive ? mirroredOutEdges(relation) : sortedOutEdges(relation);
}

/** For steps along a relation, which go by `weights` if it has them. */
export function outEdges(
  layout: Layout,
  relation: Relation,
  weights: EdgeAttribute | undefined,
  withPositions = false,
): Index<"OutEdges"> {
  if (layout.isLive) return mirroredOutEdges(relation);
  if (weights?.relations.has(relation.index)) return sortedOutEdges(relation);
  // The columns of the relation's mirror serve, though in no order, and without its own attributes.
  return relation.mirror === null ? sortedOutEdges(relation, withPositions) : mirroredOutEdges(relation);
}

function mirroredOutEdges({ index }: Pick<Relation, "index">): Index<"OutEdges"> {
  return {
    key: `mirrored out-edges ${index}`,
    build: ({ kernels, graph }, keep) => keep(() => kernels(graphKernels).mirroredOutEdges(graph, index)),
    refresh: ({ kernels, graph }, ...stale) => kernels(graphKernels).refreshOutEdges(graph, ...stale),
  };
}

/** Of all relations together, by global id. An index for each would cost relations × nodes. */
export function allOutEdges({ types, relations, isLive }: Layout, isWeighted: boolean): Index<"OutEdges"> | undefined {
  // A live graph stores each node's out-edges among its runs.
  if (isLive) return undefined;
  // The index of one relation has bounds only for its source type.
  const all = relations.length === 1 && types.length === 1 ? relations[0] : { index: NONE };
  return isWeighted || relations.some(({ mirror }) => mirror === null)
    ? sortedOutEdges(all, isWeighted)
    : mirroredOutEdges(all);
}

/** Rules out most pairs of nodes that the relation does not join. Either kind of its sorted out-edges will do. */
export function edgeFilter(relation: Relation, sorted: Index<"OutEdges">): Index<"EdgeFilter"> {
  return {
    key: `edge filter ${relation.index}`,
    build(call, keep) {
      const edges = call.find(sorted);
      const filter = keep(() => call.kernels(walkKernels).allocateEdgeFilter(edges));
      call.kernels(walkKernels).fillEdgeFilter(call.graph, edges, filter);
      return filter;
    },
  };
}
