import { sampleSurface } from "hopkit";
import { expect, test } from "vitest";
import { expectFrequencies, range, sum } from "../support/distribution";
import { expectError } from "../support/errors";

// Right triangles in each plane and in none, between faces that have no area.
const points = Float64Array.of(0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, Number.NaN, 0, 0);
const faces = [0, 0, 1, 0, 1, 2, 0, 3, 1, 2, 2, 2, 0, 2, 3, 1, 2, 3, 1, 3, 3];
const AREAS = [0, 1, 1.5, 0, 3, 3.5, 0];

test("is uniform by area, among faces and within each", () => {
  const { faceIds, barycentric } = sampleSurface({ points, faces }, { count: 60_000, seed: 1 });
  // Lines parallel to its sides cut a triangle into 25 equal ones.
  const cells = range(125)
    .map((cell) => [cell % 5, Math.floor(cell / 5) % 5, Math.floor(cell / 25)])
    .filter((cell) => sum(cell) === 3 || sum(cell) === 4);
  const exact = AREAS.flatMap((area, face) => (area ? cells.map((cell) => [`${face} ${cell}`, area / 9 / 25]) : []));
  const cellOf = (row) => [...barycentric.subarray(3 * row, 3 * row + 3)].map((weight) => Math.floor(5 * weight));
  expectFrequencies(
    Array.from(faceIds, (face, row) => `${face} ${cellOf(row)}`),
    new Map(exact),
  );
});

test.each([Float32Array, Float64Array])("a point is its face's corners, weighted (%#)", (Type) => {
  const mesh = { points: Type.from(points, (value) => value - 7), faces };
  const sample = sampleSurface(mesh, { count: 200, seed: 2 });
  expect([sample.points.constructor, sample.barycentric.constructor]).toEqual([Type, Type]);
  for (const [row, face] of sample.faceIds.entries())
    for (const axis of range(3)) {
      const parts = range(3).map((i) => sample.barycentric[3 * row + i] * mesh.points[3 * faces[3 * face + i] + axis]);
      expect(sample.points[3 * row + axis]).toBeCloseTo(sum(parts), Type === Float32Array ? 5 : 12);
    }
  expect(sampleSurface(mesh, { count: 200, seed: 2 })).toEqual(sample);
  expect(sampleSurface(mesh, { count: 200, seed: 3 })).not.toEqual(sample);
  expect(sampleSurface(mesh, { count: 0 }).points).toEqual(new Type(0));
});

test.each([
  [{ faces: [0, 1, 5] }, /faces\[2\] is 5, but points has 5 rows/],
  [{ faces: [0, 1] }, /faces has length 2/],
  [{ faces: [] }, /no area: it has no faces/],
  [{ faces: [0, 1, 1] }, /no area: every face/],
  [{ faces: [0, 1, 2, 0, 1, 4] }, /row 4 is in a face, but is not finite/],
  [{ points: points.map((value) => 1e200 * value) }, /overflows/],
  [{ points: points.subarray(1) }, /points has length 14/],
])("refuses bad mesh %#", (parts, message) => {
  expectError(() => sampleSurface({ points, faces, ...parts }, { count: 1 }), message);
});

test("refuses a count that is missing or too large", () => {
  expectError(() => sampleSurface({ points, faces }, {}), /count is missing/);
  expectError(() => sampleSurface({ points, faces }, { count: 2 ** 30 }), /GiB/, "TOO_LARGE");
});
