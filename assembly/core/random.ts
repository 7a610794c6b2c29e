// SplitMix64, from Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators" (2014).
// Its state is a counter, so a draw never waits on the one before it.
import { record, Slice } from "../engine/slice";

const GOLDEN_GAMMA: u64 = 0x9e3779b97f4a7c15;
const TWO_TO_MINUS_53: f64 = 1.0 / 9007199254740992.0;

@unmanaged
export class Random {
  state: u64;

  static seeded(seed: f64): Random {
    const random = record<Random>();
    random.restart(seed, 0);
    return random;
  }

  /**
   * Turns to one of a seed's streams. Work that has a stream of its own gives the same result on whichever thread it runs.
   * Scrambling keeps consecutive seeds and streams from overlapping.
   */
  restart(seed: f64, stream: i32): void {
    this.state = Random.mix(<u64>(<i64>seed) + GOLDEN_GAMMA) + Random.mix(stream);
  }

  /** A bijection in which every output bit depends on every input bit. */
  @inline static mix(value: u64): u64 {
    const first = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    const second = (first ^ (first >> 27)) * 0x94d049bb133111eb;
    return second ^ (second >> 31);
  }

  /** Maps 64 random bits to [0, 1). */
  @inline static toUnit(bits: u64): f64 {
    return <f64>(<i64>(bits >> 11)) * TWO_TO_MINUS_53;
  }

  @inline bits(): u64 {
    const state = this.state + GOLDEN_GAMMA;
    this.state = state;
    return Random.mix(state);
  }

  /** Writes `count` random words, and perhaps one more. */
  fill(words: Slice<u32>, count: i32): void {
    let state = this.state;
    for (let i = 0; i < count; i += 2) {
      state += GOLDEN_GAMMA;
      store<u64>(words.address(i), Random.mix(state));
    }
    this.state = state;
  }

  /** Uniform in [0, 1). */
  @inline unit(): f64 {
    return Random.toUnit(this.bits());
  }

  /** Uniform in [0, bound), without bias: Lemire, "Fast Random Integer Generation in an Interval" (2019). */
  @inline below(bound: i32): i32 {
    return this.scale(<u32>(this.bits() >> 32), bound);
  }

  /** The same from 32 random bits, so that one call of `bits` can serve two draws. */
  @inline scale(word: u32, bound: i32): i32 {
    let product = <u64>word * <u64>(<u32>bound);
    if (<u32>product < <u32>bound) product = this.redrawIfBiased(product, <u32>bound);
    return <i32>(product >> 32);
  }

  /** How many of `count` trials succeed, each with probability `chance`. */
  successes(count: i32, chance: f64): i32 {
    const limit = <i64>ceil(chance / TWO_TO_MINUS_53);
    let state = this.state;
    let total = 0;
    for (let i = 0; i < count; i++) {
      state += GOLDEN_GAMMA;
      total += i32(<i64>(Random.mix(state) >> 11) < limit);
    }
    this.state = state;
    return total;
  }

  /** How many trials it takes to get one success of probability `chance`. */
  trialsUntil(chance: f64): f64 {
    return chance >= 1 ? 1 : 1 + floor(Math.log1p(-this.unit()) / Math.log1p(-chance));
  }

  private redrawIfBiased(product: u64, bound: u32): u64 {
    const biased = (~bound + 1) % bound;
    while (<u32>product < biased) product = (this.bits() >> 32) * <u64>bound;
    return product;
  }
}

/** For a stream that the host carries from one kernel to the next. */
export function createRandom(seed: f64): Random {
  return Random.seeded(seed);
}

/** The seed of one of the many unrelated streams that `seed` stands for. */
export function deriveSeed(seed: f64, stream: f64): f64 {
  return <f64>(Random.mix(Random.mix(<u64>(<i64>seed) + GOLDEN_GAMMA) + <u64>stream * GOLDEN_GAMMA) >> 11);
}
