// Opens the bunny or a visitor's cloud, and measures it for drawing.
import { type FloatArray, gatherRows, HopkitError, permutation } from "hopkit";
import { type ReadPointsOptions, readPoints } from "hopkit/io";
import type { CloudSummary, OwnFile, Reading } from "../protocol.js";
import { fetchBundled } from "./bundled.js";
import { readOptions } from "./read-options.js";

const MAX_PROBES = 50_000;
const AXES = [0, 1, 2];

export interface Cloud {
  /** The finite rows, in the file's own units. */
  points: FloatArray;
  /** The points from which gaps are measured: all of them, unless the cloud is large. */
  probes: FloatArray;
  /** Of a ball that holds them all. */
  centre: number[];
  radius: number;
  summary: CloudSummary;
}

async function readOwnCloud({ file, settings }: OwnFile): Promise<{ rows: FloatArray; reading: Reading }> {
  const { options, notes } = readOptions(settings);
  const [givenDim, stride] = [settings.dim, settings.stride].map((text) => (text ? Number(text) : undefined));
  const format = settings.format as ReadPointsOptions["format"];
  const { points, dim } = await readPoints(file, { ...options, format, stride, dim: givenDim });
  const inSpace = (_: number, at: number): number => (at % 3 < 2 ? points[at - Math.floor(at / 3)] : 0);
  const rows = dim === 2 ? new Float64Array(1.5 * points.length).map(inSpace) : points;
  return { rows, reading: { notes, found: { dim: String(dim) }, columnNames: [] } };
}

function finiteRows(rows: FloatArray): FloatArray {
  const isKept = (row: number): boolean => Number.isFinite(rows[3 * row] + rows[3 * row + 1] + rows[3 * row + 2]);
  const kept = new Int32Array(rows.length / 3).map((_, row) => row).filter(isKept);
  if (kept.length === 0) throw new HopkitError("INVALID_FILE", "it has no points with three finite coordinates");
  return gatherRows(rows, 3, kept);
}

function boundsOn(points: FloatArray, axis: number): { middle: number; extent: number } {
  let [low, high] = [points[axis], points[axis]];
  for (let at = axis; at < points.length; at += 3) {
    low = Math.min(low, points[at]);
    high = Math.max(high, points[at]);
  }
  return { middle: (low + high) / 2, extent: high - low };
}

export async function openCloud(own?: OwnFile): Promise<Cloud> {
  const { rows, reading } = own
    ? await readOwnCloud(own)
    : { rows: new Float32Array(await fetchBundled("bunny.f32")), reading: undefined };
  const points = finiteRows(rows);
  const count = points.length / 3;
  const [x, y, z] = AXES.map((axis) => boundsOn(points, axis));
  let radius = 0;
  for (let at = 0; at < points.length; at += 3)
    radius = Math.max(radius, Math.hypot(points[at] - x.middle, points[at + 1] - y.middle, points[at + 2] - z.middle));
  const isFlat = z.extent > 0 && 2 * z.extent < Math.min(x.extent, y.extent);
  return {
    points,
    probes: gatherRows(points, 3, permutation(count, { seed: 0 }).subarray(0, MAX_PROBES)),
    centre: [x.middle, y.middle, z.middle],
    radius: radius || 1,
    summary: { count, numSkipped: rows.length / 3 - count, isFlat, reading },
  };
}
