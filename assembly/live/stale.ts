// The nodes that have changed since an index was last brought up to date.
import { Bitset } from "../core/bitset";
import { Ids, record, uninitialized, zeros } from "../engine/slice";
import { Graph } from "../graph/graph";
import { Change } from "./change";

@unmanaged
class StaleNodes {
  nodes: Ids;
  count: i32;
  isListed: Bitset;

  add(node: i32): void {
    if (this.isListed.at(node)) return;
    this.isListed.add(node);
    this.nodes[this.count] = node;
    this.count++;
  }
}

export function createStaleNodes(graph: Graph): StaleNodes {
  const stale = record<StaleNodes>();
  stale.nodes = uninitialized<i32>(graph.numNodes);
  stale.isListed = changetype<Bitset>(zeros<i32>((graph.numNodes >> 5) + 1));
  return stale;
}

/** Adds the nodes whose runs changed, and `nodes`, which were added or removed. */
export function markStale(stale: StaleNodes, change: Change, nodes: Ids, count: i32): void {
  for (let i = 0; i < change.numRuns; i++) stale.add(change.runs[i].node);
  for (let i = 0; i < count; i++) stale.add(nodes[i]);
}

export function clearStale(stale: StaleNodes): void {
  for (let i = 0; i < stale.count; i++) stale.isListed.clearAround(stale.nodes[i]);
  stale.count = 0;
}
