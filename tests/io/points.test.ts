import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { HopkitError } from "hopkit";
import { readPoints, writePoints } from "hopkit/io";
import { afterAll, describe, expect, test } from "vitest";
import { expectRefusal, join, lzf, npy, pcd, ply, read, vertices, XYZ_FIELDS } from "./points-support";

const SIX = Float32Array.of(1, 2, 3, 4, 5, 6.5);
const ROWS = "1 2 3\n4 5 6.5\n";
const FACE = ["element face 1", "property list uchar int vertex_indices"];
const TRIANGLE = join(Uint8Array.of(3), Int32Array.of(0, 1, 0));
const LISTED = ["element vertex 2", "property list ushort uchar tags", ...vertices(2).slice(1)];
const FILES = {
  "ascii.ply": ply("ascii", [...vertices(2), ...FACE], ROWS, "3 0 1 0\n"),
  "windows.ply": join(`\ufeff${String(ply("ascii", vertices(2), ROWS)).replaceAll("\n", "\r\n")}`),
  "faces-first.ply": ply("binary_little_endian", [...FACE, ...vertices(2)], TRIANGLE, SIX),
  "big.ply": ply(
    "binary_big_endian",
    LISTED,
    Uint8Array.of(0, 1, 9),
    join(SIX.subarray(0, 3)).swap32(),
    Uint8Array.of(0, 0),
    join(SIX.subarray(3)).swap32(),
  ),
  "lists.ply": ply("ascii", LISTED, "2 7 7 1 2 3\n0 4 5 6.5"),
  "ascii.pcd": pcd("ascii", 2, XYZ_FIELDS, ROWS),
  "padded.pcd": pcd(
    "binary",
    2,
    "FIELDS x y z _\nSIZE 4 4 4 1\nTYPE F F F U\nCOUNT 1 1 1 4",
    Float32Array.of(1, 2, 3, 9, 4, 5, 6.5, 9, 0, 0),
  ),
  "compressed.pcd": pcd("binary_compressed", 2, XYZ_FIELDS, lzf(join(Float32Array.of(1, 4, 2, 5, 3, 6.5)))),
  "plain.xyz": join(ROWS),
  "counted.pts": join(`2\n${ROWS}`),
  "reordered.csv": join("name,Z,Y,X\nfirst,3,2,1\nsecond,6.5,5,4\n"),
  "german.csv": Buffer.from("\ufeffScan\r\nx;y;z\r\n1;2;3\r\n\r\n4;5;6,5\r\n", "utf16le"),
  "array.npy": npy("'<f4'", "2, 3", SIX),
};

