// Weighted steps in constant time: Vose, "A Linear Algorithm for Generating Random Numbers with a Given
// Distribution" (1991). A step picks a slot uniformly, and a coin then keeps it or takes its alias.

import { prefetch } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, Slice, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE } from "../graph/graph";
import { OutEdges } from "../graph/out-edges";
import { Weights } from "../graph/weights";

/** An even share, in the units of a coin. */
const WHOLE: i64 = 4294967296;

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

  @inline private set(slot: i32, keep: i64, alias: i32): void {
    changetype<Slice<i64>>(this)[slot] = ((<i64>alias) << 32) | keep;
  }

  /** Sets `count` slots from `begin` to draw in proportion to `weights`. It overwrites those, and as many of `work`. */
  fill(begin: i32, weights: Slice<f64>, count: i32, work: Ids): void {
    let total: f64 = 0;
    for (let i = 0; i < count; i++) total += weights[i];
    if (total === 0) {
      for (let i = 0; i < count; i++) this.set(begin + i, 0, NONE);
      return;
    }

    // Slots with less than an even share are listed from the front, and the others from the back.
    const shares = changetype<Slice<i64>>(weights).from(-begin);
    let numSmall = 0;
    for (let i = 0; i < count; i++) {
      const share = <i64>((weights[i] / total) * (<f64>count * <f64>WHOLE));
      shares[begin + i] = share;
      work[numSmall] = begin + i;
      work[count - 1 - i + numSmall] = begin + i;
      numSmall += i32(share < WHOLE);
      // A slot that is left over has an even share but for rounding, and stays its own alias.
      this.set(begin + i, 0, begin + i);
    }
    if (numSmall === count) return;

    // A large slot tops up small ones until it is small itself, and the next large one then tops it up.
    let large = work[numSmall];
    let rest = shares[large];
    for (let nextSmall = 0, nextLarge = numSmall + 1; ; ) {
      const isSpent = i32(rest < WHOLE);
      const next = select<i32>(nextLarge, nextSmall, isSpent);
      if (next === select<i32>(count, numSmall, isSpent)) return;
      const slot = work[next];
      const giver = select<i32>(slot, large, isSpent);
      this.set(select<i32>(large, slot, isSpent), select<i64>(rest, shares[slot], isSpent), giver);
      rest += shares[slot] - WHOLE;
      large = giver;
      nextLarge += isSpent;
      nextSmall += 1 - isSpent;
    }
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
  const isTransposed = edges.positions.exists;
  if (isTransposed) {
    const count = edges.end(last - 1) - firstSlot;
    weights.gather(shareList.reserve(count), edges.positions.from(firstSlot), count);
  }
  for (let node = first; node < last; node++) {
    const begin = edges.begin(node);
    const degree = edges.end(node) - begin;
    if (!isTransposed) weights.copyTo(shareList.reserve(degree), begin, degree);
    table.fill(begin, shareList.data.from(isTransposed ? begin - firstSlot : 0), degree, workList.reserve(degree));
  }
}
