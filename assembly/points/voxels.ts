// Voxel grid sampling, as in Thomas et al., "KPConv" (2019). Only cells that hold a point exist, in a hash table.
// Rows arrive in chunks of float64, twice: to be summed, and then to be measured against their cell's mean.
import { discard } from "../core/staging";
import { release } from "../engine/host";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { NO_ROW } from "./cloud";
import { isFinitePoint } from "./vectors";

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

  /** A chunk's corners, in rows of `stride`, before their cells are known. */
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
      if (dim === 3) difference = (other[0] ^ corner[0]) | (other[1] ^ corner[1]) | (other[2] ^ corner[2]);
      else for (let d = 0; d < dim; d++) difference |= other[d] ^ corner[d];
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
      const hash = hashOf(corner, this.dim);
      this.slots[this.slotOf(hash, corner, firstCell)] = slotEntry(hash, cell);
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

/** Even, unlike NO_ROW. */
function hashOf(corner: Slice<i64>, dim: i32): u32 {
  let hash: u64 = 0;
  if (dim === 3) hash = mix(mix(mix(0, corner[0]), corner[1]), corner[2]);
  else for (let d = 0; d < dim; d++) hash = mix(hash, corner[d]);
  return <u32>(mix(hash, 0) >> 32) & ~1;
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
  grid.chunkCorners = uninitialized<i64>(<f64>chunkSize * stride);
  grid.resize(max(1, min(numRows, FIRST_COORDINATES / dim)), 0);
  return grid;
}

/** Returns false if some value may be too large for a corner, or NaN. It may take one more than `count`. */
function findCorners(values: Slice<f64>, count: i32, size: f64, corners: Slice<i64>): bool {
  const sizes = f64x2.splat(size);
  const zero = f64x2.splat(0);
  let sum = zero;
  for (let i = 0; i < count; i += 2) {
    // Adding zero turns -0 into 0.
    const numbers = f64x2.add(f64x2.floor(f64x2.div(v128.load(values.address(i)), sizes)), zero);
    v128.store(corners.address(i), numbers);
    sum = f64x2.add(sum, f64x2.abs(numbers));
  }
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1) <= LARGEST_CELL_NUMBER;
}

function isNumbered(corner: Slice<i64>, dim: i32): bool {
  for (let d = 0; d < dim; d++) if (!(abs<f64>(load<f64>(corner.address(d))) <= LARGEST_CELL_NUMBER)) return false;
  return true;
}

/**
 * Writes each row's cell, among those from `firstCell` on. Returns the first row that can have none, or NO_ROW.
 * It goes in passes, so that the one whose branches cannot be predicted waits for neither a division nor memory.
 */
export function addToVoxels(grid: VoxelGrid, points: Slice<f64>, numRows: i32, firstCell: i32, cells: Ids): i32 {
  const dim = grid.dim;
  const stride = grid.stride;
  const corners = grid.chunkCorners;
  const areAllNumbered = findCorners(points, numRows * stride, grid.size, corners);
  // Hashes wait in `cells`.
  for (let row = 0; row < numRows; row++) cells[row] = inline.always(hashOf(corners.from(row * stride), dim));
  for (let row = 0; !areAllNumbered && row < numRows; row++) {
    if (isNumbered(corners.from(row * stride), dim)) continue;
    if (!grid.skipInvalid || isFinitePoint<f64>(points.from(row * stride), dim)) return row;
    cells[row] = NO_ROW;
  }
  let fetched = 0;
  for (let row = 0, slots = grid.slots, shift = 32 - grid.slotBits; row < numRows; row++)
    fetched += <i32>slots[cells[row] >>> shift];
  discard(fetched);

  for (let row = 0; row < numRows; row++) {
    const hash = cells[row];
    if (hash === NO_ROW) continue;
    if (grid.numCells === grid.capacity) grid.resize(2 * grid.capacity, firstCell);
    const point = points.from(row * stride);
    const corner = corners.from(row * stride);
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

function slotEntry(hash: u32, cell: i32): u64 {
  return ((<u64>hash) << 32) | (cell + 1);
}

/** Turns the sums into means, rounded as they will be returned. No more rows may be added. */
export function averageVoxels(grid: VoxelGrid, isFloat64: bool): void {
  const dim = grid.dim;
  grid.nearestRows = changetype<Ids>(grid.slots);
  grid.nearestDistances = grid.corners;
  for (let cell = 0, sums = grid.means; cell < grid.numCells; cell++, sums = sums.from(dim)) {
    for (let d = 0, count = <f64>grid.counts[cell]; d < dim; d++) {
      const mean = sums[d] / count;
      sums[d] = isFloat64 ? mean : <f64>(<f32>mean);
    }
    grid.nearestDistances[cell] = i64.MAX_VALUE;
  }
}

/** Packs the means as float32, where they are. No more rows may be measured. */
export function narrowVoxelMeans(grid: VoxelGrid): void {
  const means = grid.means;
  for (let i = 0, count = grid.numCells * grid.dim; i < count; i += 2)
    v128.store64_lane(
      changetype<Slice<f32>>(means).address(i),
      f32x4.demote_f64x2_zero(v128.load(means.address(i))),
      0,
    );
}

/** Offers rows, in order, as the nearest to their cells' means. Returns false if a squared distance overflows. */
export function measureInVoxels(grid: VoxelGrid, points: Slice<f64>, numRows: i32, firstRow: i32, cells: Ids): bool {
  const dim = grid.dim;
  for (let row = 0; row < numRows; row++, points = points.from(grid.stride)) {
    const cell = cells[row];
    if (cell === NO_ROW) continue;
    const mean = grid.means.from(cell * dim);
    let distance: f64 = 0;
    if (dim === 3) distance = square(points[0] - mean[0]) + square(points[1] - mean[1]) + square(points[2] - mean[2]);
    else for (let d = 0; d < dim; d++) distance += square(points[d] - mean[d]);
    if (!(distance < Infinity)) return false;
    // Floats that are not negative are ordered like their bits, which can be chosen between with no branch.
    const bits = reinterpret<i64>(distance);
    const least = grid.nearestDistances[cell];
    grid.nearestDistances[cell] = min(bits, least);
    grid.nearestRows[cell] = select<i32>(firstRow + row, grid.nearestRows[cell], bits < least);
  }
  return true;
}

function square(value: f64): f64 {
  return value * value;
}
