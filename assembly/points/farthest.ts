// Farthest point sampling (Gonzalez, "Clustering to Minimize the Maximum Intercluster Distance", 1985), skipping
// every box that is farther from the new pick than its own farthest point is from the picks so far. That idea is
// from Han et al., "QuickFPS" (2023). Skipping changes no distance, so the picks are the plain algorithm's.
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { Backlog, newBacklog } from "./backlog";
import { BUCKET, Cloud, FANOUT, groupsOf, MOST_LEVELS, MOST_SORTED_DIMENSIONS } from "./cloud";
import { DeferredPicks, newDeferredPicks } from "./deferred";
import { greatest, spreadMax, squaredGap, Which } from "./vectors";

/** In many dimensions, this many picks meet every point at once, and later ones are deferred. */
const EAGER_PICKS: i32 = 8;
/** A larger cloud outgrows the cache. */
const MOST_WITHOUT_BACKLOG: i32 = 1 << 18;
/** Below every real distance, for padding. */
const NEVER: f64 = -1;
const UNKNOWN: i32 = -1;

@unmanaged
export class FarthestPoints<T extends number> {
  cloud: Cloud<T>;
  /** By entry of the box tree: the greatest squared distance in it, and the position of that point or UNKNOWN. */
  largest: Slice<T>;
  farthest: Ids;
  /** Scratch for a bucket's or a group's distances from the query. */
  measured: Slice<T>;
  deferred: DeferredPicks<T>;
  backlog: Backlog<T>;
  hasBacklog: bool;
  /** The position of the latest pick. */
  latest: i32;

  /**
   * Writes the rows of up to `count` picks and how far each was from those before it, and returns how many there are.
   * `rows` starts with the positions of the first `numGiven`, at least one.
   */
  sample(numGiven: i32, count: i32, minDistance: f64, rows: Ids, distances: Slice<T>): i32 {
    const cloud = this.cloud;
    const top = cloud.numLevels - 1;
    this.reset();
    for (let pick = 0; pick < count; pick++) {
      const position = pick < numGiven ? rows[pick] : this.locate(top, 0);
      if (pick > 0 && pick < numGiven) this.refresh(position);
      const distance = cloud.distances[position];
      if (pick >= numGiven && <f64>sqrt<T>(distance) < minDistance) return pick;
      if (pick >= numGiven && distance === 0) {
        this.takeDuplicates(rows, pick, count);
        distances.from(pick).clear(count - pick);
        return count;
      }
      rows[pick] = cloud.rows[position];
      distances[pick] = <T>sqrt<T>(distance);
      if (pick + 1 === count) break;
      if (cloud.dim > MOST_SORTED_DIMENSIONS && pick >= EAGER_PICKS) {
        this.deferred.add(position);
        while (this.deferred.lowers(this.locate(top, 0))) this.summarizeAbove(this.locate(top, 0));
      } else {
        this.latest = position;
        cloud.setQuery(cloud.pointAt(position), cloud.dimStride);
        this.updateGroup(top, 0);
      }
    }
    return count;
  }

  /** Only the farthest point's distance is sure to account for every pick. This makes another's do so. */
  private refresh(position: i32): void {
    if (this.hasBacklog) this.catchUp(position / BUCKET);
    if (this.cloud.dim > MOST_SORTED_DIMENSIONS) while (this.deferred.lowers(position)) this.summarizeAbove(position);
  }

  private reset(): void {
    const cloud = this.cloud;
    if (cloud.dim > MOST_SORTED_DIMENSIONS) this.deferred.reset();
    if (this.hasBacklog) this.backlog.reset();
    fillPadded<T>(cloud.distances, cloud.count, BUCKET);
    for (let level = 0; level < cloud.numLevels; level++) {
      fillPadded<T>(this.largest.from(cloud.levels[level].first), cloud.levels[level].count, FANOUT);
    }
  }

