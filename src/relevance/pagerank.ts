import { checkLength, checkNumbers, type Ids, type Numbers, newArray } from "../check/arrays.js";
import { checkLimit, checkOptions } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { ABSENT } from "../engine/records.js";
import { badValue, invalid, plural } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import { byType, checkNodesByType } from "../graph/names.js";
import { allOutEdges } from "../graph/out-edges.js";
import { anyStoreOf } from "../graph/reader.js";
import type { ByType, Shape, SomeTypes } from "../graph/shape.js";
import { plan } from "../graph/store.js";
import { checkWeightsName, weightsByRelation, weightsIndex } from "../graph/weights.js";
import { relevanceKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";

export interface PageRankOptions<S extends Shape = Shape> {
  /** Keeps the best that many of each type. */
  count?: number | undefined;
  /** The chance of returning to a root before each step: 0.15 by default. */
  restartProb?: number | undefined;
  /** One for each root. The roots of a type that is left out weigh 1. */
  rootWeights?: SomeTypes<S, Numbers> | undefined;
  weights?: string | undefined;
  /**
   * Keeps a query local, at the price of a larger `residual`: the most unspread mass that a node may be left with, per
   * out-edge. Without it, mass spreads until `residual` is at most 1e-4.
   */
  tolerance?: number | undefined;
}

/** By falling score, and then by rising id. */
export interface PageRankScores<S extends Shape = Shape> {
  nodes: ByType<S, Int32Array>;
  scores: ByType<S, Float64Array>;
  /** What the scores of all nodes together fall short by. */
  residual: number;
}

const KEYS = ["count", "restartProb", "rootWeights", "weights", "tolerance"] as const;
const MOST_RESIDUAL = 1e-4;
/** Without `tolerance`, the kernel starts from this. It is enough for a graph of 100 nodes and edges. */
const FIRST_TOLERANCE = 1e-6;
/** The work grows as 1 / restartProb, and a call cannot be interrupted. */
const LEAST_RESTART_PROB = 1e-6;
/** Near the smallest floats, spreading a mass no longer makes it smaller. */
const LEAST_TOLERANCE = 1e-280;

function checkRootWeights(value: unknown, name: string, numRoots: number): Float64Array {
  const weights = Float64Array.from(checkNumbers(value, name));
  checkLength(weights, name, numRoots, `it goes with ${plural(numRoots, "root")}`);
  const bad = weights.findIndex((weight) => !(weight >= 0 && weight < Number.POSITIVE_INFINITY));
  if (bad >= 0) throw badValue(`${name}[${bad}]`, weights[bad], "must be finite and not negative");
  return weights;
}

/** The roots of all types in one list of global ids, and their masses, which sum to 1. */
function checkRoots(layout: Layout, roots: unknown, rootWeights: unknown): [Int32Array, Float64Array] {
  const lists = checkNodesByType(layout, roots, "roots").map((ids) => ids ?? new Int32Array());
  const count = lists.reduce((sum, { length }) => sum + length, 0);
  if (count === 0) throw invalid("roots", "is empty, but PageRank needs at least one root");
  const weights =
    rootWeights === undefined
      ? []
      : byType.read(layout, rootWeights, "rootWeights", (value, name, { index }) =>
          checkRootWeights(value, name, lists[index].length),
        );
  const ids = newArray(Int32Array, count, "roots");
  const masses = newArray(Float64Array, count, "roots").fill(1);
  let next = 0;
  for (const { index, start } of layout.types) {
    masses.set(weights[index] ?? [], next);
    for (const id of lists[index]) ids[next++] = start + id;
  }
  // Dividing by the largest first keeps the sum finite.
  const largest = masses.reduce((most, mass) => Math.max(most, mass));
  if (largest === 0) throw invalid("rootWeights", "are all zero, but at least one must be positive");
  const total = masses.reduce((sum, mass) => sum + mass / largest, 0);
  return [ids, masses.map((mass) => mass / largest / total)];
}

/** The share of its time that a walk spends at each node, when it keeps returning to the roots. */
export function personalizedPageRank<S extends Shape>(
  graph: AnyGraph<S>,
  roots: NoInfer<SomeTypes<S, Ids>>,
  options?: NoInfer<PageRankOptions<S>>,
): PageRankScores<S> {
  const store = anyStoreOf(graph);
  const { layout } = store;
  const given = checkOptions(options, "options", KEYS);
  const [ids, masses] = checkRoots(layout, roots, given.rootWeights);
  const { count = Number.POSITIVE_INFINITY, restartProb = 0.15, tolerance = FIRST_TOLERANCE } = given;
  const mostPerType = checkLimit(count, "count");
  if (typeof restartProb !== "number" || !(restartProb >= LEAST_RESTART_PROB && restartProb <= 1))
    throw badValue("restartProb", restartProb, `must be a probability from ${LEAST_RESTART_PROB} to 1`);
  if (typeof tolerance !== "number" || !(tolerance > 0))
    throw badValue("tolerance", tolerance, "must be a positive number");
  const attribute = checkWeightsName(layout, given.weights);

  const indexes = { weights: weightsIndex(attribute), edges: allOutEdges(layout, attribute !== undefined) };
  return store.run(
    plan(indexes, (call, { weights, edges }) => {
      const weightsOf = weightsByRelation(call, attribute, weights);
      const settings = call.write(records.PageRankPlan, {
        edges,
        weights,
        isWeighted:
          attribute && call.copyIn(Uint8Array.from(layout.relations, (each) => Number(weightsOf(each) !== ABSENT))),
        roots: call.copyIn(ids),
        rootMasses: call.copyIn(masses),
        numRoots: ids.length,
        count: mostPerType,
        restartChance: restartProb,
        tolerance: Math.max(tolerance, LEAST_TOLERANCE),
        mostResidual: given.tolerance === undefined ? MOST_RESIDUAL : 1,
      });
      const { nodes, scores, residual } = call.read(
        records.Scores,
        call.kernels(relevanceKernels).personalizedPageRank(call.graph, settings),
      );
      return {
        nodes: byType.write(layout, ({ index }) => call.copyList(Int32Array, nodes, index)),
        scores: byType.write(layout, ({ index }) => call.copyList(Float64Array, scores, index)),
        residual,
      } as PageRankScores<S>;
    }),
  );
}
