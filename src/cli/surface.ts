// A mesh as a cloud: points drawn from its surface, with the attributes of the vertices around them.
import { newArrayLike } from "../check/arrays.js";
import { type FloatArray, gatherRows, sampleSurface, type TypedArray } from "../index.js";
import type { PointCloud, Source } from "../io/index.js";
import { readWholeMesh } from "../io/points/meshes/read-mesh.js";
import { Reading } from "../io/reading.js";
import type { CloudFlags } from "./cloud-input.js";
import { usageError } from "./flags.js";
import { withNotes } from "./sources.js";

const isFloat = (values: TypedArray): boolean => values instanceof Float32Array || values instanceof Float64Array;

/** `corners` and `weights` have rows of three. */
function blend(values: TypedArray, corners: Int32Array, weights: FloatArray): TypedArray {
  const blended = newArrayLike(values, corners.length / 3, "an attribute");
  const isWhole = !isFloat(values);
  for (let row = 0; row < blended.length; row++) {
    // As steps from the first corner, so that equal values stay exactly that.
    const first = Number(values[corners[3 * row]]);
    let value = first;
    for (let at = 3 * row + 1; at < 3 * row + 3; at++) value += weights[at] * (Number(values[corners[at]]) - first);
    blended[row] = isWhole ? Math.round(value) : value;
  }
  return blended;
}

function heaviestCorners(corners: Int32Array, weights: FloatArray): Int32Array {
  return new Int32Array(corners.length / 3).map((_, row) => {
    let best = 3 * row;
    for (let at = best + 1; at < 3 * row + 3; at++) if (weights[at] > weights[best]) best = at;
    return corners[best];
  });
}

export async function openSurface(
  source: Source,
  count: number,
  flags: CloudFlags & { seed?: number },
): Promise<PointCloud> {
  const { format, encoding, seed, dim = 3, stride } = flags;
  if (dim !== 3 || stride !== undefined)
    throw usageError("--surface takes a mesh, to which --dim and --stride do not apply");
  const [mesh] = await withNotes((onNote) => readWholeMesh(source, new Reading({ encoding, onNote }), format));
  const { points, faceIds, barycentric } = sampleSurface({ points: mesh.points, faces: mesh.faces }, { count, seed });
  const corners = gatherRows(mesh.faces, 3, faceIds);
  const nearest = heaviestCorners(corners, barycentric);
  // Integers other than colours may be labels, between which there is nothing.
  const attributes = Object.entries(mesh.attributes).map(([name, values]) => {
    const isColour = /^(diffuse_)?(red|green|blue|alpha)$/.test(name) && values.BYTES_PER_ELEMENT < 8;
    return [name, isFloat(values) || isColour ? blend(values, corners, barycentric) : gatherRows(values, 1, nearest)];
  });
  return { points, dim, attributes: Object.fromEntries(attributes) };
}