  /** Brings an entry above level 0 up to date with the query. */
  private updateGroup(level: i32, entry: i32): void {
    const cloud = this.cloud;
    const isInSpace = cloud.dim === 3;
    cloud.measureBoxes(level, entry, this.measured);
    let reachable = Which.below<T>(
      this.measured,
      FANOUT,
      this.largest.from(cloud.levels[level - 1].first + entry * FANOUT),
    );
    for (; reachable !== 0; reachable &= reachable - 1) {
      const child = entry * FANOUT + <i32>ctz<u64>(reachable);
      if (level > 1) this.updateGroup(level - 1, child);
      else if (!this.hasBacklog) this.summarizeBucket(child, isInSpace ? this.lowerInSpace(child) : this.lower(child));
      else if (!this.backlog.takes(child, this.largest[child])) this.catchUp(child);
    }
    this.summarizeGroup(level, entry);
  }

  /** Applies the latest pick to a bucket, and those that were waiting. */
  private catchUp(bucket: i32): void {
    const cloud = this.cloud;
    for (let left = this.backlog.counts[bucket]; left >= 0; left--) {
      if (left > 0) cloud.setQuery(this.backlog.pointAt(bucket, left), 1);
      else cloud.setQuery(cloud.pointAt(this.latest), cloud.dimStride);
      this.summarizeBucket(bucket, cloud.dim === 3 ? this.lowerInSpace(bucket) : this.lower(bucket));
    }
    this.backlog.restart(bucket, this.locate(0, bucket));
  }

  /** Lowers a bucket's distances to the query's, and returns the greatest. */
  private lower(bucket: i32): v128 {
    const distances = this.cloud.distances.from(bucket * BUCKET);
    const fresh = this.measured;
    this.cloud.measure(bucket, fresh);
    for (let i = 0; i < BUCKET; i += 16 / sizeof<T>()) {
      v128.store(distances.address(i), v128.pmin<T>(v128.load(distances.address(i)), v128.load(fresh.address(i))));
    }
    return greatest<T>(distances, BUCKET);
  }

  /** The same in three dimensions, where the query fits in registers and one pass will do. */
  @inline private lowerInSpace(bucket: i32): v128 {
    const cloud = this.cloud;
    const x = cloud.query[0];
    const y = cloud.query[1];
    const z = cloud.query[2];
    const step = <usize>cloud.dimStride * sizeof<T>();
    let xs = cloud.coordinates.address(bucket * BUCKET);
    let distances = cloud.distances.address(bucket * BUCKET);
    let most = v128.splat<T>(<T>NEVER);
    for (const end = xs + BUCKET * sizeof<T>(); xs !== end; xs += 32, distances += 32) {
      const ys = xs + step;
      const zs = ys + step;
      const inPlane = v128.add<T>(squaredGap<T>(v128.load(xs), x), squaredGap<T>(v128.load(ys), y));
      const nextInPlane = v128.add<T>(squaredGap<T>(v128.load(xs, 16), x), squaredGap<T>(v128.load(ys, 16), y));
      const first = v128.pmin<T>(v128.load(distances), v128.add<T>(inPlane, squaredGap<T>(v128.load(zs), z)));
      const second = v128.pmin<T>(
        v128.load(distances, 16),
        v128.add<T>(nextInPlane, squaredGap<T>(v128.load(zs, 16), z)),
      );
      v128.store(distances, first);
      v128.store(distances, second, 16);
      most = v128.pmax<T>(most, v128.pmax<T>(first, second));
    }
    return spreadMax<T>(most);
  }

  @inline private summarizeBucket(bucket: i32, most: v128): void {
    this.largest[bucket] = v128.extract_lane<T>(most, 0);
    this.farthest[bucket] = UNKNOWN;
  }

