import type { Ids, Numbers } from "../check/arrays.js";
import { checkChoice, checkFlag, checkLimit, checkOptions, checkSeed } from "../check/values.js";
import type { Address } from "../engine/kernels.js";
import type { Resident } from "../engine/resident.js";
import { badValue } from "../errors.js";
import { type Graph, storeOf } from "../graph/graph.js";
import { byRelation, byType, checkNodesByType } from "../graph/names.js";
import type { ByRelation, ByType, Shape, SomeRelations, SomeTypes } from "../graph/shape.js";
import { checkWeightsName, weightsOf } from "../graph/weights.js";
import { checkNeighborTime, timeOrderOf } from "./neighbor-time.js";
import { checkHopCounts, readPerHop, readSubgraph, SampleField, type Subgraph, startSample } from "./subgraph.js";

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
/** In the order of `Method` in assembly/neighbors/hops.ts. */
const METHODS = ["uniform", "labor", "last"] as const;

const checkFanout = (value: unknown, name: string): number => checkLimit(value, name, -1);

/** A lazy index for LABOR, or 0 if the graph has no parallel edges. */
function parallelRanksOf(resident: Resident): Address {
  const { workspace, kernels, graph, layout } = resident;
  return resident.index(
    "parallel ranks",
    () => (kernels.rankParallelEdges(graph, 0) ? workspace.allocate(4 * layout.numEdges) : 0),
    (ranks) => ranks && kernels.rankParallelEdges(graph, ranks),
  );
}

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
export function sampleNeighbors<S extends Shape>(graph: Graph<S>, roots: unknown, options: unknown): NeighborSample<S> {
  const store = storeOf(graph);
  const { layout } = store;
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

  return store.use((resident) => {
    const { workspace, kernels } = resident;
    const weights = layout.relations.map((relation) => {
      const isSampled = counts.slice(relation.index * numHops, (relation.index + 1) * numHops).some(Boolean);
      return isSampled ? weightsOf(resident, attribute, relation) : 0;
    });
    const parallelRanks = method === "labor" ? parallelRanksOf(resident) : 0;
    const timeOrder = time ? timeOrderOf(resident, time.attribute) : 0;

    const sample = startSample(resident, rootsByType);
    const settings = workspace.record([
      numHops,
      workspace.record(counts),
      METHODS.indexOf(method),
      Number(replace),
      Number(disjoint),
      workspace.record(weights),
      parallelRanks,
      timeOrder,
      time ? workspace.copyIn(time.until) : 0,
    ]);
    kernels.sampleNeighbors(sample, settings, seed);

    const result = readSubgraph(resident, sample) as NeighborSample;
    result.edgesPerHop = byRelation.write(layout, ({ index }) =>
      readPerHop(resident, sample, SampleField.edgeTotals, index),
    );
    const rootOf = workspace.word(sample, SampleField.rootOf);
    if (disjoint) result.rootOf = byType.write(layout, ({ index }) => workspace.copyList(Int32Array, rootOf, index));
    return result as NeighborSample<S>;
  });
}
