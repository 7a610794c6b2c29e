// Exact k-nearest and ball queries, by descending to the nearest boxes first and stopping at those that are too
// far: Friedman, Bentley and Finkel, "An Algorithm for Finding Best Matches in Logarithmic Expected Time" (1977).
import { Ranking } from "../core/ranking";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { BUCKET, Cloud, FANOUT, MOST_LEVELS, NO_ROW } from "./cloud";
import { Which } from "./vectors";

@unmanaged
export class NearestOptions {
  k: i32;
  /** Takes the lowest rows in the ball, as PointNet++ does, in place of the nearest. */
  byIndex: bool;
  padWithFirst: bool;
  skipInvalid: bool;
}

@unmanaged
export class NearestPoints<T extends number> {
  /** The greatest squared distance inside the ball. */
  reach: f64;
  cloud: Cloud<T>;
  options: NearestOptions;
  found: Ranking;
  /** FANOUT for each level. */
  boxDistances: Slice<T>;
  bucketDistances: Slice<T>;

  /** Writes a row of k for each query. Returns the first query that cannot be measured, or NO_ROW. */
  search(queries: Slice<T>, count: i32, firstRow: i32, rows: Ids, distances: Slice<T>): i32 {
    const cloud = this.cloud;
    const k = this.options.k;
    for (let i = 0; i < count; i++) {
      const query = queries.from(i * cloud.dim);
      let isValid: bool = true;
      for (let d = 0; d < cloud.dim; d++) isValid = isValid && isFinite<T>(query[d]);
      if (isValid ? cloud.count > 0 && this.overflows(query) : !this.options.skipInvalid) return i;
      this.found.reset(min(k, cloud.count));
      if (isValid && min(k, cloud.count) > 0) {
        cloud.setQuery(query, 1);
        this.searchGroup(cloud.numLevels - 1, 0);
      }
      this.writeRow(firstRow, rows.from(i * k), distances.from(i * k));
    }
    return NO_ROW;
  }

  private overflows(query: Slice<T>): bool {
    let sum = <T>0;
    for (let d = 0; d < this.cloud.dim; d++) {
      const box = this.cloud.boxAt(this.cloud.numLevels - 1, 0, d);
      const gap = <T>max<T>(<T>(query[d] - box[0]), <T>(box[FANOUT] - query[d]));
      sum = <T>(sum + gap * gap);
    }
    return sum === Infinity;
  }

  /** Inclusive, since a point at the same distance may have a lower row. */
  @inline private get limit(): f64 {
    return this.options.byIndex || this.reach < this.found.cutoff ? this.reach : this.found.cutoff;
  }

  private searchGroup(level: i32, entry: i32): void {
    const cloud = this.cloud;
    const gaps = this.boxDistances.from(level * FANOUT);
    cloud.measureBoxes(level, entry, gaps);
    let open = ((<u64>1) << min(FANOUT, cloud.levels[level - 1].count - entry * FANOUT)) - 1;
    while (true) {
      open &= Which.atMost<T>(gaps, FANOUT, <T>this.limit);
      if (open === 0) return;
      let nearest = <i32>ctz<u64>(open);
      for (let rest = open & (open - 1); rest !== 0; rest &= rest - 1) {
        nearest = select<i32>(<i32>ctz<u64>(rest), nearest, gaps[<i32>ctz<u64>(rest)] < gaps[nearest]);
      }
      open ^= (<u64>1) << nearest;
      if (level > 1) this.searchGroup(level - 1, entry * FANOUT + nearest);
      else this.searchBucket(entry * FANOUT + nearest);
    }
  }

  private searchBucket(bucket: i32): void {
    const cloud = this.cloud;
    const distances = this.bucketDistances;
    const rows = cloud.rows.from(bucket * BUCKET);
    const real = u64.MAX_VALUE >> (64 - min(BUCKET, cloud.count - bucket * BUCKET));
    cloud.measure(bucket, distances);
    for (let near = real & Which.atMost<T>(distances, BUCKET, <T>this.limit); near !== 0; near &= near - 1) {
      const i = <i32>ctz<u64>(near);
      if (this.options.byIndex) this.found.offer(rows[i], reinterpret<i64>(<f64>distances[i]));
      else this.found.offer(distances[i], rows[i]);
    }
  }

  private writeRow(firstRow: i32, rows: Ids, distances: Slice<T>): void {
    const found = this.found;
    const byIndex = this.options.byIndex;
    found.sort();
    for (let rank = 0; rank < found.length; rank++) {
      rows[rank] = firstRow + (byIndex ? <i32>found.keyAt(rank) : <i32>found.tieAt(rank));
      distances[rank] = <T>sqrt<T>(<T>(byIndex ? reinterpret<f64>(found.tieAt(rank)) : found.keyAt(rank)));
    }
    const repeatsFirst = this.options.padWithFirst && found.length > 0;
    for (let rank = found.length; rank < this.options.k; rank++) {
      rows[rank] = repeatsFirst ? rows[0] : NO_ROW;
      distances[rank] = repeatsFirst ? distances[0] : <T>Infinity;
    }
  }
}

/** The greatest T whose square root is at most `radius`, so that the ball holds just the distances reported within it. */
function squaredReach<T extends number>(radius: T): f64 {
  // Floats that are not negative are ordered like their bits.
  let low: u64 = 0;
  const topBit: u64 = sizeof<T>() === 8 ? 0x4000000000000000 : 0x40000000;
  for (let bit = topBit; bit !== 0; bit >>= 1) {
    if (sqrt<T>(fromBits<T>(low | bit)) <= radius) low |= bit;
  }
  return fromBits<T>(low);
}

function fromBits<T extends number>(bits: u64): T {
  return sizeof<T>() === 8 ? <T>reinterpret<f64>(bits) : <T>reinterpret<f32>(<u32>bits);
}

export function newNearestPoints<T extends number>(
  cloud: Cloud<T>,
  options: NearestOptions,
  radius: f64,
): NearestPoints<T> {
  const searcher = record<NearestPoints<T>>();
  searcher.cloud = cloud;
  searcher.options = options;
  searcher.reach = squaredReach<T>(<T>radius);
  searcher.found = Ranking.create();
  searcher.boxDistances = uninitialized<T>(MOST_LEVELS * FANOUT);
  searcher.bucketDistances = uninitialized<T>(BUCKET);
  return searcher;
}
