// Voxel grid sampling, as in Thomas et al., "KPConv" (2019). Only cells that hold a point exist, in a hash table.
// Rows arrive in chunks of float64, twice: to be summed, and then to be measured against their cell's mean.
import { release } from "../engine/host";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { NO_ROW } from "./cloud";

/** Past this, float64 cannot tell a cell from the next. */
const LARGEST_CELL_NUMBER: f64 = 9007199254740991;
const FIRST_CAPACITY: i32 = 1 << 16;
const GOLDEN: u64 = 0x9e3779b97f4a7c15;

@unmanaged
export class VoxelGrid {
  size: f64;
  dim: i32;
  stride: i32;
  skipInvalid: bool;
  numCells: i32;
  capacity: i32;
  /** By cell, `dim` each: its place in the grid, and the sum of its rows, which becomes their mean. */
  corners: Slice<i64>;
  means: Slice<f64>;
  counts: Ids;
  /** One more than a cell's number. Those of earlier clouds count as empty, so a batch never clears it. */
  slots: Ids;
  slotBits: i32;
  /** By cell: the row nearest to its mean so far, and that row's squared distance. */
  nearestRows: Ids;
  nearestDistances: Slice<f64>;

  /** The slot of the cell with this corner, or else the empty one where it belongs. */
  slotOf(corner: Slice<i64>, firstCell: i32): i32 {
    const dim = this.dim;
    let hash: u64 = 0;
    for (let d = 0; d < dim; d++) hash = (rotl<u64>(hash, 29) + corner[d]) * GOLDEN;
    hash = (hash ^ (hash >> 32)) * GOLDEN;
    let slot = <i32>(hash >> (64 - this.slotBits));
    while (this.slots[slot] > firstCell) {
      const other = this.corners.from((this.slots[slot] - 1) * dim);
      let difference: i64 = 0;
      for (let d = 0; d < dim; d++) difference |= other[d] ^ corner[d];
      if (difference === 0) break;
      slot = (slot + 1) & ((1 << this.slotBits) - 1);
    }
    return slot;
  }

  resize(capacity: i32, firstCell: i32): void {
    const dim = <f64>this.dim;
    release(this.slots.address(0));
    this.corners = changetype<Slice<i64>>(this.moved(this.corners.address(0), 8 * dim, capacity));
    this.means = changetype<Slice<f64>>(this.moved(this.means.address(0), 8 * dim, capacity));
    this.counts = changetype<Ids>(this.moved(this.counts.address(0), 4, capacity));
    this.capacity = capacity;
    this.slotBits = 33 - clz<i32>(capacity - 1);
    this.slots = zeros<i32>(1 << this.slotBits);
    for (let cell = firstCell; cell < this.numCells; cell++) {
      this.slots[this.slotOf(this.corners.from(cell * this.dim), firstCell)] = cell + 1;
    }
  }

  private moved(old: usize, cellBytes: f64, capacity: i32): usize {
    const fresh = uninitialized<u8>(cellBytes * capacity).address(0);
    memory.copy(fresh, old, <usize>(cellBytes * this.numCells));
    release(old);
    return fresh;
  }
}

export function createVoxelGrid(size: f64, dim: i32, stride: i32, skipInvalid: bool, numRows: i32): VoxelGrid {
  const grid = record<VoxelGrid>();
  grid.size = size;
  grid.dim = dim;
  grid.stride = stride;
  grid.skipInvalid = skipInvalid;
  grid.resize(max(1, min(numRows, (3 * FIRST_CAPACITY) / dim)), 0);
  return grid;
}

/** Writes each row's cell, among those from `firstCell` on. Returns the first row that can have none, or NO_ROW. */
export function addToVoxels(grid: VoxelGrid, points: Slice<f64>, numRows: i32, firstCell: i32, cells: Ids): i32 {
  const dim = grid.dim;
  const size = grid.size;
  for (let row = 0; row < numRows; row++, points = points.from(grid.stride)) {
    if (grid.numCells === grid.capacity) grid.resize(2 * grid.capacity, firstCell);
    // Written where a new cell's would go.
    const corner = grid.corners.from(grid.numCells * dim);
    let isNumbered = 1;
    for (let d = 0; d < dim; d++) {
      const number = floor<f64>(points[d] / size);
      isNumbered &= i32(abs<f64>(number) <= LARGEST_CELL_NUMBER);
      // Adding zero turns -0 into 0.
      corner[d] = reinterpret<i64>(number + 0);
    }
    if (!isNumbered) {
      let check: f64 = 0;
      for (let d = 0; d < dim; d++) check += points[d] - points[d];
      if (check === 0 || !grid.skipInvalid) return row;
      cells[row] = NO_ROW;
      continue;
    }

    const slot = grid.slotOf(corner, firstCell);
    const isNew = grid.slots[slot] <= firstCell;
    const cell = isNew ? grid.numCells++ : grid.slots[slot] - 1;
    const sums = grid.means.from(cell * dim);
    for (let d = 0; d < dim; d++) sums[d] = points[d] + (isNew ? 0 : sums[d]);
    grid.counts[cell] = isNew ? 1 : grid.counts[cell] + 1;
    grid.slots[slot] = cell + 1;
    cells[row] = cell;
  }
  return NO_ROW;
}

/** Turns the sums into means, rounded as they will be returned. No more rows may be added. */
export function averageVoxels(grid: VoxelGrid, isFloat64: bool): void {
  grid.nearestRows = grid.slots;
  grid.nearestDistances = changetype<Slice<f64>>(grid.corners);
  for (let cell = 0; cell < grid.numCells; cell++) {
    const sums = grid.means.from(cell * grid.dim);
    for (let d = 0; d < grid.dim; d++) {
      const mean = sums[d] / grid.counts[cell];
      sums[d] = isFloat64 ? mean : <f64>(<f32>mean);
    }
    grid.nearestDistances[cell] = Infinity;
  }
}

/** Offers rows, in order, as the nearest to their cells' means. Returns false if a squared distance overflows. */
export function measureInVoxels(grid: VoxelGrid, points: Slice<f64>, numRows: i32, firstRow: i32, cells: Ids): bool {
  const dim = grid.dim;
  for (let row = 0; row < numRows; row++, points = points.from(grid.stride)) {
    const cell = cells[row];
    if (cell === NO_ROW) continue;
    const mean = grid.means.from(cell * dim);
    let distance: f64 = 0;
    for (let d = 0; d < dim; d++) distance += (points[d] - mean[d]) * (points[d] - mean[d]);
    if (!(distance < Infinity)) return false;
    if (distance < grid.nearestDistances[cell]) {
      grid.nearestDistances[cell] = distance;
      grid.nearestRows[cell] = firstRow + row;
    }
  }
  return true;
}
