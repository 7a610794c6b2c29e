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
  /** By position: the sources as LABOR knows them, if those are not the graph's. */
  globalSources: Ids;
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
  const sampler = NeighborSampler.start(sample, options.numHops, options.disjoint, seed);
  if (!options.disjoint) sample.enterRows();
  for (let hop = 0; hop < options.numHops; hop++) {
    sampler.pick(options, hop);
    sampler.relabel(hop);
  }
  sample.finish();
}

// The same steps for a host that reads a paged graph between them.

export function startNeighbors(sample: Sample, numHops: i32, isDisjoint: bool, seed: f64): NeighborSampler {
  return NeighborSampler.start(sample, numHops, isDisjoint, seed);
}

export function pickNeighbors(sampler: NeighborSampler, options: NeighborOptions, hop: i32): void {
  sampler.pick(options, hop);
}

/** It leaves the node table clear, for the next window's indexes. */
export function relabelNeighbors(sampler: NeighborSampler, hop: i32): void {
  const graph = sampler.sample.graph;
  if (!sampler.options.disjoint) sampler.sample.enterRows();
  sampler.relabel(hop);
  graph.nodeTable.clear(graph.numNodes);
}

@unmanaged
class NeighborSampler {
  sample: Sample;
  options: NeighborOptions;
  private state: PickerState;
  private labor: Labor;
  private runs: RunsByRelation;
  private eligibility: Eligibility;
  /** Absent unless each root has nodes of its own. */
  private disjoint: DisjointRelabeller;
  /** Those of the eligible edges of one run with gaps. */
  private positions: List<i32>;

  static start(sample: Sample, numHops: i32, isDisjoint: bool, seed: f64): NeighborSampler {
    const sampler = record<NeighborSampler>();
    sampler.sample = sample;
    sampler.runs = RunsByRelation.create(sample.graph);
    sampler.state = PickerState.create(Random.seeded(seed), sample.graph.marks);
    sampler.labor = Labor.create(sampler.state);
    sampler.positions = list<i32>();
    if (isDisjoint) sampler.disjoint = DisjointRelabeller.create(sample, numHops);
    sample.endHop();
    return sampler;
  }

  /** Adds a hop's edges, with their sources still global ids. */
  pick(options: NeighborOptions, hop: i32): void {
    const graph = this.sample.graph;
    const labor = this.labor;
    this.options = options;
    this.eligibility = this.sample.eligibility;
    this.state.order = this.eligibility.positions;
    labor.sources = options.globalSources.exists ? options.globalSources : graph.sources;
    labor.parallelRanks = options.parallelRanks;
    labor.excluded = options.excludedParallels;
    labor.salt = this.state.random.bits();
    for (let type = 0; type < graph.numTypes; type++) this.expand(type, hop);
  }

  /** Turns those sources into rows. */
  relabel(hop: i32): void {
    const sample = this.sample;
    const graph = sample.graph;
    for (let relation = 0; relation < graph.numRelations; relation++) {
      const first = sample.firstEdge(relation, hop);
      const src = sample.src[relation];
      sample.edgeTotals.push(src.length);
      if (src.length === first) continue;
      const sources = sample.nodes[graph.relations[relation].sourceType];
      sources.reserve(min(src.length - first, graph.sourcesOf(relation).count));
      if (!this.options.disjoint) relabel(graph.nodeTable, sources, src.data.from(first), src.length - first);
    }
    if (this.options.disjoint) this.disjoint.relabelHop(hop);
    sample.endHop();
  }

  private expand(type: i32, hop: i32): void {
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
    this.sample.setPickCount(relation, count);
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
    if (this.state.order.exists) gatherSpread(this.state.order, picks, count, picks);
    if (sample.isPaged) return;
    sample.src[relation].length = first + count;
    gatherSpread(sample.graph.sources, picks, count, sample.src[relation].data.from(first));
    gatherSpread(sample.graph.edgeIds, picks, count, picks);
  }
}
