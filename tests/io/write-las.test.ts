import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { readGraph, readPoints, writePoints } from "hopkit/io";
import { expect, test } from "vitest";
import { workIn } from "../support/cli";
import { range } from "../support/distribution";
import { descriptor, las, record } from "./las-support";
import { expectRefusal, join, read } from "./points-support";

const { path } = workIn({});
const ROWS = [
  [1, -2, 3, 40_002],
  [-(2 ** 31), 2 ** 31 - 1, 0, 7],
];
const TWO = Float64Array.of(1, 2, 3, 4, 5, 6);
const pointBytesOf = (file) => file.subarray(file.readUInt32LE(96));

async function written(cloud) {
  await writePoints(cloud, pathToFileURL(path("out.LAS")));
  return { file: readFileSync(path("out.LAS")), back: await readPoints(path("out.LAS")) };
}

test.each(range(11))("point format %i comes back bit for bit, without waveforms", async (format) => {
  const source = las(ROWS, { format });
  const cloud = await read(source);
  const { file, back } = await written(cloud);
  expect(back).toEqual({ ...cloud, las: { ...cloud.las, globalEncoding: format < 6 ? 0 : 16 } });
  const plain = [0, 1, 2, 3, 1, 3, 6, 7, 8, 6, 8][format];
  expect(pointBytesOf(file)).toEqual(pointBytesOf(las(ROWS, { format: plain })));
  expect([file[24], file[25], file[104]]).toEqual([1, 4, plain]);
  // The counts of points and of second returns, in the old fields and the new.
  expect([107, 115, 247, 263].map((at) => file.readUInt32LE(at))).toEqual(format < 6 ? [2, 2, 2, 2] : [0, 0, 2, 2]);
  expect([179, 187].map((at) => file.readDoubleLE(at))).toEqual([cloud.points[0], cloud.points[3]]);
});

test("a time that is NaN keeps its bits", async () => {
  const bits = BigUint64Array.of(0x7ff0000000000001n, 0n);
  const { back } = await written({ points: TWO, attributes: { gps_time: new Float64Array(bits.buffer) } });
  expect(new BigUint64Array(back.attributes.gps_time.buffer)).toEqual(bits);
});

test("a coordinate system is kept, as GeoTIFF keys or as text", async () => {
  const geoKeys = [1, 1, 0, 1, 3072, 0, 1, 25832];
  const tags = [join(Uint16Array.from(geoKeys)), join(Float64Array.of(0.9996)), Buffer.from("Höhe|\0", "latin1")];
  const records = tags.map((tag, i) => record("LASF_Projection", 34735 + i, tag));
  const old = await written(await read(las(ROWS, { format: 1, records })));
  expect(old.back.las).toMatchObject({ geoKeys, geoDoubles: [0.9996], geoAscii: "Höhe|\0", globalEncoding: 0 });
  for (const tag of tags) expect(old.file.includes(tag)).toBe(true);
  const wkt = 'PROJCS["Höhe"]';
  const cloud = await read(
    las(ROWS, { format: 6, extended: [record("LASF_Projection", 2112, join(wkt, "\0"), true)] }),
  );
  const { back } = await written({ ...cloud, las: JSON.parse(JSON.stringify({ ...cloud.las, globalEncoding: 1 })) });
  expect(back.las).toMatchObject({ wkt, globalEncoding: 17 });
});

test.each([
  [Float64Array.of(637012.24, 5648349.895, 1, 637512.01, 5648001.002, 2), 0.001, 1e-9],
  [Float64Array.of(-122.1234567, 47.1, 0, 122.5, 47.2, 0), 1e-7, 1e-12],
  [Float64Array.of(Math.PI, 0, 0, -Math.E, 0, 0), 1e-8, 5e-9],
  [Float32Array.of(0.1234, 0, 0, 7.5, 0, 0), 1e-4, 1e-8],
  [Float64Array.of(-6e6, 0, 0, 6e6 + 0.25, 0, 0), 0.01, 1e-8],
])("the scale suits cloud %#", async (points, scale, error) => {
  const { back } = await written({ points });
  expect(back.las.scale[0]).toBe(scale);
  for (const [i, value] of points.entries()) expect(Math.abs(back.points[i] - value)).toBeLessThan(error);
});

test("attributes go to their standard field if they fit, and else to extra bytes", async () => {
  const [id, intensity] = [BigUint64Array.of(1n, 2n ** 63n + 1n), Float32Array.of(0.5, Number.NaN)];
  const attributes = { id, intensity, red: Uint8Array.of(1, 255), classification: [2, 40], X: [1, 2] };
  const { back } = await written({ points: TWO, attributes: { ...attributes, ["é".repeat(20)]: [3, 4] } });
  expect(back.las.pointFormat).toBe(7);
  expect(back.attributes).toMatchObject({
    id,
    intensity_2: intensity,
    red: Uint16Array.of(256, 65_280),
    classification: Uint8Array.of(2, 40),
    return_number: Uint8Array.of(1, 1),
    X_2: Float64Array.of(1, 2),
    ["é".repeat(14)]: Float64Array.of(3, 4),
  });
  expect((await written({ points: new Float32Array(0) })).back.points.length).toBe(0);
});

test.each([
  [{ points: Float32Array.of(0, Number.NaN, 0) }, /y that is not finite/],
  [{ points: TWO, dim: 2 }, /LAS has three/],
  [{ points: Float64Array.of(Math.PI, 0, 0, 1e8, 0, 0) }, /steps of 0.001/],
  [{ points: TWO, las: { scale: [1e-9, 1, 1], offset: [0, 0, 0] } }, /points\[3\] is 4, out of reach/],
  [{ points: TWO, las: { scale: [0, 1, 1] } }, /out of reach/],
  [{ points: TWO, las: { scale: [1] } }, /three finite numbers/],
  [{ points: TWO, las: { pointFormat: 1 }, attributes: { classification: [2, 40] } }, /point format 1 cannot hold/],
  [{ points: TWO, attributes: Object.fromEntries(range(342).map((i) => [`a${i}`, [1, 2]])) }, /341/, "TOO_LARGE"],
])("refuses cloud %#", (cloud, message, code = "INVALID_ARGUMENT") => expectRefusal(written(cloud), message, code));

test("refuses to write LAZ", () =>
  expectRefusal(writePoints({ points: TWO }, path("out.laz")), /laszip/, "INVALID_ARGUMENT"));

test("reads several Extra Bytes records, with no data as NaN before any scaling", async () => {
  const described = [descriptor("height", 4, 9, 0.5), descriptor("kind", 1, 1), descriptor("gain", 9, 1)];
  described[0].writeBigInt64LE(-9999n, 40);
  described[2].writeDoubleLE(0.1, 40);
  const records = described.map((bytes) => record("LASF_Spec", 4, bytes));
  const extra = join(Int16Array.of(-9999), Uint8Array.of(7), Float32Array.of(0.1));
  const none = Float64Array.of(Number.NaN, Number.NaN);
  const { attributes } = await read(las(ROWS, { extra, records }));
  expect(attributes).toMatchObject({ height: none, kind: Uint8Array.of(7, 7), gain: none });
});

test.each(["", "solid part"])("names a binary STL that starts with %j", async (title) => {
  const file = join(title.padEnd(80), Uint32Array.of(2), Buffer.alloc(100, 1));
  for (const reader of [readPoints, readGraph]) await expectRefusal(reader(file), /binary STL.*convert it to PLY/);
});
