import { checkIds, checkUnchanged, type FloatArray, type Ids, newArrayLike } from "../check/arrays.js";
import { checkInteger, checkOptions, checkSeed, INT32_MAX } from "../check/values.js";
import { withScratch } from "../engine/common.js";
import type { Address } from "../engine/records.js";
import { invalid, refusal } from "../errors.js";
import { pointKernels } from "../kernels.js";
import { checkCoordinates, countRows, type SamePrecision } from "./clouds.js";

export interface SurfaceOptions {
  count: number;
  seed?: number | undefined;
}

export interface SurfaceSample<Points extends FloatArray = FloatArray> {
  /** Rows of three. */
  points: SamePrecision<Points>;
  /** The triangle that each point lies in. */
  faceIds: Int32Array;
  /** Rows of three: the weights of that triangle's corners, which sum to 1. */
  barycentric: SamePrecision<Points>;
}

function badArea(vertices: FloatArray, faces: Int32Array, area: number): Error {
  if (area === 0)
    return refusal(
      `the mesh has no area: ${faces.length ? "every face is a line or a point" : "it has no faces"}`,
      "faces",
    );
  const row = faces.find((corner) => !vertices.subarray(3 * corner, 3 * corner + 3).every(Number.isFinite));
  return refusal(
    row === undefined ? "the mesh's area overflows float64" : `points row ${row} is in a face, but is not finite`,
    "points",
  );
}

/** Draws points uniformly by area. `points` has rows of three coordinates, and `faces` three of those rows for each triangle. */
export function sampleSurface<Points extends FloatArray>(
  mesh: { points: Points; faces: Ids },
  options: SurfaceOptions,
): SurfaceSample<Points> {
  const parts = checkOptions(mesh, "mesh", ["points", "faces"]);
  const given = checkOptions(options, "options", ["count", "seed"]);
  const vertices = checkCoordinates(parts.points, "points");
  const numRows = countRows(vertices, "points", 3, "dim");
  const faces = checkIds(parts.faces, "faces", { name: "points", count: numRows, noun: "row" });
  if (faces.length % 3 !== 0) throw invalid("faces", `has length ${faces.length}, but a triangle has 3 corners`);
  const count = checkInteger(given.count, "count", 0, INT32_MAX);
  const seed = checkSeed(given.seed);
  checkUnchanged([vertices], 3 * numRows);
  return withScratch((call) => {
    const [doubles, points, barycentric] = [numRows, count, count].map((rows) => call.allocate(Float64Array, 3 * rows));
    const faceIds = call.allocate(Int32Array, count);
    if (numRows > 0) call.view(Float64Array, doubles, 3 * numRows).set(vertices);
    const area = call
      .kernels(pointKernels)
      .sampleSurface(doubles, call.copyIn(faces), faces.length / 3, count, seed, points, faceIds, barycentric);
    if (area === 0 || !Number.isFinite(area)) throw badArea(vertices, faces, area);
    const rowsAt = (address: Address): SamePrecision<Points> => {
      const rows = newArrayLike(vertices, 3 * count, "the sample");
      rows.set(call.view(Float64Array, address, 3 * count));
      return rows as SamePrecision<Points>;
    };
    return {
      points: rowsAt(points),
      faceIds: call.copyOut(Int32Array, faceIds, count),
      barycentric: rowsAt(barycentric),
    };
  });
}
