// Voxel grid sampling, as in Thomas et al., "KPConv" (2019). Only cells that hold a point exist.
// Rows arrive in chunks of float64, twice: to be summed, and then to be measured against their cell's mean.
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { CellTable } from "./cell-table";
import { NO_ROW } from "./cloud";
import { isFinitePoint } from "./vectors";

@unmanaged
export class VoxelGrid {
  size: f64;
  stride: i32;
  skipInvalid: bool;
  table: CellTable;
  /** By cell, `dim` each: the sum of its rows, which becomes their mean. */
  means: Slice<f64>;
  counts: Ids;
  /** By cell: the row nearest to its mean so far, and the bits of that row's squared distance. */
  nearestRows: Ids;
  nearestDistances: Slice<i64>;
  // Of one chunk.
  corners: Slice<f64>;
  keys: Slice<i64>;

  reserve(capacity: i32): void {
    this.means = this.table.moved(this.means, this.table.dim, capacity);
    this.counts = this.table.moved(this.counts, 1, capacity);
  }
}

export function createVoxelGrid(
  size: f64,
  dim: i32,
  stride: i32,
  skipInvalid: bool,
  numRows: i32,
  chunkSize: i32,
): VoxelGrid {
  const grid = record<VoxelGrid>();
  grid.size = size;
  grid.stride = stride;
  grid.skipInvalid = skipInvalid;
  grid.corners = uninitialized<f64>(<f64>chunkSize * stride);
  grid.keys = uninitialized<i64>(chunkSize);
  grid.table = CellTable.create(dim, numRows);
  grid.reserve(grid.table.capacity);
  return grid;
}

/** It may read and write three values past `count`. */
export function widen(values: Slice<f32>, count: i32, out: Slice<f64>): void {
  for (let from = values.address(0), to = out.address(0); from < values.address(count); from += 16, to += 32) {
    v128.store(to, f64x2.promote_low_f32x4(v128.load64_zero(from)));
    v128.store(to, f64x2.promote_low_f32x4(v128.load64_zero(from, 8)), 16);
  }
}

/** It may read and write one value past `count`. */
function findCorners(values: Slice<f64>, count: i32, size: f64, corners: Slice<f64>): void {
  for (let i = 0; i < count; i += 2)
    v128.store(corners.address(i), f64x2.floor(f64x2.div(v128.load(values.address(i)), f64x2.splat(size))));
}

/** Writes each row's cell, among those from `firstCell` on. Returns the first row that can have none, or NO_ROW. */
export function addToVoxels(grid: VoxelGrid, points: Slice<f64>, numRows: i32, firstCell: i32, cells: Ids): i32 {
  const table = grid.table;
  const dim = table.dim;
  const stride = grid.stride;
  const numBefore = table.count;
  table.firstCell = firstCell;
  if (numBefore + numRows > table.capacity) {
    table.resize(2 * table.capacity);
    grid.reserve(table.capacity);
  }
  findCorners(points, numRows * stride, grid.size, grid.corners);
  if (numBefore === firstCell) table.centreOn(grid.corners);
  table.pack(grid.corners, stride, numRows, grid.keys);
  table.fetch(grid.keys, numRows, cells);
  for (let row = 0; ; row++) {
    row = table.findNear(grid.keys, row, numRows, cells);
    if (row === numRows) break;
    cells[row] = table.findFar(grid.corners.from(row * stride));
    if (cells[row] === NO_ROW && (!grid.skipInvalid || isFinitePoint<f64>(points.from(row * stride), dim))) return row;
  }
  grid.means.from(numBefore * dim).clear((table.count - numBefore) * dim);
  grid.counts.from(numBefore).clear(table.count - numBefore);
  addUp(grid, points, numRows, cells);
  return NO_ROW;
}

function addUp(grid: VoxelGrid, points: Slice<f64>, numRows: i32, cells: Ids): void {
  const dim = grid.table.dim;
  const stride = grid.stride;
  const means = grid.means;
  const counts = grid.counts;
  for (let row = 0; row < numRows; row++, points = points.from(stride)) {
    const cell = cells[row];
    if (cell === NO_ROW) continue;
    counts[cell] += 1;
    const sums = means.from(cell * dim);
    if (dim === 3) {
      v128.store(sums.address(0), f64x2.add(v128.load(sums.address(0)), v128.load(points.address(0))));
      sums[2] += points[2];
    } else for (let d = 0; d < dim; d++) sums[d] += points[d];
  }
}

/** Turns the sums into means, rounded as they will be returned. No more rows may be added. */
export function averageVoxels(grid: VoxelGrid, isFloat64: bool): void {
  const dim = grid.table.dim;
  const counts = grid.counts;
  const distances = grid.table.keys;
  grid.nearestRows = grid.table.slots;
  grid.nearestDistances = distances;
  for (let cell = 0, numCells = grid.table.count, sums = grid.means; cell < numCells; cell++, sums = sums.from(dim)) {
    const count = f64x2.splat(counts[cell]);
    for (let d = 0; d < dim; d += 2) {
      const exact = f64x2.div(v128.load(sums.address(d)), count);
      const mean = isFloat64 ? exact : f64x2.promote_low_f32x4(f32x4.demote_f64x2_zero(exact));
      if (d + 1 < dim) v128.store(sums.address(d), mean);
      else v128.store64_lane(sums.address(d), mean, 0);
    }
    distances[cell] = i64.MAX_VALUE;
  }
}

/** Packs the means as float32, where they are. No more rows may be measured. */
export function narrowVoxelMeans(grid: VoxelGrid): void {
  const means = grid.means;
  for (let i = 0, count = grid.table.count * grid.table.dim; i < count; i += 2)
    v128.store64_lane(
      changetype<Slice<f32>>(means).address(i),
      f32x4.demote_f64x2_zero(v128.load(means.address(i))),
      0,
    );
}

/** Offers rows, in order, as the nearest to their cells' means. Returns false if a squared distance overflows. */
export function measureInVoxels(grid: VoxelGrid, points: Slice<f64>, numRows: i32, firstRow: i32, cells: Ids): bool {
  const dim = grid.table.dim;
  const stride = grid.stride;
  const means = grid.means;
  const distances = grid.nearestDistances;
  const rows = grid.nearestRows;
  for (let row = 0; row < numRows; row++, points = points.from(stride)) {
    const cell = cells[row];
    if (cell === NO_ROW) continue;
    const mean = means.from(cell * dim);
    let distance: f64 = 0;
    if (dim === 3) distance = square(points[0] - mean[0]) + square(points[1] - mean[1]) + square(points[2] - mean[2]);
    else for (let d = 0; d < dim; d++) distance += square(points[d] - mean[d]);
    if (!(distance < Infinity)) return false;
    // Floats that are not negative are ordered like their bits, which can be chosen between with no branch.
    const bits = reinterpret<i64>(distance);
    const least = distances[cell];
    distances[cell] = min(bits, least);
    rows[cell] = select<i32>(firstRow + row, rows[cell], bits < least);
  }
  return true;
}

function square(value: f64): f64 {
  return value * value;
}
