// The total weight of any range of slots, in logarithmic time. Sums come from a tree and never from subtracting
// prefix sums, in which a heavy edge would drown its light neighbours.
import { Random } from "../core/random";
import { record, Slice, uninitialized } from "../engine/slice";
import { OutEdges } from "../graph/out-edges";
import { Weights } from "../graph/weights";

const BLOCK: i32 = 16;

@unmanaged
export class SlotMasses {
  edges: OutEdges;
  /** Absent if they are uniform. */
  weights: Weights;
  numBlocks: i32;
  /** [i] = [2i] + [2i + 1], and [numBlocks + b] is the sum of block b. */
  sums: Slice<f64>;

  cover(edges: OutEdges, weights: Weights, sums: Slice<f64>): void {
    this.edges = edges;
    this.weights = weights;
    this.numBlocks = edges.numSlots / BLOCK;
    this.sums = sums;
  }

  sum(begin: i32, end: i32): f64 {
    if (!this.weights.exists) return end - begin;
    let low = (begin + BLOCK - 1) / BLOCK;
    let high = end / BLOCK;
    if (low >= high) return this.add(begin, end);
    let total = this.add(begin, low * BLOCK) + this.add(high * BLOCK, end);
    for (low += this.numBlocks, high += this.numBlocks; low < high; low >>= 1, high >>= 1) {
      if (low & 1) total += this.sums[low++];
      if (high & 1) total += this.sums[--high];
    }
    return total;
  }

  /** A slot of a range with positive mass, in proportion to its weight. */
  draw(random: Random, begin: i32, end: i32): i32 {
    if (!this.weights.exists) return begin + random.below(end - begin);
    while (end - begin > 1) {
      const middle = begin + ((end - begin) >> 1);
      const left = this.sum(begin, middle);
      if (random.unit() < left / (left + this.sum(middle, end))) end = middle;
      else begin = middle;
    }
    return begin;
  }

  add(begin: i32, end: i32): f64 {
    let total: f64 = 0;
    for (let slot = begin; slot < end; slot++) total += this.weights.at(this.edges.positions[slot]);
    return total;
  }
}

export function allocateMassSums(edges: OutEdges): Slice<f64> {
  return uninitialized<f64>(2 * (edges.numSlots / BLOCK));
}

export function fillMassSums(edges: OutEdges, weights: Weights, sums: Slice<f64>): void {
  const masses = record<SlotMasses>();
  masses.cover(edges, weights, sums);
  const numBlocks = masses.numBlocks;
  for (let block = 0; block < numBlocks; block++)
    sums[numBlocks + block] = masses.add(block * BLOCK, (block + 1) * BLOCK);
  for (let i = numBlocks - 1; i > 0; i--) sums[i] = sums[2 * i] + sums[2 * i + 1];
}
