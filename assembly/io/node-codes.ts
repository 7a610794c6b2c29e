// While files are read, each node has a code: an integer that could be an id is its own, and any other text has the
// complement of its place in a label table. If the integers turn out to be labels too, the codes are numbered afterwards.
import { List, list } from "../engine/list";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { NONE } from "../graph/graph";
import { LabelBatch, LabelTable } from "../graph/labels";
import { MINUS, ZERO } from "./bytes";

const MOST_DIGITS: i32 = 10;

/** What a batch of cells held. A word is a label that is no integer. */
@unmanaged
export class LabelTally {
  numWords: i32;
  numNewWords: i32;
  // Rows, or NONE.
  firstWord: i32;
  firstEmpty: i32;
}

function isInteger(text: Slice<u8>, begin: i32, end: i32): bool {
  let at = begin + i32(end - begin > 1 && text[begin] === MINUS);
  while (at < end && <u32>text[at] - ZERO <= 9) at++;
  return at === end;
}

/** Gives the cells their codes, at their `rows` in `codes`. */
export function codeLabels(
  table: LabelTable,
  cells: LabelBatch,
  text: Slice<u8>,
  count: i32,
  rows: Ids,
  codes: Ids,
  tally: LabelTally,
): void {
  let nextNew = table.count;
  table.find(cells, text, count, true);
  let numWords = 0;
  let numNewWords = 0;
  tally.firstWord = tally.firstEmpty = NONE;
  for (let i = 0; i < count; i++) {
    const isWord = !isInteger(text, cells.begins[i], cells.ends[i]);
    const isNew = cells.ids[i] === nextNew;
    codes[rows[i]] = ~cells.ids[i];
    if (isWord && tally.firstWord === NONE) tally.firstWord = rows[i];
    if (cells.begins[i] === cells.ends[i] && tally.firstEmpty === NONE) tally.firstEmpty = rows[i];
    nextNew += i32(isNew);
    numWords += i32(isWord);
    numNewWords += i32(isWord) & i32(isNew);
  }
  tally.numWords = numWords;
  tally.numNewWords = numNewWords;
}

/** Numbers codes as first seen. Both tables hold an id plus one, so that 0 is a code not yet seen. */
@unmanaged
export class Numbering {
  /** By id. */
  codes: List<i32>;
  table: LabelTable;
  byLabel: List<i32>;
  /** For the integers below `numSmall`. Larger ones are spelt out, and join the labels. */
  byInteger: Ids;
  numSmall: i32;
  // For spelling one chunk.
  cells: LabelBatch;
  rows: Ids;
  text: Slice<u8>;

  labelLargeIntegers(codes: Ids, count: i32): void {
    const cells = this.cells;
    let numLarge = 0;
    for (let i = 0, at = 0; i < count; i++) {
      if (codes[i] < this.numSmall) continue;
      cells.begins[numLarge] = at;
      at += spell(codes[i], this.text.from(at));
      cells.ends[numLarge] = at;
      this.rows[numLarge++] = i;
    }
    this.table.find(cells, this.text, numLarge, true);
    for (let i = 0; i < numLarge; i++) codes[this.rows[i]] = ~cells.ids[i];
    this.byLabel.extendTo(this.table.count);
  }

  @inline idOf(code: i32): i32 {
    const entry = code < 0 ? this.byLabel.data.from(~code) : this.byInteger.from(code);
    if (entry[0] === 0) {
      this.codes.push(code);
      entry[0] = this.codes.length;
    }
    return entry[0] - 1;
  }
}

function countDigits(value: i32): i32 {
  let count = 1;
  for (; value >= 10; value /= 10) count++;
  return count;
}

/** Returns the number of digits. */
function spell(value: i32, out: Slice<u8>): i32 {
  const length = countDigits(value);
  for (let at = length - 1; at >= 0; at--, value /= 10) out[at] = ZERO + <u8>(value % 10);
  return length;
}

export function createNumbering(table: LabelTable, numSmall: i32, cells: LabelBatch, chunkSize: i32): Numbering {
  const numbering = record<Numbering>();
  numbering.codes = list<i32>();
  numbering.table = table;
  numbering.byLabel = list<i32>();
  numbering.byInteger = zeros<i32>(numSmall);
  numbering.numSmall = numSmall;
  numbering.cells = cells;
  numbering.rows = uninitialized<i32>(chunkSize);
  numbering.text = uninitialized<u8>(MOST_DIGITS * chunkSize);
  return numbering;
}

/** Turns codes into ids, edge by edge. An end whose numbering is absent is left as it is. */
export function numberEnds(sources: Numbering, src: Ids, targets: Numbering, dst: Ids, count: i32): void {
  const hasSources = changetype<usize>(sources) !== 0;
  const hasTargets = changetype<usize>(targets) !== 0;
  if (hasSources) sources.labelLargeIntegers(src, count);
  if (hasTargets) targets.labelLargeIntegers(dst, count);
  for (let i = 0; i < count; i++) {
    if (hasSources) src[i] = sources.idOf(src[i]);
    if (hasTargets) dst[i] = targets.idOf(dst[i]);
  }
}

/** Writes where each id's label begins, and then where the last ends. Returns that, which may be too large to write. */
export function measureLabels(numbering: Numbering, offsets: Ids): f64 {
  let total: i64 = 0;
  offsets[0] = 0;
  for (let id = 0; id < numbering.codes.length; id++) {
    const code = numbering.codes.data[id];
    total += code < 0 ? <i64>numbering.table.lengthOf(~code) : countDigits(code);
    offsets[id + 1] = <i32>total;
  }
  return <f64>total;
}

export function spellLabels(numbering: Numbering, offsets: Ids, text: Slice<u8>): void {
  for (let id = 0; id < numbering.codes.length; id++) {
    const code = numbering.codes.data[id];
    if (code >= 0) spell(code, text.from(offsets[id]));
    else memory.copy(text.address(offsets[id]), numbering.table.addressOf(~code), offsets[id + 1] - offsets[id]);
  }
}
