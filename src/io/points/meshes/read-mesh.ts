import type { FloatArray } from "../../../check/arrays.js";
import { checkChoice, checkOptions } from "../../../check/values.js";
import { badFile } from "../../errors.js";
import { READ_KEYS, Reading, type ReadOptions } from "../../reading.js";
import { type Source, withInput } from "../../source.js";
import { namesOf, type PointCloud, toCloud, warnOfUnnamedAxes } from "../columns.js";
import { knownFormat } from "../formats.js";
import { readPly } from "../ply.js";
import { readObj } from "./obj.js";
import { readOff } from "./off.js";
import { Polygons, triangulate } from "./polygons.js";

export interface Mesh {
  /** One row of three coordinates for each vertex of the file. */
  points: FloatArray;
  /** Three rows of `points` for each triangle. */
  faces: Int32Array;
}

const READERS = { ply: readPly, obj: readObj, off: readOff };
const MESH_FORMATS = ["ply", "obj", "off"] as const;

/** @internal For the command, which also keeps the vertices' attributes and may be told the format. */
export function readWholeMesh(source: Source, reading: Reading, format?: string): Promise<Mesh & PointCloud> {
  const chosen = format === undefined ? undefined : checkChoice(format, "format", MESH_FORMATS);
  return withInput(source, reading, async (input) => {
    if (input.head.length === 0) throw badFile(input, "it is empty");
    // Of the three, only OBJ has no signature.
    const found = chosen ?? knownFormat(input) ?? "obj";
    if (found !== "ply" && found !== "obj" && found !== "off")
      throw badFile(input, `it is ${found.toUpperCase()}, which has no faces; a mesh is PLY, OBJ or OFF`);
    const polygons = new Polygons();
    const columns = await READERS[found](input, polygons);
    const cloud = toCloud(input, columns, 3);
    warnOfUnnamedAxes(input, namesOf(columns));
    return { ...cloud, faces: await triangulate(input, cloud.points, polygons) };
  });
}

/** Reads a PLY, OBJ or OFF file, with its polygons cut into triangles. */
export async function readMesh(source: Source, options?: ReadOptions): Promise<Mesh> {
  const { points, faces } = await readWholeMesh(source, new Reading(checkOptions(options, "options", READ_KEYS)));
  return { points, faces };
}
