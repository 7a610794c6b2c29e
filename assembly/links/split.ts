// Splits a relation's edges into parts. Each edge gets a key of two words, which is its time or its group's place in a
// random order. The edges are sorted by that, and cut only between different keys.
import { RadixOrder } from "../core/radix-order";
import { Random } from "../core/random";
import { countsToStarts, fillAscending } from "../core/staging";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { NONE, Values } from "../graph/graph";
import { permuteRange } from "../shuffle/permutation";

@unmanaged
export class Split {
  count: i32;
  ids: Ids;
  /** The edges' ends at first, and then their keys. */
  low: Ids;
  high: Ids;
  order: RadixOrder;
}

/** Takes over the arrays, which are in order of target. Of an undirected edge, one direction is enough. */
export function createSplit(src: Ids, dst: Ids, ids: Ids, count: i32, isUndirected: bool): Split {
  if (isUndirected) {
    let kept = 0;
    for (let edge = 0; edge < count; edge++) {
      src[kept] = src[edge];
      dst[kept] = dst[edge];
      ids[kept] = ids[edge];
      kept += i32(src[edge] <= dst[edge]);
    }
    count = kept;
  }
  const split = record<Split>();
  split.count = count;
  split.ids = ids;
  split.low = src;
  split.high = dst;
  split.order = RadixOrder.create(count);
  return split;
}

/** `times` goes by id. Returns an id that has no time, or NONE. */
export function keyByTime(split: Split, times: Values): i32 {
  for (let edge = 0; edge < split.count; edge++) {
    const time = times.at(split.ids[edge]);
    if (isNaN(time)) return split.ids[edge];
    // Flipped so, a float's bits rise with it.
    const bits = reinterpret<i64>(time === 0 ? 0 : time);
    const key = bits ^ ((bits >> 63) | i64.MIN_VALUE);
    split.low[edge] = <i32>key;
    split.high[edge] = <i32>(key >> 32);
  }
  split.order.sortBy(split.ids);
  return NONE;
}

/**
 * Edges that join the same two nodes, or that share an id, get the same key. `mayBeTurned` if a pair may be
 * listed either way round.
 */
export function keyAtRandom(split: Split, mayBeTurned: bool, seed: f64): void {
  const count = split.count;
  const low = split.low;
  const high = split.high;
  for (let edge = 0; mayBeTurned && edge < count; edge++) {
    const source = low[edge];
    low[edge] = min(source, high[edge]);
    high[edge] = max(source, high[edge]);
  }
  const parents = uninitialized<i32>(count);
  fillAscending(parents, count, 0);
  if (mayBeTurned) split.order.sortBy(high);
  split.order.sortBy(low);
  joinEqual(split.order, low, high, parents);
  split.order.sortBy(split.ids);
  joinEqual(split.order, split.ids, split.ids, parents);

  permuteRange(Random.seeded(seed), high, 0, count);
  for (let edge = 0; edge < count; edge++) low[edge] = high[rootOf(parents, edge)];
  high.clear(count);
}

/** Union and find with path halving: Tarjan and van Leeuwen, "Worst-Case Analysis of Set Union Algorithms" (1984). */
function rootOf(parents: Ids, edge: i32): i32 {
  while (parents[edge] !== edge) {
    parents[edge] = parents[parents[edge]];
    edge = parents[edge];
  }
  return edge;
}

function joinEqual(order: RadixOrder, low: Ids, high: Ids, parents: Ids): void {
  const edges = order.items;
  for (let i = 1; i < order.count; i++) {
    if (!haveSameKey(low, high, edges[i - 1], edges[i])) continue;
    const root = rootOf(parents, edges[i]);
    parents[root] = rootOf(parents, edges[i - 1]);
  }
}

function haveSameKey(low: Ids, high: Ids, edge: i32, other: i32): bool {
  return low[edge] === low[other] && high[edge] === high[other];
}

/**
 * Cuts edges that are keyed and in order of id. `bounds` are the running totals of the shares, the last being 1. Returns
 * the distinct ids, part after part and rising within each. `ends`, which starts as zeros, gets where each part ends.
 */
export function cutSplit(split: Split, bounds: Slice<f64>, numParts: i32, ends: Ids): Ids {
  const order = split.order;
  const ids = split.ids;
  const byId = uninitialized<i32>(split.count);
  let count = 0;
  for (let i = 0; i < split.count; i++) {
    const edge = order.items[i];
    if (count === 0 || ids[edge] !== ids[byId[count - 1]]) byId[count++] = edge;
  }
  order.count = count;
  order.items.copyFrom(byId, count);
  order.sortBy(split.low);
  order.sortBy(split.high);

  const edges = order.items;
  const partOf = split.low;
  for (let begin = 0, end = 0, part = 0; begin < count; ) {
    while (end < count && haveSameKey(split.low, split.high, edges[begin], edges[end])) end++;
    // A group goes where most of it falls.
    while ((<f64>begin + <f64>end) / 2 >= bounds[part] * count) part++;
    ends[part] += end - begin;
    for (; begin < end; begin++) partOf[edges[begin]] = part;
  }

  const dealt = split.high;
  countsToStarts(ends, numParts, 0);
  for (let i = 0; i < count; i++) {
    const end = ends.from(partOf[byId[i]]);
    dealt[end[0]] = ids[byId[i]];
    end[0] += 1;
  }
  return dealt;
}
