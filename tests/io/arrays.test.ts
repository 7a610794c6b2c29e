import { existsSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { unzipSync, zipSync } from "fflate";
import { readArrays, writeArrays } from "hopkit/io";
import { expect, test } from "vitest";
import { workIn } from "../support/cli";
import { readFixture } from "../support/data";
import { mapValues } from "../support/graphs";
import { allowHopkitError, expectRefusal } from "./graph-support";

const { path } = workIn({});
const files = mapValues(readFixture("npz"), (text) => Buffer.from(text, "base64"));
const quietly = { onNote() {} };
const ARRAYS = {
  ids: { values: BigInt64Array.of(0n, 1n, 2n, 3n, 4n, 5n), shape: [2, 3] },
  fortran: { values: Float64Array.of(0, 1, 2, 3, 4, 5), shape: [2, 3] },
  half: { values: Float32Array.of(0.5, -65504, 2 ** -24, Infinity), shape: [4] },
  mask: { values: Uint8Array.of(1, 0), shape: [2] },
  scalar: { values: Int16Array.of(-7), shape: [] },
  "größe/none": { values: new Float32Array(0), shape: [0, 3] },
};

test.each(["stored", "compressed", "zip64"])("reads NumPy's %s archive, and warns of its strings", async (kind) => {
  const warnings = [];
  const onNote = ({ text, isWarning }) => isWarning && warnings.push(text);
  expect(await readArrays(files[kind], { onNote })).toEqual(ARRAYS);
  expect(warnings).toEqual([expect.stringContaining('left out "names"')]);
});

test("reads an NPY file under the name array", async () => {
  expect(await readArrays(new Blob([files.npy]))).toEqual({ array: { values: Float32Array.of(2.5), shape: [] } });
});

test("never gives other values for a file with a changed byte", async () => {
  for (let at = 0; at < files.compressed.length; at++) {
    const damaged = Buffer.from(files.compressed);
    damaged[at] ^= 4;
    await readArrays(damaged, quietly).then((arrays) => expect(arrays).toEqual(ARRAYS), allowHopkitError);
  }
});

test("names what is wrong with a file", async () => {
  await expectRefusal(readArrays(files.objects), '"ragged": it holds the type "|O" (pickled objects)');
  await expectRefusal(readArrays(files.stored.subarray(0, -30)), "damaged or cut short");
  await expectRefusal(readArrays(Buffer.from("1,2\n")), "does not start as an NPY or an NPZ file");
  await expectRefusal(readArrays(zipSync({ "m/data.pkl": new Uint8Array(9) })), "torch.load");
  const uncounted = Buffer.from(files.stored);
  uncounted.writeUint16LE(0, uncounted.length - 14);
  await expectRefusal(readArrays(uncounted), "lists none of its files");
  await expect(readArrays(files.stored, { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
});

test("reads features that pack a thousandfold, and refuses unopened what claims over 4 GiB", async () => {
  const { x } = await readArrays(files.sparse);
  expect([x.shape, x.values[0], x.values.at(-1)]).toEqual([[45_000, 1000], 0, 1]);

  const parts = Object.fromEntries([..."abcdef"].map((name) => [name, new Uint8Array(2 ** 20)]));
  const boastful = Buffer.from(zipSync(parts, { level: 0 }));
  for (let at = 0; at >= 0; at = boastful.indexOf("PK\x01\x02", at + 1))
    if (at > 0) boastful.writeUint32LE(2 ** 30, at + 24);
  await expectRefusal(readArrays(boastful), "but the limit is 4 GiB", "TOO_LARGE");
});

test("writes each array as NumPy does, as it was at the call", async () => {
  const given = structuredClone(ARRAYS);
  const writing = writeArrays(given, path("a.npz"));
  given.ids.values.fill(9n);
  await writing;
  expect(await readArrays(path("a.npz"))).toEqual(ARRAYS);
  const [ours, theirs] = [readFileSync(path("a.npz")), files.stored].map((bytes) => unzipSync(new Uint8Array(bytes)));
  for (const name of ["ids.npy", "scalar.npy", "größe/none.npy"]) expect(ours[name]).toEqual(theirs[name]);
});

test("writes views, arrays of another realm, odd names and no arrays at all", async () => {
  const view = Uint32Array.of(1, 2, 3).subarray(1);
  await writeArrays({ ["__proto__"]: view, "\ufeffx.npy": runInNewContext("Float32Array.of(1.5)") }, path("b.npz"));
  expect(Object.entries(await readArrays(path("b.npz")))).toEqual([
    ["__proto__", { values: view, shape: [2] }],
    ["\ufeffx.npy", { values: Float32Array.of(1.5), shape: [1] }],
  ]);
  await writeArrays({}, path("b.npz"));
  expect(await readArrays(path("b.npz"))).toEqual({});
});

test.each([
  [{ x: [1, 2] }, "arrays.x is an array, but must be a typed array or { values, shape }"],
  [{ x: { values: new Int8Array(5), shape: [2, 3] } }, "arrays.x.values has length 5, but the shape [2, 3] takes 6"],
  [{ x: { values: new Int8Array(5), shape: [-1] } }, "arrays.x.shape[0] is -1"],
  [{ "": new Int8Array(1) }, 'arrays names ""'],
  ["c.npz", "must be an object of arrays by name"],
])("refuses bad arrays %# and writes nothing", async (arrays, message) => {
  await expectRefusal(writeArrays(arrays, path("c.npz")), message, "INVALID_ARGUMENT");
  expect(existsSync(path("c.npz"))).toBe(false);
});
