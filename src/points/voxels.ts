import { checkUnchanged, type FloatArray, newArray } from "../check/arrays.js";
import { checkOptions } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { withScratch } from "../engine/common.js";
import { badValue, invalid } from "../errors.js";
import { pointKernels } from "../kernels.js";
import { CHUNK, CLOUD_KEYS, type CloudOptions, Clouds, notFinite, type SamePrecision } from "./clouds.js";

export interface VoxelOptions extends CloudOptions {
  /** The edge of a cell. A row is in the cell `floor(coordinate / size)`. */
  size: number;
}

/** The cells that hold a point, in order of their first row. */
export interface Voxels<Points extends FloatArray = FloatArray> {
  /** Each cell's mean, packed. */
  points: Points;
  /** Each cell's row nearest to its mean. */
  indices: Int32Array;
  /** Each cell's number of rows. */
  counts: Int32Array;
  /** Each row's cell, or -1 if it was skipped. */
  cells: Int32Array;
  /** Cloud `i`'s cells are `offsets[i]` to `offsets[i + 1]`. */
  offsets: Int32Array;
}

/** Thins a cloud to one point for each cell of a grid. */
export function voxelSample<Points extends FloatArray>(
  points: Points,
  options: VoxelOptions,
): Voxels<SamePrecision<Points>> {
  const { size, ...given } = checkOptions(options, "options", ["size", ...CLOUD_KEYS]);
  const clouds = new Clouds(points, given);
  if (typeof size !== "number" || !(size > 0 && size < Number.POSITIVE_INFINITY))
    throw badValue("size", size, "must be a positive, finite number");
  const { dim, stride } = clouds;
  const numRows = clouds.offsets[clouds.count];
  checkUnchanged([points], numRows * stride);
  const cells = newArray(Int32Array, numRows, "the cells");
  const offsets = new Int32Array(clouds.count + 1);

  return withScratch((call) => {
    const kernels = call.kernels(pointKernels);
    const chunkSize = Math.min(numRows, Math.ceil(CHUNK / stride));
    const grid = kernels.createVoxelGrid(size, dim, stride, clouds.skipInvalid, numRows, chunkSize);
    const { table } = call.read(records.VoxelGrid, grid);
    const chunk = call.allocate(Float64Array, chunkSize * stride + 1);
    const narrow = call.allocate(Float32Array, chunkSize * stride);
    const chunkCells = call.allocate(Int32Array, chunkSize);
    const forEachChunk = (begin: number, end: number, use: (first: number, count: number) => void): void => {
      for (let first = begin; first < end; first += chunkSize) {
        const count = Math.min(chunkSize, end - first);
        call.copyTo(clouds.isFloat64 ? chunk : narrow, points.subarray(first * stride, (first + count) * stride));
        if (!clouds.isFloat64) kernels.widen(narrow, count * stride, chunk);
        use(first, count);
      }
    };

    for (let cloud = 0; cloud < clouds.count; cloud++) {
      forEachChunk(clouds.offsets[cloud], clouds.offsets[cloud + 1], (first, count) => {
        const bad = kernels.addToVoxels(grid, chunk, count, offsets[cloud], chunkCells);
        if (bad >= 0) {
          const tooMany = `points row ${first + bad} is then 2^53 or more cells from the origin, too many cells to number`;
          throw notFinite(points, "points", first + bad, stride, dim) ?? badValue("size", size, tooMany);
        }
        cells.set(call.view(Int32Array, chunkCells, count), first);
      });
      offsets[cloud + 1] = call.read(records.CellTable, table).count;
    }
    kernels.averageVoxels(grid, clouds.isFloat64);
    forEachChunk(0, numRows, (first, count) => {
      call.copyTo(chunkCells, cells.subarray(first, first + count));
      if (!kernels.measureInVoxels(grid, chunk, count, first, chunkCells))
        throw invalid("points", "are so large that squared distances within a cell overflow float64; scale them down");
    });

    const numCells = offsets[clouds.count];
    const { means, nearestRows, counts } = call.read(records.VoxelGrid, grid);
    if (!clouds.isFloat64) kernels.narrowVoxelMeans(grid);
    return {
      points: call.copyOut(clouds.Type, means, numCells * dim) as SamePrecision<Points>,
      indices: call.copyOut(Int32Array, nearestRows, numCells),
      counts: call.copyOut(Int32Array, counts, numCells),
      cells,
      offsets,
    };
  });
}
