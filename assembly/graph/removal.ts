// Takes edges out of a graph: first marks their positions in the old graph, then copies the others to the new one.
import { Bitset } from "../core/bitset";
import { Table } from "../engine/list";
import { Ids, Slice, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "./graph";

/** The ids to take out of one relation, which its mirror shares. */
@unmanaged
export class Removal {
  /** A bit for each value of `id & mask`, so that a few ids from a wide range take little room. */
  bits: Bitset;
  mask: i32;
  /** The ids in ascending order. Absent if the mask cuts no id short, so that the bits say all. */
  sorted: Ids;
  count: i32;
  /** The result: how many edges had these ids. */
  numRemoved: i32;

  @inline has(id: i32): bool {
    return this.bits.at(id & this.mask) !== 0 && (!this.sorted.exists || this.lists(id));
  }

  private lists(id: i32): bool {
    let at = 0;
    for (let size = this.count; size > 1; size -= size >> 1) if (this.sorted[at + (size >> 1)] <= id) at += size >> 1;
    return this.sorted[at] === id;
  }
}

export function hashRemovedIds(ids: Ids, count: i32, mask: i32): Bitset {
  const bits = changetype<Bitset>(zeros<i32>((mask >> 5) + 1));
  for (let i = 0; i < count; i++) bits.add(ids[i] & mask);
  return bits;
}

/**
 * Edges that are marked already go too. Leaves the removed positions in the marks, and each column's new end in the node
 * table, for the host to clear.
 */
export function markRemoved(graph: Graph, removals: Table<Removal>): void {
  for (let first = 0, kept = 0; first < graph.numNodes; first += STRETCH)
    kept = markRemovedStretch(graph, removals, kept, first, min(first + STRETCH, graph.numNodes));
}

function markRemovedStretch(graph: Graph, removals: Table<Removal>, kept: i32, first: i32, last: i32): i32 {
  for (let node = first; node < last; node++) {
    for (let at = graph.begins[node], end = graph.ends[node]; at < end; at++) {
      const removal = removals[graph.relationAt(at)];
      if (removal.has(graph.edgeIds[at]) || graph.marks.at(at)) {
        graph.marks.add(at);
        removal.numRemoved++;
      } else kept++;
    }
    graph.nodeTable[node] = kept;
  }
  return kept;
}

/** Closes up `count` items of 2, 4 or 8 bytes over those that are marked. Returns how many are left. */
export function dropMarked(items: Slice<u8>, itemBytes: i32, count: i32, marks: Bitset): i32 {
  if (itemBytes === 2) return closeUp(changetype<Slice<u16>>(items), count, marks);
  if (itemBytes === 4) return closeUp(changetype<Ids>(items), count, marks);
  return closeUp(changetype<Slice<i64>>(items), count, marks);
}

function closeUp<T>(items: Slice<T>, count: i32, marks: Bitset): i32 {
  let kept = 0;
  for (let i = 0; i < count; i++) {
    items[kept] = items[i];
    kept += 1 - marks.at(i);
  }
  return kept;
}
