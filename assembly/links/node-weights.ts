// A lazy index for drawing the nodes of a type in proportion to an attribute: a binary tree of sums.
import { Random } from "../core/random";
import { record, Slice, zeros } from "../engine/slice";
import { Graph, NONE, Values } from "../graph/graph";

@unmanaged
export class NodeWeights {
  /** A power of two. */
  numLeaves: i32;
  /** [i] = [2i] + [2i + 1], and a node's weight is at [numLeaves + id]. A bad weight is NaN, and so are the sums above it. */
  sums: Slice<f64>;

  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  @inline get total(): f64 {
    return this.sums[1];
  }

  @inline at(id: i32): f64 {
    return this.sums[this.numLeaves + id];
  }

  /** The total must be positive. */
  draw(random: Random): i32 {
    const sums = this.sums;
    let target = random.unit() * this.total;
    let at = 1;
    while (at < this.numLeaves) {
      at *= 2;
      // Rounding must not lead to a side that has no weight.
      if (target < sums[at] || sums[at + 1] === 0) continue;
      target -= sums[at];
      at++;
    }
    return at - this.numLeaves;
  }
}

export function allocateNodeWeights(count: i32): NodeWeights {
  const weights = record<NodeWeights>();
  weights.numLeaves = 1 << (32 - clz(max(count, 2) - 1));
  weights.sums = zeros<f64>(2 * weights.numLeaves);
  return weights;
}

/** Reads the weights of the ids [first, last). */
export function fillNodeWeights(
  graph: Graph,
  type: i32,
  values: Values,
  weights: NodeWeights,
  first: i32,
  last: i32,
): void {
  if (first === last) return;
  const sums = weights.sums;
  for (let id = first; id < last; id++) {
    const value = graph.isRemoved(graph.types[type].start + id) ? 0 : values.at(id);
    sums[weights.numLeaves + id] = value >= 0 && value < Infinity ? value : NaN;
  }
  for (let low = weights.numLeaves + first, high = weights.numLeaves + last - 1; low > 1; ) {
    low >>= 1;
    high >>= 1;
    for (let at = low; at <= high; at++) sums[at] = sums[2 * at] + sums[2 * at + 1];
  }
}

/** The first node whose weight is bad, or NONE. */
export function findBadWeight(weights: NodeWeights): i32 {
  if (!isNaN(weights.total)) return NONE;
  let at = 1;
  while (at < weights.numLeaves) at = 2 * at + i32(!isNaN(weights.sums[2 * at]));
  return at - weights.numLeaves;
}
