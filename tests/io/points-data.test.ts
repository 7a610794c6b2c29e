import { join } from "node:path";
import { farthestPointSample, nearestPoints } from "hopkit";
import { readPoints } from "hopkit/io";
import { describe, expect, test } from "vitest";
import { plainFarthest, plainNearest } from "../reference/points";
import { dataFolder } from "../support/data";

const read = (name) => readPoints(join(dataFolder, name));

describe.skipIf(!dataFolder)("other people's clouds", () => {
  test.each([
    ["clouds/bun_zipper.ply", 35_947, Float32Array, "confidence intensity"],
    ["clouds/kitti-000001.bin", 120_268, Float32Array, "intensity"],
    ["clouds/capture0001.pcd", 307_200, Float32Array, ""],
    ["formats/cube_blender_uv.ply", 24, Float32Array, "nx ny nz s t"],
    ["formats/metadata.ply", 4, Float32Array, ""],
    ["formats/fuze.ply", 502, Float32Array, "red green blue alpha"],
    ["formats/points_ascii_with_lists.ply", 5, Float32Array, ""],
    ["formats/platonic_shelf_big_endian.ply", 50, Float64Array, ""],
    ["formats/ascii.pcd", 213, Float32Array, "red green blue"],
    ["formats/binary.pcd", 213, Float32Array, "red green blue"],
    ["formats/binary_compressed.pcd", 213, Float32Array, "red green blue"],
    ["formats/ascii_organized.pcd", 8, Float32Array, "intensity"],
    ["formats/points_cloudcompare.xyz", 101, Float64Array, "red green blue alpha"],
    ["formats/test.pts", 19, Float32Array, "intensity red green blue"],
  ])("%s has %i points", async (name, count, Type, names) => {
    const { points, attributes } = await read(name);
    expect(points.length).toBe(3 * count);
    expect(points.constructor).toBe(Type);
    expect(Object.keys(attributes).join(" ")).toBe(names);
  });

  test("PCD's three encodings give one cloud", async () => {
    const expected = await read("formats/ascii.pcd");
    expect(await read("formats/binary.pcd")).toEqual(expected);
    expect(await read("formats/binary_compressed.pcd")).toEqual(expected);
  });

  test("a depth image with holes is sampled and grouped as the plain algorithms do", async () => {
    const { points } = await read("clouds/capture0001.pcd");
    expect(points.filter(Number.isFinite).length).toBe(3 * 249_647);
    const picks = farthestPointSample(points, { count: 200, skipInvalid: true });
    expect({ indices: [...picks.indices], distances: [...picks.distances] }).toEqual(
      plainFarthest(points, { count: 200 }),
    );

    // The plain search sorts every point in the ball, so it gets a radius and only the first queries.
    const queries = Float32Array.from([...picks.indices].flatMap((row) => [...points.subarray(3 * row, 3 * row + 3)]));
    const options = { k: 16, radius: 0.05 };
    const groups = nearestPoints(points, queries, { ...options, skipInvalid: true });
    const checked = 20;
    expect({
      indices: [...groups.indices.subarray(0, checked * options.k)],
      distances: [...groups.distances.subarray(0, checked * options.k)],
    }).toEqual(plainNearest(points, queries.subarray(0, 3 * checked), options));
  });
});
