// Finds labels by their UTF-8 bytes, in an open-addressing table of ids. Labels come in batches, so that the cache misses
// of one lookup overlap with those of the others. A short label lies in its slot, and so costs one miss and not two, as in
// Neumann and Freitag's "Umbra: A Disk-Based System with In-Memory Performance" (2020).
import { Random } from "../core/random";
import { discard } from "../core/staging";
import { release } from "../engine/host";
import { List, list, Table, table } from "../engine/list";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { Graph, NONE } from "./graph";

/** Labels whose slots and text fit the L1 cache together. */
const BLOCK: i32 = 128;
const SLOTS_PER_LABEL: f64 = 2;
const LONGEST_INLINE: u32 = 11;
/** Set in every hash, and so never in the last word of an inline label, whose top byte is its length. */
const HASH_MARK: u32 = 0x80000000;
const FIRST_CAPACITY: i32 = 64;
/** A growing table keeps its text in pieces, so that growing moves none. Each is as long as all before it, up to this. */
const LONGEST_PIECE: f64 = 4194304;

/** Labels to look up: label i is the bytes of some text from `begins[i]` up to `ends[i]`. */
@unmanaged
export class LabelBatch {
  begins: Ids;
  ends: Ids;
  /** The result: each label's id. */
  ids: Ids;
  hashes: Slice<u32>;
}

@unmanaged
class Slot {
  // An inline label's bytes and length take the place of these three.
  text: usize;
  length: u32;
  hash: u32;
  /** The label's id plus one, or 0 if the slot is empty. */
  entry: i32;
}

@unmanaged
export class LabelTable {
  count: i32;
  /** Ids that have no label now. */
  numErased: i32;
  // Only a growing table uses the next seven fields.
  /** The length of all its labels, and of the erased ones that its pieces still have room for. */
  numBytes: f64;
  numErasedBytes: f64;
  /** A live graph counts its labels that are integers here. */
  numIntegers: i32;
  /** Each piece's first address and length. */
  pieces: List<u32>;
  /** Each label's first address and length, by id. */
  spans: Slice<u32>;
  private numSpans: i32;
  private roomInPiece: u32;

  numSlots: i32;
  private slots: Table<Slot>;
  /** How many labels the slots are for. */
  private capacity: i32;
  private seed: u64;

  /** For labels that lie elsewhere, and are given to `enter`. */
  static fixed(capacity: i32, seed: f64): LabelTable {
    const labels = record<LabelTable>();
    labels.seed = Random.mix(<u64>seed);
    labels.makeSlots(capacity);
    return labels;
  }

  /** A table that keeps a copy of each label that `find` adds. */
  static growing(seed: f64): LabelTable {
    const labels = LabelTable.fixed(FIRST_CAPACITY, seed);
    labels.spans = uninitialized<u32>(2 * FIRST_CAPACITY);
    labels.numSpans = FIRST_CAPACITY;
    labels.pieces = list<u32>();
    return labels;
  }

  /** Writes each label's id. One that is missing gets NONE or, with `addsMissing`, the next id. */
  find(batch: LabelBatch, text: Slice<u8>, count: i32, addsMissing: bool): void {
    for (let first = 0; first < count; first += BLOCK) {
      const last = min(first + BLOCK, count);
      this.fetchSlots(batch, text, first, last);
      for (let i = first; i < last; i++) {
        const label = text.address(batch.begins[i]);
        const length = <u32>(batch.ends[i] - batch.begins[i]);
        const slot = this.search(batch.hashes[i], label, length);
        batch.ids[i] =
          slot.entry === 0 && addsMissing ? this.add(slot, batch.hashes[i], label, length) : slot.entry - 1;
      }
    }
  }

  /** Gives a type's labels the next ids. Returns the id of the first that repeats an earlier one, or NONE. */
  enter(graph: Graph, type: i32, batch: LabelBatch, text: Slice<u8>, count: i32): i32 {
    for (let i = 0; i < count; i++) {
      if (i % BLOCK === 0) this.fetchSlots(batch, text, i, min(i + BLOCK, count));
      const label = text.address(batch.begins[i]);
      const length = <u32>(batch.ends[i] - batch.begins[i]);
      const isRemoved = graph.isRemoved(graph.types[type].start + this.count);
      if (this.spans.exists) this.setSpan(this.count, label, isRemoved ? 0 : length);
      if (isRemoved) {
        this.count++;
        this.numErased++;
        continue;
      }
      const slot = this.search(batch.hashes[i], label, length);
      if (slot.entry !== 0) return this.count;
      this.numBytes += length;
      this.occupy(slot, batch.hashes[i], label, length);
    }
    return NONE;
  }

