import type { Ids } from "../check/arrays.js";
import { checkFlag, checkLimit, checkOptions } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { ABSENT, type Address } from "../engine/records.js";
import { invalid } from "../errors.js";
import type { GraphCall } from "../graph/graph-call.js";
import type { Layout, NodeType, Relation } from "../graph/layout.js";
import { byType } from "../graph/names.js";
import { anyStoreOf } from "../graph/reader.js";
import { RootList, type Sampler } from "../graph/sampler.js";
import type { ByType, Shape, SomeRelations, SomeTypes } from "../graph/shape.js";
import type { Standing } from "../graph/standing.js";
import { guardTime } from "../graph/time-guards.js";
import {
  type CallTime,
  checkMoment,
  checkTimeNames,
  isDate,
  type TimeAttributes,
  timeOrder,
  writeTimes,
} from "../graph/times.js";
import { subgraphKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import { checkExclude } from "./exclude.js";
import {
  checkHopCounts,
  type Expansion,
  planExpansion,
  type RootsByType,
  readSubgraph,
  type Subgraph,
} from "./subgraph.js";

export interface HgtOptions<S extends Shape = Shape> {
  /** Nodes to draw at each hop, for every type or by type. A type left out gets none. */
  numSamples: readonly number[] | SomeTypes<S, readonly number[]>;
  /** The most in-edges per node and relation that add to budgets: 50 by default, `Infinity` in the paper. */
  maxNeighbors?: number | undefined;
  /** Makes a hop's draws independent, with repeats collapsing. */
  replace?: boolean | undefined;
  /** Carries the nodes' times through the sample, and keeps out nodes and edges later than `until`. */
  time?: (TimeAttributes & { until?: number | Date | undefined }) | undefined;
  /** Edge ids. Those edges and their reverses are treated as absent. */
  exclude?: SomeRelations<S, Ids> | undefined;
  seed?: number | undefined;
}

/** `times` is there when the options have `time`. */
export type HgtSample<S extends Shape = Shape> = Subgraph<S> & { times?: ByType<S, Float64Array> };

const DEFAULT_MAX_NEIGHBORS = 50;

function checkTime(layout: Layout, time: unknown, needsUntil: boolean): CallTime & { until: number } {
  const given = checkOptions(time, "time", ["attribute", "until", "ignore"]);
  const names = checkTimeNames(layout, given);
  const { until = Number.POSITIVE_INFINITY } = given;
  if (needsUntil && given.until === undefined)
    throw invalid("time.until", "is missing, but HGT makes one subgraph, so links cannot each have their own time");
  return { ...names, until: checkMoment(until, "time.until"), isDate: isDate(until) };
}

/** The relations among the types that a sample can have nodes of. */
function followedRelations(
  { relations }: Layout,
  rootTypes: readonly NodeType[],
  numHops: number,
  counts: Int32Array,
): Relation[] {
  const reached = new Set(rootTypes);
  for (let hop = 0; hop < numHops; hop++) {
    for (const { source } of relations.filter(({ target, count }) => count > 0 && reached.has(target)))
      if (counts[source.index * numHops + hop] > 0) reached.add(source);
  }
  return relations.filter(({ source, target }) => reached.has(source) && reached.has(target));
}

/** Budget sampling from Hu et al., "Heterogeneous Graph Transformer": a dense subgraph with its types in balance. */
export function sampleHgt<S extends Shape>(
  graph: AnyGraph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<HgtOptions<S>> & { time: object },
): Required<HgtSample<S>>;
export function sampleHgt<S extends Shape>(
  graph: AnyGraph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<HgtOptions<S>>,
): HgtSample<S>;
export function sampleHgt(graph: unknown, roots: unknown, options: unknown): HgtSample {
  const store = anyStoreOf(graph);
  return store.run(hgtSampler.plan(store.layout, roots, options));
}

/** @internal */
export interface HgtExpansion extends Expansion<HgtSample> {
  readonly sampler: "hgt";
  /** Whether some edges have times of their own that may be too late. */
  readonly cutsEdges: boolean;
  settings(call: GraphCall): Address<"HgtOptions">;
}

/** @internal `roots` is undefined for links. */
export function checkHgtOptions(
  layout: Layout,
  options: unknown,
  roots: RootsByType | undefined,
  standing?: Standing,
): HgtExpansion {
  const given = checkOptions(options, "options", ["numSamples", "maxNeighbors", "replace", "time", "exclude", "seed"]);
  const { numHops, counts } = checkHopCounts(byType, layout, given.numSamples, "numSamples", checkLimit);
  const maxNeighbors =
    given.maxNeighbors === undefined ? DEFAULT_MAX_NEIGHBORS : checkLimit(given.maxNeighbors, "maxNeighbors", 1);
  const replace = checkFlag(given.replace, "replace");
  const time = given.time === undefined ? undefined : checkTime(layout, given.time, !roots);
  const excluded = checkExclude(layout, given.exclude, standing);
  const cutsEdges =
    time !== undefined &&
    time.until < Number.POSITIVE_INFINITY &&
    time.names.some((name) => layout.edgeAttributes.has(name));

  return {
    sampler: "hgt",
    seed: given.seed,
    numHops,
    isDisjoint: false,
    time,
    excluded,
    cutsEdges,
    limits(call, rootTypes) {
      if (time) guardTime(call, time, () => followedRelations(layout, rootTypes, numHops, counts));
      if (!cutsEdges) return ABSENT;
      // The kernel judges nodes itself, since they may inherit their times.
      return call.write(records.TimeLimits, {
        order: call.find(timeOrder(time.names, false)),
        times: writeTimes(call, time.names, false),
        untilByRoot: undefined,
        until: time.until,
        isStrict: false,
        isSingle: false,
        window: Number.POSITIVE_INFINITY,
      });
    },
    settings: (call) =>
      call.write(records.HgtOptions, {
        numHops,
        numSamples: call.copyIn(counts),
        maxNeighbors,
        replace,
        times: time && writeTimes(call, time.names),
        until: time?.until ?? 0,
      }),
    grow(call, sample, seed) {
      call.kernels(subgraphKernels).sampleHgt(sample, this.settings(call), seed);
    },
    read(call, sample) {
      const found = call.read(records.Sample, sample);
      const result: HgtSample = readSubgraph(call, found);
      if (time) result.times = byType.write(layout, ({ index }) => call.copyList(Float64Array, found.times, index));
      return result;
    },
  };
}

/** @internal */
export const hgtSampler: Sampler<HgtSample> = {
  makesSubgraph: true,
  split: (layout, roots, { exclude, ...options }) => ({
    ...RootList.byType(layout, roots).with(options),
    lists: { exclude },
  }),
  plan: (...call) => planExpansion(checkHgtOptions, ...call),
};
