import {
  farthestPointSample,
  gatherRows,
  nearestEdges,
  nearestPoints,
  sampleSurface,
  voxelSample,
} from "../../index.js";
import type { Case } from "../case.js";
import { normal, seededRandom } from "../random.js";
import { scan } from "../scan.js";

type MakeCloud = (size: number) => Float32Array;

const cube: MakeCloud = (size) => new Float32Array(3 * size).map(seededRandom(3));

function fps(make: MakeCloud, size: number, count: number, { numClouds = 1, dim = 3 } = {}): Case {
  return {
    unit: "picks",
    prepare(inputs) {
      const points = make(numClouds * inputs.sized(size));
      return () => farthestPointSample(points, { count: inputs.sized(count), numClouds, dim }).indices.length;
    },
  };
}

function gaussian64(size: number): Float32Array {
  const random = seededRandom(5);
  return new Float32Array(64 * size).map(() => normal(random));
}

export const pointCases: Record<string, Case> = {
  "fps-batch": fps(cube, 1024, 512, { numClouds: 32 }),
  "fps-50k": fps(cube, 50_000, 4096),
  "fps-scan": fps(scan, 120_000, 4096),
  "fps-tenth": fps(cube, 200_000, 20_000),
  "fps-repeated": fps((size) => new Float32Array(3 * size), 120_000, 4096),
  "fps-64d": fps(gaussian64, 20_000, 500, { dim: 64 }),
  surface: {
    unit: "points",
    prepare(inputs) {
      const count = inputs.sized(100_000);
      const mesh = {
        points: cube(count + 2),
        faces: new Int32Array(3 * count).map((_, at) => Math.floor(at / 3) + (at % 3)),
      };
      return () => sampleSurface(mesh, { count, seed: 1 }).faceIds.length;
    },
  },
  nearest: {
    unit: "queries",
    prepare(inputs) {
      const points = scan(inputs.sized(120_000));
      const queries = gatherRows(points, 3, farthestPointSample(points, { count: inputs.sized(4096) }).indices);
      return () => nearestPoints(points, queries, { k: 32 }).indices.length / 32;
    },
  },
  "nearest-edges": {
    unit: "edges",
    prepare(inputs) {
      const points = scan(inputs.sized(120_000));
      return () => nearestEdges(points, { k: 16 }).src.length;
    },
  },
  voxels: {
    unit: "points",
    prepare(inputs) {
      const points = scan(inputs.sized(120_000));
      return () => voxelSample(points, { size: 0.1 }).cells.length;
    },
  },
};
