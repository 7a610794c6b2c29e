import { expect, test, vi } from "vitest";
import { encodeNpy } from "../../src/io/npy";
import { expectRefusal, join, npy, read } from "./points-support";

// The encoder is not exported, and the engine under it loads only when built.
vi.mock("../../src/index", () => import("hopkit"));

const SIX = Float32Array.of(1, 2, 3, 4, 5, 6);

test.each([
  ["C order", npy("'<f4'", "2, 3", SIX)],
  ["Fortran order", npy("'<f4'", "2, 3", Float32Array.of(1, 4, 2, 5, 3, 6), "True")],
  ["Fortran order with three axes", npy("'<f4'", "2, 1, 3", Float32Array.of(1, 4, 2, 5, 3, 6), "True")],
  ["big-endian", npy("'>f4'", "2, 3", join(SIX).swap32())],
  ["int64 from Python 2", npy("'<i8'", "2L, 3L", BigInt64Array.from(SIX, BigInt))],
  ["float16", npy("'<f2'", "2, 3", Uint16Array.of(0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600))],
])("reads %s", async (_, file) => {
  expect(await read(file)).toEqual({ points: SIX, dim: 3, attributes: {} });
});

test("keeps float64, and gives further columns as attributes", async () => {
  const cloud = await read(npy("'<f8'", "2, 3", Float64Array.from(SIX)), { dim: 2 });
  expect(cloud).toEqual({
    points: Float64Array.of(1, 2, 4, 5),
    dim: 2,
    attributes: { column3: Float64Array.of(3, 6) },
  });
});

test.each([
  [npy("'<f4'", "9000000000, 3", SIX), /cut short: the shape \(9000000000, 3\)/],
  [npy("'<f4'", "1, 3", SIX), /more than one array/],
  [npy("'<f4'", "2, 3", SIX).subarray(0, 30), /cut short within its NPY header/],
  [npy("'|O'", "2, 3", SIX), /the type "\|O"/],
  [npy("[('x', '<f4')]", "6,", SIX), /records/],
  [npy("'<f4'", "6,", SIX), /shape \(points, columns\)/],
  [npy("'<f4'", "3, 100", new Float32Array(300)), /one row per axis/],
])("refuses bad file %#", (file, message) => expectRefusal(read(file), message));

test("encodes a view with the header and alignment that numpy writes", async () => {
  const file = Buffer.from(encodeNpy(SIX.subarray(3), [3]));
  expect(file.toString("latin1", 10, 128)).toBe(
    `${"{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }".padEnd(117)}\n`,
  );
  expect((await read(file, { dim: 1 })).points).toEqual(SIX.subarray(3));
});
