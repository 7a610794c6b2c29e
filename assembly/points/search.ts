// One exact k-nearest or ball query, by descending to the nearest boxes first and stopping at those that are too far:
// Friedman, Bentley and Finkel, "An Algorithm for Finding Best Matches in Logarithmic Expected Time" (1977).
// Each box also knows its lowest row, which rules out most of a heap of duplicates, or of a ball taken by index.
import { record, Slice, uninitialized } from "../engine/slice";
import { Candidates } from "./candidates";
import { BUCKET, Cloud, FANOUT, MOST_LEVELS } from "./cloud";
import { Sketch } from "./sketch";
import { squaredGap, Which } from "./vectors";

/** Rows fit in this many bits. */
const ROW_BITS: i64 = 30;
/** With more of a bucket's points than this left by the sketch, measuring all of them side by side is quicker. */
const MOST_MEASURED_SINGLY: u64 = 6;

@unmanaged
export class Search<T extends number> {
  /** Its query is the one searched for. */
  cloud: Cloud<T>;
  /** Pairs of squared distance and row or, by index, of row and the bits of that distance. */
  found: Candidates;
  byIndex: bool;
  /** Only counts the ball's points, down from `numUncounted`. */
  isCounting: bool;
  numUncounted: i32;
  /** The greatest squared distance that is still of use. Inclusive, since a tie may have a lower row. */
  limit: f64;
  /** The limit is about right from the start, so the order of the boxes does not matter. */
  isTight: bool;
  sketch: Sketch;
  /** The query's distances in the sketch, if there is one. */
  sketched: Slice<f32>;
  /** FANOUT for each level. */
  boxDistances: Slice<T>;
  bucketDistances: Slice<T>;

  /** Finds, or counts, up to k points within a squared distance. */
  run(k: i32, limit: T, isTight: bool): void {
    this.isTight = isTight;
    this.limit = limit;
    this.numUncounted = k;
    this.found.reset(k, Infinity);
    this.searchGroup(this.cloud.numLevels - 1, 0);
  }

  /** The same in a cloud of one bucket. */
  @inline runIn(bucket: Cloud<T>, k: i32, limit: T): void {
    this.limit = limit;
    this.found.reset(k, Infinity);
    this.searchBucket(bucket, 0);
  }

  private searchGroup(level: i32, entry: i32): void {
    const cloud = this.cloud;
    const byIndex = this.byIndex;
    const below = cloud.levels[level - 1];
    const lowestRows = cloud.lowestRows.from(below.first + entry * FANOUT);
    const gaps = this.boxDistances.from(level * FANOUT);
    const gapMask: i64 = byIndex ? 0 : (<i64>-1) << ROW_BITS;
    cloud.measureBoxes(level, entry, gaps);
    let open = ((<u64>1) << min(FANOUT, below.count - entry * FANOUT)) - 1;
    for (open &= Which.atMost<T>(gaps, FANOUT, <T>this.limit); open !== 0; ) {
      let next = <i32>ctz<u64>(open);
      if (!this.isTight) {
        // The nearest box, and of those about as near the one with the lowest row.
        let least = i64.MAX_VALUE;
        for (let rest = open; rest !== 0; rest &= rest - 1) {
          const child = <i32>ctz<u64>(rest);
          const priority = (reinterpret<i64>(<f64>gaps[child]) & gapMask) | lowestRows[child];
          next = select<i32>(child, next, priority < least);
          least = select<i64>(priority, least, priority < least);
        }
      }
      open ^= (<u64>1) << next;
      const limit = this.limit;
      if (byIndex) {
        if (lowestRows[next] > this.found.cutoff) return;
      } else if (!this.found.admits(gaps[next], lowestRows[next])) {
        // The other boxes are no better, if they were ordered by their exact gaps.
        if (!this.isTight && (reinterpret<i64>(<f64>gaps[next]) & ~gapMask) === 0) return;
        continue;
      }
      if (level > 1) this.searchGroup(level - 1, entry * FANOUT + next);
      else this.searchBucket(cloud, entry * FANOUT + next);
      if (this.limit < limit) open &= Which.atMost<T>(gaps, FANOUT, <T>this.limit);
    }
  }