describe("readPoints", () => {
  test.each(Object.keys(FILES))("reads %s, with or without its name, and gzipped", async (name) => {
    const expected = { points: SIX, dim: 3, attributes: {} };
    expect(await read(FILES[name], {}, name)).toEqual(expected);
    expect(await readPoints(gzipSync(FILES[name]))).toEqual(expected);
  });

  test("reads raw floats by their extension or by format", async () => {
    const scan = Float32Array.of(1, 2, 3, 0.5, 4, 5, 6.5, 0.25);
    const expected = { points: SIX, dim: 3, attributes: { intensity: Float32Array.of(0.5, 0.25) } };
    expect(await read(scan, {}, "scan.bin")).toEqual(expected);
    expect(await read(scan, { format: "kitti" })).toEqual(expected);
    expect((await read(scan.subarray(0, 5), {}, "sweep.pcd.bin")).attributes.ring).toEqual(Float32Array.of(4));
    await expectRefusal(read(scan), /<format kitti>/);
    await expectRefusal(read(scan.subarray(1), {}, "scan.bin"), /cut short/);
  });

  test("keeps rows of NaN, however many come first", async () => {
    expect((await read(`${"nan nan nan\n".repeat(3000)}${ROWS}`)).points.slice(-7)).toEqual(
      Float32Array.of(Number.NaN, ...SIX),
    );
    const { points } = await read(pcd("ascii", 1, XYZ_FIELDS, "nan -1.#QNAN -inf"));
    expect([...points]).toEqual([Number.NaN, Number.NaN, Number.NEGATIVE_INFINITY]);
  });

  test.each(["5648349.895", "16777217", "0.123456789012", "1e-50", "1e300"])("gives float64 for %s", async (word) => {
    const row = `0.1 ${word} 0\n`;
    for (const file of [row, ply("ascii", vertices(1), row)])
      expect((await read(file)).points).toEqual(Float64Array.of(0.1, Number(word), 0));
  });

  test("gives float32 for float32 values printed to any number of digits", async () => {
    const values = fc.sample(fc.float({ min: -1e6, max: 1e6, noNaN: true }), { seed: 1, numRuns: 500 });
    const rows = values.map((value, i) => `${value} ${value.toFixed(i % 9)} ${value.toPrecision(1 + (i % 17))}\n`);
    expect((await read(rows.join(""))).points).toBeInstanceOf(Float32Array);
  });

  test("unpacks a PCD's colour, even when its bits are a NaN, and splits a field of several", async () => {
    const fields = "FIELDS x y z rgba n\nSIZE 4 4 4 4 1\nTYPE F F F F I\nCOUNT 1 1 1 1 2";
    const { attributes } = await read(
      pcd("binary", 1, fields, SIX.subarray(3), Uint32Array.of(0xff801020), Int8Array.of(-1, 2)),
    );
    expect(
      Object.entries(attributes)
        .map(([name, [value]]) => `${name}=${value}`)
        .join(" "),
    ).toBe("red=128 green=16 blue=32 alpha=255 n_0=-1 n_1=2");
  });

  test.each([
    ["a.xyz", "1 2 3 10 20 30", "red green blue"],
    ["a.xyz", "1 2 3 0.6 0 0.8", "column4 column5 column6"],
    ["a.pts", "1\n1 2 3 -900 10 20 30", "intensity red green blue"],
    ["a.csv", ",a,b,c\n0,1,2,3", "index"],
    ["a.csv", "t,x,y,z,t,__proto__\n0,1,2,3,0,0", "t t_2 __proto__"],
  ])("names the other columns of %s %j", async (name, text, names) => {
    const { points, attributes } = await read(text, {}, name);
    expect([...points]).toEqual([1, 2, 3]);
    expect(Object.keys(attributes).join(" ")).toBe(names);
  });

  test.each([
    [ply("ascii", vertices(2), "1 2 3\n4 five 6\n"), /line 9 has "five" for "y"/],
    [ply("ascii", vertices(2), "1 2 3\n4.0 5.0\n"), /line 9 has 2 values/],
    [ply("ascii", vertices(1), ROWS), /line 9 lies beyond/],
    [ply("ascii", vertices(1, "uchar"), "1 2 300"), /line 8 has "300"/],
    [ply("ascii", vertices(4e12), ROWS), /cut short/],
    [ply("binary_little_endian", vertices(4e12), SIX), /cut short/],
    [ply("binary_little_endian", vertices(1), SIX), /12 bytes beyond/],
    [
      ply("binary_little_endian", [...vertices(2), "element face 4000000000000", FACE[1]], SIX, TRIANGLE),
      /ends after 1/,
    ],
    [pcd("binary", 4e12, XYZ_FIELDS, SIX), /cut short/],
    [pcd("binary_compressed", 3e8, XYZ_FIELDS, Uint32Array.of(4, 36e8, 0)), /holds at most 352/],
    [pcd("binary_compressed", 2, XYZ_FIELDS, Uint32Array.of(4, 24, 0xffffffff)), /damaged/],
    [`3\n${ROWS}`, /line 1 claims 3 points, but the file has 2/],
    [`${ROWS}7 8\n`, /line 3/],
    [`${ROWS}7 8 nine\n`, /line 3 has "nine"/],
    ["1 2\n3 4\n", /<dim>/],
    ["x,y,t\n1,2,3\n", /no z.*<dim 2>/],
    [`1..5 2 3\n${ROWS}`, /"1..5 2 3", could be a header or a point/],
    ["0,1,2\n0.5,1.5,2.5\n", /<header false>/],
    ["", /empty/],
  ])("refuses bad file %#", (file, message) => expectRefusal(read(file), message));

  test("states its limits and checks its options", async () => {
    await expectRefusal(read(pcd("binary", 0, "FIELDS x\nCOUNT 999999999")), /limit is 65536/, "TOO_LARGE");
    await expectRefusal(read(ply("ascii", vertices(1), "1".repeat(2 ** 21))), /line 8 is longer/, "TOO_LARGE");
    await expectRefusal(read(ROWS, { dims: 2 }), /"dim"/, "INVALID_ARGUMENT");
    await expectRefusal(read(ROWS, { format: "las" }), /must be one of/, "INVALID_ARGUMENT");
  });

  test.each(["faces-first.ply", "big.ply", "compressed.pcd", "array.npy"])(
    "refuses %s cut at any byte",
    async (name) => {
      for (let end = 0; end < FILES[name].length; end++)
        await expectRefusal(read(FILES[name].subarray(0, end), {}, name), name);
    },
  );

  test("gives a consistent cloud or a HopkitError for a damaged file", async () => {
    const words = ["", " ", "\n", "0", "-1", "99999999999", "1e999", "nan", "list ", "constructor", "_", "8", ","];
    const insert = fc.oneof(fc.constantFrom(...words), fc.uint8Array({ maxLength: 3 }));
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), insert), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(fc.constantFrom(...Object.keys(FILES)), edits, async (name, changes) => {
      let file = FILES[name];
      for (const [place, removed, added] of changes) {
        const at = place % (file.length + 1);
        file = join(file.subarray(0, at), added, file.subarray(at + removed));
      }
      const result = await read(file, {}, name).catch((error) => error);
      if (result instanceof Error) expect(result).toBeInstanceOf(HopkitError);
      else for (const values of Object.values(result.attributes)) expect(3 * values.length).toBe(result.points.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 600 });
  });
});

