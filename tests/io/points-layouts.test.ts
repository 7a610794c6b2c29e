import fc from "fast-check";
import { expect, test } from "vitest";
import { withRemedies } from "../support/facts";
import { expectRefusal, pcd, ply, read, vertices } from "./points-support";

async function warningsOf(contents, options = {}, name = "scan.bin") {
  const warnings = [];
  await read(
    contents,
    { ...options, onNote: (note) => note.isWarning && warnings.push(withRemedies(note.text, note)) },
    name,
  );
  return warnings;
}

const units = fc.sample(fc.noBias(fc.nat(9999)), { seed: 1, numRuns: 9600 }).map((step) => step / 1e4);
const COLUMNS = { position: (unit) => 80 * unit - 40, normal: (unit) => 2 * unit - 1, level: (unit) => 255 * unit };
const shuffledRows = (...extras) => {
  const kinds = ["position", "position", "position", ...extras];
  return Float32Array.from(units, (unit, i) => COLUMNS[kinds[i % kinds.length]](unit));
};

test("stride gives the floats in a row", async () => {
  const floats = Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
  expect(await read(floats, { stride: 5 }, "scan.raw")).toEqual({
    points: Float32Array.of(1, 2, 3, 6, 7, 8),
    dim: 3,
    attributes: { column4: Float32Array.of(4, 9), column5: Float32Array.of(5, 10) },
  });
  await expectRefusal(read(floats, {}, "scan.bin"), /as stride/);
  await expectRefusal(read("1 2 3\n4 5 6\n", { stride: 3 }), /stride is given/, "INVALID_ARGUMENT");
  await expectRefusal(read(floats, { stride: 0 }), /stride is 0/, "INVALID_ARGUMENT");
});

test.each([
  [5, shuffledRows("level", "normal")],
  [6, shuffledRows("level", "level", "level")],
  [6, shuffledRows("normal", "normal", "normal")],
  [3, Float32Array.from(units, (unit, i) => [30, -8, 1][i % 3] + unit)],
])("case %#: warns of raw rows of %i, unless stride is given", async (stride, floats) => {
  expect(await warningsOf(floats)).toEqual([expect.stringMatching(`rows of ${stride} better.*<stride>`)]);
  expect(await warningsOf(floats, { stride: 4 })).toEqual([]);
});

test("warns of raw doubles, but not of rows of four", async () => {
  expect(await warningsOf(Float64Array.from(units))).toEqual([expect.stringMatching("not float32")]);
  for (const kind of Object.keys(COLUMNS)) {
    for (const rows of [3, 6, 30, 2400]) expect(await warningsOf(shuffledRows(kind).subarray(0, 4 * rows))).toEqual([]);
  }
});

const SIX = Float32Array.of(1, 2, 3, 4, 5, 6);
test.each([
  ["ParaView's names", '"t","Points:0","Points:1","Points:2"\n9,1,2,3\n9,4,5,6\n'],
  ["a COUNT of 0", pcd("binary", 2, "FIELDS x _ y z\nSIZE 4 1 4 4\nTYPE F U F F\nCOUNT 1 0 1 1", SIX)],
  ["rows on several lines", ply("ascii", [...vertices(2), "property list uchar int n"], "1 2 3\n2 7\n7\n4 5\n6 0\n")],
  [
    "a bool",
    ply(
      "binary_little_endian",
      [...vertices(2), "property bool kept"],
      SIX.subarray(0, 3),
      "\x01",
      SIX.subarray(3),
      "\0",
    ),
  ],
])("reads %s", async (_, file) => expect((await read(file)).points).toEqual(SIX));

test("a short row does not borrow from the next", () =>
  expectRefusal(read(ply("ascii", vertices(2), "1.0 2.0\n3 4 5\n6\n")), /line 8 has 2 values/));

test("other fields do not pass for coordinates without a word", async () => {
  const packed = ["position", "rotation", "scale"].map((name) => `property uint packed_${name}`);
  await expectRefusal(read(ply("ascii", ["element vertex 1", ...packed], "1 2 3")), /Gaussian splat/);
  const normals = pcd("ascii", 1, "FIELDS normal_x normal_y normal_z", "0 0 1");
  expect(await warningsOf(normals)).toEqual([expect.stringMatching("no x and y.*<dim>")]);
  expect(await warningsOf(normals, { dim: 3 })).toEqual([]);
});

test.each([
  "# A survey\n# SHOT TIME LON_MID LAT_MID HEIGHT_MID\n1 9.5 10.5 20.5 30.5\n2 9.6 11.5 21.5 31.5\n",
  "time,Latitude,Longitude,Altitude (m)\n9.5,20.5,10.5,30.5\n9.6,21.5,11.5,31.5\n",
  "lat,lon,height,X,Y,Z\n1,2,3,10.5,20.5,30.5\n1,2,3,11.5,21.5,31.5\n",
])("longitude, latitude and height stand in for missing axes %#", async (text) => {
  expect([...(await read(text)).points]).toEqual([10.5, 20.5, 30.5, 11.5, 21.5, 31.5]);
});

test.each(["time a b c", "# time a b c"])("the header %j leaves the coordinates in doubt", async (header) => {
  const warningsWith = async (options) => {
    const warnings = [];
    const onNote = ({ text, isWarning }) => isWarning && warnings.push(text);
    await read(`${header}\n0.5 1.5 2.5 3.5\n1.5 2.5 3.5 4.5\n`, { ...options, onNote });
    return warnings;
  };
  expect(await warningsWith({})).toEqual([expect.stringMatching(/taken as coordinates/)]);
  expect(await warningsWith({ dim: 3 })).toEqual([]);
});
