import { readPoints } from "hopkit/io";
import { expect, test } from "vitest";
import { las, OFFSETS } from "../io/las-support";
import { workIn } from "../support/cli";

const survey = [0, 1, 5, 400].map((x, row) => [x, 0, 0, row + 1]);
const properties = ["float x", "float y", "float z", "uchar red", "int label"].map((text) => `property ${text}\n`);
const { run, attempt, path } = workIn({
  "survey.laz": las(survey, { format: 2, isCompressed: true }),
  "mesh.ply": `ply\nformat ascii 1.0\nelement vertex 3\n${properties.join("")}element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0 0 10\n1 0 0 200 20\n0 1 0 0 30\n3 0 1 2\n`,
});

test("voxels writes each cell's mean or its nearest row, with that row's attributes", async () => {
  expect(run("voxels survey.laz --size 10")).toBe("1\n3\n");
  for (const [flag, x] of [
    ["", 0.5],
    [" --nearest", 0.25],
  ]) {
    run(`voxels survey.laz --size 10 -o out.ply${flag}`);
    const { points, attributes } = await readPoints(path("out.ply"));
    expect([points[0], points[3]]).toEqual([OFFSETS[0] + x, OFFSETS[0] + 100]);
    expect(attributes).toMatchObject({ classification: Uint8Array.of(2, 4), green: Uint16Array.of(302, 304) });
  }
});

test("a survey that is thinned to LAS keeps its grid, its point format and its attributes", async () => {
  run("fps survey.laz --count 2 -o out.las");
  const [source, thinned] = await Promise.all([readPoints(path("survey.laz")), readPoints(path("out.las"))]);
  expect(thinned.las).toEqual(source.las);
  expect([...thinned.points]).toEqual([...source.points.slice(0, 3), ...source.points.slice(9)]);
  expect(thinned.attributes.green).toEqual(Uint16Array.of(301, 304));
});

test("fps stops at --min-distance", () => {
  expect(run("fps survey.laz --min-distance 1")).toBe("0\n3\n2\n");
});

test("--surface blends colours, and takes labels from the nearest corner", async () => {
  run("fps mesh.ply --surface 500 --count 40 --seed 1 -o out.ply");
  const { points, attributes } = await readPoints(path("out.ply"));
  expect(points.length).toBe(120);
  for (const [row, red] of attributes.red.entries()) {
    const [x, y] = points.subarray(3 * row);
    expect(Math.abs(red - 200 * x)).toBeLessThan(0.501);
    expect(attributes.label[row]).toBe(10 + 10 * [1 - x - y, x, y].indexOf(Math.max(1 - x - y, x, y)));
  }
});

test.each([
  ["voxels survey.laz --size 0", /--size is 0/],
  ["voxels survey.laz --size 1 --surface 9", /LAS, which has no faces/],
  ["fps survey.laz --count 1 -o out.laz", /written as PLY/],
])("%s is an error", (args, message) => {
  expect(attempt(args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(message) });
});
