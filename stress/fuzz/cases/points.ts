import assert from "node:assert/strict";
import type {
  CloudOptions,
  FarthestPointOptions,
  FarthestPoints,
  NearestEdgeOptions,
  NearestEdges,
  NearestPointOptions,
  NearestPoints,
  VoxelOptions,
  Voxels,
} from "hopkit";
import type { PlainCase } from "../case.js";
import { times } from "../dice.js";
import { drawOffsets, dressIds, type FloatArray, idsOf, largest, offsetsOf } from "../inputs/arrays.js";
import { drawBatch } from "../inputs/clouds.js";
import { assertIds } from "../oracle/model.js";

interface Found {
  indices: number[];
  distances: number[];
}

// The tests carry no types, so the compiler is not shown this import.
const { plainEdges, plainFarthest, plainNearest, plainVoxels } = (await import(
  `${"../../../tests/reference/points.js"}`
)) as {
  plainEdges(points: FloatArray, options: object): object;
  plainVoxels(points: FloatArray, options: object): object;
  plainFarthest(points: FloatArray, options: object): Found;
  plainNearest(points: FloatArray, queries: FloatArray, options: object): Found;
};

/** What the plain algorithms get through in a moment. */
const MOST_DISTANCES = 300_000;

interface Cloud {
  first: number;
  points: FloatArray;
  validRows: number[];
}

function cloudsOf(points: FloatArray, options: CloudOptions): Cloud[] {
  const { dim = 3, stride = dim, numClouds = 1, skipInvalid } = options;
  const offsets = idsOf(options.offsets ?? times(numClouds + 1, (i) => (i * points.length) / stride / numClouds));
  return times(offsets.length - 1, (cloud) => {
    const own = points.subarray(offsets[cloud] * stride, offsets[cloud + 1] * stride);
    const rows = times(own.length / stride, Number);
    const validRows = rows.filter((row) => own.subarray(row * stride, row * stride + dim).every(Number.isFinite));
    assert(skipInvalid || validRows.length === rows.length, "a row that is not finite should have been refused");
    return { first: offsets[cloud], points: own, validRows };
  });
}

/** The options with their batch given as plain offsets. */
function withOffsets<Options extends CloudOptions>(points: FloatArray, options: Options): Options {
  const { dim = 3, stride = dim } = options;
  return { ...options, offsets: [...cloudsOf(points, options).map(({ first }) => first), points.length / stride] };
}

function assertArrays(result: object, expected: object): void {
  assert.deepEqual(Object.fromEntries(Object.entries(result).map(([name, values]) => [name, [...values]])), expected);
}

function assertFound(result: NearestPoints, points: FloatArray, clouds: Cloud[], found: Found[]): void {
  const rows = found.flatMap(({ indices }, i) => indices.map((row) => (row < 0 ? row : clouds[i].first + row)));
  assertIds(result.indices, rows);
  const distances = found.flatMap((part) => part.distances);
  assert.deepEqual(result.distances, (points instanceof Float32Array ? Float32Array : Float64Array).from(distances));
}

export const farthestPointSample: PlainCase<[FloatArray, FarthestPointOptions], FarthestPoints> = {
  name: "farthestPointSample",
  generate(dice) {
    const { points, options, scale } = drawBatch(dice);
    const rows = cloudsOf(points, options).map(({ validRows }) => validRows);
    const mostPicks = Math.max(40, Math.floor((10 * MOST_DISTANCES) / (points.length + 1)));
    const counts = rows.map(({ length }) => Math.min(length, dice.chance(0.3) ? mostPicks : dice.size(mostPicks)));
    const mostRatio = Math.min(1, mostPicks / (largest(rows.map(({ length }) => length)) || 1));
    const amount = dice.pick([
      { count: Math.min(...counts) },
      { count: dressIds(dice, counts) },
      { ratio: dice.pick([1, 0.5, 0, dice.unit()]) * mostRatio },
    ]);
    const starts = rows.map((valid) => dice.pick(valid) ?? 0);
    const start = dice.pick([undefined, "random", rows.length === 1 ? starts[0] : dressIds(dice, starts)] as const);
    const minDistance = dice.maybe(() => scale * dice.pick([0, 0.1, 1]));
    return [points, { ...options, ...amount, start, minDistance, seed: dice.seed() }];
  },
  verify(result, [points, options]) {
    const clouds = cloudsOf(points, options);
    const forCloud = (value: number | ArrayLike<number | bigint>, i: number): number =>
      Number(typeof value === "number" ? value : value[i]) + 0;
    const found = clouds.map((cloud, i) => {
      const { ratio = 1, count = Math.ceil(ratio * cloud.validRows.length * (1 - 1e-15)), start } = options;
      const firstPick = result.indices[result.offsets[i]] - cloud.first;
      const own = {
        count: forCloud(count, i),
        start: start === undefined ? cloud.validRows[0] : start === "random" ? firstPick : forCloud(start, i),
      };
      assert(own.count === 0 || (own.count <= cloud.validRows.length && cloud.validRows.includes(own.start)));
      return plainFarthest(cloud.points, { ...options, ...own });
    });
    assertIds(result.offsets, offsetsOf(found.map(({ indices }) => indices.length)));
    assertFound(result, points, clouds, found);
  },
};

