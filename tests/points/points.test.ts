import fc from "fast-check";
import { farthestPointSample, gatherRows, nearestPoints, PointIndex } from "hopkit";
import { describe, expect, test } from "vitest";
import { plainFarthest, plainNearest } from "../reference/points";
import { dataFolder, readData, readFixture } from "../support/data";
import { expectDistribution, range, uniformOver } from "../support/distribution";
import { expectError } from "../support/errors";
import { checkProperty, seededRandom } from "../support/graphs";
import { anyCloud, cloudOf } from "./clouds";

const plain = ({ indices, distances }) => ({ indices: [...indices], distances: [...distances] });

test("farthest point sampling equals the plain algorithm", () => {
  checkProperty(
    [anyCloud, fc.nat(300), fc.option(fc.nat(), { nil: undefined })],
    ({ points, valid, layout }, wanted, at) => {
      const options = { ...layout, count: Math.min(wanted, valid.length), start: valid[at % valid.length] };
      expect(plain(farthestPointSample(points, options))).toEqual(plainFarthest(points, options));
    },
    400,
  );
});

test("so it does with include and minDistance", () => {
  checkProperty(
    [anyCloud, fc.uniqueArray(fc.nat(2500), { maxLength: 40, size: "max" }), fc.nat(60), fc.boolean()],
    ({ points, valid, layout }, places, rank, hasCount) => {
      const include = [...new Set(places.map((at) => valid[at % valid.length]))].filter((row) => row >= 0);
      const count = Math.min(include.length + 50, valid.length);
      // A distance that some pick lies exactly at.
      const minDistance = plainFarthest(points, { ...layout, include, count }).distances[rank] || 1;
      const options = { ...layout, include, minDistance, count: hasCount || valid.length > 500 ? count : undefined };
      expect(plain(farthestPointSample(points, options))).toEqual(plainFarthest(points, options));
    },
    100,
  );
});

test("included rows have exact distances in a cloud large enough for picks to wait", () => {
  const points = new Float32Array(270_000).map(seededRandom(3));
  const options = {
    dim: 1,
    count: 30,
    include: range(270_000)
      .filter((row) => points[row] < 1e-4)
      .slice(0, 24),
  };
  expect(plain(farthestPointSample(points, options))).toEqual(plainFarthest(points, options));
});

test("nearest points equal a plain search", () => {
  const anyOptions = fc.record({
    k: fc.oneof(fc.nat(70), fc.nat(400)),
    order: fc.constantFrom("distance", "index"),
    pad: fc.constantFrom("none", "first"),
  });
  checkProperty(
    [anyCloud, anyOptions, fc.constantFrom(3, 30), fc.nat(9)],
    ({ points, valid, layout }, choices, numQueries, rank) => {
      const { dim, stride } = layout;
      const queries = points.constructor.from(
        valid
          .slice(0, numQueries)
          .flatMap((row, i) => range(dim).map((d) => points[row * stride + d] + (i % 4 === 1 ? 0.5 : 0))),
      );
      // A radius that some point lies exactly on.
      const radius =
        rank > 6 ? undefined : plainNearest(points, queries.subarray(0, dim), { ...layout, k: 7 }).distances[rank];
      const options = { ...layout, ...choices, radius };
      const found = nearestPoints(points, queries, options);
      expect(plain(found)).toEqual(plainNearest(points, queries, options));
      expect(nearestPoints(new PointIndex(points, layout), queries, { ...choices, radius })).toEqual(found);
    },
  );
});

test("so do those of queries that creep through a cloud, and out of it", () => {
  checkProperty(
    [cloudOf(fc.integer({ min: 1, max: 300 })), fc.integer({ min: 1, max: 8 }), fc.nat()],
    ({ points, valid, layout }, k, at) => {
      const { dim, stride } = layout;
      const [from, to] = [at, at + 1].map((i) => points.subarray(stride * valid[i % valid.length]));
      const queries = new points.constructor(valid.length && 120 * dim).map(
        (_, i) => from[i % dim] + (to[i % dim] - from[i % dim]) * (Math.floor(i / dim) / 100) ** 2,
      );
      const options = { ...layout, k };
      expect(plain(nearestPoints(points, queries, options))).toEqual(plainNearest(points, queries, options));
    },
    60,
  );
});

