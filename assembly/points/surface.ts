// Points that are uniform over a triangle mesh: a face in proportion to its area, as in Osada, Funkhouser, Chazelle
// and Dobkin, "Shape Distributions" (2002), and a place in it by Turk, "Generating Random Points in Triangles" (1990).
import { CumulativeWeights } from "../core/cumulative";
import { Random } from "../core/random";
import { Ids, Slice } from "../engine/slice";

/** Gives the mesh's area, doubled. Unless that is positive and finite, nothing is drawn. */
export function sampleSurface(
  vertices: Slice<f64>,
  faces: Ids,
  numFaces: i32,
  count: i32,
  seed: f64,
  points: Slice<f64>,
  faceIds: Ids,
  barycentric: Slice<f64>,
): f64 {
  const byArea = CumulativeWeights.create();
  const areas = byArea.reset(numFaces);
  let total: f64 = 0;
  for (let face = 0; face < numFaces; face++) {
    const area = doubledArea(vertices, faces.from(3 * face));
    areas[face] = area;
    total += area;
  }
  if (!(total > 0 && total < Infinity)) return total;
  byArea.accumulate();

  const random = Random.seeded(seed);
  // In passes, so that the reads of one point overlap with those of the next.
  for (let i = 0; i < count; i++) faceIds[i] = byArea.draw(random);
  for (let i = 0; i < count; i++)
    drawWithin(random, vertices, faces.from(3 * faceIds[i]), points.from(3 * i), barycentric.from(3 * i));
  return total;
}

/** The length of the cross product of two sides. */
function doubledArea(vertices: Slice<f64>, corners: Ids): f64 {
  const a = vertices.from(3 * corners[0]);
  const b = vertices.from(3 * corners[1]);
  const c = vertices.from(3 * corners[2]);
  let squares: f64 = 0;
  for (let axis = 0, before = 2; axis < 3; before = axis++) {
    const part = (b[before] - a[before]) * (c[axis] - a[axis]) - (b[axis] - a[axis]) * (c[before] - a[before]);
    squares += part * part;
  }
  return sqrt(squares);
}

function drawWithin(random: Random, vertices: Slice<f64>, corners: Ids, point: Slice<f64>, weights: Slice<f64>): void {
  let s = random.unit();
  let t = random.unit();
  // The far half of the parallelogram is turned onto the triangle.
  if (s > 1 - t) {
    s = 1 - s;
    t = 1 - t;
  }
  weights[0] = 1 - s - t;
  weights[1] = s;
  weights[2] = t;
  const a = vertices.from(3 * corners[0]);
  const b = vertices.from(3 * corners[1]);
  const c = vertices.from(3 * corners[2]);
  for (let axis = 0; axis < 3; axis++) point[axis] = a[axis] + s * (b[axis] - a[axis]) + t * (c[axis] - a[axis]);
}
