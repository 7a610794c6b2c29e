// Tables of a database, and files of arrays.
import assert from "node:assert/strict";
import { zipSync } from "fflate";
import type { Ids, TypedArray } from "hopkit";
import type { ShapedArray } from "hopkit/io";
import type { PlainCase } from "../case.js";
import { times } from "../dice.js";
import { drawIds, drawTypedArray, dressIds, idsOf, typedArrayOf } from "../inputs/arrays.js";
import { damage, encodeNpy, namesNoFile, OutputPath, TestFile } from "../inputs/sources.js";
import { assertWithin, definedEntries } from "../oracle/model.js";
import { PAGE } from "../oracle/read-paged.js";
import { readSaved } from "../oracle/read-saved.js";

type Arrays = Record<string, ShapedArray>;
/** Each row's key, and the row that it refers to. */
type Staff = TestFile<{ keys: string[]; bosses: (number | undefined)[]; quoting: string | undefined }>;

type Tables = Record<string, { source: Staff; key?: string; references?: object; quoting?: string }>;

/** How each quoting writes a cell, and what it can hold. */
const QUOTINGS = {
  double: { awkward: '"a,\n', write: (cell: string) => `"${cell.replaceAll('"', '""')}"` },
  backslash: { awkward: '"\\;', write: (cell: string) => `"${cell.replace(/["\\]/g, "\\$&")}"` },
  none: { awkward: '"\\', write: (cell: string) => cell },
  postgres: {
    awkward: ' "\t\\\n',
    write: (cell: string) => cell.replace(/[\\\t,;]/g, "\\$&").replaceAll("\n", "\\n") || "\\N",
  },
};

export const readTables: PlainCase<[Tables, { dangling?: string }], Uint8Array> = {
  name: "readTables",
  generate(dice) {
    const quoting = dice.maybe(() => dice.pick(["double", "backslash", "none", "postgres"] as const));
    const { awkward, write } = quoting ? QUOTINGS[quoting] : { ...QUOTINGS.none, awkward: "" };
    const [count, prefix] = [dice.size(5000), dice.pick(["", "00", "é", "#", awkward])];
    const delimiter = dice.pick([",", "\t", ";"]);
    const dangling = dice.maybe(() => dice.pick(["error", "skip"]));
    const keys = times(count, (row) => `${prefix}${3 * (count - row)}`);
    const bosses = drawIds(dice, count, count + 3).map((row) => (row < count ? row : undefined));
    const noBoss = dangling === "skip" ? "gone" : "";
    const rows = [
      ["id", "boss", "pay"],
      ...keys.map((key, row) => [key, keys[bosses[row] ?? count] ?? noBoss, `${row / 4}`]),
    ];
    const text = rows.map((cells) => cells.map(write).join(delimiter)).join("\n");
    const source = new TestFile(dice, Buffer.from(text), { keys, bosses, quoting });
    const given = quoting && { quoting, delimiter };
    return [{ staff: { source, key: "id", references: { boss: "staff" }, ...given } }, { dangling }];
  },
  mayBeRefused: ([{ staff }]) => !staff.source.expected,
  mayBeMade: ([tables]) => Object.values(Object(tables)).every((table) => namesNoFile(Object(table).source)),
  verify(saved, [{ staff }]) {
    const { types, relations } = readSaved(saved);
    const expected = staff?.source.expected;
    if (!expected || staff.key !== "id" || relations[0]?.name !== "staff:boss:staff") return;
    if (staff.quoting !== expected.quoting || Object.keys(staff).length !== (expected.quoting ? 5 : 3)) return;
    assert.deepEqual(types[0].labels, expected.keys);
    assert.deepEqual(
      relations[0].outOf.map((edges) => edges[0]?.dst),
      expected.bosses,
    );
  },
};

export const readArrays: PlainCase<[TestFile<Arrays>], Arrays> = {
  name: "readArrays",
  generate(dice) {
    const shape = [dice.size(40), dice.size(40)];
    const values = Float32Array.from(drawIds(dice, shape[0] * shape[1], 99));
    const npy = encodeNpy(values, shape);
    const bytes = dice.chance(0.2)
      ? npy
      : zipSync({ "array.npy": npy }, { level: dice.pick([0, 6] as const), mtime: 1e12 });
    return [new TestFile(dice, bytes, { array: { values, shape } })];
  },
  mayBeRefused: ([file]) => !file.expected,
  mayBeMade: ([source]) => namesNoFile(source),
  verify(arrays, [{ expected }]) {
    if (expected) assert.deepEqual(arrays, expected);
    for (const { values, shape } of Object.values(arrays))
      assert.equal(
        values.length,
        shape.reduce((product, size) => product * size, 1),
      );
  },
};

const damagedFiles = new WeakSet<Uint8Array>();

/** An opened array must give the rows of the same file read whole. */
export const openArray: PlainCase<[Uint8Array, Ids], { rows: TypedArray; whole: ShapedArray }> = {
  name: "openArray",
  generate(dice) {
    const shape = [dice.size(100), dice.size(dice.pick([20, 1100]))];
    const npy = encodeNpy(Float32Array.from(times(shape[0] * shape[1], Number)), shape);
    const isDamaged = dice.chance(0.4);
    const bytes = new Uint8Array(isDamaged ? damage(dice, npy) : npy);
    if (isDamaged) damagedFiles.add(bytes);
    return [bytes, dressIds(dice, drawIds(dice, dice.size(70), shape[0]))];
  },
  mayBeRefused: ([bytes]) => damagedFiles.has(bytes),
  mayBeMade: ([bytes]) => bytes instanceof Uint8Array && bytes.length > 0,
  async call({ exports, paged }, [bytes, ids]) {
    const opened = await paged.openArray(new Blob([bytes.slice()]), { memory: 4 * PAGE });
    const rows = await opened.gather(ids).finally(() => opened.close());
    return { rows, whole: (await exports.readArrays(bytes)).array };
  },
  verify({ rows, whole: { values, shape } }, [, ids]) {
    assertWithin(idsOf(ids), shape[0]);
    const width = values.length / shape[0];
    const expected = idsOf(ids).flatMap((row) => times(width, (column) => values[row * width + column]));
    assert.deepEqual(rows, typedArrayOf(values[Symbol.toStringTag], expected));
  },
};

export const writeArrays: PlainCase<[Record<string, TypedArray | ShapedArray>, OutputPath], Arrays> = {
  name: "writeArrays",
  generate(dice) {
    const shape = times(dice.below(4), () => dice.below(5));
    const values = drawTypedArray(
      dice,
      shape.reduce((product, size) => product * size, 1),
    );
    return [{ flat: drawTypedArray(dice, dice.size(300)), "é/shaped": { values, shape } }, new OutputPath()];
  },
  mayBeMade: ([, path]) => namesNoFile(path),
  async call({ exports }, args) {
    const [arrays, path] = args as unknown as [Arrays, string];
    await exports.writeArrays(arrays, path);
    return exports.readArrays(path);
  },
  verify(read, [arrays]) {
    const expected = definedEntries(arrays).map(([name, given]) => {
      const { values, shape } = ArrayBuffer.isView(given) ? { values: given, shape: [given.length] } : given;
      const kind = values instanceof Uint8ClampedArray ? "Uint8Array" : values[Symbol.toStringTag];
      return [name, { values: typedArrayOf(kind, [...values]), shape: Array.from(shape, (size) => size + 0) }];
    });
    assert.deepEqual(read, Object.fromEntries(expected));
  },
};
