// Up to three nearest points in 3-D float32, which is how features go back to a whole scan. Queries that share a
// vicinity are answered four at a time, one in each lane, with no branch that depends on a distance.
import { Ids, Slice } from "../engine/slice";
import { squaredGap, storeLine } from "./vectors";
import { SMALLEST_RADIUS, Vicinity } from "./vicinity";

export const MOST_IN_LANES: i32 = 3;

/** One coordinate of four packed queries. */
function lanesOf(at: usize): v128 {
  return f32x4(load<f32>(at), load<f32>(at, 12), load<f32>(at, 24), load<f32>(at, 36));
}

function squaredDistances(x: v128, y: v128, z: v128, point: usize, step: usize): v128 {
  const inPlane = f32x4.add(
    squaredGap<f32>(v128.load32_splat(point), x),
    squaredGap<f32>(v128.load32_splat(point + step), y),
  );
  return f32x4.add(inPlane, squaredGap<f32>(v128.load32_splat(point + 2 * step), z));
}

/** Answers queries until one's k nearest may lie beyond the vicinity or the squared `reach`. Returns how many. */
export function answerInLanes(
  vicinity: Vicinity<f32>,
  queries: Slice<f32>,
  count: i32,
  k: i32,
  reach: f32,
  firstRow: i32,
  rows: Ids,
  distances: Slice<f32>,
): i32 {
  const points = vicinity.points;
  const step = <usize>points.dimStride * 4;
  // A line of distances, and then one of rows: by rank, and within that by query.
  const best = points.distances;
  let done = 0;
  for (let numSure = 4; numSure === 4 && done + 4 <= count; done += numSure) {
    const x = lanesOf(queries.address(3 * done));
    const y = lanesOf(queries.address(3 * done + 1));
    const z = lanesOf(queries.address(3 * done + 2));
    let first = f32x4.splat(Infinity);
    let second = first;
    let third = first;
    let firstRows = first;
    let secondRows = first;
    let thirdRows = first;
    // The points are in order of row, so a tie never displaces one.
    for (let i = 0, point = points.coordinates.address(0); i < points.count; i++, point += 4) {
      const distance = inline.always(squaredDistances(x, y, z, point, step));
      const row = v128.load32_splat(points.rows.address(i));
      const beatsFirst = f32x4.lt(distance, first);
      const beatsSecond = f32x4.lt(distance, second);
      thirdRows = v128.bitselect(secondRows, v128.bitselect(row, thirdRows, f32x4.lt(distance, third)), beatsSecond);
      secondRows = v128.bitselect(firstRows, v128.bitselect(row, secondRows, beatsSecond), beatsFirst);
      firstRows = v128.bitselect(row, firstRows, beatsFirst);
      third = f32x4.pmin(third, f32x4.pmax(second, distance));
      second = f32x4.pmin(second, f32x4.pmax(first, distance));
      first = f32x4.pmin(first, distance);
    }
    storeLine(best.address(0), f32x4.sqrt(first), f32x4.sqrt(second), f32x4.sqrt(third), third);
    storeLine(best.address(16), firstRows, secondRows, thirdRows, third);

    const last = k === 1 ? first : k === 2 ? second : third;
    const offCentre = f32x4.sqrt(squaredDistances(x, y, z, vicinity.centre.address(0), 4));
    const isCovered = f32x4.lt(
      f32x4.add(offCentre, f32x4.sqrt(last)),
      f32x4.splat(<f32>(vicinity.radius - SMALLEST_RADIUS)),
    );
    numSure = ctz<i32>(~i32x4.bitmask(v128.and(isCovered, f32x4.le(last, f32x4.splat(reach)))));
    for (let lane = 0, to = done * k; lane < numSure; lane++) {
      for (let from = lane; from < 4 * k; from += 4, to++) {
        distances[to] = best[from];
        rows[to] = firstRow + changetype<Ids>(best)[16 + from];
      }
    }
  }
  return done;
}
