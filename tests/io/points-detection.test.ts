import { Graph } from "hopkit";
import { expect, test, vi } from "vitest";
import { looksLikePoints } from "../../src/io/points/formats";
import { withInput } from "../../src/io/source";
import { npy, pcd, ply, vertices, XYZ_FIELDS } from "./points-support";

// The detection is not exported, and the engine under it loads only when built.
vi.mock("../../src/index", () => import("hopkit"));

test.each([
  ["scan", true, ply("ascii", vertices(0))],
  ["scan", true, pcd("ascii", 0, XYZ_FIELDS)],
  ["scan.xyz", true, "1 2 3\n"],
  ["scan.bin", true, new Float32Array(4)],
  ["scan.csv", true, "Scan\nid;X;Y;Z\n1;2;3;4\n"],
  ["scan.txt", true, "0.5 1.25 3\n1 2 3\n"],
  ["scan.npy", true, npy("'<f4'", "4, 3", new Float32Array(12))],
  ["edges.npy", false, npy("'<i8'", "2, 3", new BigInt64Array(6))],
  ["edges.csv", false, "x,y\n1,2\n"],
  ["edges.csv", false, "user,item,rating\n1.0,2.0,3.5\n"],
  ["edges.csv", false, "weight,time,source,target\n0.5,1.5,1,2\n"],
  ["edges.csv", false, "source,target,x,y,z\n1,2,3,4,5\n"],
  ["edges.txt", false, "0704.0001 0704.0002\n"],
  ["graph.bin", false, Graph.fromEdges({ src: [0], dst: [1] }).toBytes()],
])("case %#: whether %s is a cloud is %s", async (name, expected, contents) => {
  expect(await withInput(new File([contents], name), undefined, async (input) => looksLikePoints(input))).toBe(
    expected,
  );
});
