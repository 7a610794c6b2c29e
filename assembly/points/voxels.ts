// Voxel grid sampling, as in Thomas et al., "KPConv" (2019). Only cells that hold a point exist, in a hash table.
// Rows arrive in chunks of float64, twice: to be summed, and then to be measured against their cell's mean.
import { release } from "../engine/host";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { NO_ROW } from "./cloud";

/** Past this, float64 cannot tell a cell from the next. */
const LARGEST_CELL_NUMBER: f64 = 9007199254740991;
/** The grid starts with room for the cells that have this many coordinates, and doubles. */
const FIRST_COORDINATES: i32 = 3 << 16;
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
  /**
   * A cell's hash in the top half, and one more than its number in the bottom. Those of earlier clouds count as empty,
   * so a batch never clears the table.
   */
  slots: Slice<u64>;
  slotBits: i32;
  /** By cell: the row nearest to its mean so far, and the bits of that row's squared distance. */
  nearestRows: Ids;
  nearestDistances: Slice<i64>;

  /** A chunk's corners, before their cells are known. */
  chunkCorners: Slice<i64>;

  /** The slot of the cell with this corner, or else the empty one where it belongs. */
  @inline slotOf(hash: u32, corner: Slice<i64>, firstCell: i32): i32 {
    const dim = this.dim;
    const slots = this.slots;
    let slot = <i32>(hash >> (32 - this.slotBits));
    for (; <i32>slots[slot] > firstCell; slot = (slot + 1) & ((1 << this.slotBits) - 1)) {
      if (<u32>(slots[slot] >> 32) !== hash) continue;
      const other = this.corners.from((<i32>slots[slot] - 1) * dim);
      let difference: i64 = 0;
      for (let d = 0; d < dim; d++) difference |= other[d] ^ corner[d];
      if (difference === 0) break;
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
    this.slots = zeros<u64>(1 << this.slotBits);
    for (let cell = firstCell; cell < this.numCells; cell++) {
      const corner = this.corners.from(cell * this.dim);
      let hash: u64 = 0;
      for (let d = 0; d < this.dim; d++) hash = mix(hash, corner[d]);
      this.slots[this.slotOf(finished(hash), corner, firstCell)] = slotEntry(finished(hash), cell);
    }
  }

  private moved(old: usize, cellBytes: f64, capacity: i32): usize {
    const fresh = uninitialized<u8>(cellBytes * capacity).address(0);
    memory.copy(fresh, old, <usize>(cellBytes * this.numCells));
    release(old);
    return fresh;
  }
}

function mix(hash: u64, word: u64): u64 {
  return (hash ^ (hash >> 32) ^ rotl<u64>(word, 32)) * GOLDEN;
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
  grid.dim = dim;
  grid.stride = stride;
  grid.skipInvalid = skipInvalid;
  grid.chunkCorners = uninitialized<i64>(<f64>chunkSize * dim);
  grid.resize(max(1, min(numRows, FIRST_COORDINATES / dim)), 0);
  return grid;
}

/** Writes each row's cell, among those from `firstCell` on. Returns the first row that can have none, or NO_ROW. */
export function addToVoxels(grid: VoxelGrid, points: Slice<f64>, numRows: i32, firstCell: i32, cells: Ids): i32 {
  const dim = grid.dim;
  const stride = grid.stride;
  const size = grid.size;
  const corners = grid.chunkCorners;
  // Hashes come first, in `cells`, so that no look-up waits for a division. Real ones are even, unlike NO_ROW.
  for (let row = 0; row < numRows; row++) {
    const point = points.from(row * stride);
    const corner = corners.from(row * dim);
    let hash: u64 = 0;
    let isNumbered = 1;
    for (let d = 0; d < dim; d++) {
      // Adding zero turns -0 into 0.
      const number = floor<f64>(point[d] / size) + 0;
      isNumbered &= i32(abs<f64>(number) <= LARGEST_CELL_NUMBER);
      corner[d] = reinterpret<i64>(number);
      hash = mix(hash, reinterpret<u64>(number));
    }
    cells[row] = finished(hash);
    if (isNumbered) continue;
    let check: f64 = 0;
    for (let d = 0; d < dim; d++) check += point[d] - point[d];
    if (check === 0 || !grid.skipInvalid) return row;
    cells[row] = NO_ROW;
  }

  for (let row = 0; row < numRows; row++) {
    const hash = cells[row];
    if (hash === NO_ROW) continue;
    if (grid.numCells === grid.capacity) grid.resize(2 * grid.capacity, firstCell);
    const point = points.from(row * stride);
    const corner = corners.from(row * dim);
    const slot = grid.slotOf(hash, corner, firstCell);
    let cell = <i32>grid.slots[slot] - 1;
    if (cell < firstCell) {
      cell = grid.numCells++;
      grid.slots[slot] = slotEntry(hash, cell);
      grid.counts[cell] = 1;
      const kept = grid.corners.from(cell * dim);
      const sums = grid.means.from(cell * dim);
      for (let d = 0; d < dim; d++) {
        kept[d] = corner[d];
        sums[d] = point[d] + 0;
      }
    } else {
      grid.counts[cell]++;
      const sums = grid.means.from(cell * dim);
      for (let d = 0; d < dim; d++) sums[d] += point[d];
    }
    cells[row] = cell;
  }
  return NO_ROW;
}

function finished(hash: u64): u32 {
  return <u32>(mix(hash, 0) >> 32) & ~1;
}

function slotEntry(hash: u32, cell: i32): u64 {
  return ((<u64>hash) << 32) | (cell + 1);
}

/** Turns the sums into means, rounded as they will be returned. No more rows may be added. */
export function averageVoxels(grid: VoxelGrid, isFloat64: bool): void {
  grid.nearestRows = changetype<Ids>(grid.slots);
  grid.nearestDistances = grid.corners;
  for (let cell = 0; cell < grid.numCells; cell++) {
    const sums = grid.means.from(cell * grid.dim);
    for (let d = 0; d < grid.dim; d++) {
      const mean = sums[d] / grid.counts[cell];
      sums[d] = isFloat64 ? mean : <f64>(<f32>mean);
    }
    grid.nearestDistances[cell] = i64.MAX_VALUE;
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
    // Floats that are not negative are ordered like their bits, which can be chosen between with no branch.
    const bits = reinterpret<i64>(distance);
    const least = grid.nearestDistances[cell];
    grid.nearestDistances[cell] = min(bits, least);
    grid.nearestRows[cell] = select<i32>(firstRow + row, grid.nearestRows[cell], bits < least);
  }
  return true;
}