test.each([{ k: 1 }, { k: 2, radius: 1 }, { k: 3 }, { k: 3, radius: 1.25, pad: "first" }])(
  "so do those of a dense scan of a batch of lattices, with %j",
  (given) => {
    const random = seededRandom(5);
    const points = new Float32Array(2 * 3 * 600).map((_, i) => Math.floor((i % 3 === 2 ? 2 : 20) * random()));
    const scanned = (row) => [(row % 640) / 32, Math.floor(row / 640) * 4.5, row === 700 ? Number.NaN : 0.5];
    const queries = Float32Array.from(Array.from({ length: 4 * 640 }, (_, row) => scanned(row)).flat());
    const options = { ...given, skipInvalid: true };
    const both = plain(nearestPoints(points, queries, { ...options, numClouds: 2 }));
    const [first, second] = [0, 1].map((cloud) =>
      plainNearest(
        points.slice(1800 * cloud, 1800 * (cloud + 1)),
        queries.slice(3840 * cloud, 3840 * (cloud + 1)),
        options,
      ),
    );
    expect(both.indices).toEqual([...first.indices, ...second.indices.map((row) => (row < 0 ? row : row + 600))]);
    expect(both.distances).toEqual([...first.distances, ...second.distances]);
  },
);

test("points that the sketch of many dimensions cannot tell apart are still ranked exactly", () => {
  const random = seededRandom(4);
  const points = new Float32Array(16 * 400).map((_, i) => (i === 0 ? 3000 : random()));
  const [queries, options] = [points.subarray(0, 16 * 40), { dim: 16, k: 5, radius: 1.1 }];
  expect(plain(nearestPoints(points, queries, options))).toEqual(plainNearest(points, queries, options));
});

function expectPlainResults(points, layout, count) {
  const picks = farthestPointSample(points, { ...layout, count });
  expect(plain(picks)).toEqual(plainFarthest(points, { ...layout, count }));
  const queries = gatherRows(points, layout.stride ?? 3, picks.indices.slice(0, 24)).filter(
    (_, i) => i % (layout.stride ?? 3) < 3,
  );
  expect(plain(nearestPoints(points, queries, { ...layout, k: 32 }))).toEqual(
    plainNearest(points, queries, { ...layout, k: 32 }),
  );
}

test("both are exact under three levels of boxes", () => {
  const random = seededRandom(1);
  expectPlainResults(
    new Float32Array(3 * 17_001).map(() => Math.floor(40 * random())),
    {},
    1500,
  );
});

test.each([
  [Float32Array, 3],
  [Float64Array, 2],
])("farthest point sampling is exact in a batch large enough for picks to wait: %#", (Type, dim) => {
  const random = seededRandom(2);
  const points = new Type(dim * 303_000).map(() => Math.floor(70 * random()));
  const { indices, distances } = farthestPointSample(points, { dim, offsets: [0, 3000, 303_000], count: [2900, 40] });
  const small = plainFarthest(points.subarray(0, 3000 * dim), { dim, count: 2900 });
  const large = plainFarthest(points.subarray(3000 * dim), { dim, count: 40 });
  expect([...indices]).toEqual([...small.indices, ...large.indices.map((row) => row + 3000)]);
  expect([...distances]).toEqual([...small.distances, ...large.distances]);
});

describe.skipIf(!dataFolder)("on real clouds", () => {
  test("a LiDAR frame", () =>
    expectPlainResults(
      new Float32Array(new Uint8Array(readData("clouds/kitti-000001.bin")).buffer),
      { stride: 4 },
      256,
    ));

  test("the Stanford bunny", () => {
    const lines = String(readData("clouds/bun_zipper.ply")).split("end_header")[1].trim().split("\n").slice(0, 35_947);
    expectPlainResults(Float64Array.from(lines.flatMap((line) => line.split(" ", 3))), {}, 512);
  });
});

test("farthest point sampling equals DGL's", () => {
  for (const { points, options, indices } of readFixture("dgl").farthest) {
    expect([...farthestPointSample(Float32Array.from(points), options).indices]).toEqual(indices);
  }
});

test("an index is never repeated among duplicates, unlike in DGL and torch_cluster", () => {
  expect([...farthestPointSample(Float32Array.of(0, 0, 1), { count: 3, dim: 1 }).indices]).toEqual([0, 2, 1]);
  expect(farthestPointSample(new Float32Array(900_000), { ratio: 1 }).indices.every((row, i) => row === i)).toBe(true);
});

