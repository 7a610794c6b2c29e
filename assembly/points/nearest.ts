// Answers a run of queries. Each search starts from a guess at its k-th distance, which spares it most of its
// candidates. No result depends on that guess: a search that finds too few is made again without it.
import { Ids, record, Slice } from "../engine/slice";
import { Candidates } from "./candidates";
import { BUCKET, Cloud, FANOUT, FEWEST_SCANS_TO_SORT, MOST_SORTED_DIMENSIONS, NO_ROW } from "./cloud";
import { newSearch, pointsOfBucket, Search, sketchedWithin } from "./search";
import { Sketch, TILE } from "./sketch";

/** Covers the rounding in a guess. */
const GUESS_MARGIN: f64 = 1.0001;

@unmanaged
export class NearestOptions {
  radius: f64;
  k: i32;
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
  /** The cloud's first row within its batch. */
  firstRow: i32;
  usesSketch: bool;

  /** Turns to an indexed cloud, for this many queries. Returns whether the sketch is to be loaded with it. */
  aim(cloud: Cloud<T>, numQueries: i32, firstRow: i32): bool {
    const search = this.search;
    this.firstRow = firstRow;
    search.cloud = cloud;
    search.sketched = changetype<Slice<f32>>(0);
    if (this.options.isSelfQuery) cloud.mapRows();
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
    let lastDistance = Infinity;
    for (let i = 0; i < count; i++) {
      const query = queries.from(i * cloud.dim);
      if (this.usesSketch) this.sketchQuery(queries, i, count);
      let check = <T>0;
      for (let d = 0; d < cloud.dim; d++) check = <T>(check + (query[d] - query[d]));
      if (check === 0 ? cloud.count > 0 && this.overflows(query) : !options.skipInvalid) return i;
      const isSearched = check === 0 && k > 0;
      if (isSearched) cloud.setQuery(query, 1);

      if (options.isCounting) {
        search.numUncounted = 0;
        if (isSearched && !this.countsWholeCloud) search.run(k, <T>this.reach);
        chunk.rows[i] = isSearched ? k - max(search.numUncounted, 0) - numSelves : 0;
        continue;
      }
      found.length = 0;
      if (isSearched) {
        let guess = Infinity;
        if (this.usesSketch && !options.byIndex)
          guess = guessFromSketch(search.sketch, search.sketched, cloud.count, k, found);
        else if (lastDistance < Infinity) {
          // By the triangle inequality, the last query's points are within this.
          const distance = sqrt<f64>(lastDistance) + sqrt<f64>(cloud.distanceTo(query.from(-cloud.dim), 1));
          guess = distance * distance * GUESS_MARGIN;
        }
        search.run(k, <T>min(guess, this.reach));
        if (found.length < k && guess < this.reach) search.run(k, <T>this.reach);
        found.finish();
      }
      lastDistance = isSearched && found.length === k && !options.byIndex ? found.keyAt(k - 1) : Infinity;
      this.write(chunk, i, options.isSelfQuery ? firstQuery + i : NO_ROW);
    }
    return NO_ROW;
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

  private overflows(query: Slice<T>): bool {
    const cloud = this.search.cloud;
    let box = cloud.boxAt(cloud.numLevels - 1, 0, 0);
    let sum = <T>0;
    for (let d = 0; d < cloud.dim; d++, box = box.from(2 * FANOUT)) {
      const gap = <T>max<T>(<T>(query[d] - box[0]), <T>(box[FANOUT] - query[d]));
      sum = <T>(sum + gap * gap);
    }
    return sum === Infinity;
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
function guessFromSketch(sketch: Sketch, sketched: Slice<f32>, count: i32, k: i32, nearest: Candidates): f64 {
  nearest.reset(k, Infinity);
  for (let bucket = 0; bucket * BUCKET < count; bucket++) {
    let near = pointsOfBucket(bucket, count) & sketchedWithin(sketched, bucket, <f32>nearest.cutoff);
    for (; near !== 0; near &= near - 1) {
      const position = bucket * BUCKET + <i32>ctz<u64>(near);
      nearest.add(sketched[position], position);
    }
    nearest.tidy();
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
  nearest.search.byIndex = options.byIndex;
  nearest.search.isCounting = options.isCounting;
  return nearest;
}