  private searchBucket(cloud: Cloud<T>, bucket: i32): void {
    const found = this.found;
    const distances = this.bucketDistances;
    const rows = cloud.rows.from(bucket * BUCKET);
    let near = pointsOfBucket(bucket, cloud.count);
    if (sizeof<T>() === 4 && cloud.dim === 3) near &= this.measureInSpace(cloud, bucket);
    else {
      if (this.sketched.exists) near = this.measureUnlessRuledOut(bucket, near);
      else cloud.measure(bucket, distances);
      near &= Which.atMost<T>(distances, BUCKET, <T>this.limit);
    }

    if (this.isCounting) {
      this.numUncounted -= <i32>popcnt<u64>(near);
      if (this.numUncounted <= 0) this.limit = -1;
    } else if (near !== 0) {
      found.add<T>(near, distances, rows, this.byIndex);
      if (!this.byIndex && found.cutoff < this.limit) this.limit = found.cutoff;
    }
  }

  /** For the usual cloud, whose query fits in registers. Returns the points within the limit, and perhaps padding. */
  @inline private measureInSpace(cloud: Cloud<T>, bucket: i32): u64 {
    const x = cloud.query[0];
    const y = cloud.query[1];
    const z = cloud.query[2];
    const limits = f32x4.splat(<f32>this.limit);
    const step = <usize>cloud.dimStride * 4;
    const count = min(BUCKET, cloud.count - bucket * BUCKET);
    let xs = cloud.coordinates.address(bucket * BUCKET);
    let out = this.bucketDistances.address(0);
    let near: u64 = 0;
    for (let i = 0; i < count; i += 8, xs += 32, out += 32) {
      const ys = xs + step;
      const zs = ys + step;
      const inPlane = f32x4.add(squaredGap<f32>(v128.load(xs), x), squaredGap<f32>(v128.load(ys), y));
      const nextInPlane = f32x4.add(squaredGap<f32>(v128.load(xs, 16), x), squaredGap<f32>(v128.load(ys, 16), y));
      const first = f32x4.add(inPlane, squaredGap<f32>(v128.load(zs), z));
      const second = f32x4.add(nextInPlane, squaredGap<f32>(v128.load(zs, 16), z));
      v128.store(out, first);
      v128.store(out, second, 16);
      near |= (<u64>(i32x4.bitmask(f32x4.le(first, limits)) | (i32x4.bitmask(f32x4.le(second, limits)) << 4))) << i;
    }
    return near;
  }

  /** Returns the points that were measured. */
  private measureUnlessRuledOut(bucket: i32, points: u64): u64 {
    const cloud = this.cloud;
    const codeLimit = this.sketch.codeLimit(this.limit, sizeof<T>() === 8 ? f64.MIN_VALUE : <f64>f32.MIN_VALUE);
    points &= sketchedWithin(this.sketched, bucket, codeLimit);
    if (popcnt<u64>(points) > MOST_MEASURED_SINGLY) cloud.measure(bucket, this.bucketDistances);
    else {
      for (let rest = points; rest !== 0; rest &= rest - 1) {
        const i = <i32>ctz<u64>(rest);
        this.bucketDistances[i] = cloud.distanceTo(cloud.pointAt(bucket * BUCKET + i), cloud.dimStride);
      }
    }
    return points;
  }
}

/** A bit for each of a bucket's points that is not padding. */
export function pointsOfBucket(bucket: i32, count: i32): u64 {
  return u64.MAX_VALUE >> (64 - min(BUCKET, count - bucket * BUCKET));
}

export function sketchedWithin(sketched: Slice<f32>, bucket: i32, limit: f32): u64 {
  return Which.atMost<f32>(sketched.from(bucket * BUCKET), BUCKET, limit);
}

/** It has room for either precision. */
export function newSearch(k: i32, mostPoints: i32): Search<f32> {
  const search = record<Search<f32>>();
  search.found = Candidates.create(max(k, BUCKET), mostPoints);
  search.boxDistances = uninitialized<f32>(2 * MOST_LEVELS * FANOUT);
  search.bucketDistances = uninitialized<f32>(2 * BUCKET);
  return search;
}
