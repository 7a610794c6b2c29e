// Answers a run of queries. Each search starts from a guess at its k-th distance, which spares it most of its
// candidates. No result depends on that guess: a search that finds too few is made again without it.
import { Ids, record, Slice } from "../engine/slice";
import { Candidates } from "./candidates";
import { BUCKET, Cloud, FANOUT, FEWEST_SCANS_TO_SORT, MOST_SORTED_DIMENSIONS, NO_ROW } from "./cloud";
import { newSearch, pointsOfBucket, Search, sketchedWithin } from "./search";
import { Sketch, TILE } from "./sketch";
import { answerInLanes, MOST_IN_LANES } from "./three-nearest";
import { isFinitePoint, squaredGap } from "./vectors";
import { newVicinity, Vicinity } from "./vicinity";

/** Covers the rounding in a guess. */
const GUESS_MARGIN: f64 = 1.0001;

@unmanaged
export class NearestOptions {
  radius: f64;
  k: i32;
  dim: i32;
  /** The size of the largest cloud. */
  mostPoints: i32;
  /** Takes the lowest rows in the ball, as PointNet++ does, in place of the nearest. */
  byIndex: bool;
  padWithFirst: bool;
  skipInvalid: bool;
  /** The queries are the cloud's own rows, and none is to find itself. */
  isSelfQuery: bool;
  /** Writes how many points each query has, in place of the points. */
  isCounting: bool;
}

/** Room for consecutive queries of one cloud, and for their results. */
@unmanaged
export class QueryChunk {
  /** Packed coordinates. Those of self-queries are filled in here. */
  queries: usize;
  /** Where each query's results begin, less the first's. Without these, each has k. */
  offsets: Ids;
  rows: Ids;
  distances: usize;
}

@unmanaged
export class NearestPoints<T extends number> {
  /** The greatest squared distance inside the ball. */
  reach: f64;
  options: NearestOptions;
  search: Search<T>;
  vicinity: Vicinity<T>;
  /** The cloud's first row within its batch. */
  firstRow: i32;
  usesSketch: bool;

  /** Turns to an indexed cloud, for this many queries. Returns whether the sketch is to be loaded with it. */
  aim(cloud: Cloud<T>, numQueries: i32, firstRow: i32): bool {
    const search = this.search;
    this.firstRow = firstRow;
    search.cloud = cloud;
    search.sketched = changetype<Slice<f32>>(0);
    this.vicinity.radius = 0;
    this.usesSketch = cloud.dim > MOST_SORTED_DIMENSIONS && min(numQueries, cloud.count) >= FEWEST_SCANS_TO_SORT;
    this.usesSketch = this.usesSketch && !this.countsWholeCloud;
    if (this.usesSketch && !changetype<usize>(search.sketch))
      search.sketch = Sketch.create(this.options.mostPoints, cloud.dim);
    return this.usesSketch;
  }

  /** Returns the first query that cannot be measured, or NO_ROW. */
  answer(chunk: QueryChunk, firstQuery: i32, count: i32): i32 {
    const options = this.options;
    const search = this.search;
    const cloud = search.cloud;
    const found = search.found;
    const queries = changetype<Slice<T>>(chunk.queries);
    const numSelves = i32(options.isSelfQuery);
    const k = options.k > 0 ? min(options.k, cloud.count - numSelves) + numSelves : 0;
    if (options.isSelfQuery) cloud.copyRows(firstQuery - this.firstRow, count, queries);
    const dim = cloud.dim;
    const splats = cloud.query;
    const rootBox = cloud.boxAt(max(cloud.numLevels - 1, 0), 0, 0).address(0);
    const fitsLanes =
      dim === 3 && k <= MOST_IN_LANES && k === options.k && !options.isSelfQuery && !chunk.offsets.exists;
    let lastDistance = Infinity;
    for (let i = 0; i < count; i++) {
      const query = queries.from(i * dim);
      if (this.usesSketch) this.sketchQuery(queries, i, count);
      // The squared distances to the last query, and to the farthest corner of the cloud's box.
      let step = v128.splat<T>(<T>0);
      let span = step;
      for (let d = 0, box = rootBox; d < dim; d++, box += 2 * FANOUT * sizeof<T>()) {
        const value = v128.load_splat<T>(query.address(d));
        const toLow = squaredGap<T>(value, v128.load_splat<T>(box));
        span = v128.add<T>(
          span,
          v128.pmax<T>(toLow, squaredGap<T>(value, v128.load_splat<T>(box + FANOUT * sizeof<T>()))),
        );
        step = v128.add<T>(step, squaredGap<T>(value, splats[d]));
        splats[d] = value;
      }
      const isMeasurable = v128.extract_lane<T>(span, 0) < Infinity && cloud.count > 0;
      if (!isMeasurable && (isFinitePoint<T>(query, dim) ? cloud.count > 0 : !options.skipInvalid)) return i;
      const isSearched = isMeasurable && k > 0;

      if (options.isCounting) {
        search.numUncounted = 0;
        if (isSearched && !this.countsWholeCloud) search.run(k, <T>this.reach, false);
        chunk.rows[i] = isSearched ? k - max(search.numUncounted, 0) - numSelves : 0;
        continue;
      }
      found.length = 0;
      const wasNear = isSearched && this.find(k, lastDistance, sqrt<f64>(v128.extract_lane<T>(step, 0)));
      lastDistance = isSearched && found.length === k && !options.byIndex ? sqrt<f64>(found.keyAt(k - 1)) : Infinity;
      this.write(chunk, i, options.isSelfQuery ? firstQuery + i : NO_ROW);
      if (sizeof<T>() === 4 && wasNear && fitsLanes) {
        const distances = changetype<Slice<f32>>(chunk.distances).from((i + 1) * k);
        const numAnswered = answerInLanes(
          changetype<Vicinity<f32>>(this.vicinity),
          changetype<Slice<f32>>(query.from(dim)),
          count - i - 1,
          k,
          <f32>this.reach,
          this.firstRow,
          chunk.rows.from((i + 1) * k),
          distances,
        );
        i += numAnswered;
        lastDistance = distances[numAnswered * k - 1];
        cloud.setQuery(queries.from(i * dim), 1);
      }
    }
    return NO_ROW;
  }

