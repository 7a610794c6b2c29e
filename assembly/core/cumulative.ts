// Weighted draws, by binary search in the cumulative sums.
import { List, list } from "../engine/list";
import { Ids, record, Slice } from "../engine/slice";
import { Random } from "./random";

/** Once less than this share of the summed weight is left, summing again is cheaper than redrawing repeats. */
const LEAST_SHARE_LEFT: f64 = 0.3;

@unmanaged
export class CumulativeWeights {
  private weights: Slice<f64>;
  private sums: Slice<f64>;
  private count: i32;
  private storage: List<f64>;

  static create(): CumulativeWeights {
    const cumulative = record<CumulativeWeights>();
    cumulative.storage = list<f64>();
    return cumulative;
  }

  /** Returns the array to write `count` weights to, before calling `accumulate`. It has room for one more. */
  reset(count: i32): Slice<f64> {
    this.weights = this.storage.reserve(2 * <f64>count);
    this.sums = this.weights.from(count);
    this.count = count;
    return this.weights;
  }

  /** Returns how many weights are positive. */
  accumulate(): i32 {
    const weights = this.weights;
    const sums = this.sums;
    let sum: f64 = 0;
    let numPositive = 0;
    for (let i = 0, count = this.count; i < count; i++) {
      sum += weights[i];
      sums[i] = sum;
      numPositive += i32(changetype<Slice<i64>>(weights)[i] > 0);
    }
    return numPositive;
  }

  /** Writes `first` plus the index of every positive weight. */
  listPositive(first: i32, out: Ids): void {
    const weights = this.weights;
    for (let i = 0, count = this.count, taken = 0; i < count; i++) {
      out[taken] = first + i;
      taken += i32(weights[i] > 0);
    }
  }

  /** An index with probability proportional to its weight. Some weight must be positive. */
  draw(random: Random): i32 {
    while (true) {
      const index = this.search(random);
      if (this.weights[index] > 0) return index;
    }
  }

  /**
   * One after another, each in proportion to its weight among those left, which must be more than `wanted`. Drawing
   * from all and skipping repeats is exactly that, and lets the draws overlap.
   */
  drawDistinct(random: Random, wanted: i32, first: i32, out: Ids): void {
    const weights = this.weights;
    let taken = 0;
    while (true) {
      let left = this.sums[this.count - 1];
      const least = LEAST_SHARE_LEFT * left;
      while (left > least) {
        const index = this.search(random);
        const weight = weights[index];
        weights[index] = 0;
        left -= weight;
        out[taken] = first + index;
        taken += i32(weight > 0);
        if (taken === wanted) return;
      }
      this.accumulate();
    }
  }

  /** The first index whose sum passes a uniform target. Rounding may give the last, whatever its weight. */
  @inline private search(random: Random): i32 {
    // Floats that are not negative compare as integers, which needs no branch.
    const sums = changetype<Slice<i64>>(this.sums);
    const target = reinterpret<i64>(random.unit() * this.sums[this.count - 1]);
    let index = 0;
    for (let size = this.count; size > 1; ) {
      const half = size >> 1;
      index = select<i32>(index + half, index, sums[index + half - 1] <= target);
      size -= half;
    }
    return index;
  }
}
