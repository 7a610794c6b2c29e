// Thins a cloud in three ways, to about the same number of points.
import { type FloatArray, farthestPointSample, gatherRows, nearestPoints, permutation, voxelSample } from "hopkit";
import type { Subset, Subsets } from "../protocol.js";
import { type Cloud, someRows } from "./cloud.js";
import { timed } from "./timing.js";

const MOST_SIZES_TRIED = 12;
const MOST_DRAWN = 30_000;
/** A random part of a large cloud fills nearly all the cells that the whole does. */
const LEAST_SEARCHED = 500_000;
const CLOSE_ENOUGH = 0.01;

/** A grid has no option for its number of cells, so this searches for a size that fills about `count` of them. */
function voxelSizeFor({ points, radius }: Cloud, count: number): number {
  const searched = someRows(points, Math.max(LEAST_SEARCHED, 100 * count));
  let [small, large] = [radius / 2 ** 14, 4 * radius];
  let best = { size: large, miss: Number.POSITIVE_INFINITY };
  for (let tried = 0; tried < MOST_SIZES_TRIED && best.miss > CLOSE_ENOUGH * count; tried++) {
    const size = Number((Math.sqrt(small) * Math.sqrt(large)).toPrecision(3));
    const excess = voxelSample(searched, { size }).counts.length - count;
    if (Math.abs(excess) < best.miss) best = { size, miss: Math.abs(excess) };
    if (excess > 0) small = size;
    else large = size;
  }
  return best.size;
}

function describe({ probes, centre, radius }: Cloud, kept: FloatArray): Pick<Subset, "count" | "points" | "widestGap"> {
  let widest = 0;
  for (const distance of nearestPoints(kept, probes, { k: 1 }).distances) widest = Math.max(widest, distance);
  // Centred before it is rounded to float32, which would blur a survey's large coordinates.
  const points = Float32Array.from(someRows(kept, MOST_DRAWN), (value, at) => (value - centre[at % 3]) / radius);
  return { count: kept.length / 3, points, widestGap: widest / radius };
}

export function sampleCloud(cloud: Cloud, count: number, givenSize: number | undefined, seed: number): Subsets {
  const { points, summary } = cloud;
  const size = givenSize ?? voxelSizeFor(cloud, count);
  const voxels = timed("voxels", () => voxelSample(points, { size }));
  const farthest = timed("farthest", () => farthestPointSample(points, { count, start: "random", seed }));
  const random = timed("random", () => permutation(summary.count, { seed }).subarray(0, count));
  return {
    farthest: {
      call: `farthestPointSample(points, { count: ${count}, … })`,
      ms: farthest.ms,
      ...describe(cloud, gatherRows(points, 3, farthest.result.indices)),
    },
    voxels: { call: `voxelSample(points, { size: ${size} })`, ms: voxels.ms, ...describe(cloud, voxels.result.points) },
    random: {
      call: `permutation(${summary.count}).subarray(0, ${count})`,
      ms: random.ms,
      ...describe(cloud, gatherRows(points, 3, random.result)),
    },
  };
}
