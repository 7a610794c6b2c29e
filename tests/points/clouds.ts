// Awkward clouds for the property tests.
import fc from "fast-check";
import { range } from "../support/distribution";
import { seededRandom } from "../support/graphs";

/** A result with plain arrays in place of typed ones. */
export const plainArrays = (result) =>
  Object.fromEntries(Object.entries(result).map(([name, values]) => [name, [...values]]));

const SHAPES = {
  spread: (random) => random(),
  grid: (random) => Math.floor(4 * random()),
  signed: (random) => Math.round(12 * random() - 6) / 4,
  flat: (random, d) => (d === 1 ? 7 : Math.floor(30 * random())),
  line: (_, d, row) => (d + 1) * ((row * 37) % 101),
  farOff: (random) => 1e7 + 20 * random(),
  outliers: (random) => (random() < 0.01 ? 1e15 : 1e-3) * (random() - 0.5),
  tiny: (random) => 1e-22 * random(),
  mostlyOnePoint: (random) => (random() < 0.97 ? 1 : random()),
  mostlyOrigin: (random, _, row) => (row % 3 ? random() : 0),
  path: (random, d, row) => Math.sin(row / (40 + d)) + 0.01 * random(),
  holes: (random) => (random() < 0.05 ? Number.NaN : random()),
};

export const cloudOf = (sizes) =>
  fc
    .record({
      shape: fc.constantFrom(...Object.keys(SHAPES)),
      Type: fc.constantFrom(Float32Array, Float64Array),
      size: sizes,
      dim: fc.constantFrom(1, 2, 3, 3, 3, 5, 13, 14),
      extra: fc.nat(1),
      seed: fc.nat(1e6),
    })
    .map(({ shape, Type, size, dim, extra, seed }) => {
      const random = seededRandom(seed);
      const stride = dim + extra;
      const points = new Type(size * stride).map((_, i) =>
        i % stride < dim ? SHAPES[shape](random, i % stride, Math.floor(i / stride)) : Number.NaN,
      );
      const valid = range(size).filter(
        (row) => !points.subarray(row * stride, row * stride + dim).includes(Number.NaN),
      );
      return { points, valid, layout: { dim, stride, skipInvalid: shape === "holes" } };
    });

export const anyCloud = cloudOf(fc.oneof(fc.integer({ min: 1, max: 140 }), fc.integer({ min: 500, max: 2500 })));

/** Offsets that cut `numRows` at these shares, so that equal ones make empty clouds. */
export const cutAt = (shares, numRows) => [
  0,
  ...shares.toSorted().map((share) => Math.floor(share * numRows)),
  numRows,
];
export const anyShares = fc.array(fc.constantFrom(0, 0.01, 0.4, 0.4, 1), { maxLength: 3 });