  /** The last query was `stepLength` away, and had k points within `lastDistance`. Returns whether the vicinity served. */
  private find(k: i32, lastDistance: f64, stepLength: f64): bool {
    const search = this.search;
    const cloud = search.cloud;
    const vicinity = this.vicinity;
    // By the triangle inequality, those points are within this.
    const distance = (lastDistance + stepLength) * GUESS_MARGIN;
    let guess = distance * distance;
    let isTight = stepLength < lastDistance && guess < this.reach;
    if (this.usesSketch && !search.byIndex) {
      guess = guessFromSketch(search.sketch, search.sketched, cloud.rows, cloud.count, k, search.found);
      isTight = true;
    }
    const hasGuess = guess < this.reach;
    const limit = <T>(hasGuess ? guess : this.reach);
    const mayBeNear = isTight && cloud.dim <= MOST_SORTED_DIMENSIONS;
    const isNear = mayBeNear && (vicinity.covers(cloud, distance) || vicinity.follow(search, k, distance, stepLength));
    if (isNear) search.runIn(vicinity.points, k, limit);
    else search.run(k, limit, isTight);
    if (hasGuess && search.found.length < k) search.run(k, <T>this.reach, false);
    search.found.finish();
    return isNear;
  }

  @inline private get countsWholeCloud(): bool {
    return this.options.isCounting && this.reach === Infinity;
  }

  @inline private sketchQuery(queries: Slice<T>, i: i32, count: i32): void {
    const sketch = this.search.sketch;
    const slot = i & (TILE - 1);
    if (slot === 0) {
      for (let next = 0; next < min(TILE, count - i); next++)
        sketch.setQuery<T>(next, queries.from((i + next) * sketch.dim));
      sketch.measureTile();
    }
    this.search.sketched = sketch.distancesFrom(slot);
  }

  private write(chunk: QueryChunk, query: i32, self: i32): void {
    const options = this.options;
    const found = this.search.found;
    const offsets = chunk.offsets;
    const begin = offsets.exists ? offsets[query] - offsets[0] : query * options.k;
    const width = offsets.exists ? offsets[query + 1] - offsets[query] : options.k;
    const rows = chunk.rows.from(begin);
    const distances = changetype<Slice<T>>(chunk.distances).from(begin);
    const byIndex = options.byIndex;
    const firstRow = this.firstRow;
    let length = 0;
    for (let rank = 0, numFound = found.length; rank < numFound && length < width; rank++) {
      const row = firstRow + (byIndex ? <i32>found.keyAt(rank) : <i32>found.tieAt(rank));
      rows[length] = row;
      distances[length] = <T>sqrt<T>(<T>(byIndex ? reinterpret<f64>(found.tieAt(rank)) : found.keyAt(rank)));
      length += i32(row !== self);
    }
    const repeatsFirst = options.padWithFirst && length > 0;
    for (; length < width; length++) {
      rows[length] = repeatsFirst ? rows[0] : NO_ROW;
      distances[length] = repeatsFirst ? distances[0] : <T>Infinity;
    }
  }
}

/** A squared distance that the k points nearest in the sketch are likely to be within. */
function guessFromSketch(
  sketch: Sketch,
  sketched: Slice<f32>,
  rows: Ids,
  count: i32,
  k: i32,
  nearest: Candidates,
): f64 {
  nearest.reset(k, Infinity);
  for (let bucket = 0; bucket * BUCKET < count; bucket++) {
    const near = pointsOfBucket(bucket, count) & sketchedWithin(sketched, bucket, <f32>nearest.cutoff);
    if (near !== 0) nearest.add<f32>(near, sketched.from(bucket * BUCKET), rows.from(bucket * BUCKET), false);
  }
  nearest.finish();
  return sketch.distanceLimit(nearest.keyAt(k - 1));
}

/** The greatest T whose square root is at most `radius`, so that the ball holds just the distances reported within it. */
export function squaredReach<T extends number>(radius: T): f64 {
  // Floats that are not negative are ordered like their bits.
  let low: u64 = 0;
  const topBit: u64 = sizeof<T>() === 8 ? 0x4000000000000000 : 0x40000000;
  for (let bit = topBit; bit !== 0; bit >>= 1) {
    if (sqrt<T>(fromBits<T>(low | bit)) <= radius) low |= bit;
  }
  return fromBits<T>(low);
}

function fromBits<T extends number>(bits: u64): T {
  return sizeof<T>() === 8 ? <T>reinterpret<f64>(bits) : <T>reinterpret<f32>(<u32>bits);
}

/** For either precision, once it is given its reach. */
export function newNearestPoints(options: NearestOptions): NearestPoints<f32> {
  const nearest = record<NearestPoints<f32>>();
  nearest.options = options;
  nearest.search = newSearch(min(options.k, options.mostPoints) + 1, options.mostPoints);
  nearest.vicinity = newVicinity(min(options.dim, MOST_SORTED_DIMENSIONS));
  nearest.search.byIndex = options.byIndex;
  nearest.search.isCounting = options.isCounting;
  return nearest;
}
