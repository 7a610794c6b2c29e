// Builds compressed columns by a stable counting sort in two steps. Scattering edges straight to their columns
// would miss the cache on every write, so they go first to a few hundred buckets of adjacent columns, and each
// bucket is then sorted within the cache. Meanwhile an entry is one word, whose halves lie in the two result arrays,
// so the sort needs little memory beyond the result and one bucket:
//
//   high bits | payload | value | column within the bucket | low bits
//
// Without payloads, an entry is only the low half.

import { countsToStarts } from "../core/staging";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { NONE } from "./graph";

/** Enough buckets for one to fit the L2 cache, and few enough for their open pages to fit the TLB. */
const BUCKET_BITS: i32 = 9;
/** This many are still quicker than payloads that nobody reads. */
const MOST_BUCKET_BITS: i32 = 12;
/** Entries wait in a small queue per bucket, to be written whole cache lines at a time. */
const LONGEST_QUEUE_BITS: i32 = 7;
const ALL_QUEUES_BITS: i32 = 17;

function bitsFor(count: i32): i32 {
  return 32 - clz<i32>(max(count, 1) - 1);
}

/** Call `count` for every entry, `startPlacing`, `place` for every entry with `flush` after each tag, and `finish`. */
@unmanaged
export class ColumnSort {
  /** Of the entries being placed. */
  tag: i32;
  private numColumns: i32;
  /** A bucket holds 2^shift columns. */
  private shift: i32;
  private valueBits: i32;
  private numBuckets: i32;
  private cursors: Ids;
  private queues: Slice<u64>;
  private queueBits: i32;
  /** By bucket: the next free place in `queues`. */
  private tails: Ids;
  private offsets: Ids;
  private values: Ids;
  // Both are optional.
  private payloads: Ids;
  private tags: Slice<u16>;

  static needsPayloads(numColumns: i32, valueLimit: i32): bool {
    return bitsFor(valueLimit) + bitsFor(numColumns) - MOST_BUCKET_BITS > 32;
  }

  /** `payloadLimit` is NONE if there are no payloads. */
  static create(numColumns: i32, valueLimit: i32, payloadLimit: i32): ColumnSort {
    const sort = record<ColumnSort>();
    sort.numColumns = numColumns;
    sort.valueBits = bitsFor(valueLimit);
    const bitsLeft = (payloadLimit === NONE ? 32 : 64 - bitsFor(payloadLimit)) - sort.valueBits;
    sort.shift = min(max(bitsFor(numColumns) - BUCKET_BITS, 0), bitsLeft);
    sort.numBuckets = (numColumns + (1 << sort.shift) - 1) >>> sort.shift;
    sort.cursors = zeros<i32>(sort.numBuckets);
    sort.queueBits = min(max(ALL_QUEUES_BITS - bitsFor(sort.numBuckets), 0), LONGEST_QUEUE_BITS);
    sort.queues = uninitialized<u64>(sort.numBuckets << sort.queueBits);
    sort.tails = uninitialized<i32>(sort.numBuckets);
    return sort;
  }

  @inline countOne(column: i32): void {
    this.cursors[column >>> this.shift] += 1;
  }

  count(columns: Ids, columnStart: i32, count: i32): void {
    const cursors = this.cursors;
    const shift = this.shift;
    for (let i = 0; i < count; i++) {
      const cursor = cursors.from((columnStart + columns[i]) >>> shift);
      cursor[0] += 1;
    }
  }

  startPlacing(offsets: Ids, values: Ids, payloads: Ids, tags: Slice<u16>): void {
    this.offsets = offsets;
    this.values = values;
    this.payloads = payloads;
    this.tags = tags;
    countsToStarts(this.cursors, this.numBuckets, 0);
    for (let bucket = 0; bucket < this.numBuckets; bucket++) this.tails[bucket] = bucket << this.queueBits;
  }

  /** Places `count` entries, each a column and a value counted from the given starts, with consecutive payloads. */
  place(columns: Ids, columnStart: i32, values: Ids, valueStart: i32, count: i32, firstPayload: i32): void {
    const shift = this.shift;
    const mask = (1 << shift) - 1;
    const queueMask = (1 << this.queueBits) - 1;
    const queues = this.queues;
    const tails = this.tails;
    const step = u64(1) << (this.valueBits + shift);
    let base = <u64>firstPayload * step + ((<u64>valueStart) << shift);
    for (let i = 0; i < count; i++, base += step) {
      const column = columnStart + columns[i];
      const tail = tails[column >>> shift];
      tails[column >>> shift] = tail + 1;
      queues[tail] = (base + ((<u64>values[i]) << shift)) | <u32>(column & mask);
      if ((tail & queueMask) === queueMask) this.drain(column >>> shift);
    }
  }

  /** Places entries of one value and no payloads. They are small enough to need no queues. */
  placeBare(columns: Ids, columnStart: i32, value: i32, count: i32): void {
    const shift = this.shift;
    const cursors = this.cursors;
    const entries = this.values;
    for (let i = 0; i < count; i++) {
      const column = columnStart + columns[i];
      const cursor = cursors.from(column >>> shift);
      const at = cursor[0];
      cursor[0] = at + 1;
      entries[at] = (value << shift) | (column & ((1 << shift) - 1));
    }
  }

