// Neighbour sampling: Hamilton, Ying and Leskovec, "Inductive Representation Learning on Large Graphs" (2017).
// Each hop splits the new nodes' columns into runs, narrows them to the eligible edges, picks from each, and
// relabels the sources.
import { Random } from "../core/random";
import { fillAscending, gather, gatherSpread } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, record, Slice } from "../engine/slice";
import { relabel } from "../graph/node-table";
import { Run, RunsByRelation } from "../graph/runs";
import { Weights } from "../graph/weights";
import { Eligibility } from "../subgraphs/eligibility";
import { Sample } from "../subgraphs/sample";
import { DisjointRelabeller } from "./disjoint";
import { Labor } from "./labor";
import { ExcludedParallels } from "./parallel-ranks";
import {
  Latest,
  Picker,
  PickerState,
  Uniform,
  UniformWithReplacement,
  Weighted,
  WeightedWithReplacement,
} from "./pickers";

/** Runs whose first cache lines fit the L1 cache together. */
const BLOCK: i32 = 64;
/** Nodes whose columns fit the L2 cache together. */
const NODES_PER_PART: i32 = 512;
/** The fanout that takes every edge once. */
const ALL: i32 = -1;

enum Method {
  Uniform = 0,
  Labor = 1,
  Last = 2,
}

@unmanaged
class NeighborOptions {
  numHops: i32;
  /** At [relation * numHops + hop]. */
  fanouts: Ids;
  method: Method;
  replace: bool;
  disjoint: bool;
  /** Whether each hop expands every node so far, and not only the new ones. */
  expandsAll: bool;
  /** By relation. Absent without weights. */
  weights: Slice<Weights>;
  parallelRanks: Ids;
  excludedParallels: ExcludedParallels;

  mostPicks(relation: i32, hop: i32): i32 {
    const fanout = this.fanouts[relation * this.numHops + hop];
    return fanout === ALL ? i32.MAX_VALUE : fanout;
  }

  replaces(relation: i32, hop: i32): bool {
    return this.replace && this.fanouts[relation * this.numHops + hop] !== ALL;
  }
}

export function sampleNeighbors(sample: Sample, options: NeighborOptions, seed: f64): void {
  const graph = sample.graph;
  const sampler = NeighborSampler.create(sample, options, Random.seeded(seed));
  const disjoint = options.disjoint
    ? DisjointRelabeller.create(sample, options.numHops)
    : changetype<DisjointRelabeller>(0);
  if (!options.disjoint) sample.enterRows();
  sample.endHop();

  for (let hop = 0; hop < options.numHops; hop++) {
    sampler.labor.salt = sampler.state.random.bits();
    for (let type = 0; type < graph.numTypes; type++) sampler.expand(type, hop);
    for (let relation = 0; relation < graph.numRelations; relation++) {
      const first = sample.firstEdge(relation, hop);
      const src = sample.src[relation];
      sample.edgeTotals.push(src.length);
      if (src.length === first) continue;
      const sources = sample.nodes[graph.relations[relation].sourceType];
      sources.reserve(min(src.length - first, graph.sourcesOf(relation).count));
      if (!options.disjoint) relabel(graph.nodeTable, sources, src.data.from(first), src.length - first);
    }
    if (options.disjoint) disjoint.relabelHop(hop);
    sample.endHop();
  }
  sample.finish();
}

@unmanaged
class NeighborSampler {
  sample: Sample;
  options: NeighborOptions;
  state: PickerState;
  labor: Labor;
  runs: RunsByRelation;
  eligibility: Eligibility;
  /** Those of the eligible edges of one run with gaps. */
  positions: List<i32>;

  static create(sample: Sample, options: NeighborOptions, random: Random): NeighborSampler {
    const sampler = record<NeighborSampler>();
    sampler.sample = sample;
    sampler.options = options;
    sampler.runs = RunsByRelation.create(sample.graph);
    sampler.state = PickerState.create(random, sample.graph.marks, sample.eligibility.positions);
    sampler.labor = Labor.create(sampler.state, sample.graph.sources, options.parallelRanks);
    sampler.labor.excluded = options.excludedParallels;
    sampler.eligibility = sample.eligibility;
    sampler.positions = list<i32>();
    return sampler;
  }

