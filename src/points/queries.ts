// Checks the queries of a search, and streams them through the kernel a chunk at a time.
import { checkLength, checkUnchanged, type FloatArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import { badValue, plural, refusal } from "../errors.js";
import { pointKernels } from "../kernels.js";
import { CHUNK, type Clouds, checkCoordinates, checkRowOffsets, countRows, equalOffsets, notFinite } from "./clouds.js";
import type { OpenCloud, Searchable } from "./point-index.js";

export interface Queries {
  /** Undefined if each point asks for the others. */
  readonly coordinates?: FloatArray;
  /** By cloud. */
  readonly offsets: Int32Array;
  readonly count: number;
}

export function checkQueries(queries: unknown, queryOffsets: unknown, clouds: Clouds): Queries {
  const coordinates = checkCoordinates(queries, "queries");
  const count = countRows(coordinates, "queries", clouds.dim, "dim");
  const offsets =
    queryOffsets === undefined
      ? equalOffsets(count, clouds.count, "queries")
      : checkRowOffsets(queryOffsets, "queryOffsets", count, "queries");
  checkLength(
    offsets,
    "queryOffsets",
    clouds.count + 1,
    `needs one more entry than the ${plural(clouds.count, "cloud")}`,
  );
  const mayBeThePoints = queryOffsets === undefined && count === clouds.offsets[clouds.count];
  if (mayBeThePoints && offsets.some((offset, cloud) => offset !== clouds.offsets[cloud]))
    throw badValue(
      "queryOffsets",
      undefined,
      "is needed: with a query for each point, they could be shared out equally or as the points are",
    );
  checkUnchanged([coordinates], count * clouds.dim);
  return { coordinates, offsets, count };
}

/** @internal */
export interface Pass {
  k: number;
  radius: number;
  byIndex?: boolean;
  padWithFirst?: boolean;
  /** Each query gives just its number of points, in `rows`. */
  isCounting?: boolean;
  /** Where each query's results begin. Without these, each has `k`. */
  offsets?: Int32Array;
  /** Gets a chunk's results, which belong at `at` and are valid only until it returns. */
  take(rows: Int32Array, distances: FloatArray, at: number): void;
}

/** @internal */
export function copyInto(allRows: Int32Array, allDistances: FloatArray): Pass["take"] {
  return (rows, distances, at) => {
    allRows.set(rows, at);
    allDistances.set(distances, at);
  };
}

/** @internal A search whose arguments have been checked. Each pass must have run before the next is asked for. */
export interface Search<Result> {
  searchable: Searchable;
  queries: Queries;
  passes: Generator<Pass, Result>;
}

/** @internal */
export function runSearch<Result>({ searchable, queries, passes }: Search<Result>): Result {
  return searchable.use((call, open) => {
    for (let next = passes.next(); ; next = passes.next()) {
      if (next.done) return next.value;
      runQueries(call, open, searchable.clouds, queries, next.value);
    }
  });
}

/** @internal Where a query's results begin. */
export const resultsBefore = ({ offsets, isCounting, k }: Omit<Pass, "take">, query: number): number =>
  offsets?.[query] ?? (isCounting ? query : query * k);

/** @internal */
export function runQueries(
  call: Call,
  open: OpenCloud,
  clouds: Clouds,
  queries: Queries,
  pass: Pass,
  firstQuery = 0,
  lastQuery = queries.count,
): void {
  const kernels = call.kernels(pointKernels);
  const { Type, isFloat64, dim, skipInvalid, largest: mostPoints } = clouds;
  const { k, radius, byIndex = false, padWithFirst = false, isCounting = false, offsets } = pass;
  const { coordinates } = queries;
  const options = {
    k,
    dim,
    radius,
    mostPoints,
    byIndex,
    padWithFirst,
    skipInvalid,
    isSelfQuery: !coordinates,
    isCounting,
  };
  const searcher = kernels.createNearestPoints(isFloat64, call.write(records.NearestOptions, options));
  const startOf = (query: number): number => resultsBefore(pass, query);
  // Enough for a tile of the sketch, even in very many dimensions.
  const mostQueries = Math.min(queries.count, 4 * Math.ceil(CHUNK / 4 / dim));
  const mostResults = Math.min(startOf(queries.count), 4 * Math.max(CHUNK, isCounting ? 1 : k));
  const room = {
    queries: call.allocate(Type, mostQueries * dim),
    offsets: offsets && call.allocate(Int32Array, mostQueries + 1),
    rows: call.allocate(Int32Array, mostResults),
    distances: call.allocate(Type, mostResults),
  };
  const chunk = call.write(records.QueryChunk, room);

  for (let cloud = 0; cloud < clouds.count; cloud++) {
    const [begin, end] = [
      Math.max(queries.offsets[cloud], firstQuery),
      Math.min(queries.offsets[cloud + 1], lastQuery),
    ];
    const numQueries = queries.offsets[cloud + 1] - queries.offsets[cloud];
    // A cloud that no query asks for is still checked.
    if (begin > end || (begin === end && numQueries > 0)) continue;
    kernels.aimNearestPoints(isFloat64, searcher, open(cloud, numQueries), numQueries, clouds.offsets[cloud]);
    for (let first = begin, count = 0; first < end; first += count) {
      count = Math.min(mostQueries, end - first);
      while (startOf(first + count) - startOf(first) > mostResults) count >>= 1;
      if (coordinates)
        call.view(Type, room.queries, count * dim).set(coordinates.subarray(first * dim, (first + count) * dim));
      if (offsets && room.offsets) call.copyTo(room.offsets, offsets.subarray(first, first + count + 1));
      const bad = kernels.searchNearestPoints(isFloat64, searcher, chunk, first, count);
      if (bad >= 0) {
        const tooFar = `queries row ${first + bad} is so far from ${clouds.nameOf(cloud)} that squared distances overflow`;
        throw (coordinates && notFinite(coordinates, "queries", first + bad, dim, dim)) ?? refusal(tooFar, "queries");
      }
      const length = startOf(first + count) - startOf(first);
      pass.take(call.view(Int32Array, room.rows, length), call.view(Type, room.distances, length), startOf(first));
    }
  }
}