  @inline placeOne(column: i32, value: i32, payload: i32): void {
    const shift = this.shift;
    const tail = this.tails[column >>> shift];
    const queueMask = (1 << this.queueBits) - 1;
    this.tails[column >>> shift] = tail + 1;
    this.queues[tail] =
      ((((<u64>payload) << this.valueBits) | <u32>value) << shift) | <u32>(column & ((1 << shift) - 1));
    if ((tail & queueMask) === queueMask) this.drain(column >>> shift);
  }

  flush(): void {
    for (let bucket = 0; bucket < this.numBuckets; bucket++) this.drain(bucket);
  }

  finish(): void {
    const ends = this.cursors;
    let largest = 0;
    for (let bucket = 0; bucket < this.numBuckets; bucket++) {
      largest = max(largest, ends[bucket] - (bucket > 0 ? ends[bucket - 1] : 0));
    }
    this.offsets[0] = 0;
    const sorted = uninitialized<u64>(largest);
    const tags = uninitialized<u16>(this.tags.exists ? largest : 0);
    for (let bucket = 0; bucket < this.numBuckets; bucket++) this.sortBucket(bucket, sorted, tags);
  }

  private drain(bucket: i32): void {
    const head = bucket << this.queueBits;
    const count = this.tails[bucket] - head;
    const at = this.cursors[bucket];
    this.tails[bucket] = head;
    this.cursors[bucket] = at + count;
    unzip(this.queues.from(head), count, 0, 32, this.values.from(at), this.payloads.from(at));
    if (this.tags.exists) for (let i = 0; i < count; i++) this.tags[at + i] = <u16>this.tag;
  }

  private sortBucket(bucket: i32, sorted: Slice<u64>, sortedTags: Slice<u16>): void {
    const shift = this.shift;
    const mask = (1 << shift) - 1;
    const firstColumn = bucket << shift;
    const numColumns = min(1 << shift, this.numColumns - firstColumn);
    const begin = this.offsets[firstColumn];
    const size = this.cursors[bucket] - begin;
    const lows = this.values.from(begin);
    const highs = this.payloads.from(begin);
    const tags = this.tags.from(begin);

    // Each column's cursor ends up at the start of the next, which is just what `offsets` needs there.
    const cursors = this.offsets.from(firstColumn + 1);
    cursors.clear(numColumns);
    for (let i = 0; i < size; i++) {
      const cursor = cursors.from(lows[i] & mask);
      cursor[0] += 1;
    }
    countsToStarts(cursors, numColumns, begin);
    if (!this.payloads.exists) {
      changetype<Ids>(sorted).copyFrom(lows, size);
      scatterBare(changetype<Ids>(sorted), size, shift, cursors, this.values);
      return;
    }
    const byPosition = sorted.from(-begin);
    if (this.tags.exists) {
      for (let i = 0; i < size; i++)
        sortedTags[ColumnSort.move(lows, highs, i, mask, cursors, byPosition) - begin] = tags[i];
      tags.copyFrom(sortedTags, size);
    } else {
      scatter(lows, highs, size, mask, cursors, byPosition);
    }
    unzip(sorted, size, shift, this.valueBits, lows, highs);
  }

  /** Copies an entry to its column, and returns its position there. */
  @inline static move(lows: Ids, highs: Ids, i: i32, mask: i32, cursors: Ids, out: Slice<u64>): i32 {
    const low = lows[i];
    const cursor = cursors.from(low & mask);
    const at = cursor[0];
    cursor[0] = at + 1;
    out[at] = ((<u64>highs[i]) << 32) | <u32>low;
    return at;
  }
}

// These loops wait on their stores. In functions of their own, V8 adds none to spill registers.

function scatter(lows: Ids, highs: Ids, count: i32, mask: i32, cursors: Ids, out: Slice<u64>): void {
  for (let i = 0; i < count; i++) ColumnSort.move(lows, highs, i, mask, cursors, out);
}

function scatterBare(entries: Ids, count: i32, shift: i32, cursors: Ids, values: Ids): void {
  for (let i = 0; i < count; i++) {
    const entry = entries[i];
    const cursor = cursors.from(entry & ((1 << shift) - 1));
    const at = cursor[0];
    cursor[0] = at + 1;
    values[at] = entry >>> shift;
  }
}

/** Splits each word, less its lowest `shift` bits, into the next `bits` bits and the rest. */
function unzip(words: Slice<u64>, count: i32, shift: i32, bits: i32, lows: Ids, highs: Ids): void {
  const mask = <i32>((u64(1) << bits) - 1);
  for (let i = 0; i < (count & ~3); i += 4) {
    const first = i64x2.shr_u(v128.load(words.address(i)), shift);
    const second = i64x2.shr_u(v128.load(words.address(i), 16), shift);
    v128.store(lows.address(i), v128.and(v128.shuffle<i32>(first, second, 0, 2, 4, 6), i32x4.splat(mask)));
    v128.store(highs.address(i), v128.shuffle<i32>(i64x2.shr_u(first, bits), i64x2.shr_u(second, bits), 0, 2, 4, 6));
  }
  for (let i = count & ~3; i < count; i++) {
    lows[i] = <i32>(words[i] >> shift) & mask;
    highs[i] = <i32>((words[i] >> shift) >> bits);
  }
}
