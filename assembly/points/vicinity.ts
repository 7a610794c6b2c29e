// When queries are much denser than the points, as in interpolating back to a whole scan, long runs of them have the
// same few points near. Those are copied to one bucket, and a query whose ball lies among them skips the tree.
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { countSmaller } from "./candidates";
import { BUCKET, Cloud, newCloud } from "./cloud";
import { Search } from "./search";

/** How many points a vicinity is meant to have, if they lie on a surface. */
const EXPECTED_POINTS: f64 = 28;
/** Gathering one pays only if about this many queries use it. */
const FEWEST_QUERIES: f64 = 12;
/** Covers the rounding in distances, so long as their squares are far from underflow. */
const MARGIN: f64 = 0.999;
export const SMALLEST_RADIUS: f64 = 1e-15;

@unmanaged
export class Vicinity<T extends number> {
  /** `points` has all that are nearer than this to `centre`. Zero if there are none. */
  radius: f64;
  centre: Slice<T>;
  /** In order of row. */
  points: Cloud<T>;

  /** Whether it has every point within `distance` of the query. */
  @inline covers(cloud: Cloud<T>, distance: f64): bool {
    const slack = this.radius - distance;
    return slack > SMALLEST_RADIUS && cloud.distanceTo(this.centre, 1) < slack * slack;
  }

  /** Moves to the query, if more steps of this length would stay inside. Its k nearest are within `distance`. */
  follow(search: Search<T>, k: i32, distance: f64, stepLength: f64): bool {
    const cloud = search.cloud;
    const found = search.found;
    const points = this.points;
    const radius = distance * sqrt<f64>(EXPECTED_POINTS / k);
    if (FEWEST_QUERIES * stepLength >= radius - distance) return false;
    let reach = <f64>(<T>(radius * radius));
    search.run(BUCKET, <T>reach, true);
    if (found.length >= BUCKET) {
      found.finish();
      reach = found.keyAt(BUCKET - 1);
    }
    this.radius = MARGIN * sqrt<f64>(min<f64>(reach, f32.MAX_VALUE));
    points.count = found.length;
    points.query = cloud.query;
    const rows = changetype<Ids>(points.distances);
    const ranks = rows.from(BUCKET);
    for (let i = 0; i < found.length; i++) rows[i] = <i32>found.tieAt(i);
    countSmaller(rows, found.length, ranks);
    for (let i = 0; i < found.length; i++) points.rows[ranks[i]] = rows[i];
    for (let d = 0; d < cloud.dim; d++) {
      const from = cloud.coordinates.from(d * cloud.dimStride);
      const to = points.coordinates.from(d * points.dimStride);
      for (let i = 0; i < points.count; i++) to[i] = from[cloud.positions[points.rows[i]]];
      this.centre[d] = load<T>(cloud.query.address(d));
    }
    return this.covers(cloud, distance);
  }
}

/** It has room for either precision. */
export function newVicinity(dim: i32): Vicinity<f32> {
  const vicinity = record<Vicinity<f32>>();
  vicinity.centre = uninitialized<f32>(2 * dim);
  vicinity.points = newCloud(BUCKET, dim, 8);
  return vicinity;
}
