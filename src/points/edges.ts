import { type FloatArray, type Ids, newArray } from "../check/arrays.js";
import { checkInteger, checkOptions, INT32_MAX } from "../check/values.js";
import { give, HopkitError, invalid } from "../errors.js";
import { CLOUD_KEYS, type CloudOptions, checkDistance, type SamePrecision } from "./clouds.js";
import { checkSearchable, type PointIndex } from "./point-index.js";
import { checkQueries, copyInto, type Pass, runSearch, type Search } from "./queries.js";

export interface NearestEdgeOptions extends CloudOptions {
  /** The most neighbours of a query. Give this, `radius` or both. */
  k?: number | undefined;
  /** Inclusive. */
  radius?: number | undefined;
  /** Packed coordinates. Without them, each point asks for the others. */
  queries?: FloatArray | undefined;
  /** Which queries go with which cloud. By default they are shared out equally. */
  queryOffsets?: Ids | undefined;
}

/** Query `i`'s edges are `offsets[i]` to `offsets[i + 1]`, nearest first. */
export interface NearestEdges<Distances extends FloatArray = FloatArray> {
  /** Rows of the points. */
  src: Int32Array;
  /** Rows of the queries. */
  dst: Int32Array;
  distances: Distances;
  offsets: Int32Array;
}

/** Exact nearest points as an edge list with no padding: PyG's `knn_graph`, `radius_graph`, `knn` and `radius`. */
export function nearestEdges<Points extends FloatArray>(
  points: Points | PointIndex<Points>,
  options: NearestEdgeOptions,
): NearestEdges<SamePrecision<Points>> {
  return runSearch(planNearestEdges(points, options)) as NearestEdges<SamePrecision<Points>>;
}

/** @internal */
export function planNearestEdges(points: unknown, options: unknown): Search<NearestEdges> {
  const given = checkOptions(options, "options", ["k", "radius", "queries", "queryOffsets", ...CLOUD_KEYS]);
  const searchable = checkSearchable(points, given);
  const { clouds } = searchable;
  if (given.k === undefined && given.radius === undefined)
    throw invalid("k", "and radius are both missing, but at least one must be given", give("k"), give("radius"));
  const k = given.k === undefined ? INT32_MAX : checkInteger(given.k, "k", 0, INT32_MAX);
  const radius = checkDistance(given.radius, "radius") ?? Number.POSITIVE_INFINITY;
  if (given.queries === undefined && given.queryOffsets !== undefined)
    throw invalid("queryOffsets", "is given, but there are no queries");
  const queries =
    given.queries === undefined
      ? { offsets: clouds.offsets, count: clouds.offsets[clouds.count] }
      : checkQueries(given.queries, given.queryOffsets, clouds);
  const offsets = newArray(Int32Array, queries.count + 1, "the offsets");
  const mostEdges = 2 ** 32 / clouds.Type.BYTES_PER_ELEMENT - 1;

  function* passes(): Generator<Pass, NearestEdges> {
    // Counting is the cheaper pass. It sizes the result exactly, and refuses a huge one before any of it is made.
    let mostNeighbors = 0;
    const addCounts = (counts: Int32Array, _: FloatArray, first: number): void => {
      for (let i = 0; i < counts.length; i++) {
        const end = offsets[first + i] + counts[i];
        if (end > mostEdges)
          throw new HopkitError("TOO_LARGE", `the result has over ${mostEdges} edges; give a smaller k or radius`, {
            settledBy: [give("k"), give("radius")],
          });
        offsets[first + i + 1] = end;
        mostNeighbors = Math.max(mostNeighbors, counts[i]);
      }
    };
    yield { k, radius, isCounting: true, take: addCounts };

    const [src, dst] = [0, 1].map(() => newArray(Int32Array, offsets[queries.count], "the edges"));
    const distances = newArray(clouds.Type, src.length, "the edges");
    yield { k: mostNeighbors, radius, offsets, take: copyInto(src, distances) };
    for (let query = 0; query < queries.count; query++) dst.fill(query, offsets[query], offsets[query + 1]);
    return { src, dst, distances, offsets };
  }
  return { searchable, queries, passes: passes() };
}
