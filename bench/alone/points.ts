// Point-cloud pipelines, and clouds that could be cliffs: npm run bench:points [-- pipeline | index | awkward]
// The pipeline reads clouds/kitti-000001.bin in HOPKIT_TEST_DATA. --against FILE also runs it on another build's index.js.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import * as hopkit from "hopkit";
import { median, milliseconds, random } from "./meters.js";

const { values, positionals } = parseArgs({ options: { against: { type: "string" } }, allowPositionals: true });
const { farthestPointSample, nearestEdges, nearestPoints, PointIndex, voxelSample } = hopkit;

/** PointNet++'s three levels down and one step back up, with the milliseconds of each kind of step. */
function pointNet(build: typeof hopkit, frame: Float32Array): Record<string, number> {
  const levels = [frame];
  const farthest = milliseconds(() => {
    for (const [i, count] of [4096, 1024, 256].entries())
      levels.push(build.gatherRows(levels[i], 3, build.farthestPointSample(levels[i], { count }).indices));
  });
  const balls = milliseconds(() => {
    for (const [i, radius] of [0.5, 1, 2].entries())
      build.nearestPoints(levels[i], levels[i + 1], { k: 32, radius, order: "index", pad: "first" });
  });
  const back = milliseconds(() => build.nearestPoints(levels[1], frame, { k: 3 }));
  return { "farthest points": farthest, "ball queries": balls, "3 nearest": back, all: farthest + balls + back };
}

async function pipeline(): Promise<void> {
  const folder = process.env.HOPKIT_TEST_DATA;
  if (!folder) return console.log("The pipeline needs HOPKIT_TEST_DATA.");
  const rows = new Float32Array(new Uint8Array(readFileSync(join(folder, "clouds/kitti-000001.bin"))).buffer);
  const frame = rows.filter((_, i) => i % 4 < 3);
  const builds = [hopkit, ...(values.against ? [await import(pathToFileURL(values.against).href)] : [])];
  const rounds = Array.from({ length: 21 }, () => builds.map((build) => pointNet(build, frame)));
  for (const step of Object.keys(rounds[0][0])) {
    const times = builds.map((_, i) => `${median(rounds.map((round) => round[i][step])).toFixed(1)} ms`);
    console.log(`${step}: ${times.join(", against ")}`);
  }
}

function index(): void {
  const points = new Float32Array(3e6).map(random);
  const builds = Array.from({ length: 3 }, () => milliseconds(() => new PointIndex(points)));
  const kept = new PointIndex(points);
  const times = Array.from({ length: 20_000 }, () => {
    const query = new Float32Array(3).map(random);
    return milliseconds(() => nearestPoints(kept, query, { k: 16 }));
  });
  console.log(`an index of 1M points: built in ${median(builds).toFixed(0)} ms`);
  console.log(`one query for its 16 nearest: ${(1000 * median(times)).toFixed(1)} µs`);
}

type PointOf = (row: number, size: number) => number[];
const inCube = (): number[] => [random(), random(), random()];

const SHAPES: Record<string, PointOf> = {
  uniform: inCube,
  "30% at the origin": () => (random() < 0.3 ? [0, 0, 0] : inCube()),
  "one point": () => [1, 2, 3],
  "1,000 points, repeated": () => inCube().map((value) => Math.floor(10 * value) / 10),
  lattice: (row, size) =>
    [0, 1, 2].map(
      (d) => (Math.floor(row / Math.ceil(Math.cbrt(size)) ** d) % Math.ceil(Math.cbrt(size))) / Math.cbrt(size),
    ),
  "sorted line": (row, size) => [row / size, row / size, 0],
  plane: () => [random(), 0.5, random()],
  "far outliers": () => inCube().map((value) => value * (random() < 0.01 ? 1e9 : 1)),
  "twelve decades": () => inCube().map((value) => 10 ** (-12 * value)),
};

const CALLS: Record<string, (points: Float32Array, size: number) => unknown> = {
  "16 nearest": (points) => nearestPoints(points, points, { k: 16 }),
  "edges of 8": (points) => nearestEdges(points, { k: 8 }),
  "wide ball by index": (points, size) =>
    nearestPoints(points, points.subarray(0, 3 * (size / 100)), { k: 32, radius: 0.3, order: "index" }),
  voxels: (points, size) => voxelSample(points, { size: 1 / Math.cbrt(size) }),
  "farthest tenth": (points) => farthestPointSample(points, { ratio: 0.1 }),
};

function awkward(): void {
  const table: Record<string, Record<string, string>> = {};
  for (const [shape, pointOf] of Object.entries(SHAPES)) {
    const clouds = [20_000, 200_000].map((size) =>
      Float32Array.from(Array.from({ length: size }, (_, row) => pointOf(row, size)).flat()),
    );
    table[shape] = {};
    for (const [name, call] of Object.entries(CALLS)) {
      const best = (points: Float32Array): string =>
        Math.min(...[0, 1].map(() => milliseconds(() => call(points, points.length / 3)))).toFixed(1);
      table[shape][name] = clouds.map(best).join(", ");
    }
  }
  console.log("Milliseconds for 20,000 and for 200,000 points:");
  console.table(table);
}

for (const [name, run] of Object.entries({ pipeline, index, awkward }))
  if (positionals.length === 0 || positionals.includes(name)) await run();
