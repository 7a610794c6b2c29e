import type { Ids } from "../check/arrays.js";
import { suggest } from "../check/suggest.js";
import { checkFlag, checkLimit, checkNumber, checkOptions, checkSeed, checkString } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { badValue } from "../errors.js";
import { type Graph, storeOf } from "../graph/graph.js";
import type { Layout } from "../graph/layout.js";
import { byType, checkNodesByType, nodeAttributeNames } from "../graph/names.js";
import { runIndex } from "../graph/run-index.js";
import { RootList, type Sampler } from "../graph/sampler.js";
import type { ByType, Shape, SomeTypes } from "../graph/shape.js";
import { type Plan, plan } from "../graph/store.js";
import { checkHopCounts, readSubgraph, type Subgraph, startSample } from "./subgraph.js";

export interface HgtOptions<S extends Shape = Shape> {
  /** Nodes to draw at each hop, for every type or by type. A type left out gets none. */
  numSamples: readonly number[] | SomeTypes<S, readonly number[]>;
  /** The most in-edges per node and relation that add to budgets: 50 by default, `Infinity` in the paper. */
  maxNeighbors?: number | undefined;
  /** Makes a hop's draws independent, with repeats collapsing. */
  replace?: boolean | undefined;
  /** Names a node attribute to carry through the sample, and keeps out nodes later than `until`. */
  time?: { attribute: string; until?: number | undefined } | undefined;
  seed?: number | undefined;
}

/** `times` is there when the options have `time`. */
export type HgtSample<S extends Shape = Shape> = Subgraph<S> & { times?: ByType<S, Float64Array> };

const DEFAULT_MAX_NEIGHBORS = 50;

function checkTime(layout: Layout, time: unknown): { attribute: string; until: number } {
  const given = checkOptions(time, "time", ["attribute", "until"]);
  const attribute = checkString(given.attribute, "time.attribute");
  if (!layout.types.some((type) => type.attributes.has(attribute))) {
    throw badValue(
      "time.attribute",
      attribute,
      `no node attribute has that name; ${suggest(attribute, nodeAttributeNames(layout))}`,
    );
  }
  return {
    attribute,
    until: given.until === undefined ? Number.POSITIVE_INFINITY : checkNumber(given.until, "time.until"),
  };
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
  return store.run(planHgt(store.layout, roots, options));
}

function planHgt(layout: Layout, roots: unknown, options: unknown): Plan<HgtSample> {
  const given = checkOptions(options, "options", ["numSamples", "maxNeighbors", "replace", "time", "seed"]);
  const rootsByType = checkNodesByType(layout, roots, "roots");
  const { numHops, counts } = checkHopCounts(byType, layout, given.numSamples, "numSamples", checkLimit);
  const maxNeighbors =
    given.maxNeighbors === undefined ? DEFAULT_MAX_NEIGHBORS : checkLimit(given.maxNeighbors, "maxNeighbors", 1);
  const replace = checkFlag(given.replace, "replace");
  const time = given.time === undefined ? undefined : checkTime(layout, given.time);
  const seed = checkSeed(given.seed);

  return plan(runIndex, (call, runs) => {
    const sample = startSample(call, runs, rootsByType);
    const ownTimes = time && layout.types.map((type) => call.valuesOf(type.attributes.get(time.attribute)));
    const settings = call.write(records.HgtOptions, {
      numHops,
      numSamples: call.copyIn(counts),
      maxNeighbors,
      replace,
      times: ownTimes && call.writeTable(records.Values, ownTimes),
      until: time?.until ?? 0,
    });
    call.kernels.sampleHgt(sample, settings, seed);

    const found = call.read(records.Sample, sample);
    const result: HgtSample = readSubgraph(call, found);
    if (time) result.times = byType.write(layout, ({ index }) => call.copyList(Float64Array, found.times, index));
    return result;
  });
}

/** @internal */
export const hgtSampler: Sampler<HgtSample> = {
  split: (layout, roots, options) => RootList.byType(layout, roots).with(options),
  plan: planHgt,
};
