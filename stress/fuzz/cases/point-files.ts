import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { PointCloud, PointCloudInput } from "hopkit/io";
import type { PlainCase } from "../case.js";
import { times } from "../dice.js";
import { drawIds, drawTimes, numbersOf } from "../inputs/arrays.js";
import { drawBatch } from "../inputs/clouds.js";
import { encodeNpy, namesNoFile, OutputPath, TestFile } from "../inputs/sources.js";
import { definedEntries } from "../oracle/model.js";

const FIELDS = ["x", "y", "z", "intensity"];

const asText = (rows: number[][], delimiter = " "): string => rows.map((row) => `${row.join(delimiter)}\n`).join("");
const asFloats = (values: number[]): Buffer => Buffer.from(Float32Array.from(values).buffer);
const join = (...parts: (string | Uint8Array)[]): Buffer => Buffer.concat(parts.map((part) => Buffer.from(part)));

function plyHeader(encoding: string, { length }: number[][]): string {
  const properties = FIELDS.map((name) => `property float ${name}\n`).join("");
  const faces = "element face 0\nproperty list uchar int vertex_indices\n";
  return `ply\nformat ${encoding} 1.0\nelement vertex ${length}\n${properties}${faces}end_header\n`;
}

function pcdHeader(encoding: string, { length }: number[][]): string {
  const fields = `FIELDS ${FIELDS.join(" ")}\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1`;
  return `VERSION 0.7\n${fields}\nWIDTH ${length}\nHEIGHT 1\nPOINTS ${length}\nDATA ${encoding}\n`;
}

/** Column by column, as LZF that has only literal runs. */
function compressedPcd(rows: number[][]): Buffer {
  const raw = asFloats(FIELDS.flatMap((_, field) => rows.map((row) => row[field])));
  const runs = times(Math.ceil(raw.length / 32), (i) => raw.subarray(32 * i, 32 * i + 32));
  const packed = Buffer.concat(runs.flatMap((run) => [Uint8Array.of(run.length - 1), run]));
  const sizes = new Uint8Array(Uint32Array.of(packed.length, raw.length).buffer);
  return join(pcdHeader("binary_compressed", rows), sizes, packed);
}

const WRITERS: [format: string, write: (rows: number[][]) => Uint8Array][] = [
  ["ply", (rows) => join(plyHeader("ascii", rows), asText(rows))],
  ["ply", (rows) => join(plyHeader("binary_little_endian", rows), asFloats(rows.flat()))],
  ["ply", (rows) => join(plyHeader("binary_big_endian", rows), asFloats(rows.flat()).swap32())],
  ["pcd", (rows) => join(pcdHeader("ascii", rows), asText(rows))],
  ["pcd", (rows) => join(pcdHeader("binary", rows), asFloats(rows.flat()))],
  ["pcd", compressedPcd],
  ["csv", (rows) => join(`${FIELDS}\n`, asText(rows, ","))],
  ["xyz", (rows) => join(asText(rows))],
  ["pts", (rows) => join(`${rows.length}\n`, asText(rows))],
  ["npy", (rows) => encodeNpy(Float64Array.from(rows.flat()), [rows.length, FIELDS.length])],
  ["kitti", (rows) => asFloats(rows.flat())],
];

export const readPoints: PlainCase<[TestFile<{ options: object; rows: number[][] }>, object], PointCloud> = {
  name: "readPoints",
  generate(dice) {
    const count = 4 + dice.size(dice.pick([20, 5000]));
    const columns = FIELDS.map(() => drawIds(dice, count, 400).map((step) => (step - 200) / 4));
    const rows = times(count, (row) => columns.map((column) => column[row]));
    const [format, write] = dice.pick(WRITERS);
    const options = {
      format: format === "kitti" || dice.chance() ? format : undefined,
      stride: format === "kitti" ? dice.maybe(() => FIELDS.length) : undefined,
      ...{ dim: dice.maybe(() => 3), delimiter: undefined, quoting: undefined, header: undefined, decimal: undefined },
    };
    return [new TestFile(dice, write(rows), { options, rows }), options];
  },
  mayBeRefused: ([file]) => !file.expected,
  mayBeMade: ([source]) => namesNoFile(source),
  verify({ points, dim, attributes }, [{ expected }, options]) {
    assert(Number.isInteger(points.length / dim));
    for (const values of Object.values(attributes)) assert.equal(values.length, points.length / dim);
    if (!expected || !isDeepStrictEqual(options, expected.options)) return;
    const [fourth] = Object.values(attributes);
    const rows = times(points.length / dim, (row) => [...points.subarray(dim * row, dim * row + dim), fourth[row]]);
    assert.deepEqual(rows, expected.rows);
  },
};

export const writePoints: PlainCase<[PointCloudInput, OutputPath], PointCloud> = {
  name: "writePoints",
  generate(dice) {
    const { dim, drawRows } = drawBatch(dice);
    const count = dice.size(300);
    const names = dice.shuffled(["x", "__proto__", "a b", "", "end_header", "é"]).slice(0, dice.below(4));
    const attributes = Object.fromEntries(names.map((name) => [name, drawTimes(dice, count)]));
    return [{ points: drawRows(count, dim), dim, attributes }, new OutputPath()];
  },
  mayBeMade: ([, path]) => namesNoFile(path),
  async call({ exports }, args) {
    const [cloud, path] = args as unknown as [PointCloudInput, string];
    await exports.writePoints(cloud, path);
    return exports.readPoints(path, { dim: cloud.dim });
  },
  verify({ points, attributes }, [cloud]) {
    assert.deepEqual(numbersOf(points), numbersOf(cloud.points));
    // Names may be changed to suit the format, and one that is a number comes first in an object.
    const columns = (record: PointCloudInput["attributes"]): string[] =>
      definedEntries(record)
        .map(([, values]) => numbersOf(values).join())
        .sort();
    assert.deepEqual(columns(attributes), columns(cloud.attributes));
  },
};
