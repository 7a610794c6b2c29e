// The total weight of any range of slots, in logarithmic time. Sums come from a tree and never from subtracting
// prefix sums, in which a heavy edge would drown its light neighbours.
import { Random } from "../core/random";
import { record, Slice, uninitialized } from "../core/slice";
import { Weights } from "../graph/weights";
import { OutEdges } from "./out-edges";

const BLOCK: i32 = 16;

/** At address 0 it stands for uniform weights. */
@unmanaged
export class SlotMasses {
  edges: OutEdges;
  weights: Weights;
  numBlocks: i32;
  /** [i] = [2i] + [2i + 1], and [numBlocks + b] is the sum of block b. */
  sums: Slice<f64>;

  sum(begin: i32, end: i32): f64 {
    if (changetype<usize>(this) === 0) return end - begin;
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
    if (changetype<usize>(this) === 0) return begin + random.below(end - begin);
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

export function buildSlotMasses(edges: OutEdges, weights: Weights): SlotMasses {
  const masses = record<SlotMasses>();
  const numBlocks = edges.numSlots / BLOCK;
  const sums = uninitialized<f64>(2 * numBlocks);
  masses.edges = edges;
  masses.weights = weights;
  masses.numBlocks = numBlocks;
  masses.sums = sums;
  for (let block = 0; block < numBlocks; block++)
    sums[numBlocks + block] = masses.add(block * BLOCK, (block + 1) * BLOCK);
  for (let i = numBlocks - 1; i > 0; i--) sums[i] = sums[2 * i] + sums[2 * i + 1];
  return masses;
}
