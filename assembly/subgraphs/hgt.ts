// HGSampling: Algorithms 1 and 2 of Hu, Dong, Wang and Sun, "Heterogeneous Graph Transformer" (arXiv 2003.01332).
//
// Every node met has an entry in its type's budget, and the node table holds that entry plus one.

import { Random } from "../core/random";
import { gather, gatherSpread } from "../core/staging";
import { pickSubset } from "../core/subset";
import { List, list, Table, table } from "../engine/list";
import { absent, Ids, record, Slice, zeros } from "../engine/slice";
import { Graph } from "../graph/graph";
import { clearType, relabel } from "../graph/node-table";
import { Runs, RunsByRelation } from "../graph/runs";
import { Times } from "../graph/times";
import { BudgetTree, CLOSED } from "./budget-tree";
import { induceEdges } from "./induce";
import { Sample } from "./sample";

/** Runs whose picked edges fit the L2 cache together. */
const BLOCK: i32 = 64;

@unmanaged
class HgtOptions {
  numHops: i32;
  /** At [type * numHops + hop]. */
  numSamples: Ids;
  maxNeighbors: i32;
  replace: bool;
  /** Absent in an untimed sample. */
  times: Times;
  until: f64;

  @inline get timed(): bool {
    return this.times.exists;
  }
}

export function sampleHgt(sample: Sample, options: HgtOptions, seed: f64): void {
  const sampler = startHgt(sample, options, seed);
  for (let hop = 0; hop < options.numHops; hop++) {
    sampler.findRuns();
    addToBudgets(sampler);
    drawFromBudgets(sampler, options, hop);
  }
  finishHgt(sampler, absent<u8>());
}

// A host that reads a paged graph between these steps calls them itself.

export function startHgt(sample: Sample, options: HgtOptions, seed: f64): BudgetSampler {
  const sampler = BudgetSampler.create(sample, options, Random.seeded(seed));
  for (let type = 0; type < sample.graph.numTypes; type++) sampler.admitRoots(type);
  sample.endHop();
  return sampler;
}

/** For a paged graph: picks all of a hop's edges at once, and leaves them among the sample's for the host to read. */
export function pickForBudgets(sampler: BudgetSampler): void {
  sampler.findRuns();
  for (let relation = 0; relation < sampler.graph.numRelations; relation++) sampler.pickAhead(relation);
}

export function addToBudgets(sampler: BudgetSampler): void {
  for (let relation = 0; relation < sampler.graph.numRelations; relation++) sampler.addToBudgets(relation);
}

export function drawFromBudgets(sampler: BudgetSampler, options: HgtOptions, hop: i32): void {
  const numTypes = sampler.graph.numTypes;
  sampler.options = options;
  for (let type = 0; type < numTypes; type++) {
    sampler.newcomers[type].length = 0;
    if (options.timed) sampler.settleTimes(type);
  }
  for (let type = 0; type < numTypes; type++) sampler.draw(type, options.numSamples[type * options.numHops + hop]);
  sampler.sample.endHop();
}

/** `isScanned` is as for `induceEdges`. */
export function finishHgt(sampler: BudgetSampler, isScanned: Slice<u8>): void {
  for (let type = 0; type < sampler.graph.numTypes; type++) clearType(sampler.graph, type, sampler.nodes[type]);
  induceEdges(sampler.sample, isScanned);
}

@unmanaged
class BudgetSampler {
  graph: Graph;
  sample: Sample;
  options: HgtOptions;
  random: Random;
  // By type, then by entry.
  nodes: Table<List<i32>>;
  budgets: Table<List<f64>>;
  times: Table<List<f64>>;
  /** By type: the nodes sampled since budgets were last updated. */
  newcomers: Table<List<i32>>;
  /** By type: how many entries there were before this hop. */
  oldEntries: Ids;
  runs: RunsByRelation;
  picks: List<i32>;
  tree: BudgetTree;
  /** A float32 time may be just above `until` and still not late. So may a time that is inherited from it. */
  latestAllowed: f64;

  static create(sample: Sample, options: HgtOptions, random: Random): BudgetSampler {
    const graph = sample.graph;
    const sampler = record<BudgetSampler>();
    sampler.graph = graph;
    sampler.sample = sample;
    sampler.options = options;
    sampler.random = random;
    sampler.nodes = table<List<i32>>(graph.numTypes);
    sampler.budgets = table<List<f64>>(graph.numTypes);
    sampler.times = table<List<f64>>(graph.numTypes);
    sampler.newcomers = table<List<i32>>(graph.numTypes);
    sampler.oldEntries = zeros<i32>(graph.numTypes);
    sampler.runs = RunsByRelation.create(graph);
    sampler.latestAllowed = options.until;
    sampler.picks = list<i32>();
    sampler.tree = BudgetTree.create();
    return sampler;
  }

  admitRoots(type: i32): void {
    const nodeTable = this.graph.nodeTable;
    const roots = this.sample.nodes[type];
    for (let row = 0; row < roots.length; row++) {
      const root = roots.data[row];
      if (this.options.timed) this.sample.times[type].push(this.ownTime(type, root));
      if (nodeTable[root] !== 0) continue;
      this.nodes[type].push(root);
      this.budgets[type].push(CLOSED);
      this.newcomers[type].push(root);
      if (this.options.timed) this.times[type].push(this.ownTime(type, root));
      nodeTable[root] = this.nodes[type].length;
    }
  }

  /** Lists the newcomers' eligible edges. */
  findRuns(): void {
    const graph = this.graph;
    for (let type = 0; type < graph.numTypes; type++) {
      this.oldEntries[type] = this.nodes[type].length;
      this.runs.collect(graph, this.sample.runIndex[type], this.newcomers[type].data, 0, this.newcomers[type].length);
    }
    for (let relation = 0; relation < graph.numRelations; relation++)
      this.sample.eligibility.narrow(relation, this.runs[relation], absent<i32>());
  }

