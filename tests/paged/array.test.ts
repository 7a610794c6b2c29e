import { closeSync, openSync, renameSync, truncateSync, utimesSync, writeFileSync, writeSync } from "node:fs";
import fc from "fast-check";
import { gatherRows } from "hopkit";
import { openArray } from "hopkit/paged";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "./server";
import { npy, pagedFolder } from "./support";

const { newPath } = pagedFolder();
const counting = (Type, length) => Type.from({ length }, (_, i) => (Type === BigInt64Array ? BigInt(i) : i));
const inMemory = (...args: Parameters<typeof npy>) => openArray(new Blob([npy(...args)]));

async function onDisk(bytes, options = undefined) {
  const path = newPath();
  writeFileSync(path, bytes);
  utimesSync(path, 1, 1);
  const array = await openArray(path, options);
  onTestFinished(() => array.close());
  return { path, array };
}

test("overlapping calls give gatherRows' rows, across pages and in a cache of a few", async () => {
  const kinds = fc.constantFrom<[string, unknown]>(
    ["|u1", Uint8Array],
    ["<i2", Int16Array],
    ["<f4", Float32Array],
    ["<i8", BigInt64Array],
  );
  const rests = fc.constantFrom<number[]>([], [1], [3], [7, 11], [2500]);
  const lists = fc.array(fc.array(fc.nat(), { maxLength: 40 }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(kinds, fc.integer({ min: 1, max: 90 }), rests, lists, async (...given) => {
    const [[descr, Type], numRows, rest, draws] = given;
    const width = rest.reduce((product, size) => product * size, 1);
    const values = counting(Type, numRows * width);
    const { array } = await onDisk(npy(descr, [numRows, ...rest], values), { memory: 4 * 4096 });
    expect(array.shape).toEqual([numRows, ...rest]);
    const ids = draws.map((list) => [numRows - 1, ...list.map((id) => id % numRows)]);
    for (const [i, rows] of (await Promise.all(ids.map((list) => array.gather(list)))).entries())
      expect(Buffer.from(rows.buffer).equals(Buffer.from(gatherRows(values, width, ids[i]).buffer))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a row past 4 GiB takes one small read", async () => {
  const [path, numRows] = [newPath(), 2 ** 29];
  writeFileSync(path, npy("<f4", [numRows, 3], new Float32Array(0)));
  truncateSync(path, 128 + 12 * numRows);
  const descriptor = openSync(path, "r+");
  writeSync(descriptor, Float32Array.of(7, 8, 9), 0, 12, 128 + 12 * (numRows - 1));
  closeSync(descriptor);
  const array = await openArray(path, { memory: 2 ** 20 });
  expect(await array.gather([numRows - 1])).toEqual(Float32Array.of(7, 8, 9));
  expect(array.stats).toEqual({ reads: 2, bytesRead: 10_012 + 128 });
  await array.close();
  await expect(array.gather([0])).rejects.toThrow("is closed");
});

test("big-endian items, halves, empty arrays and a Fortran column are read", async () => {
  expect(await (await inMemory(">i2", [2], Uint8Array.of(1, 2, 0, 3))).gather([1, 0])).toEqual(Int16Array.of(3, 258));
  expect(await (await inMemory("<f2", [2], Uint16Array.of(0x3c00, 0xc100))).gather([1])).toEqual(Float32Array.of(-2.5));
  expect(await (await inMemory("<f8", [0, 4], new Uint8Array(0))).gather([])).toEqual(new Float64Array(0));
  expect(await (await inMemory("<f8", [4, 0], new Uint8Array(0))).gather([3])).toEqual(new Float64Array(0));
  expect(await (await inMemory("|u1", [2, 1], Uint8Array.of(5, 6), "True")).gather([1])).toEqual(Uint8Array.of(6));
});

test.each([
  ["Fortran order", npy("|u1", [2, 2], new Uint8Array(4), "True")],
  ["has no rows", npy("|u1", [], new Uint8Array(1))],
  ["cut short", npy("<f4", [2 ** 40, 2], new Uint8Array(4))],
  ["more than one array", npy("|u1", [2], new Uint8Array(4))],
  ["pickled objects", npy("|O", [2], new Uint8Array(4))],
  ["does not start as an NPY file", Buffer.alloc(0)],
])("a file is refused: %s", async (words, bytes) => {
  await expect(onDisk(bytes)).rejects.toMatchObject({ code: "INVALID_FILE", message: expect.stringContaining(words) });
});

test("an id out of range and a result past the memory are refused, and the array stays usable", async () => {
  const { array } = await onDisk(npy("|u1", [2, 2 ** 20], new Uint8Array(2 ** 21)));
  await expect(array.gather([0, 2])).rejects.toThrow(/ids\[1\] is 2, but .* has 2 rows/);
  await expect(array.gather(new Int32Array(5000))).rejects.toMatchObject({ code: "TOO_LARGE" });
  expect((await array.gather([1])).length).toBe(2 ** 20);
});

test("with no checksums to tell, rows still never come from a second version", async () => {
  const [old, fresh] = [1, 2].map((value) => npy("<i4", [50_000], new Int32Array(50_000).fill(value)));
  const overwritten = await onDisk(old);
  writeFileSync(overwritten.path, fresh);
  await expect(overwritten.array.gather([40_000])).rejects.toThrow("changed while it was open");

  const [replaced, other] = [await onDisk(old), await onDisk(fresh)];
  renameSync(other.path, replaced.path);
  expect(await replaced.array.gather([40_000])).toEqual(Int32Array.of(1));

  const mock = await serve(old);
  const served = await openArray(mock.url);
  expect(await served.gather([20_000])).toEqual(Int32Array.of(1));
  mock.bytes = fresh;
  await expect(served.gather([40_000])).rejects.toThrow("changed while it was open");
});
