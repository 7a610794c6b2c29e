// Wasm exports cannot be generic, so each takes `isFloat64` and calls the kernel of that precision. Records are
// declared as the float32 ones, whose layout is the same.
import { Random } from "../core/random";
import { addToAll } from "../core/staging";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { Cloud, MOST_LEVELS, NO_ROW, newCloud } from "./cloud";
import { FarthestPoints, newFarthestPoints } from "./farthest";
import { sortAndIndex } from "./kd-split";
import { NearestOptions, NearestPoints, newNearestPoints, QueryChunk, squaredReach } from "./nearest";

export function createCloud(isFloat64: bool, capacity: i32, dim: i32, isSearched: bool): Cloud<f32> {
  const cloud = newCloud(capacity, dim, isFloat64 ? 8 : 4);
  if (isSearched) cloud.lowestRows = uninitialized<i32>(cloud.levels[MOST_LEVELS].first);
  return cloud;
}

export function appendPoints(
  isFloat64: bool,
  cloud: Cloud<f32>,
  points: usize,
  numRows: i32,
  stride: i32,
  skipInvalid: bool,
): i32 {
  return isFloat64
    ? changetype<Cloud<f64>>(cloud).append(changetype<Slice<f64>>(points), numRows, stride, skipInvalid)
    : cloud.append(changetype<Slice<f32>>(points), numRows, stride, skipInvalid);
}

export function indexCloud(isFloat64: bool, cloud: Cloud<f32>, numScans: i32): bool {
  const isNarrow = isFloat64
    ? sortAndIndex<f64>(changetype<Cloud<f64>>(cloud), numScans)
    : sortAndIndex<f32>(cloud, numScans);
  if (cloud.lowestRows.exists) {
    cloud.findLowestRows();
    cloud.mapRows();
  }
  return isNarrow;
}

// These four touch no coordinate, so one precision serves both.

/** The same points with a query of their own, so that several threads can search them at once. */
export function borrowCloud(cloud: Cloud<f32>): Cloud<f32> {
  const borrowed = record<Cloud<f32>>();
  memory.copy(changetype<usize>(borrowed), changetype<usize>(cloud), offsetof<Cloud<f32>>());
  borrowed.query = uninitialized<v128>(cloud.dim);
  return borrowed;
}

export function emptyCloud(cloud: Cloud<f32>): void {
  cloud.count = 0;
  cloud.numRows = 0;
}

/** The row of the first valid point or, given a generator, of a random one. Call it before `indexCloud`. */
export function startingRow(cloud: Cloud<f32>, random: Random, seed: f64, stream: i32): i32 {
  if (!changetype<usize>(random)) return cloud.rows[0];
  random.restart(seed, stream);
  return cloud.rows[random.below(cloud.count)];
}

/** Replaces rows by their positions. Returns the index of the first that was skipped, or NO_ROW. */
export function findRows(cloud: Cloud<f32>, rows: Ids, count: i32): i32 {
  const positions = cloud.mapRows();
  for (let i = 0; i < count; i++) {
    rows[i] = positions[rows[i]];
    if (rows[i] === NO_ROW) return i;
  }
  return NO_ROW;
}

export function createFarthestPoints(isFloat64: bool, cloud: Cloud<f32>, mostPicks: i32): FarthestPoints<f32> {
  return isFloat64
    ? changetype<FarthestPoints<f32>>(newFarthestPoints<f64>(changetype<Cloud<f64>>(cloud), mostPicks))
    : newFarthestPoints<f32>(cloud, mostPicks);
}

export function sampleFarthestPoints(
  isFloat64: bool,
  sampler: FarthestPoints<f32>,
  numGiven: i32,
  count: i32,
  minDistance: f64,
  firstRow: i32,
  rows: Ids,
  distances: usize,
): i32 {
  const numPicks = isFloat64
    ? changetype<FarthestPoints<f64>>(sampler).sample(
        numGiven,
        count,
        minDistance,
        rows,
        changetype<Slice<f64>>(distances),
      )
    : sampler.sample(numGiven, count, minDistance, rows, changetype<Slice<f32>>(distances));
  addToAll(rows, numPicks, firstRow);
  return numPicks;
}

export function createNearestPoints(isFloat64: bool, options: NearestOptions): NearestPoints<f32> {
  const nearest = newNearestPoints(options);
  nearest.reach = isFloat64 ? squaredReach<f64>(options.radius) : squaredReach<f32>(<f32>options.radius);
  return nearest;
}

export function aimNearestPoints(
  isFloat64: bool,
  searcher: NearestPoints<f32>,
  cloud: Cloud<f32>,
  numQueries: i32,
  firstRow: i32,
): void {
  if (!searcher.aim(cloud, numQueries, firstRow)) return;
  if (isFloat64) searcher.search.sketch.load<f64>(changetype<Cloud<f64>>(cloud));
  else searcher.search.sketch.load<f32>(cloud);
}

export function searchNearestPoints(
  isFloat64: bool,
  searcher: NearestPoints<f32>,
  chunk: QueryChunk,
  firstQuery: i32,
  count: i32,
): i32 {
  return isFloat64
    ? changetype<NearestPoints<f64>>(searcher).answer(chunk, firstQuery, count)
    : searcher.answer(chunk, firstQuery, count);
}
