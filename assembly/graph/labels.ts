// Finds labels by their UTF-8 bytes, in an open-addressing table of ids. Labels come in batches, so that the three cache
// misses of a lookup (the slot, the label's bounds and its text) overlap with those of the others.
import { Random } from "../core/random";
import { discard, prefetch } from "../core/staging";
import { release } from "../engine/host";
import { List, list } from "../engine/list";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { NONE } from "./graph";

/** Labels whose slots, bounds and text fit the L1 cache together. */
const BLOCK: i32 = 128;
const SLOTS_PER_LABEL: f64 = 2;
const FIRST_CAPACITY: i32 = 64;
/** A growing table keeps its text in pieces, which never move. Each is as long as all before it, up to this. */
const LONGEST_PIECE: f64 = 4194304;

/** Labels to look up: label i is the bytes of some text from `begins[i]` up to `ends[i]`. */
@unmanaged
export class LabelBatch {
  begins: Ids;
  ends: Ids;
  /** The result. */
  ids: Ids;
  hashes: Slice<u32>;
  /** For one block. */
  places: Ids;
}

@unmanaged
export class LabelTable {
  count: i32;
  /** Of a growing table: the length of all its labels, and each piece's first address and length. */
  numBytes: f64;
  pieces: List<u32>;

  /** Label i lies from `text + bounds[i << boundsShift]` up to `text` plus the next bound. */
  private text: usize;
  private bounds: Slice<u32>;
  private boundsShift: i32;
  /** A label's hash in the high half, and its id plus one in the low half. 0 is empty. */
  private slots: Slice<u64>;
  private numSlots: i32;
  private capacity: i32;
  private roomInPiece: u32;
  private seed: u64;

  /** An empty table for the labels that a graph stores. */
  static over(offsets: Ids, text: Slice<u8>, capacity: i32, seed: f64): LabelTable {
    const table = record<LabelTable>();
    table.text = text.address(0);
    table.bounds = changetype<Slice<u32>>(offsets);
    table.seed = Random.mix(<u64>seed);
    table.makeSlots(capacity);
    return table;
  }

  /** An empty table that keeps a copy of each label added. */
  static growing(seed: f64): LabelTable {
    const bounds = uninitialized<i32>(2 * FIRST_CAPACITY);
    const table = LabelTable.over(bounds, changetype<Slice<u8>>(0), FIRST_CAPACITY, seed);
    table.boundsShift = 1;
    table.pieces = list<u32>();
    return table;
  }

  /** Writes each label's id. One that is missing gets NONE or, with `addsMissing`, the next id. */
  find(batch: LabelBatch, text: Slice<u8>, count: i32, addsMissing: bool): void {
    for (let first = 0; first < count; first += BLOCK) {
      const last = min(first + BLOCK, count);
      this.fetchSlots(batch, text, first, last);
      this.fetchLikelyIds(batch, first, last);
      for (let i = first; i < last; i++) {
        const label = text.address(batch.begins[i]);
        const length = <u32>(batch.ends[i] - batch.begins[i]);
        if (batch.ids[i] !== NONE && this.spells(batch.ids[i], label, length)) continue;
        const slot = this.slotOf(batch.hashes[i], label, length);
        const id = <i32>this.slots[slot] - 1;
        batch.ids[i] = id === NONE && addsMissing ? this.add(slot, batch.hashes[i], label, length) : id;
      }
    }
  }

  /** Enters the next `count` stored labels. Returns the first that repeats an earlier one, or NONE. */
  enterStored(batch: LabelBatch, count: i32): i32 {
    const text = changetype<Slice<u8>>(this.text);
    batch.begins = changetype<Ids>(this.bounds).from(this.count);
    batch.ends = batch.begins.from(1);
    for (let i = 0; i < count; i++) {
      if (i % BLOCK === 0) this.fetchSlots(batch, text, i, min(i + BLOCK, count));
      const slot = this.slotOf(batch.hashes[i], text.address(batch.begins[i]), batch.ends[i] - batch.begins[i]);
      if (this.slots[slot] !== 0) return this.count;
      this.occupy(slot, batch.hashes[i]);
    }
    return NONE;
  }

