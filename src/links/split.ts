import type { Numbers } from "../check/arrays.js";
import { checkList, checkOptions, checkProbability, checkSeed } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { withScratch } from "../engine/common.js";
import { NONE } from "../engine/records.js";
import { badValue, invalid } from "../errors.js";
import { exportEdgeAttribute } from "../graph/edge-attributes.js";
import { exportEdges } from "../graph/export.js";
import type { Graph } from "../graph/graph.js";
import { isFloat64 } from "../graph/graph-call.js";
import { findEdgeAttribute, findRelation } from "../graph/names.js";
import { storeOf } from "../graph/reader.js";
import type { RelationName, Shape } from "../graph/shape.js";
import { linkKernels } from "../kernels.js";

export interface SplitOptions<S extends Shape = Shape> {
  relation?: RelationName<S> | undefined;
  /** Each part's share of the edge ids. They sum to 1. */
  shares: Numbers;
  /** An edge attribute. With it, the first part has the earliest edges. */
  time?: string | undefined;
  seed?: number | undefined;
}

/** Wide enough for shares that were rounded to float32. */
const SUM_TOLERANCE = 1e-6;

/** The running totals of the shares, of which the last is exactly 1. */
function checkShares(shares: unknown): Float64Array {
  let sum = 0;
  const totals = checkList(shares, "shares", checkProbability).map((share) => (sum += share));
  if (Math.abs(sum - 1) > SUM_TOLERANCE) throw invalid("shares", `sum to ${+sum.toFixed(7)}, but must sum to 1`);
  return Float64Array.from(totals, (total) => total / sum);
}

/** A relation's edge ids in parts, as for training, validation and test. */
export function splitEdges<S extends Shape>(graph: Graph<S>, options: SplitOptions<NoInfer<S>>): Int32Array[] {
  const store = storeOf(graph);
  const given = checkOptions(options, "options", ["relation", "shares", "time", "seed"]);
  const relation = findRelation(store.layout, given.relation);
  const bounds = checkShares(given.shares);
  const seed = checkSeed(given.seed);
  const time = given.time === undefined ? undefined : findEdgeAttribute(store.layout, given.time, "time");
  if (time?.relations.has(relation.index) === false)
    throw badValue("time", time.name, `${relation.name} has no such attribute`);
  const times = time && exportEdgeAttribute(store, relation, time);
  const { src, dst, ids } = exportEdges(store, relation);
  const isUndirected = relation.mirror === relation.index;

  return withScratch((call) => {
    const kernels = call.kernels(linkKernels);
    const split = kernels.createSplit(call.copyIn(src), call.copyIn(dst), call.copyIn(ids), ids.length, isUndirected);
    if (times) {
      const values = call.write(records.Values, { address: call.copyIn(times), isFloat64: isFloat64(times) });
      const untimed = kernels.keyByTime(split, values);
      if (untimed !== NONE) throw badValue("time", time.name, `that is NaN for the edge with id ${untimed}`);
    } else kernels.keyAtRandom(split, relation.source === relation.target && !isUndirected, seed);
    const partEnds = call.copyIn(new Int32Array(bounds.length));
    const dealt = kernels.cutSplit(split, call.copyIn(bounds), bounds.length, partEnds);
    const ends = call.view(Int32Array, partEnds, bounds.length);
    return Array.from(ends, (end, part) => call.view(Int32Array, dealt, end).slice(ends[part - 1] ?? 0));
  });
}
