import type { Ids, Numbers } from "../check/arrays.js";
import { checkChoice, checkFlag, checkLimit, checkOptions, checkSeed } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { ABSENT } from "../engine/records.js";
import { badValue } from "../errors.js";
import { type Graph, storeOf } from "../graph/graph.js";
import type { Index } from "../graph/graph-call.js";
import type { Layout } from "../graph/layout.js";
import { byRelation, byType, checkNodesByType } from "../graph/names.js";
import { runIndex } from "../graph/run-index.js";
import { RootList, type Sampler } from "../graph/sampler.js";
import type { ByRelation, ByType, Shape, SomeRelations, SomeTypes } from "../graph/shape.js";
import { type Plan, plan } from "../graph/store.js";
import { checkWeightsName, weightsByRelation, weightsIndex } from "../graph/weights.js";
import { checkHopCounts, readPerHop, readSubgraph, type Subgraph, startSample } from "../subgraphs/subgraph.js";
import { checkNeighborTime, splitWithTimes, timeOrder } from "./time.js";

export interface NeighborOptions<S extends Shape = Shape> {
  /** Edges per node at each hop, roots first, for every relation or by relation. -1 takes all. */
  fanouts: readonly number[] | SomeRelations<S, readonly number[]>;
  /** "labor" makes targets share sources, and "last" takes the latest edges. */
  method?: "uniform" | "labor" | "last" | undefined;
  replace?: boolean | undefined;
  weights?: string | undefined;
  /** Gives each root a subgraph of its own. */
  disjoint?: boolean | undefined;
  /** Keeps to edges whose time is at most `until`: one number, or one per root. Implies `disjoint`. */
  time?: { attribute: string; until: number | SomeTypes<S, Numbers> } | undefined;
  seed?: number | undefined;
}

export interface NeighborSample<S extends Shape = Shape> extends Subgraph<S> {
  edgesPerHop: ByRelation<S, number[]>;
  /** In a disjoint sample, each node's root. Roots are numbered through all types, in `nodeTypes` order. */
  rootOf?: ByType<S, Int32Array>;
}

const KEYS = ["fanouts", "method", "replace", "weights", "disjoint", "time", "seed"] as const;
const METHODS = ["uniform", "labor", "last"] as const;
const METHOD_CODES = { uniform: records.Method.Uniform, labor: records.Method.Labor, last: records.Method.Last };

const checkFanout = (value: unknown, name: string): number => checkLimit(value, name, -1);

/** Tells parallel edges apart, for LABOR. It is absent if the graph has none. */
const parallelRanks: Index<Int32Array> = {
  key: "parallel ranks",
  build(call, keep) {
    if (!call.kernels.rankParallelEdges(call.graph, ABSENT)) return ABSENT;
    const ranks = keep(() => call.allocate(Int32Array, call.layout.numEdges));
    call.kernels.rankParallelEdges(call.graph, ranks);
    return ranks;
  },
};

/** Samples in-edges hop by hop, expanding only the nodes that are new at each, as PyG does. */
export function sampleNeighbors<S extends Shape>(
  graph: Graph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<NeighborOptions<S>> & ({ disjoint: true } | { time: object }),
): Required<NeighborSample<S>>;
export function sampleNeighbors<S extends Shape>(
  graph: Graph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options: NoInfer<NeighborOptions<S>>,
): NeighborSample<S>;
export function sampleNeighbors(graph: unknown, roots: unknown, options: unknown): NeighborSample {
  const store = storeOf(graph);
  return store.run(planNeighbors(store.layout, roots, options));
}

function planNeighbors(layout: Layout, roots: unknown, options: unknown): Plan<NeighborSample> {
  const given = checkOptions(options, "options", KEYS);
  const rootsByType = checkNodesByType(layout, roots, "roots");
  const { numHops, counts } = checkHopCounts(byRelation, layout, given.fanouts, "fanouts", checkFanout);
  const method = checkChoice(given.method, "method", METHODS);
  const replace = checkFlag(given.replace, "replace");
  const attribute = checkWeightsName(layout, given.weights);
  const time = given.time === undefined ? undefined : checkNeighborTime(layout, given.time, rootsByType);
  const disjoint = checkFlag(given.disjoint, "disjoint") || time !== undefined;
  const seed = checkSeed(given.seed);
  if (replace && method !== "uniform") throw badValue("method", method, 'replace goes only with "uniform"');
  if (method === "last" && attribute) throw badValue("method", method, 'weights go only with "uniform" and "labor"');
  if (method === "last" && !time) throw badValue("method", method, "that needs time");

  const indexes = {
    runs: runIndex,
    weights: weightsIndex(attribute),
    ranks: method === "labor" ? parallelRanks : undefined,
    order: time && timeOrder(time.attribute),
  };
  return plan(indexes, (call, { runs, weights, ranks, order }) => {
    const weightsOf = weightsByRelation(call, attribute, weights);
    const isSampled = (index: number): boolean => counts.subarray(index * numHops, (index + 1) * numHops).some(Boolean);
    const sample = startSample(call, runs, rootsByType);
    const settings = call.write(records.NeighborOptions, {
      numHops,
      fanouts: call.copyIn(counts),
      method: METHOD_CODES[method],
      replace,
      disjoint,
      weights:
        attribute &&
        call.writeAddresses(
          layout.relations.map((relation) => (isSampled(relation.index) ? weightsOf(relation) : ABSENT)),
        ),
      parallelRanks: ranks,
      timeOrder: order,
      until: time && call.copyIn(time.until),
    });
    call.kernels.sampleNeighbors(sample, settings, seed);

    const found = call.read(records.Sample, sample);
    const result = readSubgraph(call, found) as NeighborSample;
    result.edgesPerHop = readPerHop(call, byRelation, found.edgeTotals);
    if (disjoint) result.rootOf = byType.write(layout, ({ index }) => call.copyList(Int32Array, found.rootOf, index));
    return result;
  });
}

/** @internal */
export const neighborSampler: Sampler<NeighborSample> = {
  split: (layout, roots, options) => splitWithTimes(layout, RootList.byType(layout, roots), options),
  plan: planNeighbors,
};
