// Checks a batch of clouds, and streams one cloud at a time into the kernels' `Cloud`.
import {
  type ArrayType,
  checkOffsets,
  checkUnchanged,
  type FloatArray,
  type Ids,
  newArray,
  typedArrayName,
} from "../check/arrays.js";
import { checkFlag, checkInteger, checkNumber, INT32_MAX } from "../check/values.js";
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import type { Address } from "../engine/records.js";
import { badValue, give, HopkitError, invalid, plural, refusal } from "../errors.js";
import { pointKernels } from "../kernels.js";

export interface CloudOptions {
  /** Coordinates per point: 3 by default. */
  dim?: number | undefined;
  /** Numbers per row, to skip columns after the coordinates: `dim` by default. */
  stride?: number | undefined;
  /** For a batch of clouds of equal size. */
  numClouds?: number | undefined;
  /** For a ragged batch: cloud `i` is rows `offsets[i]` to `offsets[i + 1]`. */
  offsets?: Ids | undefined;
  /** Passes over rows with a NaN or infinite coordinate, which are otherwise an error. */
  skipInvalid?: boolean | undefined;
}

/** The array type that distances come back in. */
export type SamePrecision<Points extends FloatArray> = Points extends Float32Array ? Float32Array : Float64Array;

export const CLOUD_KEYS = ["dim", "stride", "numClouds", "offsets", "skipInvalid"] as const;
/** Numbers that cross into linear memory at a time. */
export const CHUNK = 2 ** 14;

export function checkCoordinates(value: unknown, name: string): FloatArray {
  if (typedArrayName(value)?.match(/^Float(32|64)/)) return value as FloatArray;
  throw badValue(name, value, "must be a Float32Array or a Float64Array");
}

export function checkDistance(value: unknown, name: string): number | undefined {
  if (value === undefined || checkNumber(value, name) >= 0) return value as number | undefined;
  throw badValue(name, value, "must not be negative");
}

export function countRows(values: FloatArray, name: string, width: number, widthName: string): number {
  if (values.length % width !== 0)
    throw invalid(name, `has length ${values.length}, which ${widthName} ${width} does not divide`);
  if (values.length / width < 2 ** 30) return values.length / width;
  throw new HopkitError("TOO_LARGE", `${name} has ${values.length / width} rows, but the limit is 2^30`, {
    option: name,
  });
}

export function checkRowOffsets(offsets: unknown, name: string, numRows: number, of: string): Int32Array {
  return checkOffsets(offsets, name, { count: numRows, of: `${of} in rows` });
}

export function equalOffsets(numRows: number, numClouds: number, name: string): Int32Array {
  if (numRows > 0 && numRows % numClouds !== 0) {
    throw invalid(
      name,
      `has ${plural(numRows, "row")}, which numClouds ${numClouds} does not divide`,
      give("numClouds"),
    );
  }
  const offsets = newArray(Int32Array, numClouds + 1, "the offsets");
  for (let cloud = 1; cloud <= numClouds; cloud++) offsets[cloud] = cloud * (numRows / numClouds);
  return offsets;
}

export function notFinite(
  values: FloatArray,
  name: string,
  row: number,
  stride: number,
  dim: number,
): HopkitError | undefined {
  const value = values.subarray(row * stride, row * stride + dim).find((coordinate) => !Number.isFinite(coordinate));
  if (value === undefined) return undefined;
  return invalid(
    name,
    `row ${row} has the coordinate ${value}, but must be finite; skipInvalid passes over such rows`,
    give("skipInvalid", true),
  );
}

export class Clouds {
  /** A `PointIndex` replaces these, so as not to hold the caller's array. */
  points: FloatArray;
  readonly Type: ArrayType<FloatArray>;
  readonly isFloat64: boolean;
  readonly dim: number;
  readonly stride: number;
  readonly offsets: Int32Array;
  readonly count: number;
  /** The rows of the largest cloud. */
  readonly largest: number;
  readonly skipInvalid: boolean;

