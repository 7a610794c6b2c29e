import fc from "fast-check";
import { voxelSample } from "hopkit";
import { expect, test } from "vitest";
import { plainVoxels } from "../reference/points";
import { expectError } from "../support/errors";
import { checkProperty } from "../support/graphs";
import { anyCloud, anyShares, cutAt, plainArrays } from "./clouds";

test("voxels equal a plain grouping", () => {
  checkProperty(
    [anyCloud, anyShares, fc.constantFrom(0.1, 0.25, 1, 3, 1e9)],
    ({ points, layout }, shares, size) => {
      const options = { ...layout, size, offsets: cutAt(shares, points.length / layout.stride) };
      const voxels = voxelSample(points, options);
      expect(voxels.points).toBeInstanceOf(points.constructor);
      expect(plainArrays(voxels)).toEqual(plainVoxels(points, options));
    },
    100,
  );
});

test("cells are found again after the table has grown", () => {
  const numCells = 450_000;
  const points = new Float32Array(10 + 2 * numCells).map((_, row) => row % numCells);
  const { cells, counts, offsets } = voxelSample(points, { size: 1, dim: 1, offsets: [0, 10, points.length] });
  expect([...offsets]).toEqual([0, 10, 10 + numCells]);
  expect(cells.subarray(10).every((cell, i) => cell === 10 + (i % numCells))).toBe(true);
  expect(counts.subarray(10).every((count) => count === 2)).toBe(true);
});

test.each([1, 2, 3, 4, 70])(
  "cells far from the first, and at the edge of its reach, are kept apart in %i dimensions",
  (dim) => {
    const reach = 2 ** (Math.min(Math.floor(63 / dim), 32) - 1);
    const steps = [0, 1, reach - 1, reach, reach + 1, 2 * reach, 2 ** 51].flatMap((step) => [step, -step]);
    for (const first of [0, 5e7, 2 ** 52 + 1]) {
      const rows = [0, dim - 1, 0].flatMap((axis) =>
        steps.map((step) =>
          Array(dim)
            .fill(first)
            .with(axis, first + step),
        ),
      );
      const [points, options] = [
        Float64Array.from(rows.flat()),
        { size: 1, dim, stride: dim, offsets: [0, rows.length] },
      ];
      expect(plainArrays(voxelSample(points, options))).toEqual(plainVoxels(points, options));
    }
  },
);

test("both zeros share a cell, a border belongs to the cell above, and no points make no cells", () => {
  expect([...voxelSample(Float64Array.of(0, -0, -1e-300, -1, 1), { size: 1, dim: 1 }).cells]).toEqual([0, 0, 1, 1, 2]);
  expect([...voxelSample(new Float32Array(), { size: 1 }).offsets]).toEqual([0, 0]);
});

test.each([
  [[1, 2], { size: 0 }, "size is 0, but must be a positive"],
  [[1, 2], { size: -1 }, "size is -1"],
  [[1, 2], { size: Number.NaN }, "size is NaN"],
  [[1, 2], {}, "size is missing"],
  [[0, 2], { size: 1e-16, skipInvalid: true }, "row 1 is then 2^53 or more cells from the origin"],
  [[1, Number.NaN], { size: 1 }, "points row 1 has the coordinate NaN"],
  [[1e308, 1e308], { size: 1e300 }, "overflow float64"],
])("bad input is named: %#", (values, options, message) => {
  expectError(() => voxelSample(Float64Array.from(values), { dim: 1, ...options }), message);
});
