import { Readable } from "node:stream";
import { readGraph, readMesh, readPoints } from "hopkit/io";
import { expect, test } from "vitest";
import { range, sum } from "../support/distribution";
import { las } from "./las-support";
import { expectRefusal, ply, read, vertices } from "./points-support";

const mesh = (contents, name = "mesh", options = {}) => readMesh(new File([contents], name), options);
const ROWS = "0 0 0\n1.5 0 0\n1.5 1 0\n0 1 0\n";
const V = ROWS.replace(/.+/g, "v $&");
const SQUARE = { points: Float32Array.from(ROWS.trim().split(/\s/)), faces: Int32Array.of(0, 1, 2, 0, 2, 3) };
const faces = (count, name = "vertex_indices") => [`element face ${count}`, `property list uchar int ${name}`];
const swapped = (values) => Buffer.from(values.slice().buffer).swap32();
const BINARY = ply(
  "binary_little_endian",
  [...vertices(4), ...faces(1)],
  SQUARE.points,
  "\x04",
  Int32Array.of(0, 1, 2, 3),
);

test.each([
  `${V}f 1 2 3\nf 1 3 4`,
  `# C:\\models\\\nmtllib a b.mtl\no é\ng dir\\\n${V}vt 0 0\nvn 0 0 1\ns off\nf 1/1 2/1 3/1 # half\nf 1//1 3/1/1 4//1\nl 1 2\n`,
  `${V.slice(0, -8)}f -3 -2 -1\nv 0 1 0\nf -4 -2 -1\n`,
  `f 1 2 3 4\n${V}`,
  `\ufeff${V.replace("1.5 1", "1.5 \\\n\t1")}f 1 2\\\n3 \\\n\\\n4\n`.replaceAll("\n", "\r\n"),
  `${V}f 1 2 3 4\n`.replaceAll("\n", "\r").replaceAll(".", ","),
  Buffer.from(`\ufeff${V}f 1 2 3 4\n`, "utf16le"),
  `OFF\n4 2 0\n${ROWS}3 0 1 2\n3 0 2 3\n`,
  `OFF4 1 0\n${ROWS}4 0 1 2 3`,
  `# made up\nOFF 4 1\n\n${ROWS}4 0 1 2 3 255 0 0 # red\n`,
  `OFF\n4 2 1\n${ROWS}4 0 1 2 3\n2 0 1\n0 1\n`,
  ply("ascii", [...vertices(4), ...faces(1, "vertex_index")], `${ROWS}4 0 1 2 3\n`),
  ply(
    "ascii",
    ["element face 1", "property list uchar float uv", faces(1)[1], ...vertices(4)],
    `1 0.5 4 0 1 2 3\n${ROWS}`,
  ),
  BINARY,
  ply(
    "binary_big_endian",
    [...vertices(4), ...faces(1)],
    swapped(SQUARE.points),
    "\x04",
    swapped(Int32Array.of(0, 1, 2, 3)),
  ),
])("file %# is the square, by its contents and without a warning", async (file) => {
  const onNote = ({ text, isWarning }) => expect(isWarning, text).toBe(false);
  expect(await mesh(file, "mesh", { onNote })).toEqual(SQUARE);
  expect((await read(file, { onNote })).points).toEqual(SQUARE.points);
});

test("a name, an option or the start of a long file tells the format", async () => {
  expect(await mesh(`4 1 0\n${ROWS}4 0 1 2 3\n`, "a.OFF")).toEqual(SQUARE);
  expect((await read(`4 0 0\n${ROWS}`, { format: "off" })).points).toEqual(SQUARE.points);
  expect((await read(`${V.repeat(4000)}f 1 2 3\n`)).points.length).toBe(48_000);
  expect((await read(`${"vn 0 0 1\n".repeat(8000)}${V}f 1 2 3\n`)).points).toEqual(SQUARE.points);
  expect((await read(ROWS, {}, "rows.obj")).points).toEqual(SQUARE.points);
  expect((await read("V 0 0 0\nO 1 1 1\nO 2 2 2\n")).points.length).toBe(9);
});

test("lines keep their numbers wherever a stream breaks", async () => {
  const padding = "#".repeat(2 ** 16);
  await expectRefusal(
    readPoints(Readable.from([padding, ..."\r\nv 0 0 0\r\nf 1 1 2\r\n"]), { format: "obj" }),
    /line 3 /,
  );
});

test("strips alternate, so that their triangles face one way", async () => {
  const file = ply("ascii", [...vertices(4), "element tristrips 1", faces(1)[1]], `${ROWS}8 0 1 3 2 -1 2 3 0\n`);
  expect([...(await mesh(file)).faces]).toEqual([0, 1, 3, 3, 1, 2, 2, 3, 0]);
});

test("the triangles of a concave polygon cover it, and face as it does", async () => {
  const outline = [
    [0, 0],
    [3, 0],
    [3, 3],
    [2, 3],
    [2, 1],
    [1, 1],
    [1, 3],
    [0, 3],
  ];
  for (const axis of range(3))
    for (const side of [1, -1])
      for (const first of range(8)) {
        const rows = outline.map(([u, v]) =>
          range(3)
            .map((i) => [5, u, v][(i - axis + 3) % 3])
            .join(" "),
        );
        const corners = range(8).map((i) => (first + side * i + 8) % 8);
        const { faces } = await mesh(`OFF\n8 1 0\n${rows.join("\n")}\n8 ${corners.join(" ")}\n`);
        const areas = range(faces.length / 3).map((face) => {
          const [a, b, c] = range(3).map((i) => outline[faces[3 * face + i]]);
          return (side * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))) / 2;
        });
        expect([sum(areas), sum(areas.map(Math.abs))]).toEqual([7, 7]);
      }
});