  pickAhead(relation: i32): void {
    const runs = this.runs[relation];
    const ids = this.sample.ids[relation];
    const dst = this.sample.dst[relation];
    this.sample.reserveEdges(relation, runs.countEdges(this.options.maxNeighbors));
    for (let i = 0; i < runs.length; i++) {
      this.pick(runs, i, i + 1, ids);
      while (dst.length < ids.length) dst.push(this.sample.eligibility.rowOf(runs[i]));
    }
  }

  /** Algorithm 2, Add-In-Budget, for all newcomers at once. */
  addToBudgets(relation: i32): void {
    const type = this.graph.relations[relation].sourceType;
    const runs = this.runs[relation];
    const picks = this.picks;
    for (let first = 0, last = 0; first < runs.length; first = last) {
      let sources = this.sample.src[relation];
      last = this.sample.isPaged ? runs.length : min(first + BLOCK, runs.length);
      if (!this.sample.isPaged) {
        picks.length = 0;
        this.pick(runs, first, last, picks);
        gatherSpread(this.graph.sources, picks.data, picks.length, picks.data);
        sources = picks;
      }
      relabel(this.graph.nodeTable, this.nodes[type], sources.data, sources.length);
      this.budgets[type].extendTo(this.nodes[type].length);
      this.addShares(type, runs, first, last, sources.data);
      if (this.options.timed) this.passOnTimes(relation, runs, first, last, sources.data);
    }
    runs.clear();
    this.sample.setEdgeCount(relation, 0);
  }

  /** The inner loop of Algorithm 1: draws with probability proportional to budget squared. */
  draw(type: i32, count: i32): void {
    if (count === 0) return;
    const tree = this.tree;
    tree.cover(this.budgets[type]);
    const fullTotal = tree.total;
    for (let drawsLeft = <f64>count; tree.total > 0; ) {
      // With replacement, draws that would repeat a node are counted off without being made.
      drawsLeft -= this.options.replace ? this.random.trialsUntil(tree.total / fullTotal) : 1;
      if (!(drawsLeft >= 0)) break;
      const entry = tree.draw(this.random);
      tree.close(entry);
      this.sample.nodes[type].push(this.nodes[type].data[entry]);
      this.newcomers[type].push(this.nodes[type].data[entry]);
      if (this.options.timed) this.sample.times[type].push(this.times[type].data[entry]);
    }
  }

  /** Adds the positions of up to `maxNeighbors` edges of each run to `picks`. */
  private pick(runs: Runs, first: i32, last: i32, picks: List<i32>): void {
    const eligibility = this.sample.eligibility;
    const most = this.options.maxNeighbors;
    for (let i = first; i < last; i++) {
      const run = runs[i];
      const out = picks.reserve(min(run.end - run.begin, most)).from(picks.length);
      const count = pickSubset(this.random, this.graph.marks, run.begin, run.end, most, out);
      if (eligibility.hasGaps(run)) eligibility.movePastGaps(run, out, count);
      if (eligibility.positions.exists) gather(eligibility.positions, out, count, out);
      picks.length += count;
    }
  }

  private addShares(type: i32, runs: Runs, first: i32, last: i32, entries: Ids): void {
    const budgets = this.budgets[type].data;
    for (let i = first; i < last; i++) {
      const degree = min(runs[i].end - runs[i].begin, this.options.maxNeighbors);
      const share = 1 / <f64>degree;
      for (let k = 0; k < degree; k++) {
        const budget = budgets.from(entries[k]);
        budget[0] += share;
      }
      entries = entries.from(degree);
    }
  }

  /** Gives each entry that is new in this hop the latest time among the nodes that added to it. */
  private passOnTimes(relation: i32, runs: Runs, first: i32, last: i32, entries: Ids): void {
    const ends = this.graph.relations[relation];
    const inherited = this.times[ends.sourceType];
    while (inherited.length < this.nodes[ends.sourceType].length) inherited.push(NaN);
    const times = inherited.data;
    const firstNew = this.oldEntries[ends.sourceType];
    for (let i = first; i < last; i++) {
      const degree = min(runs[i].end - runs[i].begin, this.options.maxNeighbors);
      const target = this.newcomers[ends.targetType].data[this.sample.eligibility.rowOf(runs[i])];
      const time = this.times[ends.targetType].data[this.graph.nodeTable[target] - 1];
      for (let k = 0; k < degree; k++) {
        const entry = entries[k];
        if (entry >= firstNew && (time > times[entry] || isNaN(times[entry]))) times[entry] = time;
      }
      entries = entries.from(degree);
    }
  }

  /** A node's own time overrides an inherited one. A node that is too late leaves, as if it had never entered. */
  settleTimes(type: i32): void {
    const nodes = this.nodes[type].data;
    const times = this.times[type].data;
    for (let entry = this.oldEntries[type]; entry < this.nodes[type].length; entry++) {
      const own = this.ownTime(type, nodes[entry]);
      if (!isNaN(own)) times[entry] = own;
      if (times[entry] > (isNaN(own) ? this.latestAllowed : this.untilFor(type))) {
        this.budgets[type].data[entry] = CLOSED;
        this.graph.nodeTable[nodes[entry]] = 0;
      }
    }
  }

  private ownTime(type: i32, node: i32): f64 {
    const time = this.options.times.ofNode(this.graph, type, node);
    if (time > this.latestAllowed && time <= this.untilFor(type)) this.latestAllowed = time;
    return time;
  }

  private untilFor(type: i32): f64 {
    return this.options.times.types[type].earliestAt(this.options.until);
  }
}