  /** Adds the edges picked for a type's nodes, with their sources still global ids. */
  expand(type: i32, hop: i32): void {
    const sample = this.sample;
    const index = sample.runIndex[type];
    const firstRow = this.options.expandsAll ? 0 : sample.firstRow(type, hop);
    const lastRow = sample.nodes[type].length;
    if (firstRow === lastRow) return;
    this.runs.collect(sample.graph, index, sample.nodes[type].data, firstRow, lastRow);
    for (let j = 0; j < index.numRelations; j++) this.prepare(index.relations[j], hop);

    // A node's runs share cache lines and pages, so the relations take turns on each part of the nodes.
    const numParts = <i64>((lastRow - firstRow - 1) / NODES_PER_PART + 1);
    for (let part: i64 = 0; part < numParts; part++) {
      for (let j = 0; j < index.numRelations; j++) {
        const numRuns = this.runs[index.relations[j]].length;
        const first = <i32>((part * numRuns) / numParts);
        const last = <i32>(((part + 1) * numRuns) / numParts);
        if (first < last) this.addEdges(index.relations[j], hop, first, last);
      }
    }
    for (let j = 0; j < index.numRelations; j++) this.runs[index.relations[j]].clear();
  }

  /** Keeps the runs that have something to give, and makes room for that. */
  private prepare(relation: i32, hop: i32): void {
    const runs = this.runs[relation];
    const most = this.options.mostPicks(relation, hop);
    if (most === 0) runs.clear();
    this.eligibility.narrow(relation, runs, this.sample.rootOf[this.sample.graph.relations[relation].targetType].data);
    const count = this.options.replaces(relation, hop) ? <f64>runs.length * most : runs.countEdges(most);
    this.sample.reserveEdges(relation, count);
  }

  private addEdges(relation: i32, hop: i32, first: i32, last: i32): void {
    const options = this.options;
    const state = this.state;
    const most = options.mostPicks(relation, hop);
    const replace = options.replaces(relation, hop);
    const firstPick = this.sample.ids[relation].length;
    if (options.weights.exists) state.weights = options.weights[relation];
    if (options.method === Method.Last) this.pickAll(changetype<Latest>(state), relation, first, last, most);
    else if (options.method === Method.Labor) this.pickAll(this.labor, relation, first, last, most);
    else if (state.weights.exists && replace)
      this.pickAll(changetype<WeightedWithReplacement>(state), relation, first, last, most);
    else if (state.weights.exists) this.pickAll(changetype<Weighted>(state), relation, first, last, most);
    else if (replace) this.pickAll(changetype<UniformWithReplacement>(state), relation, first, last, most);
    else this.pickAll(changetype<Uniform>(state), relation, first, last, most);
    this.lookUp(relation, firstPick);
  }

  /** Picks from runs [first, last), and leaves the slots in `ids`. */
  private pickAll<P extends Picker>(picker: P, relation: i32, first: i32, last: i32, fanout: i32): void {
    const runs = this.runs[relation];
    const eligibility = this.eligibility;
    const order = this.state.order;
    const dst = this.sample.dst[relation].data;
    const ids = this.sample.ids[relation].data;
    let count = this.sample.ids[relation].length;
    for (; first < last; first += BLOCK) {
      const blockEnd = min(first + BLOCK, last);
      picker.prefetch(runs, first, blockEnd);
      for (let i = first; i < blockEnd; i++) {
        const run = runs[i];
        const hasGaps = eligibility.hasGaps(run);
        if (hasGaps) this.closeGaps(run);
        const end = count + picker.pick(run.begin, run.end, fanout, ids.from(count));
        if (hasGaps) {
          this.state.order = order;
          eligibility.movePastGaps(run, ids.from(count), end - count);
        }
        for (const row = i32x4.splat(eligibility.rowOf(run)); count < end; count += 4)
          v128.store(dst.address(count), row);
        count = end;
      }
    }
    this.sample.setEdgeCount(relation, count);
  }

  /** Points the pickers that read edges at a list of the run's eligible ones. They read all of those anyway. */
  private closeGaps(run: Run): void {
    const state = this.state;
    if (!state.weights.exists && this.options.method !== Method.Labor) return;
    const count = run.end - run.begin;
    let positions = this.positions.reserve(count + 1);
    // An order at address 0 would count as absent.
    if (!positions.from(-run.begin).exists) positions = positions.from(1);
    fillAscending(positions, count, run.begin);
    this.eligibility.movePastGaps(run, positions, count);
    if (state.order.exists) gather(state.order, positions, count, positions);
    state.order = positions.from(-run.begin);
  }

  /** Turns the slots from `first` on into sources and edge ids. */
  private lookUp(relation: i32, first: i32): void {
    const sample = this.sample;
    const picks = sample.ids[relation].data.from(first);
    const count = sample.ids[relation].length - first;
    if (this.state.order.exists) gather(this.state.order, picks, count, picks);
    gatherSpread(sample.graph.sources, picks, count, sample.src[relation].data.from(first));
    gatherSpread(sample.graph.edgeIds, picks, count, picks);
  }
}