  /** Erases a label from a growing table. Its id is not used again. */
  erase(id: i32): void {
    const label = this.addressOf(id);
    const length = this.lengthOf(id);
    let gap = this.homeOf(this.hashOf(label, length));
    while (this.slots[gap].entry !== id + 1) gap = this.after(gap);
    // A later label moves into the gap if a search for it would pass there: Knuth, TAOCP 6.4, Algorithm R.
    for (let place = this.after(gap); this.slots[place].entry !== 0; place = this.after(place)) {
      const home = this.homeOfSlot(this.slots[place]);
      if (gap < place ? home > gap && home <= place : home > gap || home <= place) continue;
      v128.store(changetype<usize>(this.slots[gap]), v128.load(changetype<usize>(this.slots[place])));
      gap = place;
    }
    v128.store(changetype<usize>(this.slots[gap]), i32x4.splat(0));
    memory.fill(label, 0, length);
    this.numBytes -= length;
    this.numErasedBytes += length;
    this.numErased++;
    this.setSpan(id, label, 0);
  }

  /** Copies the label in a slot, if any, to where it is to lie from now on. Returns its length. */
  moveText(place: i32, to: usize): u32 {
    const slot = this.slots[place];
    if (slot.entry === 0) return 0;
    const length = this.lengthOf(slot.entry - 1);
    memory.copy(to, this.addressOf(slot.entry - 1), length);
    this.setSpan(slot.entry - 1, to, length);
    if (length > LONGEST_INLINE) slot.text = to;
    return length;
  }

  /** Gives the pieces back, now that all labels lie in this one. The table must have had a piece. */
  replacePieces(text: usize, length: u32): void {
    const pieces = this.pieces;
    for (let i = 0; i < pieces.length; i += 2) release(pieces.data[i]);
    pieces.data[0] = <u32>text;
    pieces.data[1] = length;
    pieces.length = 2;
    this.roomInPiece = 0;
    this.numErasedBytes = 0;
  }

  /** Afterwards, `find` can add so many labels to a growing table without allocating. If this fails, nothing is lost. */
  reserve(count: i32, numBytes: f64): void {
    this.makeRoom(count);
    if (numBytes >= this.roomInPiece) this.startPiece(numBytes);
  }

  @inline private setSpan(id: i32, label: usize, length: u32): void {
    this.spans[2 * id] = <u32>label;
    this.spans[2 * id + 1] = length;
  }

  @inline addressOf(id: i32): usize {
    return this.spans[2 * id];
  }

  @inline lengthOf(id: i32): u32 {
    return this.spans[2 * id + 1];
  }

  /** Where each label would begin if all labels were joined, and then `numBytes`. */
  offsets(): Ids {
    const offsets = uninitialized<i32>(<f64>this.count + 1);
    offsets[0] = 0;
    for (let id = 0; id < this.count; id++) offsets[id + 1] = offsets[id] + this.lengthOf(id);
    return offsets;
  }

  /** Hashes the labels, and brings their first slots into the cache, and then the text of any that is not inline. */
  private fetchSlots(batch: LabelBatch, text: Slice<u8>, first: i32, last: i32): void {
    const slots = this.slots;
    const places = batch.ids;
    let longest: u32 = 0;
    for (let i = first; i < last; i++) {
      const label = text.address(batch.begins[i]);
      const length = <u32>(batch.ends[i] - batch.begins[i]);
      const hash = this.hashOf(label, length);
      batch.hashes[i] = hash;
      places[i] = this.homeOf(hash);
      longest = max(longest, length);
    }
    let sum = 0;
    for (let i = first; i < last; i++) sum += slots[places[i]].entry;
    if (longest > LONGEST_INLINE) {
      for (let i = first; i < last; i++) {
        let place = places[i];
        while (slots[place].entry !== 0 && slots[place].hash !== batch.hashes[i]) place = this.after(place);
        places[i] = slots[place].entry !== 0 ? <i32>slots[place].text : <i32>changetype<usize>(slots[place]);
      }
      for (let i = first; i < last; i++) {
        const stored = <usize>places[i];
        sum += load<u8>(stored);
      }
    }
    discard(sum);
  }

  @inline private hashOf(label: usize, length: u32): u32 {
    let hash = this.seed + length;
    for (let at: u32 = 0; at < length; at += 16) {
      const words = inline.always(loadUpTo(label + at, length - at));
      hash = Random.mix(Random.mix(hash ^ i64x2.extract_lane(words, 0)) ^ i64x2.extract_lane(words, 1));
    }
    return <u32>(hash >> 32) | HASH_MARK;
  }

  @inline private homeOf(hash: u32): i32 {
    return <i32>((<u64>(hash << 1) * <u64>this.numSlots) >> 32);
  }

  @inline private after(place: i32): i32 {
    return select<i32>(0, place + 1, place + 1 === this.numSlots);
  }

