// Relabelling through the node table, which holds the row of each node in a list, plus one.
import { addToAll, prefetch } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids } from "../engine/slice";
import { Graph } from "./graph";

/** Table entries that fit the L1 cache together. */
export const RELABEL_BLOCK: i32 = 256;

/** Turns each of `ids` into its row in `nodes`, which gains the ids it lacks in the order they are first seen. */
export function relabel(nodeTable: Ids, nodes: List<i32>, ids: Ids, count: i32): void {
  for (let first = 0; first < count; first += RELABEL_BLOCK) {
    const last = min(first + RELABEL_BLOCK, count);
    prefetch(nodeTable, ids.from(first), last - first);
    const data = nodes.reserve(last - first);
    let length = nodes.length;
    for (let i = first; i < last; i++) {
      const node = ids[i];
      const known = nodeTable[node];
      data[length] = node;
      length += i32(known === 0);
      const entry = select<i32>(known, length, known);
      nodeTable[node] = entry;
      ids[i] = entry - 1;
    }
    nodes.length = length;
  }
}

export function enterRows(nodeTable: Ids, nodes: List<i32>): void {
  const data = nodes.data;
  for (let row = 0, count = nodes.length; row < count; row++) nodeTable[data[row]] = row + 1;
}

export function clearEntries(nodeTable: Ids, nodes: List<i32>): void {
  const data = nodes.data;
  for (let row = 0, count = nodes.length; row < count; row++) nodeTable[data[row]] = 0;
}

/** `nodes` must hold every node of the type that has an entry. */
export function clearType(graph: Graph, type: i32, nodes: List<i32>): void {
  const range = graph.types[type];
  // Wiping a cache line in order is so much cheaper than at random that a large sample wipes them all.
  if (nodes.length > range.count >> 4) graph.nodeTable.from(range.start).clear(range.count);
  else clearEntries(graph.nodeTable, nodes);
}

/** Takes over the host's array of ids within a type as a list of global ids. */
export function adoptNodes(graph: Graph, type: i32, ids: Ids, count: i32, nodes: List<i32> = list<i32>()): List<i32> {
  addToAll(ids, count, graph.types[type].start);
  nodes.data = ids;
  nodes.length = count;
  nodes.capacity = count;
  return nodes;
}
