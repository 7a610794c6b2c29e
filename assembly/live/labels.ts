// What only a live graph does with a table of labels: it erases some, takes their bytes back, and knows whether all
// that are left are integers.
import { Ids, Slice, uninitialized } from "../engine/slice";
import { LabelBatch, LabelTable } from "../graph/labels";

const MINUS: u8 = 45;
const PLUS: u8 = 43;
const ZERO: u32 = 48;
/** Fewer erased bytes than this are not worth taking back. */
const FEWEST_ERASED_BYTES: f64 = 4096;

function isInteger(labels: LabelTable, id: i32): bool {
  const text = changetype<Slice<u8>>(labels.addressOf(id));
  const length = <i32>labels.lengthOf(id);
  const first = i32(length > 1 && (text[0] === MINUS || text[0] === PLUS));
  for (let i = first; i < length; i++) if (<u32>text[i] - ZERO > 9) return false;
  return length > 0;
}

function countIntegersFrom(labels: LabelTable, firstId: i32): void {
  for (let id = firstId; id < labels.count; id++) labels.numIntegers += i32(isInteger(labels, id));
}

export function reserveLabels(labels: LabelTable, count: i32, numBytes: f64): void {
  labels.reserve(count, numBytes);
}

/** Hands the table the text whose labels have been entered in it. It must have had none of its own. */
export function adoptLabelText(labels: LabelTable, text: Slice<u8>, numBytes: i32): void {
  labels.replacePieces(text.address(0), numBytes);
  countIntegersFrom(labels, 0);
}

/** Adds labels that are all new, and for which room has been reserved. */
export function addLabels(labels: LabelTable, batch: LabelBatch, offsets: Ids, text: Slice<u8>, count: i32): void {
  batch.begins = offsets;
  batch.ends = offsets.from(1);
  labels.find(batch, text, count, true);
  countIntegersFrom(labels, labels.count - count);
}

export function eraseLabel(labels: LabelTable, id: i32): void {
  labels.numIntegers -= i32(isInteger(labels, id));
  labels.erase(id);
}

/** Closes the text up over erased labels, once they are enough to pay for the pass. If this fails, nothing is lost. */
export function compactLabels(labels: LabelTable): void {
  if (labels.numErasedBytes < labels.numBytes / 2 + labels.numSlots + FEWEST_ERASED_BYTES) return;
  const text = uninitialized<u8>(labels.numBytes).address(0);
  let to = text;
  for (let place = 0; place < labels.numSlots; place++) to += labels.moveText(place, to);
  labels.replacePieces(text, <u32>(to - text));
}

/** The labels' text, one after another. `offsets` are from `labelOffsets`. */
export function joinLabels(labels: LabelTable, offsets: Ids): Slice<u8> {
  const text = uninitialized<u8>(offsets[labels.count]);
  for (let id = 0; id < labels.count; id++)
    if (labels.lengthOf(id) > 0) memory.copy(text.address(offsets[id]), labels.addressOf(id), labels.lengthOf(id));
  return text;
}
