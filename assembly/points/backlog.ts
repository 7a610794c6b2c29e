// In a cloud too large for the cache, fetching a bucket costs more than measuring it. A pick that leaves a bucket's
// farthest point as it is changes nothing that the search sees, so it waits here until the bucket is fetched anyway.
// QuickFPS delays picks in the same way.
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { BUCKET, Cloud, groupsOf } from "./cloud";

/** With the farthest point, these fill two cache lines in three dimensions of f32. */
const MOST_WAITING: i32 = 9;

@unmanaged
export class Backlog<T extends number> {
  cloud: Cloud<T>;
  /** By bucket. */
  counts: Ids;
  /** By bucket: the coordinates of its farthest point, and then those of each waiting pick. */
  points: Slice<T>;

  reset(): void {
    this.counts.clear(groupsOf(this.cloud.count, BUCKET));
  }

  @inline pointAt(bucket: i32, index: i32): Slice<T> {
    return this.points.from((bucket * (MOST_WAITING + 1) + index) * this.cloud.dim);
  }

  /** Takes the cloud's query if it can wait. `largest` is the squared distance of the bucket's farthest point. */
  takes(bucket: i32, largest: T): bool {
    const count = this.counts[bucket];
    // Before the first pick, a bucket has no farthest point.
    if (count === MOST_WAITING || largest === Infinity) return false;
    const farthest = this.pointAt(bucket, 0);
    const waiting = this.pointAt(bucket, count + 1);
    let distance = <T>0;
    for (let d = 0; d < this.cloud.dim; d++) {
      const value = v128.extract_lane<T>(this.cloud.query[d], 0);
      const gap = <T>(farthest[d] - value);
      distance = <T>(distance + gap * gap);
      waiting[d] = value;
    }
    this.counts[bucket] = count + i32(distance >= largest);
    return distance >= largest;
  }

  /** After the waiting picks have been applied. */
  restart(bucket: i32, farthestPosition: i32): void {
    const from = this.cloud.pointAt(farthestPosition);
    const to = this.pointAt(bucket, 0);
    for (let d = 0; d < this.cloud.dim; d++) to[d] = from[d * this.cloud.dimStride];
    this.counts[bucket] = 0;
  }
}

export function newBacklog<T extends number>(cloud: Cloud<T>): Backlog<T> {
  const backlog = record<Backlog<T>>();
  const numBuckets = groupsOf(cloud.capacity, BUCKET);
  backlog.cloud = cloud;
  backlog.counts = uninitialized<i32>(numBuckets);
  backlog.points = uninitialized<T>(<f64>numBuckets * (MOST_WAITING + 1) * cloud.dim);
  return backlog;
}
