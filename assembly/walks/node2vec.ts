// Second-order steps: Grover and Leskovec, "node2vec: Scalable Feature Learning for Networks" (2016). Having come
// from t, a walk multiplies the weight of an edge to x by 1/p if x is t, by 1 if x has an edge to t, and by 1/q
// otherwise.
//
// Steps are drawn by rejection, as in Yang et al., "KnightKing" (2019): a first-order proposal is kept if a random
// height under the envelope is below its bias. A lane that keeps being rejected works its step out exactly.

import { Random } from "../core/random";
import { gather, prefetch } from "../core/staging";
import { Ids, record, uninitialized } from "../engine/slice";
import { EdgeFilter } from "../graph/edge-filter";
import { Graph, NONE } from "../graph/graph";
import { OutEdges } from "../graph/out-edges";
import { Lanes, NUM_LANES, Step } from "./lanes";
import { ExactStep } from "./node2vec-exact";

/** About as many rounds as an exact step costs. */
const MOST_ROUNDS: i32 = 24;

@unmanaged
export class Node2vec {
  returnBias: f64;
  outwardBias: f64;
  /** The lanes still without a step; `walks` holds their numbers in the caller's lanes. */
  pending: Lanes;
  /** Pending lanes whose fate depends on whether x has an edge to t, and the state of their searches. */
  undecided: Ids;
  lows: Ids;
  sizes: Ids;
  /** By pending lane. */
  accepted: Ids;
  exact: ExactStep;

  static create(graph: Graph, p: f64, q: f64): Node2vec {
    const sampler = record<Node2vec>();
    sampler.returnBias = 1 / p;
    sampler.outwardBias = 1 / q;
    sampler.pending = Lanes.create();
    sampler.undecided = uninitialized<i32>(NUM_LANES);
    sampler.lows = uninitialized<i32>(NUM_LANES);
    sampler.sizes = uninitialized<i32>(NUM_LANES);
    sampler.accepted = uninitialized<i32>(NUM_LANES);
    sampler.exact = ExactStep.create(graph, 1 / p, 1 / q);
    return sampler;
  }

  /** Stands in for `lanes.propose`. */
  propose(random: Random, step: Step, lanes: Lanes): void {
    const pending = this.pending;
    const accepted = this.accepted;
    for (let lane = 0; lane < lanes.count; lane++) pending.put(lane, lane, lanes.nodes[lane], lanes.previous[lane]);
    pending.count = lanes.count;

    for (let round = 0; round < MOST_ROUNDS && pending.count > 0; round++) {
      pending.propose(random, step);
      const numUndecided = this.throwDarts(random, step);
      if (numUndecided > 0) this.searchNeighbors(step.edges, this.settleStrangers(step, numUndecided));
      let rejected = 0;
      for (let i = 0, count = pending.count; i < count; i++) {
        const lane = pending.walks[i];
        lanes.slots[lane] = pending.slots[i];
        lanes.targets[lane] = pending.targets[i];
        pending.put(rejected, lane, pending.nodes[i], pending.previous[i]);
        rejected += 1 - accepted[i];
      }
      pending.count = rejected;
    }
    for (let i = 0; i < pending.count; i++) {
      const slot = this.exact.draw(random, step, pending.nodes[i], pending.previous[i]);
      lanes.slots[pending.walks[i]] = slot;
      lanes.targets[pending.walks[i]] = step.edges.targets[slot];
    }
  }

  /** Settles the proposals that a height alone decides, and returns how many are left undecided. */
  private throwDarts(random: Random, step: Step): i32 {
    const pending = this.pending;
    const accepted = this.accepted;
    const undecided = this.undecided;
    const returnBias = this.returnBias;
    const lower = min(1, this.outwardBias);
    const upper = max(1, this.outwardBias);
    // Without weights, a high return bias need not raise the whole envelope: its excess is an area of its own.
    const envelope = step.aliases.exists ? max(upper, returnBias) : upper;
    const excessArea = max(0, returnBias - envelope) * step.filter.mostParallel;

    let numUndecided = 0;
    for (let i = 0, count = pending.count; i < count; i++) {
      const previous = pending.previous[i];
      const degree = <f64>pending.degrees[i];
      const dart = random.unit() * (envelope * degree + excessArea);
      if (pending.slots[i] === NONE || previous === NONE) {
        accepted[i] = 1;
      } else if (dart >= envelope * degree) {
        accepted[i] = i32(this.proposeReturn(random, step, i));
      } else if (pending.targets[i] === previous) {
        accepted[i] = i32(dart < returnBias * degree);
      } else {
        const isBelowBoth = i32(dart < lower * degree);
        accepted[i] = isBelowBoth;
        undecided[numUndecided] = i;
        numUndecided += i32(dart < upper * degree) - isBelowBoth;
      }
    }
    return numUndecided;
  }

  /** The excess area has room for `mostParallel` return edges, and a dart counts if its edge exists. */
  private proposeReturn(random: Random, step: Step, i: i32): bool {
    const edges = step.edges;
    const pending = this.pending;
    const end = edges.end(pending.nodes[i]);
    const first = edges.lowerBound(edges.begin(pending.nodes[i]), end, pending.previous[i]);
    const slot = first + random.below(step.filter.mostParallel);
    pending.slots[i] = slot;
    pending.targets[i] = pending.previous[i];
    return slot < end && edges.targets[slot] === pending.previous[i];
  }

  /** Settles the undecided proposals that certainly have no edge to t, and returns how many are left. */
  private settleStrangers(step: Step, count: i32): i32 {
    const undecided = this.undecided;
    const words = this.lows;
    const bits = this.sizes;
    const edges = step.edges;
    gather(this.pending.targets, undecided, count, words);
    prefetch(edges.begins, words, count);
    for (let k = 0; k < count; k++) {
      const proposed = words[k];
      const hash = EdgeFilter.hash(proposed, this.pending.previous[undecided[k]]);
      words[k] = EdgeFilter.wordOf(hash, edges.begin(proposed), edges.end(proposed));
      bits[k] = EdgeFilter.bitsOf(hash);
    }
    gather(step.filter.words, words, count, words);
    const favoursStrangers = i32(this.outwardBias > 1);
    let left = 0;
    for (let k = 0; k < count; k++) {
      this.accepted[undecided[k]] = favoursStrangers;
      undecided[left] = undecided[k];
      left += i32((words[k] & bits[k]) === bits[k]);
    }
    return left;
  }

  /** Looks for t among each undecided x's targets, with all the binary searches in step. */
  private searchNeighbors(edges: OutEdges, count: i32): void {
    const undecided = this.undecided;
    const lows = this.lows;
    const sizes = this.sizes;
    const previous = this.pending.previous;
    const proposed = this.pending.targets;
    const targets = edges.targets;
    let largest = 0;
    for (let k = 0; k < count; k++) {
      const begin = edges.begin(proposed[undecided[k]]);
      const size = edges.end(proposed[undecided[k]]) - begin;
      lows[k] = begin;
      sizes[k] = size;
      largest |= size;
    }
    for (; largest > 1; largest -= largest >> 1) {
      for (let k = 0; k < count; k++) {
        const half = sizes[k] >> 1;
        sizes[k] -= half;
        lows[k] += half & -i32(targets[lows[k] + half] <= previous[undecided[k]]);
      }
    }
    const favoursNeighbors = i32(this.outwardBias < 1);
    for (let k = 0; k < count; k++) {
      const isNeighbor = sizes[k] & i32(targets[lows[k]] === previous[undecided[k]]);
      this.accepted[undecided[k]] = i32(isNeighbor === favoursNeighbors);
    }
  }
}