  /** The label's slot, or the empty one where it would go. */
  @inline private search(hash: u32, label: usize, length: u32): Slot {
    const inlined = inline.always(inlineForm(label, length));
    let place = this.homeOf(hash);
    let slot = this.slots[place];
    while (slot.entry !== 0) {
      const address = changetype<usize>(slot);
      const stored = slot.text;
      if (length <= LONGEST_INLINE) {
        if ((i32x4.bitmask(i32x4.eq(v128.load(address), inlined)) & 0b111) === 0b111) break;
      } else if (slot.hash === hash && slot.length === length && areEqual(stored, label, length)) break;
      place = this.after(place);
      slot = this.slots[place];
    }
    return slot;
  }

  private occupy(slot: Slot, hash: u32, text: usize, length: u32): void {
    if (length <= LONGEST_INLINE) {
      v128.store(changetype<usize>(slot), inlineForm(text, length));
    } else {
      slot.text = text;
      slot.length = length;
      slot.hash = hash;
    }
    this.count++;
    slot.entry = this.count;
  }

  private add(slot: Slot, hash: u32, label: usize, length: u32): i32 {
    const pieces = this.pieces;
    if (length >= this.roomInPiece) this.startPiece(length);
    const piece = pieces.data.from(pieces.length - 2);
    const copy = piece[0] + piece[1];
    memory.copy(copy, label, length);
    piece[1] += length;
    this.roomInPiece -= length;
    this.numBytes += length;
    const id = this.count;
    this.setSpan(id, copy, length);
    this.occupy(slot, hash, copy, length);
    this.makeRoom(0);
    return id;
  }

  private startPiece(leastBytes: f64): void {
    const room = max(leastBytes + 1, min(this.numBytes + 1024, LONGEST_PIECE));
    this.pieces.reserve(2);
    this.pieces.push(<u32>uninitialized<u8>(room).address(0));
    this.pieces.push(0);
    this.roomInPiece = <u32>room;
  }

  private homeOfSlot(slot: Slot): i32 {
    return this.homeOf(slot.hash & HASH_MARK ? slot.hash : this.hashOf(changetype<usize>(slot), slot.hash >> 24));
  }

  /** For so many more labels, and one. Spans go by id, but erased labels need no slots. */
  @inline private makeRoom(count: i32): void {
    const numLabels = this.count - this.numErased;
    if (count >= this.numSpans - this.count) this.growSpans(max(2 * this.numSpans, this.count + count + 1));
    if (count >= this.capacity - numLabels) this.growSlots(max(2 * this.capacity, numLabels + count + 1));
  }

  private growSpans(numSpans: i32): void {
    const spans = uninitialized<u32>(2 * <f64>numSpans);
    spans.copyFrom(this.spans, 2 * this.count);
    release(this.spans.address(0));
    this.spans = spans;
    this.numSpans = numSpans;
  }

  private growSlots(capacity: i32): void {
    const old = this.slots;
    const numOld = this.numSlots;
    this.makeSlots(capacity);
    for (let i = 0; i < numOld; i++) {
      if (old[i].entry === 0) continue;
      let place = this.homeOfSlot(old[i]);
      while (this.slots[place].entry !== 0) place = this.after(place);
      v128.store(changetype<usize>(this.slots[place]), v128.load(changetype<usize>(old[i])));
    }
    release(changetype<usize>(old));
  }

  private makeSlots(capacity: i32): void {
    const numSlots = <i32>(SLOTS_PER_LABEL * capacity) + 1;
    this.slots = table<Slot>(numSlots);
    this.numSlots = numSlots;
    this.capacity = capacity;
  }
}

/** The first `length` of the 16 bytes at an address, and zeros. */
function loadUpTo(address: usize, length: u32): v128 {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return v128.and(v128.load(address), i8x16.lt_s(lanes, i8x16.splat(<i8>min<u32>(length, 16))));
}

function inlineForm(label: usize, length: u32): v128 {
  return i8x16.replace_lane(inline.always(loadUpTo(label, length)), 11, <i8>length);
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

export function allocateStoredLabels(count: i32, seed: f64): LabelTable {
  return LabelTable.fixed(count, seed);
}

/** Enters the next `count` of the labels that a graph stores. */
export function enterStoredLabels(
  graph: Graph,
  type: i32,
  labels: LabelTable,
  batch: LabelBatch,
  offsets: Ids,
  text: Slice<u8>,
  count: i32,
): i32 {
  batch.begins = offsets.from(labels.count);
  batch.ends = batch.begins.from(1);
  return labels.enter(graph, type, batch, text, count);
}

export function findLabels(
  labels: LabelTable,
  batch: LabelBatch,
  text: Slice<u8>,
  count: i32,
  addsMissing: bool,
): void {
  labels.find(batch, text, count, addsMissing);
}

export function labelOffsets(labels: LabelTable): Ids {
  return labels.offsets();
}
