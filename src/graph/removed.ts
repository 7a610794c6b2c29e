import type { NodeType } from "./layout.js";
import type { Store } from "./store.js";

/** Tells which nodes of a type a live graph has removed. Valid until the graph is next used. */
export function isRemovedIn(store: Store, { start }: NodeType): (id: number) => boolean {
  const bits = store.layout.removed && store.view(store.layout.removed);
  return bits ? (id) => ((bits[(start + id) >> 3] >> ((start + id) & 7)) & 1) === 1 : () => false;
}
