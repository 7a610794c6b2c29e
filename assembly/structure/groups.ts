import { RadixOrder } from "../core/radix-order";
import { Ids, record, uninitialized, zeros } from "../engine/slice";
import { NONE } from "../graph/graph";

/** A partition of nodes into groups that are numbered by falling size, and then by their first nodes. */
@unmanaged
export class Groups {
  /** By global id. A removed or spare id has NONE. */
  groupOf: Ids;
  count: i32;
  sizes: Ids;
}

/** Takes over `labels`, each of which is NONE or below `numNodes`. */
export function numberBySize(labels: Ids, numNodes: i32): Groups {
  const numberOf = zeros<i32>(numNodes);
  // Inverted, so that they sort from the largest.
  const sizes = zeros<i32>(numNodes);
  let count = 0;
  for (let node = 0; node < numNodes; node++) {
    if (labels[node] === NONE) continue;
    if (numberOf[labels[node]] === 0) numberOf[labels[node]] = ++count;
    labels[node] = numberOf[labels[node]] - 1;
    sizes[labels[node]] -= 1;
  }
  const order = RadixOrder.create(count);
  order.sortBy(sizes);
  const groups = record<Groups>();
  groups.groupOf = labels;
  groups.count = count;
  groups.sizes = uninitialized<i32>(count);
  for (let rank = 0; rank < count; rank++) {
    numberOf[order.items[rank]] = rank;
    groups.sizes[rank] = -sizes[order.items[rank]];
  }
  for (let node = 0; node < numNodes; node++) if (labels[node] !== NONE) labels[node] = numberOf[labels[node]];
  return groups;
}