export const nearestPoints: PlainCase<[FloatArray, FloatArray, NearestPointOptions], NearestPoints> = {
  name: "nearestPoints",
  generate(dice) {
    const { points, options, dim, offsets, drawRows, scale } = drawBatch(dice);
    const numClouds = offsets.length - 1;
    const k = dice.size(dice.pick([70, 1100]));
    const numQueries = numClouds * dice.size(Math.ceil(MOST_DISTANCES / (points.length + 30 * (k + dim))));
    const drawQueryOffsets = () => dressIds(dice, drawOffsets(dice, numClouds, numQueries));
    const own = {
      k,
      radius: dice.maybe(() => scale * dice.pick([1, 0, 0.1, Math.SQRT2, 1e-4, Number.POSITIVE_INFINITY])),
      order: dice.pick([undefined, "distance", "index"] as const),
      pad: dice.pick([undefined, "none", "first"] as const),
      queryOffsets: numQueries === offsets[numClouds] ? drawQueryOffsets() : dice.maybe(drawQueryOffsets),
    };
    const queries = drawRows(numQueries, dim);
    return [points, dice.chance(0.2) ? Float64Array.from(queries) : queries, { ...options, ...own }];
  },
  verify(result, [points, given, options]) {
    const clouds = cloudsOf(points, options);
    const { dim = 3, k, queryOffsets, skipInvalid } = options;
    const queries = points instanceof Float32Array ? Float32Array.from(given) : given;
    const numClouds = clouds.length;
    const groups = cloudsOf(queries, { dim, numClouds, offsets: queryOffsets, skipInvalid });
    const found = clouds.map((cloud, i): Found => {
      const isValid = new Set(groups[i].validRows);
      const { indices, distances } = plainNearest(cloud.points, groups[i].points, options);
      return {
        indices: indices.map((row, at) => (isValid.has(Math.floor(at / k)) ? row : -1)),
        distances: distances.map((far, at) => (isValid.has(Math.floor(at / k)) ? far : Number.POSITIVE_INFINITY)),
      };
    });
    assertFound(result, points, clouds, found);
  },
};

export const nearestEdges: PlainCase<[FloatArray, NearestEdgeOptions], NearestEdges> = {
  name: "nearestEdges",
  generate(dice) {
    let batch = drawBatch(dice);
    while (batch.points.length ** 2 > MOST_DISTANCES) batch = drawBatch(dice);
    const [k, radius] = [dice.size(300), batch.scale * dice.pick([1, 0, 0.1, Math.SQRT2])];
    return [batch.points, { ...batch.options, ...dice.pick([{ k }, { radius }, { k, radius }]) }];
  },
  verify: (result, [points, options]) => assertArrays(result, plainEdges(points, withOffsets(points, options))),
};

/** An index must give what its points give. */
export const pointIndex: PlainCase<[FloatArray, CloudOptions | undefined], NearestEdges> = {
  name: "PointIndex",
  generate(dice) {
    const [points, { k: _, radius: __, ...options }] = nearestEdges.generate(dice);
    return [points, options];
  },
  call: ({ exports }, args) => exports.nearestEdges(Reflect.construct(exports.PointIndex, args), { k: 5 }),
  verify: (result, [points, options]) => nearestEdges.verify(result, [points, { ...options, k: 5 }]),
};

export const voxelSample: PlainCase<[FloatArray, VoxelOptions], Voxels> = {
  name: "voxelSample",
  generate(dice) {
    const { points, options, scale } = drawBatch(dice);
    return [points, { ...options, size: scale * dice.pick([1, 0.1, 0.25, 1e-3, 7]) }];
  },
  verify: (result, [points, options]) => assertArrays(result, plainVoxels(points, withOffsets(points, options))),
};