  /** Where each label would begin if the pieces were joined, and then `numBytes`. */
  offsets(): Ids {
    const offsets = uninitialized<i32>(<f64>this.count + 1);
    offsets[0] = 0;
    for (let id = 0; id < this.count; id++) offsets[id + 1] = offsets[id] + this.lengthOf(id);
    return offsets;
  }

  private fetchSlots(batch: LabelBatch, text: Slice<u8>, first: i32, last: i32): void {
    for (let i = first; i < last; i++) {
      batch.hashes[i] = hashBytes(text.address(batch.begins[i]), batch.ends[i] - batch.begins[i], this.seed);
      batch.ids[i] = this.homeOf(batch.hashes[i]);
    }
    prefetch(changetype<Slice<i64>>(this.slots), batch.ids.from(first), last - first);
  }

  /** Finds the first id that has each label's hash, and brings its bounds and its text into the cache. */
  private fetchLikelyIds(batch: LabelBatch, first: i32, last: i32): void {
    const places = batch.places;
    let count = 0;
    for (let i = first; i < last; i++) {
      const id = <i32>this.slots[this.nextCandidate(batch.ids[i], batch.hashes[i])] - 1;
      batch.ids[i] = id;
      places[count] = id << this.boundsShift;
      count += i32(id !== NONE);
    }
    prefetch(changetype<Ids>(this.bounds), places, count);
    let sum = i32x4.splat(0);
    for (let i = 0; i < count; i++) sum = v128.xor(sum, v128.load(this.text + this.bounds[places[i]]));
    discard(i32x4.bitmask(sum));
  }

  @inline private homeOf(hash: u32): i32 {
    return <i32>((<u64>hash * <u64>this.numSlots) >> 32);
  }

  /** The first slot from `slot` on that is empty or has this hash. */
  @inline private nextCandidate(slot: i32, hash: u32): i32 {
    while (this.slots[slot] !== 0 && <u32>(this.slots[slot] >> 32) !== hash) slot = this.after(slot);
    return slot;
  }

  @inline private after(slot: i32): i32 {
    return select<i32>(0, slot + 1, slot + 1 === this.numSlots);
  }

  @inline addressOf(id: i32): usize {
    return this.text + this.bounds[id << this.boundsShift];
  }

  @inline lengthOf(id: i32): u32 {
    return this.bounds[(id << this.boundsShift) + 1] - this.bounds[id << this.boundsShift];
  }

  @inline private spells(id: i32, label: usize, length: u32): bool {
    return this.lengthOf(id) === length && inline.always(areEqual(this.addressOf(id), label, length));
  }

  /** The label's slot, or the empty one where it would go. */
  @inline private slotOf(hash: u32, label: usize, length: u32): i32 {
    let slot = this.nextCandidate(this.homeOf(hash), hash);
    for (; this.slots[slot] !== 0; slot = this.nextCandidate(this.after(slot), hash)) {
      if (this.spells(<i32>this.slots[slot] - 1, label, length)) break;
    }
    return slot;
  }

  @inline private occupy(slot: i32, hash: u32): void {
    this.count++;
    this.slots[slot] = ((<u64>hash) << 32) | <u64>this.count;
  }

  private add(slot: i32, hash: u32, label: usize, length: u32): i32 {
    const pieces = this.pieces;
    if (length >= this.roomInPiece) {
      this.roomInPiece = <u32>max(<f64>length + 1, min(this.numBytes + 1024, LONGEST_PIECE));
      pieces.push(<u32>uninitialized<u8>(this.roomInPiece).address(0));
      pieces.push(0);
    }
    const piece = pieces.data.from(pieces.length - 2);
    const copy = piece[0] + piece[1];
    memory.copy(copy, label, length);
    piece[1] += length;
    this.roomInPiece -= length;
    this.numBytes += length;
    const id = this.count;
    this.bounds[2 * id] = copy;
    this.bounds[2 * id + 1] = copy + length;
    this.occupy(slot, hash);
    if (this.count === this.capacity) this.grow();
    return id;
  }

