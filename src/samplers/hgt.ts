import type { Ids } from "../check/arrays.js";
import { suggest } from "../check/suggest.js";
import { checkFlag, checkLimit, checkNumber, checkOptions, checkSeed, checkString } from "../check/values.js";
import { badValue } from "../errors.js";
import { type Graph, storeOf } from "../graph/graph.js";
import type { Layout } from "../graph/layout.js";
import { byType, checkNodesByType, nodeAttributeNames } from "../graph/names.js";
import type { ByType, Shape, SomeTypes } from "../graph/shape.js";
import { checkHopCounts, readSubgraph, SampleField, type Subgraph, startSample } from "./subgraph.js";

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
export function sampleHgt<S extends Shape>(graph: Graph<S>, roots: unknown, options: unknown): HgtSample<S> {
  const store = storeOf(graph);
  const { layout } = store;
  const given = checkOptions(options, "options", ["numSamples", "maxNeighbors", "replace", "time", "seed"]);
  const rootsByType = checkNodesByType(layout, roots, "roots");
  const { numHops, counts } = checkHopCounts(byType, layout, given.numSamples, "numSamples", checkLimit);
  const maxNeighbors =
    given.maxNeighbors === undefined ? DEFAULT_MAX_NEIGHBORS : checkLimit(given.maxNeighbors, "maxNeighbors", 1);
  const replace = checkFlag(given.replace, "replace");
  const time = given.time === undefined ? undefined : checkTime(layout, given.time);
  const seed = checkSeed(given.seed);

  return store.use((resident) => {
    const { workspace, kernels } = resident;
    const sample = startSample(resident, rootsByType);
    const times = time
      ? workspace.record(layout.types.flatMap((type) => resident.values(type.attributes.get(time.attribute))))
      : 0;
    const settings = workspace.record([
      numHops,
      workspace.record(counts),
      maxNeighbors,
      Number(replace),
      Number(times !== 0),
      times,
    ]);
    kernels.sampleHgt(sample, settings, time?.until ?? 0, seed);
    const subgraph = readSubgraph<S>(resident, sample);
    if (!time) return subgraph;
    const lists = workspace.word(sample, SampleField.times);
    return {
      ...subgraph,
      times: byType.write(layout, ({ index }) => workspace.copyList(Float64Array, lists, index)),
    } as HgtSample<S>;
  });
}
