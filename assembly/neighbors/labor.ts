// Balin and Catalyurek, "Layer-Neighbor Sampling: Defusing Neighborhood Explosion in GNNs" (arXiv 2210.13339).
// Within a hop each source has one random key, and every target takes the edges with the smallest keys. Targets so
// tend to pick the same sources, while each one's picks stay uniform.
import { Compact } from "../core/compact";
import { Ranking } from "../core/ranking";
import { fillAscending, gather } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, record, uninitialized } from "../engine/slice";
import { Runs } from "../graph/runs";
import { ExcludedParallels } from "./parallel-ranks";
import { PickerState } from "./pickers";

const KEY_RANGE: f64 = 4294967296;
/** Up to this many candidates, comparing every pair beats a heap. */
const MOST_COMPARED: i32 = 48;

/** MurmurHash3's finalizer, on four words. */
function scramble(words: v128): v128 {
  const first = i32x4.mul(v128.xor(words, i32x4.shr_u(words, 16)), i32x4.splat(0x85ebca6b));
  const second = i32x4.mul(v128.xor(first, i32x4.shr_u(first, 13)), i32x4.splat(0xc2b2ae35));
  return v128.xor(second, i32x4.shr_u(second, 16));
}

@unmanaged
export class Labor {
  /** This hop's keys are hashes under it. */
  salt: u64;
  state: PickerState;
  sources: Ids;
  /** Absent if the graph has no parallel edges. */
  parallelRanks: Ids;
  /** Absent unless it has, and some edges are excluded. */
  excluded: ExcludedParallels;
  keys: List<i32>;
  candidates: List<i32>;
  /** Among the candidates. */
  places: Ids;
  smallest: Ranking;

  static create(state: PickerState): Labor {
    const labor = record<Labor>();
    labor.state = state;
    labor.keys = list<i32>();
    labor.candidates = list<i32>();
    labor.places = uninitialized<i32>(MOST_COMPARED);
    labor.smallest = Ranking.create();
    return labor;
  }

  @inline prefetch(runs: Runs, first: i32, last: i32): void {
    if (!this.state.order.exists) runs.prefetch(this.sources, first, last);
    if (this.state.weights.exists) this.state.prefetchWeights(runs, first, last);
  }

  @inline pick(begin: i32, end: i32, fanout: i32, out: Ids): i32 {
    if (this.state.weights.exists) return this.pickWeighted(begin, end, min(fanout, end - begin), out);
    if (end - begin > fanout) return this.pickUniform(begin, end, fanout, out);
    fillAscending(out, end - begin, begin);
    return end - begin;
  }

  /** The key of each slot's source and parallel rank, as an unsigned word. */
  private makeKeys(begin: i32, end: i32): Ids {
    const order = this.state.order;
    const hasRanks = this.parallelRanks.exists;
    const count = end - begin;
    const keys = this.keys.reserve(count);
    const spare = this.candidates.reserve(count);
    if (order.exists) gather(this.sources, order.from(begin), count, keys);
    if (order.exists && hasRanks) gather(this.parallelRanks, order.from(begin), count, spare);
    if (order.exists && this.excluded.exists) {
      for (let i = 0; i < count; i++)
        if (spare[i] > 0) spare[i] -= this.excluded.countBefore(keys[i], order[begin + i]);
    }
    const sources = order.exists ? keys : this.sources.from(begin);
    const ranks = order.exists ? spare : this.parallelRanks.from(begin);
    const low = i32x4.splat(<i32>this.salt);
    const high = i32x4.splat(<i32>(this.salt >> 32));
    for (let i = 0; i < count; i += 4) {
      const salted = v128.xor(v128.load(sources.address(i)), low);
      let words = i32x4.add(inline.always(scramble(salted)), high);
      if (hasRanks) words = i32x4.add(words, i32x4.mul(v128.load(ranks.address(i)), i32x4.splat(0x9e3779b9)));
      v128.store(keys.address(i), inline.always(scramble(words)));
    }
    return keys;
  }

  private pickUniform(begin: i32, end: i32, fanout: i32, out: Ids): i32 {
    const degree = end - begin;
    const keys = this.makeKeys(begin, end);
    const candidates = this.candidates.data;
    // Keys are uniform, so a cut a little above fanout / degree nearly always keeps enough, and few more.
    let count = 0;
    for (let expected = <f64>fanout + 2 * sqrt<f64>(fanout) + 1; count < fanout; expected *= 2) {
      const cut = i32x4.splat(<i32>(<i64>min((expected / degree) * KEY_RANGE, KEY_RANGE - 1)));
      count = 0;
      for (let i = 0; i < degree; i += 4) {
        const isBelow = i32x4.bitmask(i32x4.le_u(v128.load(keys.address(i)), cut));
        count += Compact.list(isBelow & ((1 << min(degree - i, 4)) - 1), i, candidates.from(count));
      }
    }

    if (count > MOST_COMPARED) {
      this.smallest.reset(fanout);
      for (let i = 0; i < count; i++) this.smallest.offer(<u32>keys[candidates[i]], begin + candidates[i]);
      return this.takeSmallest(out);
    }
    // The keys are packed with their top bit flipped, so that a signed comparison orders them.
    for (let i = 0; i < count; i++) keys[i] = keys[candidates[i]] ^ i32.MIN_VALUE;
    v128.store(keys.address(count), i32x4.splat(i32.MAX_VALUE));
    const places = this.places;
    let taken = 0;
    for (let i = 0; i < count; i += 4) {
      const four = v128.load(keys.address(i));
      let ranks = i32x4.splat(0);
      for (let j = 0; j < count; j++) ranks = i32x4.sub(ranks, i32x4.lt_s(v128.load32_splat(keys.address(j)), four));
      const isTaken = i32x4.bitmask(i32x4.lt_s(ranks, i32x4.splat(fanout)));
      taken += Compact.list(isTaken, i, places.from(taken));
    }
    for (let i = 0; i < fanout; i++) out[i] = begin + candidates[places[i]];
    return fanout;
  }

  /** The smallest exponential keys over weights are a weighted sample: Efraimidis and Spirakis (2006). */
  private pickWeighted(begin: i32, end: i32, fanout: i32, out: Ids): i32 {
    const state = this.state;
    const keys = this.makeKeys(begin, end);
    const smallest = this.smallest;
    smallest.reset(fanout);
    for (let slot = begin; slot < end; slot++) {
      const weight = state.weights.at(state.positionOf(slot));
      const unit = (<f64>(<u32>keys[slot - begin]) + 0.5) / KEY_RANGE;
      // The logarithm is at least `unit`, which rules most edges out without it.
      if (weight > 0 && unit / weight <= smallest.cutoff) smallest.offer(-Math.log1p(-unit) / weight, slot);
    }
    return this.takeSmallest(out);
  }

  private takeSmallest(out: Ids): i32 {
    const smallest = this.smallest;
    for (let i = 0; i < smallest.length; i++) out[i] = <i32>smallest.tieAt(i);
    return smallest.length;
  }
}
