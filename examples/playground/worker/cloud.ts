// Opens the bunny or a visitor's cloud, and measures it for drawing.
import { type FloatArray, gatherRows, HopkitError, permutation } from "hopkit";
import { type ReadPointsOptions, readPoints } from "hopkit/io";
import type { CloudSummary, OwnFile, Reading, Up } from "../protocol.js";
import { fetchBundled } from "./bundled.js";
import { readOptions } from "./read-options.js";

const MAX_PROBES = 50_000;
/** A point is a stray beyond this many diagonals from the box that holds all but `TAIL` at each end of each axis. */
const STRAY_DIAGONALS = 4;
const TAIL = 0.05;
const AXES = [0, 1, 2];

export interface Cloud {
  /** The finite rows, in the file's own units. */
  points: FloatArray;
  /** The points from which gaps are measured: all but the strays, unless the cloud is large. */
  probes: FloatArray;
  /** Of a ball that holds all but the strays. */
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

/** All the rows, or a random `count` of them. */
export function someRows(points: FloatArray, count: number): FloatArray {
  const numRows = points.length / 3;
  return numRows <= count ? points : gatherRows(points, 3, permutation(numRows, { seed: 0 }).subarray(0, count));
}

function keepRows(points: FloatArray, isKept: (at: number) => boolean): FloatArray {
  const kept = new Int32Array(points.length / 3).map((_, row) => row).filter((row) => isKept(3 * row));
  return 3 * kept.length === points.length ? points : gatherRows(points, 3, kept);
}

interface Box {
  centre: number[];
  extents: number[];
}

/** Leaves out a share `tail` at both ends of each axis. */
function boxOf(points: FloatArray, tail: number): Box {
  const ends = AXES.map((axis) => {
    const sorted = points.filter((_, at) => at % 3 === axis).sort();
    const numLeftOut = Math.ceil(tail * (sorted.length - 1));
    return [sorted[numLeftOut], sorted[sorted.length - 1 - numLeftOut]];
  });
  return { centre: ends.map(([low, high]) => (low + high) / 2), extents: ends.map(([low, high]) => high - low) };
}

const distanceTo = ([x, y, z]: number[], points: FloatArray, at: number): number =>
  Math.sqrt((points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2);

function withoutStrays(points: FloatArray): FloatArray {
  const { centre, extents } = boxOf(someRows(points, MAX_PROBES), TAIL);
  const reach = STRAY_DIAGONALS * Math.hypot(...extents);
  return reach > 0 ? keepRows(points, (at) => distanceTo(centre, points, at) <= reach) : points;
}

function likelyUp(points: FloatArray, { centre, extents: [x, y, z] }: Box): Up {
  // A depth camera looks along z with y down, and sees only what is in a cone around that axis.
  const isInCone = points.every((value, at) => Math.abs(value) < 1.5 * points[at - (at % 3) + 2]);
  if (isInCone && 2 * Math.abs(centre[0]) < x && 2 * Math.abs(centre[1]) < y) return "-y";
  // A survey of the ground is wide and low.
  return z > 0 && 2 * z < Math.min(x, y) ? "z" : "y";
}

export async function openCloud(own?: OwnFile): Promise<Cloud> {
  const { rows, reading } = own
    ? await readOwnCloud(own)
    : { rows: new Float32Array(await fetchBundled("bunny.f32")), reading: undefined };
  const points = keepRows(rows, (at) => Number.isFinite(rows[at] + rows[at + 1] + rows[at + 2]));
  const count = points.length / 3;
  if (count === 0) throw new HopkitError("INVALID_FILE", "it has no points with three finite coordinates");
  const framed = withoutStrays(points);
  const probes = someRows(framed, MAX_PROBES);
  const box = boxOf(probes, 0);
  let radius = 0;
  for (let at = 0; at < framed.length; at += 3) radius = Math.max(radius, distanceTo(box.centre, framed, at));
  const [numSkipped, numStrays] = [rows.length / 3 - count, count - framed.length / 3];
  const summary = { count, numSkipped, numStrays, up: likelyUp(probes, box), reading };
  return { points, probes, centre: box.centre, radius: radius || 1, summary };
}
