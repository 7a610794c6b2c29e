import { checkLength, checkUnchanged, type FloatArray, type Ids, newArray } from "../check/arrays.js";
import { checkChoice, checkInteger, checkNumber, checkOptions, INT32_MAX } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { withScratch } from "../engine/common.js";
import { badValue, invalid, plural } from "../errors.js";
import {
  CHUNK,
  CLOUD_KEYS,
  type CloudOptions,
  CloudSlot,
  Clouds,
  checkCoordinates,
  checkRowOffsets,
  countRows,
  equalOffsets,
  notFinite,
  type SamePrecision,
} from "./clouds.js";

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
  points: Points,
  queries: FloatArray,
  options: NearestPointOptions,
): NearestPoints<SamePrecision<Points>> {
  const given = checkOptions(options, "options", ["k", "radius", "order", "pad", "queryOffsets", ...CLOUD_KEYS]);
  const clouds = new Clouds(points, given);
  const { Type, isFloat64, dim } = clouds;
  const numQueries = countRows(checkCoordinates(queries, "queries"), "queries", dim, "dim");
  const queryOffsets =
    given.queryOffsets === undefined
      ? equalOffsets(numQueries, clouds.count, "queries")
      : checkRowOffsets(given.queryOffsets, "queryOffsets", numQueries, "queries");
  checkLength(
    queryOffsets,
    "queryOffsets",
    clouds.count + 1,
    `needs one more entry than the ${plural(clouds.count, "cloud")}`,
  );
  const k = checkInteger(given.k, "k", 0, INT32_MAX);
  const radius = given.radius === undefined ? Number.POSITIVE_INFINITY : checkNumber(given.radius, "radius");
  if (radius < 0) throw badValue("radius", radius, "must not be negative");
  const byIndex = checkChoice(given.order, "order", ["distance", "index"]) === "index";
  const padWithFirst = checkChoice(given.pad, "pad", ["none", "first"]) === "first";

  checkUnchanged([queries], numQueries * dim);
  const what = `a result of ${k} points for each of ${plural(numQueries, "query")}`;
  const distances = newArray(Type, numQueries * k, what);
  const indices = newArray(Int32Array, numQueries * k, what);
  withScratch((call) => {
    const { kernels } = call;
    const slot = new CloudSlot(call, clouds);
    const settings = call.write(records.NearestOptions, { k, byIndex, padWithFirst, skipInvalid: clouds.skipInvalid });
    const searcher = kernels.createNearestPoints(isFloat64, slot.address, settings, radius);
    const chunkSize = Math.min(numQueries, Math.ceil(CHUNK / Math.max(k, dim)));
    const queryChunk = call.allocate(Type, chunkSize * dim);
    const foundRows = call.allocate(Int32Array, chunkSize * k);
    const foundDistances = call.allocate(Type, chunkSize * k);
    for (let cloud = 0; cloud < clouds.count; cloud++) {
      const end = queryOffsets[cloud + 1];
      if (slot.load(cloud) > 0) slot.index(cloud, end - queryOffsets[cloud]);
      for (let first = queryOffsets[cloud]; first < end; first += chunkSize) {
        const count = Math.min(chunkSize, end - first);
        call.view(Type, queryChunk, count * dim).set(queries.subarray(first * dim, (first + count) * dim));
        const bad = kernels.searchNearestPoints(
          isFloat64,
          searcher,
          queryChunk,
          count,
          clouds.offsets[cloud],
          foundRows,
          foundDistances,
        );
        if (bad >= 0) {
          const tooFar = `queries row ${first + bad} is so far from ${clouds.nameOf(cloud)} that squared distances overflow`;
          throw notFinite(queries, "queries", first + bad, dim, dim) ?? invalid(tooFar);
        }
        indices.set(call.view(Int32Array, foundRows, count * k), first * k);
        distances.set(call.view(Type, foundDistances, count * k), first * k);
      }
    }
  });
  return { indices, distances: distances as SamePrecision<Points> };
}
