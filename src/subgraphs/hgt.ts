import type { Ids } from "../check/arrays.js";
import { checkFlag, checkLimit, checkOptions } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { invalid } from "../errors.js";
import { type Graph, storeOf } from "../graph/graph.js";
import type { Layout } from "../graph/layout.js";
import { byType } from "../graph/names.js";
import { RootList, type Sampler } from "../graph/sampler.js";
import type { ByType, Shape, SomeRelations, SomeTypes } from "../graph/shape.js";
import { checkMoment, checkTimeNames, writeTimes } from "../graph/times.js";
import { checkExclude, excludeEdges } from "./exclude.js";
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
  /** Names the node attribute, or several, to carry through the sample, and keeps out nodes later than `until`. */
  time?: { attribute: string | readonly string[]; until?: number | Date | undefined } | undefined;
  /** Edge ids. Those edges and their reverses are treated as absent. */
  exclude?: SomeRelations<S, Ids> | undefined;
  seed?: number | undefined;
}

/** `times` is there when the options have `time`. */
export type HgtSample<S extends Shape = Shape> = Subgraph<S> & { times?: ByType<S, Float64Array> };

const DEFAULT_MAX_NEIGHBORS = 50;

function checkTime(layout: Layout, time: unknown, needsUntil: boolean): { names: string[]; until: number } {
  const given = checkOptions(time, "time", ["attribute", "until"]);
  const names = checkTimeNames(layout, given.attribute, false);
  if (given.until !== undefined) return { names, until: checkMoment(given.until, "time.until") };
  if (needsUntil)
    throw invalid("time.until is missing, but HGT makes one subgraph, so links cannot each have their own time");
  return { names, until: Number.POSITIVE_INFINITY };
}

/** Budget sampling from Hu et al., "Heterogeneous Graph Transformer": a dense subgraph with its types in balance. */
export function sampleHgt<S extends Shape>(
  graph: Graph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<HgtOptions<S>> & { time: object },
): Required<HgtSample<S>>;
export function sampleHgt<S extends Shape>(
  graph: Graph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<HgtOptions<S>>,
): HgtSample<S>;
export function sampleHgt(graph: unknown, roots: unknown, options: unknown): HgtSample {
  const store = storeOf(graph);
  return store.run(hgtSampler.plan(store.layout, roots, options));
}

/** @internal `roots` is undefined for links. */
export function checkHgtOptions(
  layout: Layout,
  options: unknown,
  roots: RootsByType | undefined,
): Expansion<HgtSample> {
  const given = checkOptions(options, "options", ["numSamples", "maxNeighbors", "replace", "time", "exclude", "seed"]);
  const { numHops, counts } = checkHopCounts(byType, layout, given.numSamples, "numSamples", checkLimit);
  const maxNeighbors =
    given.maxNeighbors === undefined ? DEFAULT_MAX_NEIGHBORS : checkLimit(given.maxNeighbors, "maxNeighbors", 1);
  const replace = checkFlag(given.replace, "replace");
  const time = given.time === undefined ? undefined : checkTime(layout, given.time, !roots);
  const excluded = checkExclude(layout, given.exclude);

  const expand: Expansion<HgtSample>["expand"] = (call, sample, seed) => {
    excludeEdges(call, sample, excluded);
    const settings = call.write(records.HgtOptions, {
      numHops,
      numSamples: call.copyIn(counts),
      maxNeighbors,
      replace,
      times: time && writeTimes(call, time.names),
      until: time?.until ?? 0,
    });
    call.kernels.sampleHgt(sample, settings, seed);

    const found = call.read(records.Sample, sample);
    const result: HgtSample = readSubgraph(call, found);
    if (time) result.times = byType.write(layout, ({ index }) => call.copyList(Float64Array, found.times, index));
    return result;
  };
  return { seed: given.seed, isDisjoint: false, expand };
}

/** @internal */
export const hgtSampler: Sampler<HgtSample> = {
  makesSubgraph: true,
  split: (layout, roots, options) => RootList.byType(layout, roots).with(options),
  plan: (...call) => planExpansion(checkHgtOptions, ...call),
};