const f = (...values) => Float32Array.from(values);
const b = (...values) => Uint8Array.from(values);
test.each([
  ["v 0 0 0 1 0 0\nv 1 0 0\n", { red: f(1, Number.NaN), green: f(0, Number.NaN), blue: f(0, Number.NaN) }],
  ["v 0 0 0 255 0 9\n", { red: b(255), green: b(0), blue: b(9) }],
  ["vn 0 0 1\nv 0 0 0 2\n", { w: f(2), nx: f(0), ny: f(0), nz: f(1) }],
  [`${V}${V.replaceAll("v", "vn")}f 1//2 2//2 3//2\n`, {}],
  ["COFF\n1 0 0\n0 0 0 1 2 3 255\n", { red: b(1), green: b(2), blue: b(3), alpha: b(255) }],
  ["CNOFF\n1 0 0\n0 0 0 0 0 1 0.5 1 0\n", { nx: f(0), ny: f(0), nz: f(1), red: f(0.5), green: f(1), blue: f(0) }],
  ["STOFF\n1 0 0\n0 0 0 0.5 1\n", { s: f(0.5), t: f(1) }],
])("keeps the attributes of file %#", async (file, attributes) => {
  expect((await read(file)).attributes).toEqual(attributes);
});

test("survey coordinates keep their digits, and an unknown statement brings a warning", async () => {
  const notes = [];
  const { points } = await read("v 5648349.895 0 0\nweld 1\nv 0 0 0\n", { onNote: (note) => notes.push(note) });
  expect(points[0]).toBe(5648349.895);
  expect(notes.filter(({ isWarning }) => isWarning)).toMatchObject([
    { text: expect.stringContaining('line 2 starts with "weld"') },
  ]);
});

test.each([
  [`${V}f 1 2 5\nf 1 2 3\n`, /line 5 names the vertex 5, but the file has 4 vertices/],
  [`${V}f 1 2 4294967297\n`, /vertex 4294967297/],
  [`${V}f 0 1 2\n`, /counts them from 1/],
  [`${V}f -5 1 2\n`, /vertex -5/],
  [`${V}f 1 2`, /face of 2 corners/],
  [`${V}f 1 2 3 \\\n`, /cut short/],
  [`${V}f 1 2 3.5\n`, /"3.5" as a corner/],
  [`${V}v 1 2`, /line 5 has a vertex of 2 numbers/],
  [`${V}v 1 2 O\n`, /"O" where a number/],
  [`OFF\n4 1 0\n${ROWS}3 0 1 4\n`, /line 7 names the vertex 4/],
  [`OFF\n4 2 0\n${ROWS}3 0 1 2\n`, /claims 2 faces, but it ends after 1/],
  [`OFF\n4 1 0\n${ROWS}3 0 1`, /face of 3 corners/],
  [`OFF\n4 0 0\n${ROWS}3 0 1 2\n`, /line 7 lies beyond/],
  [`OFF\n5 1 0\n${ROWS}3 0 1 2\n`, /vertex 5 of the 5/],
  [`OFF\n3 1 0\n${ROWS}3 0 1 2\n`, /line 6 claims a face of 0/],
  [`OFF\n99999999999 0 0\n${ROWS}`, /ends after 4/],
  ["OFF BINARY\n\0\0\0\x01", /in binary/, "UNSUPPORTED"],
  ["4OFF\n1 0 0\n1 2 3 4\n", /three coordinates/, "UNSUPPORTED"],
])("refuses bad file %#", async (file, message, code) => {
  for (const reader of [mesh, read]) await expectRefusal(reader(file), message, code);
});

test("refuses what is no whole mesh", async () => {
  for (const corner of [4, -1, 0.5])
    await expectRefusal(
      mesh(ply("ascii", [...vertices(4), ...faces(1)], `${ROWS}3 0 1 ${corner}\n`)),
      `face 0 names the vertex ${corner}`,
    );
  for (let end = 0; end < BINARY.length; end++) await expectRefusal(mesh(BINARY.subarray(0, end), "a.ply"), "a.ply");
  await expectRefusal(mesh(las([])), /LAS, which has no faces/);
  await expectRefusal(mesh(ROWS), /PLY, OBJ or OFF/);
  await expectRefusal(mesh("v".repeat(2 ** 21)), /line 1 is longer/, "TOO_LARGE");
  const zigzag = range(5000).map((i) => `v ${i} ${(i * i) % 7} 0\n`);
  await expectRefusal(
    mesh(
      `${zigzag.join("")}f ${range(5000)
        .map((i) => i + 1)
        .join(" ")}`,
    ),
    /5000 corners/,
    "TOO_LARGE",
  );
});

test.each([
  ["LAS or LAZ", las([])],
  ["Wavefront OBJ", `${V.replaceAll(".5", "")}f 1 2 3\n`],
  ["Wavefront OBJ", V.repeat(4000)],
  ["OFF", `OFF4 0 0\n${ROWS}`],
  ["PLY", BINARY],
])("case %#: readGraph names %s", (name, file) =>
  expectRefusal(readGraph(new Blob([file])), RegExp(`it is ${name}, .*not a graph`)),
);