describe("batches", () => {
  const points = Float64Array.of(0, 1, 5, 10, 30, 31);

  test("have their own counts and starts, and give rows of the whole array", () => {
    expect(
      farthestPointSample(points, { dim: 1, offsets: [0, 3, 3, 4, 6], count: [2, 0, 1, 2], start: [1, 0, 0, 1] }),
    ).toEqual({
      indices: Int32Array.of(1, 2, 3, 5, 4),
      offsets: Int32Array.of(0, 2, 2, 3, 5),
      distances: Float64Array.of(1 / 0, 4, 1 / 0, 1 / 0, 1),
    });
    expect([...farthestPointSample(points, { dim: 1, numClouds: 2, ratio: 0.5 }).indices]).toEqual([0, 2, 3, 5]);
  });

  test("share out included rows, and stop cloud by cloud", () => {
    expect(farthestPointSample(points, { dim: 1, offsets: [0, 3, 3, 6], include: [5, 4], minDistance: 2 })).toEqual({
      indices: Int32Array.of(0, 2, 5, 4, 3),
      offsets: Int32Array.of(0, 2, 2, 5),
      distances: Float64Array.of(1 / 0, 5, 1 / 0, 1, 20),
    });
  });

  test("keep queries to their own cloud", () => {
    const queries = Float32Array.of(9, 9);
    expect([...nearestPoints(points, queries, { dim: 1, numClouds: 2, k: 1 }).indices]).toEqual([2, 3]);
    expect([
      ...nearestPoints(points, queries, { dim: 1, offsets: [0, 0, 6], queryOffsets: [0, 1, 2], k: 2 }).indices,
    ]).toEqual([-1, -1, 3, 2]);
  });

  test("start independently at a random valid point", () => {
    const options = { dim: 1, numClouds: 2, count: 1, start: "random", skipInvalid: true };
    const starts = (seed) => farthestPointSample(points.with(1, Number.NaN), { ...options, seed }).indices.join();
    expectDistribution(starts, uniformOver(["0,3", "0,4", "0,5", "2,3", "2,4", "2,5"]), 5000);
  });
});

test("a ratio rounds up, but not because of its own rounding", () => {
  const picks = (ratio, size) => farthestPointSample(new Float32Array(size), { dim: 1, ratio }).indices.length;
  expect([picks(100 / 732, 732), picks(0.07, 100), picks(0.101, 100), picks(0, 5), picks(0.5, 0)]).toEqual([
    100, 7, 11, 0, 0,
  ]);
});

const six = Float32Array.of(0, 0, 0, 1, 1, 1);

test.each([
  [six.with(4, Number.NaN), {}, "points row 1 has the coordinate NaN"],
  [six.with(5, 1 / 0), { numClouds: 2 }, "points row 1 has the coordinate Infinity"],
  [six.with(0, Number.NaN), { skipInvalid: true, count: 2 }, "has 1 valid point"],
  [six.with(0, Number.NaN), { skipInvalid: true, start: 0 }, "is not finite"],
  [six.with(0, 1e30), {}, "squared distances overflow"],
  [six, { dim: 4 }, "which dim 4 does not divide"],
  [six, { stride: 2 }, "stride is 2"],
  [six, { numClouds: 3 }, "numClouds 3 does not divide"],
  [six, { offsets: [0, 2, 1, 2] }, "must not fall"],
  [six, { count: 3 }, "count is 3, but the cloud has 2 points"],
  [six, { count: [1, 2], numClouds: 2 }, "count[1] is 2, but cloud 1 has 1 point"],
  [six, { start: 2 }, "start is 2"],
  [six, { ratio: 0.5 }, "exactly one of"],
  [six, { count: undefined }, "or neither with minDistance"],
  [six, { minDistance: -1 }, "minDistance is -1"],
  [six, { include: [2] }, "include[0] is 2, but points has 2 rows"],
  [six, { include: [1, 1], count: 2 }, "include[1] is 1, but that row is already included"],
  [six, { include: [1, 0] }, "include has 2 rows of the cloud, but only 1 can be picked"],
  [six, { include: [1], start: 0 }, "start and include are both given"],
  [six.with(3, Number.NaN), { skipInvalid: true, include: [1] }, "include has row 1, which is not finite"],
  [[0, 0, 0], {}, "must be a Float32Array"],
])("bad input to farthestPointSample is named: %#", (points, options, message) => {
  expectError(() => farthestPointSample(points, { count: 1, ...options }), message);
});

test("bad input to nearestPoints is named", () => {
  expectError(() => nearestPoints(six, six.with(3, Number.NaN), { k: 1 }), "queries row 1 has the coordinate NaN");
  expect([...nearestPoints(six, six.with(3, Number.NaN), { k: 1, skipInvalid: true }).indices]).toEqual([0, -1]);
  expectError(() => nearestPoints(six, six.with(3, 1e30), { k: 1 }), "queries row 1 is so far");
  expectError(() => nearestPoints(six, six, { k: 1, radius: -1 }), "radius is -1");
  expectError(() => nearestPoints(six, six, { k: 1, order: "row" }), 'one of "distance", "index"');
  expectError(() => nearestPoints(six, six, { k: 2e9 }), "GiB", "TOO_LARGE");
});
