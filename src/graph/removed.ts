import type { GraphCall } from "./graph-call.js";
import type { NodeType } from "./layout.js";
import type { Store } from "./store.js";

/** Tells which nodes of a type a live graph has removed. Valid until the graph is next used. */
export function isRemovedIn(store: Store, { start }: NodeType): (id: number) => boolean {
  const bits = store.layout.removed && store.view(store.layout.removed);
  return bits ? (id) => ((bits[(start + id) >> 3] >> ((start + id) & 7)) & 1) === 1 : () => false;
}

/** Of a packed graph, whose offsets and sources are in range. */
export function hasEdgeAtRemovedNode(call: GraphCall): boolean {
  const { removed, offsets, sources, numNodes } = call.layout;
  if (!removed) return false;
  const [bits, begins, from] = [call.viewOf(removed), call.viewOf(offsets), call.viewOf(sources)];
  const isRemoved = (node: number): boolean => ((bits[node >> 3] >> (node & 7)) & 1) === 1;
  for (let node = 0; node < numNodes; node++) if (isRemoved(node) && begins[node] < begins[node + 1]) return true;
  for (let at = 0; at < from.length; at++) if (isRemoved(from[at])) return true;
  return false;
}