  constructor(points: unknown, options: Partial<Record<(typeof CLOUD_KEYS)[number], unknown>>) {
    this.points = checkCoordinates(points, "points");
    this.isFloat64 = this.points.BYTES_PER_ELEMENT === 8;
    this.Type = this.isFloat64 ? Float64Array : Float32Array;
    this.dim = options.dim === undefined ? 3 : checkInteger(options.dim, "dim", 1, INT32_MAX);
    this.stride = options.stride === undefined ? this.dim : checkInteger(options.stride, "stride", this.dim, INT32_MAX);
    this.skipInvalid = checkFlag(options.skipInvalid, "skipInvalid");
    const numRows = countRows(this.points, "points", this.stride, options.stride === undefined ? "dim" : "stride");
    if (options.offsets === undefined) {
      this.offsets = equalOffsets(
        numRows,
        options.numClouds === undefined ? 1 : checkInteger(options.numClouds, "numClouds", 1),
        "points",
      );
    } else if (options.numClouds === undefined) {
      this.offsets = checkRowOffsets(options.offsets, "offsets", numRows, "points");
    } else {
      throw invalid("numClouds", "and offsets are both given, but a batch takes only one");
    }
    this.count = this.offsets.length - 1;
    this.largest = 0;
    for (let cloud = 0; cloud < this.count; cloud++) this.largest = Math.max(this.largest, this.sizeOf(cloud));
  }

  sizeOf(cloud: number): number {
    return this.offsets[cloud + 1] - this.offsets[cloud];
  }

  nameOf(cloud: number): string {
    return this.count === 1 ? "the cloud" : `cloud ${cloud}`;
  }
}

/** @internal A kernel `Cloud` that the clouds of a batch are loaded into. */
export class CloudSlot {
  address!: Address<"Cloud">;
  readonly #rowsPerChunk: number;
  readonly #chunk: Address;

  constructor(
    private readonly call: Call,
    private readonly clouds: Clouds,
  ) {
    checkUnchanged([clouds.points], clouds.offsets[clouds.count] * clouds.stride);
    this.#rowsPerChunk = Math.min(clouds.largest, Math.ceil(CHUNK / clouds.stride));
    this.#chunk = call.allocate(clouds.Type, this.#rowsPerChunk * clouds.stride);
  }

  /** Starts on a new kernel `Cloud`. One that is searched for nearest points takes a little longer to index. */
  allocate(capacity: number, isSearched: boolean): void {
    this.address = this.call
      .kernels(pointKernels)
      .createCloud(this.clouds.isFloat64, capacity, this.clouds.dim, isSearched);
  }

  /** Returns the number of valid points. */
  load(cloud: number): number {
    const { call } = this;
    const { points, isFloat64, dim, stride, offsets, skipInvalid } = this.clouds;
    call.kernels(pointKernels).emptyCloud(this.address);
    for (let row = offsets[cloud]; row < offsets[cloud + 1]; row += this.#rowsPerChunk) {
      const numRows = Math.min(this.#rowsPerChunk, offsets[cloud + 1] - row);
      call.copyTo(this.#chunk, points.subarray(row * stride, (row + numRows) * stride));
      const bad = call
        .kernels(pointKernels)
        .appendPoints(isFloat64, this.address, this.#chunk, numRows, stride, skipInvalid);
      if (bad >= 0) throw notFinite(points, "points", offsets[cloud] + bad, stride, dim);
    }
    return call.read(records.Cloud, this.address).count;
  }

  /** Readies the loaded cloud, which is not empty, for about `numScans` picks or queries. */
  index(cloud: number, numScans: number): void {
    const { isFloat64 } = this.clouds;
    if (this.call.kernels(pointKernels).indexCloud(isFloat64, this.address, numScans)) return;
    const advice = isFloat64 ? "float64; scale it down" : "float32; scale it down or use a Float64Array";
    throw refusal(`${this.clouds.nameOf(cloud)} is so wide that squared distances overflow ${advice}`, "points");
  }
}
