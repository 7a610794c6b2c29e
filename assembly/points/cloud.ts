// One cloud's points, in buckets of consecutive positions under a tree of bounding boxes. T is f32 or f64.
//
// Level 0 has a box per bucket, and each level above a box per FANOUT boxes below. Coordinates and boxes are
// stored a dimension at a time, so that one vector holds several of them.
import { Table, table } from "../engine/list";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { spreadMax, squaredGap, squaredGapToSpan, storeLine } from "./vectors";

/** At most 64, so that a bucket's points fit one bit mask. */
export const BUCKET: i32 = 64;
export const FANOUT: i32 = 16;
export const MOST_LEVELS: i32 = 8;
export const NO_ROW: i32 = -1;

/** In more dimensions than this, boxes rarely rule anything out. */
export const MOST_SORTED_DIMENSIONS: i32 = 12;
/** Sorting costs about as much as this many scans of the whole cloud. */
export const FEWEST_SCANS_TO_SORT: i32 = 24;

@unmanaged
export class Level {
  count: i32;
  /** Box i's low and high ends in dimension d start at word 2 * FANOUT * (dim * (i / FANOUT) + d). */
  boxes: usize;
  /** Where the level's entries start in an array that has all levels', each padded to whole groups. */
  first: i32;
}

export function groupsOf(count: i32, size: i32): i32 {
  return (count + size - 1) / size;
}

@unmanaged
export class Cloud<T extends number> {
  count: i32;
  /** Skipped rows count too. */
  numRows: i32;
  capacity: i32;
  dim: i32;
  coordinates: Slice<T>;
  /** Elements from one bucket to the next, and from one dimension to the next. */
  bucketStride: i32;
  dimStride: i32;
  /** By position: the point's row, counted within the cloud. */
  rows: Ids;
  /** By position. Sorting uses it as scratch, and then it is the caller's. */
  distances: Slice<T>;
  levels: Table<Level>;
  numLevels: i32;
  /** By entry of the box tree, in a cloud that is searched for nearest points. */
  lowestRows: Ids;
  /** The point that distances are measured from, a vector per dimension. */
  query: Slice<v128>;

  /** Returns the first row with a coordinate that is not finite, if such rows are not to be skipped. */
  append(points: Slice<T>, numRows: i32, stride: i32, skipInvalid: bool): i32 {
    const firstRow = this.numRows;
    const dim = this.dim;
    const dimStride = this.dimStride;
    const rows = this.rows;
    const coordinates = this.coordinates;
    const bucketStride = this.bucketStride;
    let count = this.count;
    for (let row = firstRow; row < firstRow + numRows; row++, points = points.from(stride)) {
      const to = coordinates.from(<i32>(<u32>count / BUCKET) * bucketStride + (count & (BUCKET - 1)));
      // Zero if every coordinate is finite, and otherwise NaN.
      let check = <T>0;
      for (let d = 0, at = 0; d < dim; d++, at += dimStride) {
        const value = points[d];
        to[at] = value;
        check = <T>(check + (value - value));
      }
      rows[count] = row;
      if (check === 0) count++;
      else if (!skipInvalid) return row;
    }
    this.count = count;
    this.numRows += numRows;
    return NO_ROW;
  }

  /** Each row's position, or NO_ROW if it was skipped, in place of `distances`. */
  mapRows(): Ids {
    const positions = this.positions;
    const rows = this.rows;
    if (this.count < this.numRows) memory.fill(positions.address(0), <u8>NO_ROW, 4 * <usize>this.numRows);
    for (let position = 0, count = this.count; position < count; position++) positions[rows[position]] = position;
    return positions;
  }

  /** By row, after `mapRows`. */
  @inline get positions(): Ids {
    return changetype<Ids>(this.distances);
  }

  /** Packs the coordinates of rows, with NaN for those that were skipped. It needs `mapRows`. */
  copyRows(firstRow: i32, count: i32, out: Slice<T>): void {
    for (let i = 0; i < count; i++, out = out.from(this.dim)) {
      const position = this.count > 0 ? this.positions[firstRow + i] : NO_ROW;
      for (let d = 0; d < this.dim; d++)
        out[d] = position === NO_ROW ? <T>NaN : this.pointAt(position)[d * this.dimStride];
    }
  }

