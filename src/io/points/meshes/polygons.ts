// Polygons, and the triangles that cover the same surface, and face the same way.
import type { FloatArray } from "../../../check/arrays.js";
import { pacer } from "../../../engine/pace.js";
import { HopkitError, plural } from "../../../errors.js";
import { Column } from "../../graph/column.js";
import type { Input } from "../../source.js";

/** Faces of any number of corners. */
export class Polygons {
  /** Rows of the vertices, face after face. */
  readonly corners = new Column(Int32Array);
  /** Where each face's corners end. */
  readonly ends = new Column(Int32Array);

  add(rows: number[]): void {
    for (const row of rows) this.corners.push(row);
    this.ends.push(this.corners.length);
  }
}

export const missingVertex = (vertex: number | string, count: number): string =>
  `names the vertex ${vertex}, but the file has ${count} ${count === 1 ? "vertex" : "vertices"}`;

/** Clipping the ears of a polygon that crosses itself takes far more than linear time. */
const MOST_CONCAVE_CORNERS = 4096;

/** One component of the normal of the triangle of three vertices, with the length of twice its area. */
function normalPart(points: FloatArray, a: number, b: number, c: number, axis: number): number {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const [au, av] = [points[3 * a + u], points[3 * a + v]];
  return (points[3 * b + u] - au) * (points[3 * c + v] - av) - (points[3 * b + v] - av) * (points[3 * c + u] - au);
}

/** A polygon's normal, if part of the fan from its first corner would face against it, and so lie outside it. */
function normalIfFanFails(points: FloatArray, corners: Int32Array): number[] | undefined {
  const normal = [0, 0, 0];
  for (let i = 2; i < corners.length; i++)
    for (let axis = 0; axis < 3; axis++)
      normal[axis] += normalPart(points, corners[0], corners[i - 1], corners[i], axis);
  // Corners in a line give slivers that face either way by rounding.
  const least = -1e-6 * (normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
  for (let i = 2; i < corners.length; i++) {
    let along = 0;
    for (let axis = 0; axis < 3; axis++)
      along += normal[axis] * normalPart(points, corners[0], corners[i - 1], corners[i], axis);
    if (along < least) return normal;
  }
  return undefined;
}

async function clipEars(points: FloatArray, corners: Int32Array, normal: number[]): Promise<number[]> {
  const { default: earcut } = await import("earcut");
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const flat = [...corners].flatMap((row) => [points[3 * row + ((axis + 1) % 3)], points[3 * row + ((axis + 2) % 3)]]);
  const rows = earcut(flat).map((corner) => corners[corner]);
  let facing = 0;
  for (let i = 0; i < rows.length; i += 3) facing += normalPart(points, rows[i], rows[i + 1], rows[i + 2], axis);
  return facing * normal[axis] < 0 ? rows.reverse() : rows;
}

export async function triangulate(input: Input, points: FloatArray, polygons: Polygons): Promise<Int32Array> {
  const [all, ends] = [polygons.corners.values, polygons.ends.values];
  const triangles = new Column(Int32Array);
  const pause = pacer(input.reading.signal);
  let [numCut, numFlat] = [0, 0];
  for (let face = 0, start = 0; face < ends.length; start = ends[face++]) {
    const size = ends[face] - start;
    if (size < 3) numFlat++;
    if (size > 3) numCut++;
    const normal = size > 3 && normalIfFanFails(points, all.subarray(start, ends[face]));
    if (!normal) {
      for (let at = start + 2; at < ends[face]; at++) {
        triangles.push(all[start]);
        triangles.push(all[at - 1]);
        triangles.push(all[at]);
      }
    } else if (size <= MOST_CONCAVE_CORNERS) {
      triangles.append(await clipEars(points, all.subarray(start, ends[face]), normal));
      await pause();
    } else {
      const limit = `the limit for one that is not convex is ${MOST_CONCAVE_CORNERS}`;
      throw new HopkitError("TOO_LARGE", `${input.name}: face ${face} has ${size} corners, but ${limit}`);
    }
  }
  if (numCut > 0) input.note(`cut into triangles: ${plural(numCut, "polygon")}`);
  if (numFlat > 0) input.note(`left out: ${plural(numFlat, "face")} of fewer than 3 corners`);
  return triangles.values.slice();
}
