import assert from "node:assert/strict";
import type { Ids, SurfaceOptions, SurfaceSample } from "hopkit";
import type { Mesh } from "hopkit/io";
import type { PlainCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawIds, dressIds, type FloatArray, idsOf } from "../inputs/arrays.js";
import { namesNoFile, TestFile } from "../inputs/sources.js";

interface Parts {
  vertices: number[][];
  polygons: number[][];
}

/** The first face has an area. The others are at random, so they may have none, or cross themselves. */
function drawParts(dice: Dice, mostCorners: number): Parts {
  const numbers = drawIds(dice, 3 * dice.size(300), 400).map((step) => (step - 200) / 4);
  const others = times(numbers.length / 3, (row) => numbers.slice(3 * row, 3 * row + 3));
  const vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], ...others];
  const bulk = dice.bulk();
  const drawFace = (): number[] => times(bulk.between(3, mostCorners), () => bulk.below(vertices.length));
  return { vertices, polygons: [[0, 1, 2], ...times(dice.size(300), drawFace)] };
}

const asText = (rows: (number | string)[][]): string => rows.map((row) => `${row.join(" ")}\n`).join("");
const counted = ({ vertices, polygons }: Parts): string =>
  asText([...vertices, ...polygons.map((face) => [face.length, ...face])]);

function plyHeader(encoding: string, { vertices, polygons }: Parts): string {
  const axes = [..."xyz"].map((axis) => `property float ${axis}\n`).join("");
  const faces = `element face ${polygons.length}\nproperty list int int vertex_indices\n`;
  return `ply\nformat ${encoding} 1.0\nelement vertex ${vertices.length}\n${axes}${faces}end_header\n`;
}

function obj({ vertices, polygons }: Parts): string {
  const corner = (row: number): string | number => [row + 1, `${row + 1}/1`, `${row - vertices.length}//1`][row % 3];
  return asText([...vertices.map((row) => ["v", ...row]), ...polygons.map((face) => ["f", ...face.map(corner)])]);
}

const WRITERS: ((parts: Parts) => (string | ArrayBuffer)[])[] = [
  (parts) => [obj(parts)],
  (parts) => [`OFF\n${parts.vertices.length} ${parts.polygons.length} 0\n`, counted(parts)],
  (parts) => [plyHeader("ascii", parts), counted(parts)],
  (parts) => [
    plyHeader("binary_little_endian", parts),
    Float32Array.from(parts.vertices.flat()).buffer,
    Int32Array.from(parts.polygons.flatMap((face) => [face.length, ...face])).buffer,
  ],
];

export const readMesh: PlainCase<[TestFile<Parts>], Mesh> = {
  name: "readMesh",
  generate(dice) {
    const parts = drawParts(dice, dice.pick([3, 9]));
    const pieces = dice
      .pick(WRITERS)(parts)
      .map((piece) => (typeof piece === "string" ? Buffer.from(piece) : Buffer.from(piece)));
    return [new TestFile(dice, Buffer.concat(pieces), parts)];
  },
  mayBeRefused: ([file]) => !file.expected,
  mayBeMade: ([source]) => namesNoFile(source),
  verify({ points, faces }, [{ expected }]) {
    assert(faces.length % 3 === 0 && faces.every((row) => row >= 0 && 3 * row < points.length));
    if (!expected) return;
    assert.deepEqual([...points], expected.vertices.flat());
    if (expected.polygons.every(({ length }) => length === 3)) assert.deepEqual([...faces], expected.polygons.flat());
  },
};

export const sampleSurface: PlainCase<[{ points: FloatArray; faces: Ids }, SurfaceOptions], SurfaceSample> = {
  name: "sampleSurface",
  generate(dice) {
    const { vertices, polygons } = drawParts(dice, 3);
    const points = dice.pick([Float32Array, Float64Array]).from(vertices.flat());
    return [
      { points, faces: dressIds(dice, polygons.flat()) },
      { count: dice.size(2000), seed: dice.seed() },
    ];
  },
  verify({ points, faceIds, barycentric }, [mesh, { count }]) {
    const faces = idsOf(mesh.faces);
    assert.equal(faceIds.length, count + 0);
    for (const [row, face] of faceIds.entries()) {
      const [corners, weights] = [faces.slice(3 * face, 3 * face + 3), barycentric.subarray(3 * row, 3 * row + 3)];
      assert(new Set(corners).size === 3 && weights.every((weight) => weight >= 0));
      for (let axis = 0; axis < 3; axis++) {
        const values = corners.map((corner) => mesh.points[3 * corner + axis]);
        const blend = values.reduce((sum, value, i) => sum + weights[i] * value, 0);
        assert(Math.abs(points[3 * row + axis] - blend) <= 1e-6 * Math.max(1, ...values.map(Math.abs)));
      }
    }
  },
};