  private grow(): void {
    const bounds = uninitialized<u32>(4 * <f64>this.capacity);
    bounds.copyFrom(this.bounds, 2 * this.count);
    release(this.bounds.address(0));
    this.bounds = bounds;

    const old = this.slots;
    const numOld = this.numSlots;
    this.makeSlots(2 * this.capacity);
    for (let i = 0; i < numOld; i++) {
      if (old[i] === 0) continue;
      let slot = this.homeOf(<u32>(old[i] >> 32));
      while (this.slots[slot] !== 0) slot = this.after(slot);
      this.slots[slot] = old[i];
    }
    release(old.address(0));
  }

  private makeSlots(capacity: i32): void {
    this.capacity = capacity;
    this.numSlots = <i32>(SLOTS_PER_LABEL * capacity) + 1;
    this.slots = zeros<u64>(this.numSlots);
  }
}

/** The first `length` of the 16 bytes at an address, and zeros. */
function loadUpTo(address: usize, length: u32): v128 {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return v128.and(v128.load(address), i8x16.lt_s(lanes, i8x16.splat(<i8>min<u32>(length, 16))));
}

function hashBytes(bytes: usize, length: u32, seed: u64): u32 {
  let hash = seed + length;
  for (let at: u32 = 0; at < length; at += 16) {
    const words = inline.always(loadUpTo(bytes + at, length - at));
    hash = Random.mix(Random.mix(hash ^ i64x2.extract_lane(words, 0)) ^ i64x2.extract_lane(words, 1));
  }
  return <u32>(hash >> 32);
}

function areEqual(bytes: usize, others: usize, length: u32): bool {
  let differences = i32x4.splat(0);
  for (let at: u32 = 0; at < length; at += 16) {
    const words = inline.always(loadUpTo(bytes + at, length - at));
    differences = v128.or(differences, v128.xor(words, inline.always(loadUpTo(others + at, length - at))));
  }
  return !v128.any_true(differences);
}

export function createLabelBatch(capacity: i32): LabelBatch {
  const batch = record<LabelBatch>();
  batch.begins = uninitialized<i32>(capacity);
  batch.ends = uninitialized<i32>(capacity);
  batch.ids = uninitialized<i32>(capacity);
  batch.hashes = uninitialized<u32>(capacity);
  batch.places = uninitialized<i32>(min(capacity, BLOCK));
  return batch;
}

/** For labels that were joined by one character each: turns `ends` from UTF-16 lengths into bytes, and sets `begins`. */
export function splitJoinedLabels(batch: LabelBatch, text: Slice<u8>, count: i32, isAscii: bool): void {
  for (let i = 0, at = 0; i < count; i++, at++) {
    batch.begins[i] = at;
    if (isAscii) at += batch.ends[i];
    else {
      for (let unitsLeft = batch.ends[i]; unitsLeft > 0; ) {
        const numBytes = max(1, clz<i32>(~((<i32>text[at]) << 24)));
        at += numBytes;
        unitsLeft -= numBytes === 4 ? 2 : 1;
      }
    }
    batch.ends[i] = at;
  }
}

export function createLabelTable(seed: f64): LabelTable {
  return LabelTable.growing(seed);
}

export function allocateStoredLabels(offsets: Ids, text: Slice<u8>, count: i32, seed: f64): LabelTable {
  return LabelTable.over(offsets, text, count, seed);
}

export function enterStoredLabels(table: LabelTable, batch: LabelBatch, count: i32): i32 {
  return table.enterStored(batch, count);
}

export function findLabels(table: LabelTable, batch: LabelBatch, text: Slice<u8>, count: i32, addsMissing: bool): void {
  table.find(batch, text, count, addsMissing);
}

export function labelOffsets(table: LabelTable): Ids {
  return table.offsets();
}