  /** After `index`. */
  findLowestRows(): void {
    let below = this.rows;
    let count = this.count;
    for (let level = 0, size = BUCKET; level < this.numLevels; level++, size = FANOUT) {
      const lowest = this.lowestRows.from(this.levels[level].first);
      for (let entry = 0; entry * size < count; entry++) {
        let row = i32.MAX_VALUE;
        for (let i = entry * size, end = min(i + size, count); i < end; i++) row = min(row, below[i]);
        lowest[entry] = row;
      }
      below = lowest;
      count = this.levels[level].count;
    }
  }

  /** Dimension d of the point is at [d * dimStride]. */
  @inline pointAt(position: i32): Slice<T> {
    return this.coordinates.from(<i32>(<u32>position / BUCKET) * this.bucketStride + (position & (BUCKET - 1)));
  }

  /** Builds the box tree of a cloud that is not empty. Returns false if squared distances overflow. */
  index(): bool {
    // Padding repeats the last point, so that it stretches no box.
    const numBuckets = groupsOf(this.count, BUCKET);
    for (let d = 0; d < this.dim; d++) {
      const tail = this.pointAt(this.count - 1).from(d * this.dimStride);
      for (let i = numBuckets * BUCKET - this.count; i > 0; i--) tail[i] = tail[0];
    }

    this.numLevels = 0;
    for (let count = numBuckets; ; count = groupsOf(count, FANOUT)) {
      this.levels[this.numLevels].count = count;
      this.boundLevel(this.numLevels);
      this.numLevels++;
      if (count === 1 && this.numLevels > 1) break;
    }
    let diagonal = <T>0;
    for (let d = 0; d < this.dim; d++) {
      const box = this.boxAt(this.numLevels - 1, 0, d);
      const extent = <T>(box[FANOUT] - box[0]);
      diagonal = <T>(diagonal + extent * extent);
    }
    return diagonal < Infinity;
  }

  /** The low end is at [0], and the high end at [FANOUT]. */
  @inline boxAt(level: i32, entry: i32, d: i32): Slice<T> {
    const group = <i32>(<u32>entry / FANOUT);
    return changetype<Slice<T>>(this.levels[level].boxes).from(
      2 * FANOUT * (this.dim * group + d) + (entry & (FANOUT - 1)),
    );
  }

  @inline setQuery(point: Slice<T>, stride: i32): void {
    for (let d = 0; d < this.dim; d++) this.query[d] = v128.splat<T>(point[d * stride]);
  }

  /**
   * Writes the squared distances from the query to the FANOUT boxes under an entry. Rounding is monotonic and the
   * sum has the same order as for a point, so none is more than that computed for a point inside its box.
   */
  @inline measureBoxes(level: i32, entry: i32, out: Slice<T>): void {
    const query = this.query;
    const boxes = this.boxAt(level - 1, entry * FANOUT, 0);
    for (let i = 0; i < FANOUT; i += 64 / sizeof<T>()) {
      let first = v128.splat<T>(<T>0);
      let second = first;
      let third = first;
      let fourth = first;
      for (let d = 0, dim = this.dim, at = boxes.address(i); d < dim; d++, at += 2 * FANOUT * sizeof<T>()) {
        const from = query[d];
        const high = at + FANOUT * sizeof<T>();
        first = v128.add<T>(first, squaredGapToSpan<T>(from, v128.load(at), v128.load(high)));
        second = v128.add<T>(second, squaredGapToSpan<T>(from, v128.load(at, 16), v128.load(high, 16)));
        third = v128.add<T>(third, squaredGapToSpan<T>(from, v128.load(at, 32), v128.load(high, 32)));
        fourth = v128.add<T>(fourth, squaredGapToSpan<T>(from, v128.load(at, 48), v128.load(high, 48)));
      }
      storeLine(out.address(i), first, second, third, fourth);
    }
  }

  /** The squared distance from the query to one point. */
  distanceTo(point: Slice<T>, stride: i32): T {
    let sum = <T>0;
    for (let d = 0; d < this.dim; d++) {
      const gap = <T>(point[d * stride] - load<T>(this.query.address(d)));
      sum = <T>(sum + gap * gap);
    }
    return sum;
  }

