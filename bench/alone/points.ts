// Point-cloud pipelines, and clouds that could be cliffs. Arguments name parts: pipeline, index or awkward.
import { farthestPointSample, gatherRows, nearestEdges, nearestPoints, PointIndex, voxelSample } from "hopkit";
import { scan } from "../../src/bench/scan.js";
import { median, milliseconds, random } from "../meters.js";

/** PointNet++'s three levels down and one step back up, with the milliseconds of each kind of step. */
function pointNet(frame: Float32Array): Record<string, number> {
  const levels = [frame];
  const farthest = milliseconds(() => {
    for (const [i, count] of [4096, 1024, 256].entries())
      levels.push(gatherRows(levels[i], 3, farthestPointSample(levels[i], { count }).indices));
  });
  const balls = milliseconds(() => {
    for (const [i, radius] of [0.5, 1, 2].entries())
      nearestPoints(levels[i], levels[i + 1], { k: 32, radius, order: "index", pad: "first" });
  });
  const back = milliseconds(() => nearestPoints(levels[1], frame, { k: 3 }));
  return { "farthest points": farthest, "ball queries": balls, "3 nearest": back, all: farthest + balls + back };
}

function pipeline(): void {
  const frame = scan(120_000);
  const rounds = Array.from({ length: 21 }, () => pointNet(frame));
  for (const step of Object.keys(rounds[0]))
    console.log(`${step}: ${median(rounds.map((round) => round[step])).toFixed(1)} ms`);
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

const parts = process.argv.slice(2);
for (const [name, run] of Object.entries({ pipeline, index, awkward }))
  if (parts.length === 0 || parts.includes(name)) run();
