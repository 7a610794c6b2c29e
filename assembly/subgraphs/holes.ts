// The slots that a sample must pass over. Numbering only the others "closes" the holes.
import { RadixOrder } from "../core/radix-order";
import { lowerBound } from "../core/search";
import { gather } from "../core/staging";
import { List } from "../engine/list";
import { Ids, record, uninitialized } from "../engine/slice";
import { Graph } from "../graph/graph";

const MOST_INSERTED: i32 = 48;

/** Absent if there are none, which every method allows. */
@unmanaged
export class Holes {
  /** Ascending, and followed by a vector of slots that are never reached. */
  private slots: Ids;
  private count: i32;
  /** The first hole of each bucket of 2^shift slots. There are about as many buckets as holes. */
  private firsts: Ids;
  private shift: i32;

  /** Takes the result of `sortDistinct`. No slot is above `lastSlot`. */
  static create(slots: List<i32>, lastSlot: i32): Holes {
    const count = slots.length;
    if (count === 0) return changetype<Holes>(0);
    const holes = record<Holes>();
    holes.count = count;
    holes.slots = uninitialized<i32>(<f64>count + 4);
    holes.slots.copyFrom(slots.data, count);
    v128.store(holes.slots.address(count), i32x4.splat(i32.MAX_VALUE));
    holes.shift = 31 - clz(max(lastSlot / count, 1));
    const numBuckets = (lastSlot >> holes.shift) + 1;
    holes.firsts = uninitialized<i32>(<f64>numBuckets + 1);
    for (let bucket = 0, hole = 0; bucket <= numBuckets; bucket++) {
      while (hole < count && slots.data[hole] >> holes.shift < bucket) hole++;
      holes.firsts[bucket] = hole;
    }
    return holes;
  }

  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  /** How many of the slots before this one are not holes. */
  @inline close(slot: i32): i32 {
    return this.exists ? slot - this.countBefore(slot) : slot;
  }

  has(slot: i32): bool {
    return this.close(slot + 1) === this.close(slot);
  }

  /** Undoes `close` for values that stand for slots from `begin` on. */
  open(values: Ids, count: i32, begin: i32): void {
    if (!this.exists) return;
    // A value moves on by one for each hole that it reaches, which is seldom as many as four.
    const first = this.countBefore(begin);
    const reachedAt = i32x4.sub(v128.load(this.slots.address(first)), i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3)));
    for (let i = 0; i < count; i++) {
      const numReached = popcnt(i32x4.bitmask(i32x4.le_s(reachedAt, i32x4.splat(values[i]))));
      values[i] += numReached < 4 ? first + numReached : this.countReached(values[i], first + 4);
    }
  }

  /** Searches in steps that first double and then halve. */
  private countReached(value: i32, count: i32): i32 {
    let step = 1;
    while (this.isReached(count + step - 1, value)) step <<= 1;
    for (step >>= 1; step > 0; step >>= 1) if (this.isReached(count + step - 1, value)) count += step;
    return count;
  }

  @inline private isReached(hole: i32, value: i32): bool {
    return hole < this.count && this.slots[hole] - hole <= value;
  }

  private countBefore(slot: i32): i32 {
    const bucket = this.firsts.from(slot >> this.shift);
    return lowerBound(this.slots, bucket[0], bucket[1], slot);
  }
}

/** Puts the values in ascending order, and drops repeats. */
export function sortDistinct(list: List<i32>): void {
  const values = list.data;
  const count = list.length;
  let sorted = values;
  if (count > MOST_INSERTED) {
    const order = RadixOrder.create(count);
    order.sortBy(values);
    sorted = order.items;
    gather(values, sorted, count, sorted);
  } else {
    for (let next = 1; next < count; next++) {
      const value = values[next];
      let at = next;
      for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
      values[at] = value;
    }
  }
  list.length = 0;
  for (let i = 0; i < count; i++) if (i === 0 || sorted[i] !== sorted[i - 1]) values[list.length++] = sorted[i];
}

export function createHoles(graph: Graph, slots: List<i32>): Holes {
  return Holes.create(slots, graph.numEdges);
}
