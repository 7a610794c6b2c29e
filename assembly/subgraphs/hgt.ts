// HGSampling: Algorithms 1 and 2 of Hu, Dong, Wang and Sun, "Heterogeneous Graph Transformer" (arXiv 2003.01332).
//
// Every node met has an entry in its type's budget, and the node table holds that entry plus one.

import { Random } from "../core/random";
import { gather, gatherSpread } from "../core/staging";
import { pickSubset } from "../core/subset";
import { List, list, Table, table } from "../engine/list";
import { absent, Ids, record, zeros } from "../engine/slice";
import { Graph } from "../graph/graph";
import { clearType, relabel } from "../graph/node-table";
import { Runs, RunsByRelation } from "../graph/runs";
import { Times } from "../graph/times";
import { BudgetTree, CLOSED } from "./budget-tree";
import { Eligibility } from "./eligibility";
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
  const graph = sample.graph;
  const sampler = BudgetSampler.create(sample, options, Random.seeded(seed));
  for (let type = 0; type < graph.numTypes; type++) sampler.admitRoots(type);
  sample.endHop();
  for (let hop = 0; hop < options.numHops; hop++) {
    sampler.addToBudgets();
    for (let type = 0; type < graph.numTypes; type++)
      sampler.draw(type, options.numSamples[type * options.numHops + hop]);
    sample.endHop();
  }
  for (let type = 0; type < graph.numTypes; type++) clearType(graph, type, sampler.nodes[type]);
  induceEdges(sample);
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
  eligibility: Eligibility;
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
    sampler.eligibility = sample.eligibility;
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

  /** Algorithm 2, Add-In-Budget, for all newcomers at once. */
  addToBudgets(): void {
    const graph = this.graph;
    for (let type = 0; type < graph.numTypes; type++) {
      this.oldEntries[type] = this.nodes[type].length;
      this.runs.collect(graph, this.sample.runIndex[type], this.newcomers[type].data, 0, this.newcomers[type].length);
    }
    for (let relation = 0; relation < graph.numRelations; relation++) {
      const runs = this.runs[relation];
      this.eligibility.narrow(relation, runs, absent<i32>());
      for (let first = 0; first < runs.length; first += BLOCK) {
        const last = min(first + BLOCK, runs.length);
        const entries = this.pickSources(graph.relations[relation].sourceType, runs, first, last);
        this.addShares(graph.relations[relation].sourceType, runs, first, last, entries);
        if (this.options.timed) this.passOnTimes(relation, runs, first, last, entries);
      }
      runs.clear();
    }
    for (let type = 0; type < graph.numTypes; type++) {
      this.newcomers[type].length = 0;
      if (this.options.timed) this.settleTimes(type);
    }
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

  /** Picks up to `maxNeighbors` edges of each run, and returns the entries of their sources, run after run. */
  private pickSources(type: i32, runs: Runs, first: i32, last: i32): Ids {
    const graph = this.graph;
    const most = this.options.maxNeighbors;
    const picks = this.picks;
    picks.length = 0;
    for (let i = first; i < last; i++) {
      const run = runs[i];
      const out = picks.reserve(min(run.end - run.begin, most)).from(picks.length);
      const count = pickSubset(this.random, graph.marks, run.begin, run.end, most, out);
      if (this.eligibility.hasGaps(run)) this.eligibility.movePastGaps(run, out, count);
      picks.length += count;
    }
    const positions = this.eligibility.positions;
    if (positions.exists) gather(positions, picks.data, picks.length, picks.data);
    gatherSpread(graph.sources, picks.data, picks.length, picks.data);
    relabel(graph.nodeTable, this.nodes[type], picks.data, picks.length);
    this.budgets[type].extendTo(this.nodes[type].length);
    return picks.data;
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
      const target = this.newcomers[ends.targetType].data[this.eligibility.rowOf(runs[i])];
      const time = this.times[ends.targetType].data[this.graph.nodeTable[target] - 1];
      for (let k = 0; k < degree; k++) {
        const entry = entries[k];
        if (entry >= firstNew && (time > times[entry] || isNaN(times[entry]))) times[entry] = time;
      }
      entries = entries.from(degree);
    }
  }

  /** A node's own time overrides an inherited one. A node that is too late leaves, as if it had never entered. */
  private settleTimes(type: i32): void {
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