  /** Writes the squared distance from the query to each point of a bucket. */
  measure(bucket: i32, out: Slice<T>): void {
    for (let i = 0; i < BUCKET; i += 64 / sizeof<T>()) this.measureLine(bucket * BUCKET + i, out.from(i));
  }

  /** The same for four vectors of points, side by side since each sum goes in dimension order and waits on itself. */
  @inline measureLine(position: i32, out: Slice<T>): void {
    const query = this.query;
    const step = <usize>this.dimStride * sizeof<T>();
    let first = v128.splat<T>(<T>0);
    let second = first;
    let third = first;
    let fourth = first;
    for (let d = 0, dim = this.dim, at = this.pointAt(position).address(0); d < dim; d++, at += step) {
      const from = query[d];
      first = v128.add<T>(first, squaredGap<T>(v128.load(at), from));
      second = v128.add<T>(second, squaredGap<T>(v128.load(at, 16), from));
      third = v128.add<T>(third, squaredGap<T>(v128.load(at, 32), from));
      fourth = v128.add<T>(fourth, squaredGap<T>(v128.load(at, 48), from));
    }
    storeLine(out.address(0), first, second, third, fourth);
  }

  /** Padding repeats the last box. */
  private boundLevel(level: i32): void {
    const count = this.levels[level].count;
    for (let entry = 0; entry < groupsOf(count, FANOUT) * FANOUT; entry++) {
      for (let d = 0; d < this.dim; d++) {
        const box = this.boxAt(level, entry, d);
        if (entry >= count) {
          box[0] = box[-1];
          box[FANOUT] = box[FANOUT - 1];
        } else if (level === 0) {
          const values = this.pointAt(entry * BUCKET).from(d * this.dimStride);
          bound<T>(values, values, BUCKET, box);
        } else {
          const children = this.boxAt(level - 1, entry * FANOUT, d);
          bound<T>(children, children.from(FANOUT), FANOUT, box);
        }
      }
    }
  }
}

function bound<T extends number>(lows: Slice<T>, highs: Slice<T>, count: i32, box: Slice<T>): void {
  let low = v128.load(lows.address(0));
  let high = v128.load(highs.address(0));
  for (let i = 0; i < count; i += 16 / sizeof<T>()) {
    low = v128.pmin<T>(low, v128.load(lows.address(i)));
    high = v128.pmax<T>(high, v128.load(highs.address(i)));
  }
  box[0] = <T>-v128.extract_lane<T>(spreadMax<T>(v128.neg<T>(low)), 0);
  box[FANOUT] = v128.extract_lane<T>(spreadMax<T>(high), 0);
}

/** An empty cloud with room for `capacity` points. It can be emptied and filled again. */
export function newCloud(capacity: i32, dim: i32, floatBytes: usize): Cloud<f32> {
  const cloud = record<Cloud<f32>>();
  const words = <f64>(floatBytes / 4);
  const numBuckets = capacity / BUCKET + 1;
  const size = numBuckets * BUCKET;
  cloud.capacity = capacity;
  cloud.dim = dim;
  cloud.coordinates = uninitialized<f32>(words * size * dim);
  // Sorting wants each dimension in one piece, while a scan of many dimensions wants each bucket in one.
  cloud.bucketStride = dim <= MOST_SORTED_DIMENSIONS ? BUCKET : BUCKET * dim;
  cloud.dimStride = dim <= MOST_SORTED_DIMENSIONS ? size : BUCKET;
  cloud.rows = uninitialized<i32>(size);
  cloud.distances = uninitialized<f32>(words * size);
  cloud.query = uninitialized<v128>(dim);
  cloud.levels = table<Level>(MOST_LEVELS + 1);
  for (let level = 0, count = numBuckets; level < MOST_LEVELS; level++) {
    const numEntries = groupsOf(count, FANOUT) * FANOUT;
    if (count > 0) cloud.levels[level].boxes = uninitialized<f32>(words * numEntries * dim * 2).address(0);
    cloud.levels[level + 1].first = cloud.levels[level].first + numEntries;
    // The tree ends with the first level above 0 that has one box.
    count = level > 0 && count === 1 ? 0 : numEntries / FANOUT;
  }
  return cloud;
}