  @inline private summarizeGroup(level: i32, entry: i32): void {
    const levels = this.cloud.levels;
    const children = this.largest.from(levels[level - 1].first + entry * FANOUT);
    const most = inline.always(greatest<T>(children, FANOUT));
    this.largest[levels[level].first + entry] = v128.extract_lane<T>(most, 0);
    this.farthest[levels[level].first + entry] = UNKNOWN;
  }

  /** The position of an entry's farthest point. It is remembered, so that many ties do not mean a long search. */
  private locate(level: i32, entry: i32): i32 {
    const levels = this.cloud.levels;
    const at = levels[level].first + entry;
    if (this.farthest[at] !== UNKNOWN) return this.farthest[at];
    const most = v128.load_splat<T>(this.largest.address(at));
    let best: i32;
    if (level === 0) {
      const first = entry * BUCKET;
      let tied = Which.equal<T>(this.cloud.distances.from(first), BUCKET, most);
      best = first + <i32>ctz<u64>(tied);
      for (tied &= tied - 1; tied !== 0; tied &= tied - 1) best = this.lowerRow(best, first + <i32>ctz<u64>(tied));
    } else {
      const first = entry * FANOUT;
      let tied = Which.equal<T>(this.largest.from(levels[level - 1].first + first), FANOUT, most);
      best = this.locate(level - 1, first + <i32>ctz<u64>(tied));
      for (tied &= tied - 1; tied !== 0; tied &= tied - 1)
        best = this.lowerRow(best, this.locate(level - 1, first + <i32>ctz<u64>(tied)));
    }
    this.farthest[at] = best;
    return best;
  }

  /** After one point's distance has fallen. */
  private summarizeAbove(position: i32): void {
    let entry = position / BUCKET;
    this.summarizeBucket(entry, greatest<T>(this.cloud.distances.from(entry * BUCKET), BUCKET));
    for (let level = 1; level < this.cloud.numLevels; level++) {
      entry /= FANOUT;
      this.summarizeGroup(level, entry);
    }
  }

  /** Buckets reorder the points, so ties are settled by row. */
  @inline private lowerRow(position: i32, other: i32): i32 {
    return select<i32>(position, other, this.cloud.rows[position] < this.cloud.rows[other]);
  }

  /** Every point left coincides with a pick, so they all tie and go in order of row. */
  private takeDuplicates(picks: Ids, numPicked: i32, count: i32): void {
    const rows = this.cloud.rows;
    const isOpen = changetype<Slice<u8>>(this.cloud.distances);
    isOpen.clear(this.cloud.numRows);
    for (let position = 0; position < this.cloud.count; position++) isOpen[rows[position]] = 1;
    for (let pick = 0; pick < numPicked; pick++) isOpen[picks[pick]] = 0;
    for (let row = 0; numPicked < count; row++) if (isOpen[row]) picks[numPicked++] = row;
  }
}

function fillPadded<T extends number>(values: Slice<T>, count: i32, groupSize: i32): void {
  for (let i = 0; i < count; i++) values[i] = <T>Infinity;
  for (let i = count; i < groupsOf(count, groupSize) * groupSize; i++) values[i] = <T>NEVER;
}

export function newFarthestPoints<T extends number>(cloud: Cloud<T>, mostPicks: i32): FarthestPoints<T> {
  const sampler = record<FarthestPoints<T>>();
  sampler.cloud = cloud;
  sampler.largest = uninitialized<T>(cloud.levels[MOST_LEVELS].first);
  sampler.farthest = uninitialized<i32>(cloud.levels[MOST_LEVELS].first);
  sampler.measured = uninitialized<T>(BUCKET);
  if (cloud.dim > MOST_SORTED_DIMENSIONS) sampler.deferred = newDeferredPicks<T>(cloud, mostPicks);
  sampler.hasBacklog = cloud.dim <= MOST_SORTED_DIMENSIONS && cloud.capacity > MOST_WITHOUT_BACKLOG;
  if (sampler.hasBacklog) sampler.backlog = newBacklog<T>(cloud);
  return sampler;
}
