// Importance-based neighbourhoods: Ying et al., "Graph Convolutional Neural Networks for Web-Scale Recommender
// Systems" (2018), section 3.2. A root's neighbours are the nodes that short walks from it visit most.

import { Random } from "../core/random";
import { Ranking } from "../core/ranking";
import { List, list, Table } from "../engine/list";
import { Ids, record } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { clearEntries, relabel } from "../graph/node-table";
import { Lanes, NUM_LANES, Step } from "./lanes";

/** Twice the largest id, so that rounding never mixes up counts. */
const PER_VISIT: f64 = 4294967296;

/** The most visited nodes of some roots. */
@unmanaged
class Neighborhoods {
  src: List<i32>;
  dst: List<i32>;
  counts: List<i32>;
  /** Rows per root. */
  sizes: List<i32>;
  numNeighbors: i32;
  best: Ranking;

  clear(): void {
    this.src.length = 0;
    this.dst.length = 0;
    this.counts.length = 0;
    this.sizes.length = 0;
  }

  startRoot(numVisited: i32): void {
    this.best.reset(min(this.numNeighbors, numVisited));
  }

  /** Ranks by count and then by id, both descending. With both in the key, few ties reach the heap. */
  @inline offer(node: i32, count: i32): void {
    this.best.offer(-(<f64>count * PER_VISIT + <f64>node), -node);
  }

  endRoot(root: i32): void {
    const best = this.best;
    best.sort();
    for (let rank = 0; rank < best.length; rank++) {
      this.src.push(-(<i32>best.tieAt(rank)));
      this.dst.push(root);
      this.counts.push(<i32>(-best.keyAt(rank) / PER_VISIT));
    }
    this.sizes.push(best.length);
  }
}

export function createNeighborhoods(numNeighbors: i32): Neighborhoods {
  const out = record<Neighborhoods>();
  out.src = list<i32>();
  out.dst = list<i32>();
  out.counts = list<i32>();
  out.sizes = list<i32>();
  out.numNeighbors = numNeighbors;
  out.best = Ranking.create();
  return out;
}

@unmanaged
class PinSagePlan {
  steps: Table<Step>;
  numSteps: i32;
  numTraversals: i32;
  numWalks: i32;
  stopChance: f64;
  excludeSelf: bool;
  seed: f64;
}

@unmanaged
class PinSage {
  graph: Graph;
  plan: PinSagePlan;
  random: Random;
  lanes: Lanes;
  /** The nodes that one root's walks have reached, and how often. */
  visited: List<i32>;
  visits: List<i32>;

  walkFrom(root: i32, numWalks: i32): void {
    const plan = this.plan;
    const lanes = this.lanes;
    for (let lane = 0; lane < numWalks; lane++) lanes.put(lane, lane, root, NONE);
    lanes.count = numWalks;
    for (let traversal = 0; traversal < plan.numTraversals && lanes.count > 0; traversal++) {
      // A root's walks are all alike, so it matters only how many stop.
      if (traversal > 0) lanes.count -= this.random.successes(lanes.count, plan.stopChance);
      for (let i = 0; i < plan.numSteps; i++) {
        lanes.propose(this.random, plan.steps[i]);
        lanes.advance();
      }
      this.countVisits();
    }
  }

  private countVisits(): void {
    const count = this.lanes.count;
    const entries = this.lanes.targets;
    entries.copyFrom(this.lanes.nodes, count);
    relabel(this.graph.nodeTable, this.visited, entries, count);
    const visits = this.visits.extendTo(this.visited.length);
    for (let lane = 0; lane < count; lane++) visits[entries[lane]] += 1;
  }
}

export function createPinSage(graph: Graph, plan: PinSagePlan): PinSage {
  const sampler = record<PinSage>();
  sampler.graph = graph;
  sampler.plan = plan;
  sampler.random = record<Random>();
  sampler.lanes = Lanes.create();
  sampler.visited = list<i32>();
  sampler.visits = list<i32>();
  return sampler;
}

/** The first of the roots is number `first`. */
export function samplePinSage(sampler: PinSage, roots: Ids, first: i32, count: i32, out: Neighborhoods): void {
  const plan = sampler.plan;
  const visited = sampler.visited;
  const start = sampler.graph.sourcesOf(plan.steps[0].edges.relation).start;
  out.clear();
  for (let i = 0; i < count; i++) {
    sampler.random.restart(plan.seed, first + i);
    for (let left = plan.numWalks; left > 0; left -= NUM_LANES)
      sampler.walkFrom(start + roots[i], min(left, NUM_LANES));
    const excluded = plan.excludeSelf ? roots[i] : NONE;
    out.startRoot(visited.length);
    for (let entry = 0; entry < visited.length; entry++) {
      const node = visited.data[entry] - start;
      if (node !== excluded) out.offer(node, sampler.visits.data[entry]);
    }
    out.endRoot(roots[i]);
    clearEntries(sampler.graph.nodeTable, visited);
    visited.length = 0;
    sampler.visits.length = 0;
  }
}

/** The selection alone. With no graph there is no node table, so visits are counted by sorting them. */
export function selectNeighbors(src: Ids, dst: Ids, numBlocks: i32, blockSize: i32, out: Neighborhoods): void {
  const visits = Ranking.create();
  for (let first = 0; first < numBlocks * blockSize; first += blockSize) {
    visits.reset(blockSize);
    for (let i = first; i < first + blockSize; i++) if (src[i] !== NONE) visits.offer(src[i], 0);
    visits.sort();
    out.startRoot(visits.length);
    for (let begin = 0, end = 0; begin < visits.length; begin = end) {
      while (end < visits.length && visits.keyAt(end) === visits.keyAt(begin)) end++;
      out.offer(<i32>visits.keyAt(begin), end - begin);
    }
    out.endRoot(dst[first]);
  }
}
