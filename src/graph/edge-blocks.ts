import { MEMORY_LIMIT } from "../engine/pages.js";
import type { Address } from "../engine/records.js";
import { graphKernels } from "../kernels.js";
import type { GraphCall, Index } from "./graph-call.js";
import type { Relation } from "./layout.js";

const edgeLists: Index<Address<"ListedEdge">[]> = {
  key: "edge lists",
  build({ kernels, graph }, keep) {
    const lists = keep(() => kernels(graphKernels).allocateEdgeLists(graph));
    kernels(graphKernels).fillEdgeLists(graph, lists);
    return lists;
  },
};

/** Goes through a relation's edges in order of position. `visit` is told each block's size, and how many came before. */
export function visitEdges(
  call: GraphCall,
  relation: Relation,
  visit: (cursor: Address<"EdgeCursor">, count: number, first: number) => void,
): void {
  const { kernels, graph, layout } = call;
  if (relation.count === 0) return;
  // The index only saves time, so a graph that might have no room for it does without.
  const isListed = kernels(graphKernels).isRare(graph, relation.index) && layout.bytes.length < MEMORY_LIMIT / 3;
  const cursor = kernels(graphKernels).createEdgeCursor(
    graph,
    relation.index,
    call.find(isListed ? edgeLists : undefined),
  );
  for (let first = 0; first < relation.count; ) {
    const count = kernels(graphKernels).advanceEdgeCursor(cursor);
    visit(cursor, count, first);
    first += count;
  }
}
