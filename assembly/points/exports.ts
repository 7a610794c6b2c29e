// Wasm exports cannot be generic, so each takes `isFloat64` and calls the kernel of that precision.
import { Random } from "../core/random";
import { Ids, Slice } from "../core/slice";
import { addToAll } from "../core/staging";
import { Cloud, NO_ROW, newCloud } from "./cloud";
import { FarthestPoints, newFarthestPoints } from "./farthest";
import { NearestOptions, NearestPoints, newNearestPoints } from "./nearest";

export function createCloud(isFloat64: bool, capacity: i32, dim: i32): usize {
  return isFloat64 ? changetype<usize>(newCloud<f64>(capacity, dim)) : changetype<usize>(newCloud<f32>(capacity, dim));
}

export function appendPoints(
  isFloat64: bool,
  cloud: usize,
  points: usize,
  numRows: i32,
  stride: i32,
  skipInvalid: bool,
): i32 {
  return isFloat64
    ? changetype<Cloud<f64>>(cloud).append(changetype<Slice<f64>>(points), numRows, stride, skipInvalid)
    : changetype<Cloud<f32>>(cloud).append(changetype<Slice<f32>>(points), numRows, stride, skipInvalid);
}

export function indexCloud(isFloat64: bool, cloud: usize, numScans: i32): bool {
  return isFloat64 ? changetype<Cloud<f64>>(cloud).index(numScans) : changetype<Cloud<f32>>(cloud).index(numScans);
}

// These three touch no coordinate, so one precision serves both.

export function emptyCloud(cloud: Cloud<f32>): void {
  cloud.count = 0;
  cloud.numRows = 0;
}

/** The row of the first valid point or, given a generator, of a random one. Call it before `indexCloud`. */
export function startingRow(cloud: Cloud<f32>, random: usize): i32 {
  return cloud.rows[random ? changetype<Random>(random).below(cloud.count) : 0];
}

/** NO_ROW if the row was skipped. */
export function positionOfRow(cloud: Cloud<f32>, row: i32): i32 {
  for (let position = 0; position < cloud.count; position++) if (cloud.rows[position] === row) return position;
  return NO_ROW;
}

export function createFarthestPoints(isFloat64: bool, cloud: usize, mostPicks: i32): usize {
  return isFloat64
    ? changetype<usize>(newFarthestPoints<f64>(changetype<Cloud<f64>>(cloud), mostPicks))
    : changetype<usize>(newFarthestPoints<f32>(changetype<Cloud<f32>>(cloud), mostPicks));
}

export function sampleFarthestPoints(
  isFloat64: bool,
  sampler: usize,
  start: i32,
  count: i32,
  firstRow: i32,
  rows: Ids,
  distances: usize,
): void {
  if (isFloat64) changetype<FarthestPoints<f64>>(sampler).sample(start, count, rows, changetype<Slice<f64>>(distances));
  else changetype<FarthestPoints<f32>>(sampler).sample(start, count, rows, changetype<Slice<f32>>(distances));
  addToAll(rows, count, firstRow);
}

export function createNearestPoints(isFloat64: bool, cloud: usize, options: NearestOptions, radius: f64): usize {
  return isFloat64
    ? changetype<usize>(newNearestPoints<f64>(changetype<Cloud<f64>>(cloud), options, radius))
    : changetype<usize>(newNearestPoints<f32>(changetype<Cloud<f32>>(cloud), options, radius));
}

export function searchNearestPoints(
  isFloat64: bool,
  searcher: usize,
  queries: usize,
  count: i32,
  firstRow: i32,
  rows: Ids,
  distances: usize,
): i32 {
  return isFloat64
    ? changetype<NearestPoints<f64>>(searcher).search(
        changetype<Slice<f64>>(queries),
        count,
        firstRow,
        rows,
        changetype<Slice<f64>>(distances),
      )
    : changetype<NearestPoints<f32>>(searcher).search(
        changetype<Slice<f32>>(queries),
        count,
        firstRow,
        rows,
        changetype<Slice<f32>>(distances),
      );
}
