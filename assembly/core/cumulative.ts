// Sampling by cumulative probability, with the sums kept in a tree so that a drawn item can be taken out exactly:
// Wong and Easton, "An Efficient Method for Weighted Sampling without Replacement" (1980).
//
//   sums:     [1] is the total, and [i] = [2i] + [2i + 1]; [numBlocks + b] is the sum of block b
//   weights:  | block 0 | block 1 | ...   padded with zeros
import { List, list } from "./list";
import { Random } from "./random";
import { record, Slice } from "./slice";

/** One cache line of weights. */
const BLOCK: i32 = 8;

@unmanaged
export class CumulativeWeights {
  private weights: List<f64>;
  private sums: List<f64>;
  private numBlocks: i32;

  static create(): CumulativeWeights {
    const cumulative = record<CumulativeWeights>();
    cumulative.weights = list<f64>();
    cumulative.sums = list<f64>();
    return cumulative;
  }

  /** Returns the array to write `count` weights to, before calling `accumulate`. */
  reset(count: i32): Slice<f64> {
    const numBlocks = count / BLOCK + 1;
    this.numBlocks = numBlocks;
    this.sums.reserve(2 * numBlocks);
    const weights = this.weights.reserve(numBlocks * BLOCK);
    const padding = weights.address((numBlocks - 1) * BLOCK);
    for (let offset: usize = 0; offset < 64; offset += 16) v128.store(padding + offset, f64x2.splat(0));
    return weights;
  }

  accumulate(): void {
    const weights = this.weights.data;
    const sums = this.sums.data;
    const numBlocks = this.numBlocks;
    for (let block = 0; block < numBlocks; block++)
      sums[numBlocks + block] = CumulativeWeights.sumBlock(weights, block);
    for (let i = numBlocks - 1; i > 0; i--) sums[i] = sums[2 * i] + sums[2 * i + 1];
  }

  @inline get total(): f64 {
    return this.sums.data[1];
  }

  /** An index with probability proportional to its weight. The total must be positive. */
  draw(random: Random): i32 {
    const sums = this.sums.data;
    const numBlocks = this.numBlocks;
    while (true) {
      let target = random.unit() * sums[1];
      let node = 1;
      while (node < numBlocks) {
        const left = sums[2 * node];
        const goRight = i32(target >= left);
        target -= reinterpret<f64>(reinterpret<i64>(left) & -(<i64>goRight));
        node = 2 * node + goRight;
      }
      const block = this.weights.data.from((node - numBlocks) * BLOCK);
      let passed = 0;
      let sum: f64 = 0;
      for (let i = 0; i < BLOCK; i++) {
        sum += block[i];
        passed += i32(target >= sum);
      }
      // Rounding can carry the target past the end of its block, and then it is drawn again.
      if (passed < BLOCK) return (node - numBlocks) * BLOCK + passed;
    }
  }

  /** Sums are rebuilt from their parts, not reduced, so a huge weight leaves no rounding error behind. */
  remove(index: i32): void {
    const weights = this.weights.data;
    const sums = this.sums.data;
    weights[index] = 0;
    const block = <i32>(<u32>index / BLOCK);
    let sum = CumulativeWeights.sumBlock(weights, block);
    for (let node = this.numBlocks + block; node > 1; node >>= 1) {
      sums[node] = sum;
      sum += sums[node ^ 1];
    }
    sums[1] = sum;
  }

  @inline private static sumBlock(weights: Slice<f64>, block: i32): f64 {
    const at = weights.address(block * BLOCK);
    const low = f64x2.add(v128.load(at), v128.load(at, 16));
    const pair = f64x2.add(low, f64x2.add(v128.load(at, 32), v128.load(at, 48)));
    return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
  }
}
