import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { readPoints } from "hopkit/io";
import { describe, expect, test } from "vitest";
import { dataFolder, readData } from "../support/data";
import { range, sum } from "../support/distribution";
import { descriptor, las, OFFSETS, record, SCALE } from "./las-support";
import { expectRefusal, join, read } from "./points-support";

const ROWS = [
  [1, -2, 3, 40_002],
  [-(2 ** 31), 2 ** 31 - 1, 0, 7],
  [5, 6, 7, 255],
];
const pointsOf = (rows) =>
  Float64Array.from(rows.flatMap((row) => OFFSETS.map((offset, axis) => row[axis] * SCALE + offset)));

function changed(file, change) {
  const copy = Buffer.from(file);
  change(copy);
  return copy;
}

async function warningsOf(file) {
  const warnings = [];
  await read(file, { onNote: ({ text, isWarning }) => isWarning && warnings.push(text) });
  return warnings;
}

test.each([
  ...range(11).map((format) => ({ format, isCompressed: false })),
  ...[0, 1, 2, 3, 6, 7, 8, 9, 10].map((format) => ({ format, isCompressed: true })),
])("reads point format $format with extra bytes, compressed: $isCompressed", async ({ format, isCompressed }) => {
  const repeats = isCompressed && format >= 6 ? 3 : 1;
  const described = join(descriptor("gap", 0, 1), descriptor("height", 4, 24, 0.5, 10), descriptor("pair", 11));
  const [extra, records] = [Buffer.of(9, 0xfe, 0xff, 4, 5), [record("LASF_Spec", 4, described)]];
  const { points, attributes } = await read(las(ROWS, { format, isCompressed, repeats, extra, records }));
  const rows = ROWS.flatMap((row) => range(repeats).map(() => row));
  const each = (Type, value) => Type.from(rows, (row) => value(row[3]));
  expect(points).toEqual(pointsOf(rows));
  expect(attributes).toMatchObject({
    intensity: each(Uint16Array, Number),
    classification: each(Uint8Array, (intensity) => intensity % (format < 6 ? 32 : 256)),
    return_number: each(Uint8Array, () => 2),
    number_of_returns: each(Uint8Array, () => 3),
    withheld: each(Uint8Array, () => 1),
    synthetic: each(Uint8Array, () => 0),
    height: each(Float64Array, () => 9),
    pair_1: each(Uint8Array, () => 5),
  });
  const only = (formats, Type, step) => (formats.includes(format) ? each(Type, (value) => value + step) : undefined);
  expect(attributes.gps_time).toEqual(only([1, 3, 4, 5, 6, 7, 8, 9, 10], Float64Array, 0.5));
  expect(attributes.blue).toEqual(only([2, 3, 5, 7, 8, 10], Uint16Array, 600));
  expect(attributes.nir).toEqual(only([8, 10], Uint16Array, 1));
});

const LAS = las(ROWS, { format: 1 });
const LAZ = las(ROWS, { format: 1, isCompressed: true });
const NOTE = record("somebody", 1, Buffer.alloc(40, 1), true);
const MODERN = las(ROWS, { format: 6, extended: [NOTE] });
const LAYERED = las(ROWS, { format: 6, isCompressed: true, extended: [NOTE] });
const startOf = (file) => file.readUInt32LE(96);

test.each([
  ...range(5).map((minor) => [`version 1.${minor}`, las(ROWS, { minor })]),
  ["extended records", MODERN],
  ["only the old count", changed(las(ROWS, { minor: 4 }), (file) => file.writeUInt32LE(0, 247))],
  ["a record that the header does not list", join(LAS, NOTE)],
  ["zeros at its end", join(LAS, Buffer.alloc(56))],
  [
    "its table's address last",
    join(
      changed(LAZ, (file) => file.writeBigInt64LE(-1n, startOf(file))),
      LAZ.subarray(startOf(LAZ), startOf(LAZ) + 8),
    ),
  ],
])("reads a file with %s, without a warning", async (_, file) => {
  expect((await read(file, {}, "scan.bin")).points).toEqual(pointsOf(ROWS));
  expect(await warningsOf(file)).toEqual([]);
});

test("reads a gzipped stream, many blocks, and no points", async () => {
  const rows = range(5000).map((i) => [i, -i, i % 7, i]);
  expect((await readPoints(Readable.from([gzipSync(las(rows))]))).points).toEqual(pointsOf(rows));
  for (const format of [0, 6])
    for (const isCompressed of [false, true])
      expect((await read(las([], { format, isCompressed }))).points.length).toBe(0);
});

