// Weighted steps in constant time: Vose, "A Linear Algorithm for Generating Random Numbers with a Given
// Distribution" (1991). A step picks a slot uniformly, and a coin then keeps it or takes its alias.

import { prefetch } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, Slice, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE } from "../graph/graph";
import { OutEdges } from "../graph/out-edges";
import { Weights } from "../graph/weights";

const COIN_RANGE: f64 = 4294967296;

/** By slot: the alias in the high half, and in the low half the chance of keeping the slot, out of 2^32. */
@unmanaged
export class AliasTable {
  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  prefetch(slots: Ids, count: i32): void {
    prefetch(changetype<Slice<i64>>(this), slots, count);
  }

  /** NONE if all the node's weights are zero. */
  @inline resolve(slot: i32, coin: u32): i32 {
    const entry = changetype<Slice<u64>>(this)[slot];
    return select<i32>(slot, <i32>(entry >> 32), coin < <u32>entry);
  }

  @inline set(slot: i32, keep: f64, alias: i32): void {
    const threshold = <u64>min(max(keep, 0) * COIN_RANGE, COIN_RANGE - 1);
    changetype<Slice<u64>>(this)[slot] = ((<u64>alias) << 32) | threshold;
  }

  /** Sets `count` slots from `begin` to draw in proportion to `shares`. It overwrites those, and as many of `work`. */
  fill(begin: i32, shares: Slice<f64>, count: i32, work: Ids): void {
    let total: f64 = 0;
    let heaviest = 0;
    for (let i = 0; i < count; i++) {
      total += shares[i];
      if (shares[i] > shares[heaviest]) heaviest = i;
    }
    if (total === 0) {
      for (let i = 0; i < count; i++) this.set(begin + i, 0, NONE);
      return;
    }

    // Slots with less than an even share stack up from the front, and the others from the back.
    let numSmall = 0;
    let firstLarge = count;
    for (let i = 0; i < count; i++) {
      shares[i] = (shares[i] / total) * count;
      if (shares[i] < 1) work[numSmall++] = i;
      else work[--firstLarge] = i;
    }
    while (numSmall > 0 && firstLarge < count) {
      const small = work[--numSmall];
      const large = work[firstLarge];
      this.set(begin + small, shares[small], begin + large);
      shares[large] = shares[large] + shares[small] - 1;
      if (shares[large] < 1) {
        firstLarge++;
        work[numSmall++] = large;
      }
    }
    // What is left has a full share but for rounding, which goes to an edge that certainly has weight.
    for (let i = 0; i < numSmall; i++) this.set(begin + work[i], shares[work[i]], begin + heaviest);
    for (let i = firstLarge; i < count; i++) this.set(begin + work[i], 1, begin + work[i]);
  }
}

export function allocateAliasTable(edges: OutEdges): AliasTable {
  return changetype<AliasTable>(uninitialized<u64>(edges.numSlots));
}

export function fillAliasTable(graph: Graph, edges: OutEdges, weights: Weights, table: AliasTable): void {
  const sources = graph.sourcesOf(edges.relation);
  const shareList = list<f64>();
  const workList = list<i32>();
  for (let first = sources.start; first < sources.end; first += STRETCH)
    aliasStretch(edges, weights, table, shareList, workList, first, min(first + STRETCH, sources.end));
}

export function refreshAliasTable(
  graph: Graph,
  edges: OutEdges,
  weights: Weights,
  table: AliasTable,
  nodes: Ids,
  count: i32,
): void {
  const shareList = list<f64>();
  const workList = list<i32>();
  for (let i = 0; i < count; i++) {
    if (graph.sourcesOf(edges.relation).has(nodes[i]))
      aliasStretch(edges, weights, table, shareList, workList, nodes[i], nodes[i] + 1);
  }
}

function aliasStretch(
  edges: OutEdges,
  weights: Weights,
  table: AliasTable,
  shareList: List<f64>,
  workList: List<i32>,
  first: i32,
  last: i32,
): void {
  const firstSlot = edges.begin(first);
  if (edges.positions.exists) weights.values.prefetch(edges.positions.from(firstSlot), edges.end(last - 1) - firstSlot);
  for (let node = first; node < last; node++) {
    const begin = edges.begin(node);
    const degree = edges.end(node) - begin;
    const shares = shareList.reserve(degree);
    for (let i = 0; i < degree; i++) shares[i] = weights.at(edges.positionOf(begin + i));
    table.fill(begin, shares, degree, workList.reserve(degree));
  }
}
