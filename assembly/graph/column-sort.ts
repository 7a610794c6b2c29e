// Builds compressed columns by a stable counting sort in two steps. Scattering edges straight to their columns
// would miss the cache on every write, so they go first to a few hundred buckets of adjacent columns, and each
// bucket is then sorted within the cache. Meanwhile an edge's column within its bucket rides in the spare low
// bits of its value, so the sort needs no memory beyond the result and one bucket.
import { Ids, record, Slice, uninitialized, zeros } from "../core/slice";
import { countsToStarts } from "../core/staging";

/** Enough buckets for one to fit the L2 cache, and few enough for their open pages to fit the TLB. */
const BUCKET_BITS: i32 = 9;

function bitsFor(count: i32): i32 {
  return 32 - clz<i32>(max(count, 1) - 1);
}

/** Call `count` for every entry, `startPlacing`, `place` for every entry, and `finish`. */
@unmanaged
export class ColumnSort {
  numColumns: i32;
  /** A bucket holds 2^shift columns. */
  shift: i32;
  numBuckets: i32;
  cursors: Ids;
  offsets: Ids;
  values: Ids;
  payloads: Ids;
  /** Optional. */
  tags: Slice<u16>;

  static create(
    numColumns: i32,
    valueLimit: i32,
    offsets: Ids,
    values: Ids,
    payloads: Ids,
    tags: Slice<u16>,
  ): ColumnSort {
    const sort = record<ColumnSort>();
    sort.numColumns = numColumns;
    sort.shift = min(max(bitsFor(numColumns) - BUCKET_BITS, 0), 32 - bitsFor(valueLimit));
    sort.numBuckets = (numColumns + (1 << sort.shift) - 1) >>> sort.shift;
    sort.cursors = zeros<i32>(sort.numBuckets);
    sort.offsets = offsets;
    sort.values = values;
    sort.payloads = payloads;
    sort.tags = tags;
    return sort;
  }

  @inline count(column: i32): void {
    this.cursors[column >>> this.shift] += 1;
  }

  startPlacing(): void {
    countsToStarts(this.cursors, this.numBuckets, 0);
  }

  @inline place(column: i32, value: i32, payload: i32, tag: i32): void {
    const shift = this.shift;
    const cursor = this.cursors.from(column >>> shift);
    const at = cursor[0];
    cursor[0] = at + 1;
    this.values[at] = (value << shift) | (column & ((1 << shift) - 1));
    this.payloads[at] = payload;
    if (this.tags.exists) this.tags[at] = <u16>tag;
  }

  finish(): void {
    const ends = this.cursors;
    let largest = 0;
    for (let bucket = 0; bucket < this.numBuckets; bucket++) {
      largest = max(largest, ends[bucket] - (bucket > 0 ? ends[bucket - 1] : 0));
    }
    this.offsets[0] = 0;
    if (this.shift === 0) {
      this.offsets.from(1).copyFrom(ends, this.numColumns);
      return;
    }
    const values = uninitialized<i32>(largest);
    const payloads = uninitialized<i32>(largest);
    const tags = uninitialized<u16>(this.tags.exists ? largest : 0);
    for (let bucket = 0; bucket < this.numBuckets; bucket++) this.sortBucket(bucket, values, payloads, tags);
  }

  private sortBucket(bucket: i32, valuesCopy: Ids, payloadsCopy: Ids, tagsCopy: Slice<u16>): void {
    const shift = this.shift;
    const mask = (1 << shift) - 1;
    const values = this.values;
    const payloads = this.payloads;
    const tags = this.tags;
    const firstColumn = bucket << shift;
    const numColumns = min(1 << shift, this.numColumns - firstColumn);
    const begin = this.offsets[firstColumn];
    const size = this.cursors[bucket] - begin;
    valuesCopy.copyFrom(values.from(begin), size);
    payloadsCopy.copyFrom(payloads.from(begin), size);
    if (tags.exists) tagsCopy.copyFrom(tags.from(begin), size);

    // Each column's cursor ends up at the start of the next, which is just what `offsets` needs there.
    const cursors = this.offsets.from(firstColumn + 1);
    cursors.clear(numColumns);
    for (let i = 0; i < size; i++) cursors[valuesCopy[i] & mask] += 1;
    countsToStarts(cursors, numColumns, begin);
    for (let i = 0; i < size; i++) {
      const packed = valuesCopy[i];
      const at = cursors[packed & mask];
      cursors[packed & mask] = at + 1;
      values[at] = packed >>> shift;
      payloads[at] = payloadsCopy[i];
      if (tags.exists) tags[at] = tagsCopy[i];
    }
  }
}