test.each([LAS, LAZ, MODERN, LAYERED])("refuses file %# cut at any byte", async (file) => {
  for (let end = 5; end < file.length; end++) await expectRefusal(readPoints(file.subarray(0, end)), /cut short/);
});

test.each([
  [LAS, 107, 4, /claims 4 points, but it ends after 3/],
  [LAS, 107, 2, /claims 2 points, but it holds 3/],
  [LAS, 107, 2 ** 32 - 1, /ends after 3/],
  [LAS, 100, 2 ** 32 - 1, /4294967295 variable-length records/],
  [LAS, 96, 100, /puts the points at byte 100/],
  [LAS, 104, 11, /point format is 11/],
  [LAS, 105, 20, /point format 1 takes 28/],
  [LAS, 104, 0x1c81, /no whole LASzip record/],
  [LAS, 135, 0, /x the scale 0/],
  [MODERN, 107, 2, /both 2 and 3 points/],
  [MODERN, 247, 4, /ends after 3/],
  [MODERN, 251, 1, /ends after 3/],
  [LAZ, 107, 2 ** 32 - 1, /3 chunks of 1/],
  [LAZ, 107, 2, /holds more/],
  [changed(LAZ, (file) => file.writeUInt32LE(5e4, 227 + 54 + 12)), 107, 5e4, /decoding fails after/],
  [LAYERED, 247, 4, /its chunks hold 3/],
  [LAYERED, startOf(LAYERED) + 8 + 30, 1e9, /claims 1000000000 points in 102 bytes/],
  [LAYERED, startOf(LAYERED) + 8 + 34, 1e9, /chunk at byte \d+ is damaged/],
])("refuses lie %#", (file, at, value, message) =>
  expectRefusal(read(changed(file, (copy) => copy.writeUInt32LE(value, at))), message),
);

test("names what it does not read, and warns of what it doubts", async () => {
  await expectRefusal(read(las(ROWS, { format: 5, isCompressed: true })), /point format 5.*laszip/, "UNSUPPORTED");
  await expectRefusal(read(changed(LAS, (file) => file.set([2, 0], 24))), /LAS 2\.0/, "UNSUPPORTED");
  await expectRefusal(read("LAS", {}, "scan.las"), /"LASF"/);
  expect(await warningsOf(changed(LAS, (file) => file.writeDoubleLE(1, 211)))).toEqual([
    expect.stringMatching(/row 2 has z 1.75, outside/),
  ]);
  const records = [record("LASF_Spec", 4, descriptor("wide", 10))];
  expect(await warningsOf(las(ROWS, { extra: Buffer.of(1), records }))).toEqual([expect.stringMatching(/Extra Bytes/)]);
});

test("the decoder leaves the global object alone", async () => {
  await read(LAZ);
  expect("findEventTarget" in globalThis || "window" in globalThis).toBe(false);
});

describe.skipIf(!dataFolder)("other people's surveys", () => {
  const sortedRows = ({ points, attributes: { intensity, classification, gps_time } }) =>
    range(intensity.length)
      .map((row) =>
        [...points.slice(3 * row, 3 * row + 3)]
          .map((value) => value.toFixed(2))
          .concat(intensity[row], classification[row], gps_time[row])
          .join(),
      )
      .sort();

  test.each(["simple.laz", "simple.copc.laz", "extrabytes.las"])(
    "%s holds the points of the plain file",
    async (name) => {
      const [plain, other] = await Promise.all(
        ["simple1_1.las", name].map((file) => read(readData(`formats/${file}`))),
      );
      expect(sortedRows(other)).toEqual(sortedRows(plain));
    },
  );

  test("a file of several chunks is read, but not with a count that is one off", async () => {
    const file = readData("clouds/autzen_trim.laz");
    const { points, attributes } = await read(file);
    expect(attributes.classification.filter((value) => value === 2).length).toBe(26_107);
    expect(sum(points.filter((_, at) => at % 3 === 2)) / 110_000).toBeCloseTo(430.3375, 3);
    for (const count of [109_999, 110_001])
      await expectRefusal(read(changed(file, (copy) => copy.writeUInt32LE(count, 107))), /claims/);
  });
});