describe("writePoints", () => {
  const folder = mkdtempSync(`${tmpdir()}/hopkit-`);
  const path = `${folder}/cloud.ply`;
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each([1, 2, 3, 6])("writes what readPoints gives back, with dim %i", async (dim) => {
    const attributes = { red: new Uint8Array(6 / dim).fill(200), time: new Float64Array(6 / dim).fill(0.1) };
    for (const points of [SIX, Float64Array.of(0, 0.1, Number.NaN, 3, 4, 5, 6).subarray(1)]) {
      await writePoints({ points, dim, attributes }, path);
      expect(await readPoints(path, { dim })).toEqual({ points, dim, attributes });
    }
  });

  test("writes a PCD's packed colour as viewers expect it", async () => {
    await writePoints(await read(pcd("ascii", 1, "FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U", "1 2 3 66051")), path);
    const colours = ["red", "green", "blue"].map((name) => `property uchar ${name}`);
    expect(readFileSync(path)).toEqual(
      ply("binary_little_endian", [...vertices(1), ...colours], SIX.subarray(0, 3), Uint8Array.of(1, 2, 3)),
    );
  });

  test("keeps any name from breaking the header", async () => {
    const names = ["x", "a b", "a_b", "\nend_header\n", "", "höhe"];
    await writePoints(
      { points: SIX, attributes: Object.fromEntries(names.map((name) => [name, BigInt64Array.of(1n, 2n)])) },
      path,
    );
    const { points, attributes } = await readPoints(path);
    expect(points).toEqual(SIX);
    expect(Object.keys(attributes)).toEqual(["x_2", "a_b", "a_b_2", "_end-header_", "_", "h_he"]);
    expect(attributes.x_2).toEqual(Float64Array.of(1, 2));
  });

  test("refuses arrays of the wrong length", async () => {
    await expectRefusal(writePoints({ points: SIX, dim: 4 }, path), /no multiple of dim/, "INVALID_ARGUMENT");
    await expectRefusal(
      writePoints({ points: SIX, attributes: { red: [1] } }, path),
      /has 2 points/,
      "INVALID_ARGUMENT",
    );
  });
});
