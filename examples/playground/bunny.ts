// The Stanford bunny, from the bunny package.
import { createRequire } from "node:module";
import { seededRandom } from "../../src/bench/random.js";

interface Mesh {
  positions: number[][];
  cells: number[][];
}

function area([a, b, c]: number[][]): number {
  const [u, v] = [b, c].map((corner) => corner.map((value, axis) => value - a[axis]));
  return Math.hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]) / 2;
}

/** The mesh has too few vertices to sample from, so this scatters points evenly by area over its triangles. */
export function bunnySurface(count: number): Float32Array {
  const { positions, cells } = createRequire(import.meta.url)("bunny") as Mesh;
  const triangles = cells.map((cell) => cell.map((vertex) => positions[vertex]));
  const perArea = count / triangles.reduce((sum, triangle) => sum + area(triangle), 0);
  const random = seededRandom(1);
  const points: number[] = [];
  let due = 0;
  for (const [a, b, c] of triangles) {
    due += area([a, b, c]) * perArea;
    while (points.length < 3 * Math.round(due)) {
      const [spread, side] = [Math.sqrt(random()), random()];
      points.push(...a.map((from, axis) => from + spread * (b[axis] + side * (c[axis] - b[axis]) - from)));
    }
  }
  return Float32Array.from(points);
}
