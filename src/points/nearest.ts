import { type FloatArray, type Ids, newArray } from "../check/arrays.js";
import { checkChoice, checkInteger, checkOptions, INT32_MAX } from "../check/values.js";
import { noteResult } from "../engine/result-pages.js";
import { plural } from "../errors.js";
import { CLOUD_KEYS, type CloudOptions, checkDistance, type SamePrecision } from "./clouds.js";
import { checkSearchable, type PointIndex } from "./point-index.js";
import { checkQueries, copyInto, type Pass, runSearch, type Search } from "./queries.js";

export interface NearestPointOptions extends CloudOptions {
  k: number;
  /** Inclusive. */
  radius?: number | undefined;
  /** "index" takes the lowest indices within the radius in place of the nearest points. */
  order?: "distance" | "index" | undefined;
  /** "first" fills a short row with its first point in place of -1. */
  pad?: "none" | "first" | undefined;
  /** Which queries go with which cloud. By default they are shared out equally. */
  queryOffsets?: Ids | undefined;
}

/** Rows of `k`, padded with -1 and `Infinity`. */
export interface NearestPoints<Distances extends FloatArray = FloatArray> {
  indices: Int32Array;
  distances: Distances;
}

/** Exact k-nearest and ball queries: the grouping step that follows farthest point sampling in PointNet++. */
export function nearestPoints<Points extends FloatArray>(
  points: Points | PointIndex<Points>,
  queries: FloatArray,
  options: NearestPointOptions,
): NearestPoints<SamePrecision<Points>> {
  return runSearch(planNearestPoints(points, queries, options)) as NearestPoints<SamePrecision<Points>>;
}

/** @internal */
export function planNearestPoints(points: unknown, queries: unknown, options: unknown): Search<NearestPoints> {
  const given = checkOptions(options, "options", ["k", "radius", "order", "pad", "queryOffsets", ...CLOUD_KEYS]);
  const searchable = checkSearchable(points, given);
  const { clouds } = searchable;
  const asked = checkQueries(queries, given.queryOffsets, clouds);
  const k = checkInteger(given.k, "k", 0, INT32_MAX);
  const radius = checkDistance(given.radius, "radius") ?? Number.POSITIVE_INFINITY;
  const byIndex = checkChoice(given.order, "order", ["distance", "index"]) === "index";
  const padWithFirst = checkChoice(given.pad, "pad", ["none", "first"]) === "first";

  const what = `a result of ${k} points for each of ${plural(asked.count, "query")}`;
  const distances = newArray(clouds.Type, asked.count * k, what);
  const indices = newArray(Int32Array, asked.count * k, what);
  noteResult(indices.byteLength);
  noteResult(distances.byteLength);
  function* passes(): Generator<Pass, NearestPoints> {
    yield { k, radius, byIndex, padWithFirst, take: copyInto(indices, distances) };
    return { indices, distances };
  }
  return { searchable, queries: asked, passes: passes() };
}
