import { checkIds, type Ids, newArray } from "../check/arrays.js";
import { checkFlag, checkLimit, checkOptions } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { Call } from "../engine/call.js";
import { badValue } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import { idRange } from "../graph/names.js";
import { outEdges } from "../graph/out-edges.js";
import { anyStoreOf } from "../graph/reader.js";
import type { RelationName, Shape } from "../graph/shape.js";
import { type Plan, plan } from "../graph/store.js";
import { checkWeightsName, findWeights } from "../graph/weights.js";
import { relevanceKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import { checkMetapath } from "../walks/metapath.js";

export interface RecommendOptions<S extends Shape = Shape> {
  /** The relations that a walk from the root follows, such as rates, rev_rates, rates. */
  metapath: readonly RelationName<S>[];
  /** The most nodes for each root: 10 by default. */
  count?: number | undefined;
  /** A node's chance is divided by its in-degree to this power: 0.5 by default. */
  popularity?: number | undefined;
  weights?: string | undefined;
  /** Keeps the nodes that the first relation already joins the root to. */
  known?: boolean | undefined;
}

/** Root `i`'s best are at `offsets[i]` to `offsets[i + 1]`, by falling score and then rising id. */
export interface Recommendations {
  nodes: Int32Array;
  scores: Float64Array;
  offsets: Int32Array;
}

/** The kernel's lanes. */
const ROOTS_AT_A_TIME = 8;

/** @internal */
export function planRecommend(layout: Layout, givenRoots: unknown, options: unknown): Plan<Recommendations> {
  const given = checkOptions(options, "options", ["metapath", "count", "popularity", "weights", "known"]);
  const path = checkMetapath(layout, given.metapath);
  const roots = checkIds(givenRoots, "roots", idRange(layout, path[0].source));
  const count = given.count === undefined ? 10 : checkLimit(given.count, "count");
  const { popularity = 0.5 } = given;
  if (typeof popularity !== "number" || !Number.isFinite(popularity))
    throw badValue("popularity", popularity, "must be a finite number");
  const attribute = checkWeightsName(layout, given.weights);
  const keepsKnown = checkFlag(given.known, "known");

  const indexes = path.map((relation) => outEdges(layout, relation, attribute));
  return plan(indexes, (call, edges) => {
    const steps = path.map((relation, i) => ({ edges: edges[i], weights: findWeights(call, attribute, relation) }));
    const settings = call.write(records.RecommendPlan, {
      steps: call.writeTable(records.RecommendStep, steps),
      numSteps: steps.length,
      count,
      popularity,
      keepsKnown,
    });
    const offsets = newArray(Int32Array, roots.length + 1, "the offsets");
    const parts: [first: number, nodes: Int32Array, scores: Float64Array][] = [];
    for (let first = 0; first < roots.length; first += ROOTS_AT_A_TIME) {
      const some = roots.subarray(first, first + ROOTS_AT_A_TIME);
      new Call(call.memory).run((part) => {
        const found = part.kernels(relevanceKernels).recommend(call.graph, settings, part.copyIn(some), some.length);
        const { nodes, scores, counts } = part.read(records.Recommended, found);
        for (const [i, size] of part.view(Int32Array, counts, some.length).entries())
          offsets[first + i + 1] = offsets[first + i] + size;
        parts.push([offsets[first], part.copyList(Int32Array, nodes), part.copyList(Float64Array, scores)]);
      });
    }
    const total = parts.reduce((sum, [, { length }]) => sum + length, 0);
    const result = {
      nodes: newArray(Int32Array, total, "the nodes"),
      scores: newArray(Float64Array, total, "the scores"),
      offsets,
    };
    for (const [first, nodes, scores] of parts) {
      result.nodes.set(nodes, first);
      result.scores.set(scores, first);
    }
    return result;
  });
}

/** For each root, the nodes where a walk along `metapath` most likely ends, with popular ones marked down. */
export function recommend<S extends Shape>(
  graph: AnyGraph<S>,
  roots: Ids,
  options: RecommendOptions<NoInfer<S>>,
): Recommendations {
  const store = anyStoreOf(graph);
  return store.run(planRecommend(store.layout, roots, options));
}
