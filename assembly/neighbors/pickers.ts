// Ways to pick among one node's eligible edges. A picker works on slots: positions in the graph or, in a timed
// sample, places in the time order.
import { Bitset } from "../core/bitset";
import { CumulativeWeights } from "../core/cumulative";
import { Random } from "../core/random";
import { pickSubset } from "../core/subset";
import { Ids, record } from "../engine/slice";
import { Runs } from "../graph/runs";
import { Weights } from "../graph/weights";

export interface Picker {
  /** Brings what `pick` will read for these runs into the cache. */
  prefetch(runs: Runs, first: i32, last: i32): void;
  /** Writes at most `fanout` of the slots in [begin, end), and returns how many. It may write three more. */
  pick(begin: i32, end: i32, fanout: i32, out: Ids): i32;
}

/** What pickers work with. Those in this file have no fields of their own, and are laid over it. */
@unmanaged
export class PickerState {
  random: Random;
  marks: Bitset;
  /** Each slot's position. Absent in an untimed sample. */
  order: Ids;
  /** Of the relation being sampled, and absent if it is uniform. */
  weights: Weights;
  cumulative: CumulativeWeights;

  static create(random: Random, marks: Bitset): PickerState {
    const state = record<PickerState>();
    state.random = random;
    state.marks = marks;
    state.cumulative = CumulativeWeights.create();
    return state;
  }

  @inline positionOf(slot: i32): i32 {
    return this.order.exists ? this.order[slot] : slot;
  }

  prefetchWeights(runs: Runs, first: i32, last: i32): void {
    if (!this.order.exists) runs.prefetchValues(this.weights.values, first, last);
  }

  /** Loads the slots' weights into `cumulative`, and returns how many are positive. */
  accumulate(begin: i32, end: i32): i32 {
    const weights = this.cumulative.reset(end - begin);
    if (!this.order.exists) this.weights.copyTo(weights, begin, end - begin);
    else this.weights.gather(weights, this.order.from(begin), end - begin);
    return this.cumulative.accumulate();
  }
}

@unmanaged
export class Uniform {
  @inline prefetch(_runs: Runs, _first: i32, _last: i32): void {}

  @inline pick(begin: i32, end: i32, fanout: i32, out: Ids): i32 {
    const state = changetype<PickerState>(this);
    return pickSubset(state.random, state.marks, begin, end, fanout, out);
  }
}

@unmanaged
export class UniformWithReplacement {
  @inline prefetch(_runs: Runs, _first: i32, _last: i32): void {}

  @inline pick(begin: i32, end: i32, fanout: i32, out: Ids): i32 {
    const random = changetype<PickerState>(this).random;
    for (let i = 0; i < fanout; i++) out[i] = begin + random.below(end - begin);
    return fanout;
  }
}

/** One edge after another, each in proportion to its weight among those left. */
@unmanaged
export class Weighted {
  @inline prefetch(runs: Runs, first: i32, last: i32): void {
    changetype<PickerState>(this).prefetchWeights(runs, first, last);
  }

  @inline pick(begin: i32, end: i32, fanout: i32, out: Ids): i32 {
    const state = changetype<PickerState>(this);
    const numPositive = state.accumulate(begin, end);
    if (numPositive <= fanout) state.cumulative.listPositive(begin, out);
    else state.cumulative.drawDistinct(state.random, fanout, begin, out);
    return min(numPositive, fanout);
  }
}

@unmanaged
export class WeightedWithReplacement {
  @inline prefetch(runs: Runs, first: i32, last: i32): void {
    changetype<PickerState>(this).prefetchWeights(runs, first, last);
  }

  @inline pick(begin: i32, end: i32, fanout: i32, out: Ids): i32 {
    const state = changetype<PickerState>(this);
    if (state.accumulate(begin, end) === 0) return 0;
    for (let i = 0; i < fanout; i++) out[i] = begin + state.cumulative.draw(state.random);
    return fanout;
  }
}

/** The time order ends with the latest edges. */
@unmanaged
export class Latest {
  @inline prefetch(_runs: Runs, _first: i32, _last: i32): void {}

  @inline pick(begin: i32, end: i32, fanout: i32, out: Ids): i32 {
    const count = min(fanout, end - begin);
    for (let i = 0; i < count; i++) out[i] = end - 1 - i;
    return count;
  }
}
