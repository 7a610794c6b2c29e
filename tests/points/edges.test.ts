import fc from "fast-check";
import { nearestEdges, nearestPoints, PointIndex } from "hopkit";
import { describe, expect, test } from "vitest";
import { plainEdges, plainNearest } from "../reference/points";
import { expectError } from "../support/errors";
import { checkProperty, seededRandom } from "../support/graphs";
import { anyShares, cloudOf, cutAt, plainArrays } from "./clouds";

test("edges equal a plain search, from points or from an index", () => {
  checkProperty(
    [
      cloudOf(fc.integer({ min: 1, max: 120 })),
      anyShares,
      fc.nat(30),
      fc.nat(12),
      fc.constantFrom("k", "radius", "both"),
      fc.boolean(),
    ],
    ({ points, layout }, shares, k, rank, given, hasQueries) => {
      const { dim, stride } = layout;
      const offsets = cutAt(shares, points.length / stride);
      const packed = points.filter((_, i) => i % stride < dim);
      // A radius that some point lies exactly on.
      const radius = plainNearest(points, packed.subarray(0, dim), { ...layout, k: 13 }).distances[rank];
      const options = {
        k: given === "radius" ? undefined : k,
        radius: given === "k" ? undefined : radius,
        ...(hasQueries && {
          queries: packed.toReversed(),
          queryOffsets: cutAt(
            shares.map((share) => 1 - share),
            points.length / stride,
          ),
        }),
      };
      const edges = nearestEdges(points, { ...layout, offsets, ...options });
      expect(plainArrays(edges)).toEqual(plainEdges(points, { ...layout, offsets, ...options }));
      expect(nearestEdges(new PointIndex(points, { ...layout, offsets }), options)).toEqual(edges);
    },
    80,
  );
});

test("edges are whole across chunks, though one query has far more than the rest", () => {
  const points = new Float32Array(100_000).map((_, row) => (row < 70_000 ? 0 : row));
  const queries = Float32Array.from({ length: 20_000 }, (_, i) => (i === 9 ? 0 : 70_010 + i));
  const { src, dst, offsets } = nearestEdges(points, { dim: 1, queries, radius: 2 });
  const rowOf = (query, rank) => (query === 9 ? rank : queries[query] + [0, -1, 1, -2, 2][rank]);
  expect(src.length).toBe(70_000 + 5 * 19_999);
  expect(src.every((row, edge) => row === rowOf(dst[edge], edge - offsets[dst[edge]]))).toBe(true);
});

test("among many duplicates, each point finds the lowest rows but its own", () => {
  const points = new Float32Array(30_000).map((_, row) => (row % 3 ? row : 0));
  const { src } = nearestEdges(points, { dim: 1, k: 2 });
  const neighborsOf = (row) => [...src.subarray(2 * row, 2 * row + 2)];
  expect([0, 3, 6, 29_997].flatMap(neighborsOf)).toEqual([3, 6, 0, 6, 0, 3, 0, 3]);
});

describe("an index", () => {
  const query = Float32Array.of(0.3, 0.6, 0.9);

  test.each([1000, 250_000])("of %i points keeps them, whatever becomes of the array", (size) => {
    const points = new Float32Array(3 * size).map(seededRandom(size));
    const expected = nearestPoints(points, query, { k: 9 });
    const index = new PointIndex(points);
    structuredClone(points.fill(0), { transfer: [points.buffer] });
    expect(nearestPoints(index, query, { k: 9 })).toEqual(expected);
  });

  test("outlives the memory that it was built in", () => {
    const index = new PointIndex(Float32Array.of(5, 5, 5, 0, 0, 1));
    // This much scratch has the common memory dropped.
    nearestPoints(new Float32Array(), new Float32Array(), { k: 1, dim: 400_000 });
    expect([...nearestPoints(index, query, { k: 2 }).indices]).toEqual([1, 0]);
  });

  test("may be empty", () => {
    expect([...nearestEdges(new PointIndex(new Float32Array()), { k: 1, queries: query }).offsets]).toEqual([0, 0]);
  });
});

test("bad input is named", () => {
  const six = Float32Array.of(0, 0, 0, 1, 1, 1);
  expectError(() => nearestEdges(six, {}), "k and radius are both missing");
  expectError(() => nearestEdges(six, { radius: -1 }), "radius is -1");
  expectError(() => nearestEdges(six, { k: 1, queryOffsets: [0, 2] }), "there are no queries");
  expectError(() => nearestEdges(six, { k: 1, queries: six.with(4, Number.NaN) }), "queries row 1");
  expectError(() => nearestEdges(new Float64Array(30_000), { dim: 1, k: 29_000 }), "smaller k or radius", "TOO_LARGE");
  expectError(() => new PointIndex(six.with(4, Number.NaN)), "points row 1 has the coordinate NaN");
  expectError(() => new PointIndex(six, { k: 1 }), 'unknown option "k"');
  expectError(() => nearestEdges(new PointIndex(six), { k: 1, dim: 3 }), "dim is given beside a PointIndex");
  expectError(() => nearestPoints(new PointIndex(six), six, { k: 1, skipInvalid: true }), "beside a PointIndex");
});

test("ragged clouds with a query for each point need queryOffsets", () => {
  const line = Float32Array.of(0, 10, 20, 30);
  const ragged = { k: 1, dim: 1, offsets: [0, 1, 4] };
  expectError(() => nearestPoints(line, line, ragged), "queryOffsets is missing");
  expectError(() => nearestEdges(line, { ...ragged, queries: line }), "queryOffsets is missing");
  expect([...nearestPoints(line, line, { ...ragged, queryOffsets: ragged.offsets }).indices]).toEqual([0, 1, 2, 3]);
  expect([...nearestPoints(line, line, { ...ragged, offsets: [0, 2, 4] }).indices]).toEqual([0, 1, 2, 3]);
  expect([...nearestPoints(line, Float32Array.of(9, 9), ragged).indices]).toEqual([0, 1]);
});
