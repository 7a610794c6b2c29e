import type { Ids } from "../check/arrays.js";
import { checkChoice, checkFlag, checkLimit, checkOptions } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { ABSENT, type Address } from "../engine/records.js";
import { badValue } from "../errors.js";
import type { GraphCall, Index } from "../graph/graph-call.js";
import type { EdgeAttribute, Layout, NodeType, Relation } from "../graph/layout.js";
import { byRelation, byType } from "../graph/names.js";
import { anyStoreOf } from "../graph/reader.js";
import { RootList, type Sampler } from "../graph/sampler.js";
import type { ByRelation, ByType, Shape, SomeRelations, SomeTypes } from "../graph/shape.js";
import type { Standing } from "../graph/standing.js";
import { guardTime } from "../graph/time-guards.js";
import { timeOrder, writeTimes } from "../graph/times.js";
import { checkWeightsName, weightsByRelation, weightsIndex } from "../graph/weights.js";
import { subgraphKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import { checkExclude, excludedParallels } from "../subgraphs/exclude.js";
import {
  checkHopCounts,
  type Expansion,
  planExpansion,
  type RootsByType,
  readPerHop,
  readSubgraph,
  type Subgraph,
} from "../subgraphs/subgraph.js";
import { checkNeighborTime, splitWithTimes, type TimeOptions } from "./time.js";

export interface NeighborOptions<S extends Shape = Shape> {
  /** Edges per node at each hop, roots first, for every relation or by relation. -1 takes all. */
  fanouts: readonly number[] | SomeRelations<S, readonly number[]>;
  /** "labor" makes targets share sources, and "last" takes the latest edges. */
  method?: "uniform" | "labor" | "last" | undefined;
  replace?: boolean | undefined;
  weights?: string | undefined;
  /** Gives each root a subgraph of its own. */
  disjoint?: boolean | undefined;
  /** "all" samples afresh at each hop for every node so far, as DGL does, and not only for the "new" ones. */
  frontier?: "new" | "all" | undefined;
  /** Keeps to edges whose time is at most `until`. Implies `disjoint`, unless it is `shared`. */
  time?: TimeOptions<S> | undefined;
  /** Edge ids. Those edges and their reverses are treated as absent. */
  exclude?: SomeRelations<S, Ids> | undefined;
  seed?: number | undefined;
}

export interface NeighborSample<S extends Shape = Shape> extends Subgraph<S> {
  edgesPerHop: ByRelation<S, number[]>;
  /** In a disjoint sample, each node's root. Roots are numbered through all types, in `nodeTypes` order. */
  rootOf?: ByType<S, Int32Array>;
}

type Disjoint = { disjoint: true } | { time: { attribute: unknown; shared?: false | undefined } };

/** The sample that the options `Given` ask for. */
export type NeighborSampleFor<S extends Shape, Given> = Given extends { frontier: "all" }
  ? (Given extends Disjoint ? Required<NeighborSample<S>> : NeighborSample<S>) & { frontier: "all" }
  : Given extends Disjoint
    ? Required<NeighborSample<S>>
    : NeighborSample<S>;

const KEYS = ["fanouts", "method", "replace", "weights", "disjoint", "frontier", "time", "exclude", "seed"] as const;
const METHODS = ["uniform", "labor", "last"] as const;
const METHOD_CODES = { uniform: records.Method.Uniform, labor: records.Method.Labor, last: records.Method.Last };

const checkFanout = (value: unknown, name: string): number => checkLimit(value, name, -1);

/** Tells parallel edges apart, for LABOR. It is absent if the graph has none, and can gain none. */
const parallelRanks: Index<Int32Array> = {
  key: "parallel ranks",
  build(call, keep) {
    if (!call.layout.isLive && !call.kernels(subgraphKernels).rankParallelEdges(call.graph, ABSENT)) return ABSENT;
    const ranks = keep(() => call.allocate(Int32Array, call.read(records.Graph, call.graph).numEdges));
    call.kernels(subgraphKernels).rankParallelEdges(call.graph, ranks);
    return ranks;
  },
  refresh: ({ kernels, graph }, ...stale) => kernels(subgraphKernels).refreshParallelRanks(graph, ...stale),
};

/** Samples in-edges hop by hop, by default expanding only the nodes that are new at each, as PyG does. */
export function sampleNeighbors<S extends Shape>(
  graph: AnyGraph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<NeighborOptions<S> & { frontier: "all" } & Disjoint>,
): Required<NeighborSample<S>> & { frontier: "all" };
export function sampleNeighbors<S extends Shape>(
  graph: AnyGraph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<NeighborOptions<S> & { frontier: "all" }>,
): NeighborSample<S> & { frontier: "all" };
export function sampleNeighbors<S extends Shape>(
  graph: AnyGraph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<NeighborOptions<S> & Disjoint>,
): Required<NeighborSample<S>>;
export function sampleNeighbors<S extends Shape>(
  graph: AnyGraph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<NeighborOptions<S>>,
): NeighborSample<S>;
export function sampleNeighbors(graph: unknown, roots: unknown, options: unknown): NeighborSample {
  const store = anyStoreOf(graph);
  return store.run(neighborSampler.plan(store.layout, roots, options));
}

/** @internal */
export interface NeighborExpansion extends Expansion<NeighborSample> {
  readonly sampler: "neighbors";
  /** The fanouts, at [relation * numHops + hop]. */
  readonly counts: Int32Array;
  readonly weights: EdgeAttribute | undefined;
  readonly isLabor: boolean;
  readonly expandsAll: boolean;
  /** `globalSources` goes with a window of a paged graph, which has no excluded edges. */
  settings(call: GraphCall, globalSources?: Address<Int32Array>): Address<"NeighborOptions">;
}

/** @internal `roots` is undefined for links. */
export function checkNeighborOptions(
  layout: Layout,
  options: unknown,
  roots: RootsByType | undefined,
  standing?: Standing,
): NeighborExpansion {
  const given = checkOptions(options, "options", KEYS);
  const { numHops, counts } = checkHopCounts(byRelation, layout, given.fanouts, "fanouts", checkFanout);
  const method = checkChoice(given.method, "method", METHODS);
  const replace = checkFlag(given.replace, "replace");
  const attribute = checkWeightsName(layout, given.weights);
  const time = given.time === undefined ? undefined : checkNeighborTime(layout, given.time, roots);
  const disjoint = checkFlag(given.disjoint, "disjoint") || time?.isShared === false;
  const expandsAll = checkChoice(given.frontier, "frontier", ["new", "all"]) === "all";
  const excluded = checkExclude(layout, given.exclude, standing);
  if (disjoint && time?.isShared) throw badValue("disjoint", true, "time.shared gives all roots one subgraph");
  if (replace && method !== "uniform") throw badValue("method", method, 'replace goes only with "uniform"');
  if (method === "last" && attribute) throw badValue("method", method, 'weights go only with "uniform" and "labor"');
  if (method === "last" && !time) throw badValue("method", method, "that needs time");

  function* followedRelations(rootTypes: readonly NodeType[]): Generator<Relation> {
    let frontier = new Set(rootTypes);
    for (let hop = 0; hop < numHops; hop++) {
      const followed = layout.relations.filter(
        ({ index, target, count }) => count > 0 && frontier.has(target) && counts[index * numHops + hop] !== 0,
      );
      yield* followed;
      frontier = new Set([...(expandsAll ? frontier : []), ...followed.map(({ source }) => source)]);
    }
  }

  return {
    sampler: "neighbors",
    seed: given.seed,
    numHops,
    isDisjoint: disjoint,
    time,
    excluded,
    counts,
    weights: attribute,
    isLabor: method === "labor",
    expandsAll,
    limits(call, rootTypes) {
      if (!time) return ABSENT;
      guardTime(call, time, () => followedRelations(rootTypes));
      return call.write(records.TimeLimits, {
        order: call.find(timeOrder(time.names)),
        times: writeTimes(call, time.names),
        untilByRoot: typeof time.until === "object" ? call.copyIn(time.until) : undefined,
        until: typeof time.until === "number" ? time.until : 0,
        isStrict: time.isStrict,
        isSingle: time.isSingle,
        window: time.window,
      });
    },
    settings(call, globalSources) {
      const weightsOf = weightsByRelation(call, attribute, call.find(weightsIndex(attribute)));
      const ranks = call.find(method === "labor" ? parallelRanks : undefined);
      const isSampled = (index: number): boolean =>
        counts.subarray(index * numHops, (index + 1) * numHops).some(Boolean);
      return call.write(records.NeighborOptions, {
        numHops,
        fanouts: call.copyIn(counts),
        method: METHOD_CODES[method],
        replace,
        disjoint,
        expandsAll,
        weights:
          attribute &&
          call.writeAddresses(
            layout.relations.map((relation) => (isSampled(relation.index) ? weightsOf(relation) : ABSENT)),
          ),
        globalSources,
        parallelRanks: ranks,
        excludedParallels: ranks === ABSENT || globalSources ? undefined : excludedParallels(call, excluded),
      });
    },
    grow(call, sample, seed) {
      call.kernels(subgraphKernels).sampleNeighbors(sample, this.settings(call), seed);
    },
    read(call, sample) {
      const found = call.read(records.Sample, sample);
      const result = readSubgraph(call, found) as NeighborSample;
      result.edgesPerHop = readPerHop(call, byRelation, found.edgeTotals);
      if (disjoint) result.rootOf = byType.write(layout, ({ index }) => call.copyList(Int32Array, found.rootOf, index));
      return expandsAll ? Object.assign(result, { frontier: "all" }) : result;
    },
  };
}

/** @internal */
export const neighborSampler: Sampler<NeighborSample> = {
  makesSubgraph: true,
  split: (layout, roots, { exclude, ...options }) => ({
    ...splitWithTimes(layout, RootList.byType(layout, roots), options),
    lists: { exclude },
  }),
  plan: (...call) => planExpansion(checkNeighborOptions, ...call),
};
