// Opens a cloud, and takes its farthest-point and random subsets.
import { farthestPointSample, gatherRows, nearestPoints, permutation } from "hopkit";
import { readPoints } from "hopkit/io";
import type { Subset } from "../protocol.js";
import { fetchBundled } from "./bundled.js";
import { timed } from "./timing.js";

const MAX_PROBES = 50_000;

export interface Cloud {
  points: Float32Array;
  /** The points from which gaps are measured: all of them, unless the cloud is large. */
  probes: Float32Array;
  numSkipped: number;
}

/** The finite rows, centred and scaled to the unit ball before any rounding to float32. */
function normalise(raw: Float32Array | Float64Array): Float32Array {
  const rows: number[] = [];
  for (let at = 0; at < raw.length; at += 3) {
    if (Number.isFinite(raw[at] + raw[at + 1] + raw[at + 2])) rows.push(at / 3);
  }
  if (rows.length === 0) throw new Error("it has no points with three finite coordinates");
  const centre = [0, 1, 2].map((axis) => {
    const low = rows.reduce((least, row) => Math.min(least, raw[3 * row + axis]), Number.POSITIVE_INFINITY);
    const high = rows.reduce((most, row) => Math.max(most, raw[3 * row + axis]), low);
    return (low + high) / 2;
  });
  const centred = Float64Array.from(gatherRows(raw, 3, rows)).map((value, i) => value - centre[i % 3]);
  let radius = 0;
  for (let at = 0; at < centred.length; at += 3) {
    radius = Math.max(radius, Math.hypot(centred[at], centred[at + 1], centred[at + 2]));
  }
  return new Float32Array(centred.map((value) => value / (radius || 1)));
}

export async function openCloud(file?: File): Promise<Cloud> {
  const raw = file
    ? (await readPoints(file)).points
    : new Float32Array(await (await fetchBundled("bunny.f32")).arrayBuffer());
  const points = normalise(raw);
  const probes = gatherRows(points, 3, permutation(points.length / 3, { seed: 0 }).subarray(0, MAX_PROBES));
  return { points, probes, numSkipped: (raw.length - points.length) / 3 };
}

export function sampleCloud(cloud: Cloud, wanted: number, seed: number): { farthest: Subset; random: Subset } {
  const size = cloud.points.length / 3;
  const count = Math.min(wanted, size);
  const subset = (call: string, pick: () => Int32Array): Subset => {
    const { result, ms } = timed(pick);
    const points = gatherRows(cloud.points, 3, result);
    const { distances } = nearestPoints(points, cloud.probes, { k: 1 });
    let widestGap = 0;
    for (const distance of distances) widestGap = Math.max(widestGap, distance);
    return { call, ms, points, widestGap };
  };
  return {
    farthest: subset(
      `farthestPointSample(points, { count: ${count}, start: "random" })`,
      () => farthestPointSample(cloud.points, { count, start: "random", seed }).indices,
    ),
    random: subset(`permutation(${size}).subarray(0, ${count})`, () => permutation(size, { seed }).subarray(0, count)),
  };
}
