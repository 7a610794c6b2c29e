// Reads the cells that are written in the usual way, and lists the others, which the host reads with more care.
import { Ids, Slice } from "../engine/slice";
import { NONE } from "../graph/graph";
import { LabelBatch } from "../graph/labels";
import { MINUS, ZERO } from "./bytes";

/** Up to this many digits, the digits and the power of ten are both exact, so their quotient is rounded rightly. */
const EXACT_DIGITS: i32 = 15;
const POWERS_OF_TEN: usize = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
]);

// Vectors are loaded from memory, since V8 builds a literal one anew at each use.
const ZEROS: usize = memory.data<u64>([0x3030303030303030, 0x3030303030303030]);
const NINES: usize = memory.data<u64>([0x0909090909090909, 0x0909090909090909]);
const PLACES: usize = memory.data<u8>([8, 7, 6, 5, 4, 3, 2, 1, 8, 7, 6, 5, 4, 3, 2, 1]);
const FIRST_TWO: usize = memory.data<u8>([0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 4, 4, 4, 4, 4, 4]);
const LAST_TWO: usize = memory.data<u8>([8, 8, 8, 8, 8, 8, 8, 8, 12, 12, 12, 12, 12, 12, 12, 12]);
const TENS: usize = memory.data<u8>([1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10]);
const HUNDREDS: usize = memory.data<i16>([100, 1, 100, 1, 100, 1, 100, 1]);
const TEN_THOUSANDS: usize = memory.data<i16>([10000, 1, 10000, 1, 10000, 1, 10000, 1]);

/** The value of plain digits with no leading zero, if a node can have it as its id. Otherwise NONE. */
function parseIndex(text: Slice<u8>, begin: i32, end: i32): i32 {
  const length = end - begin;
  if (<u32>(length - 1) >= 10 || (length > 1 && text[begin] === ZERO)) return NONE;
  let value: i64 = 0;
  for (let at = begin; at < end; at++) {
    const digit = <u32>text[at] - ZERO;
    if (digit > 9) return NONE;
    value = 10 * value + digit;
  }
  return value < i32.MAX_VALUE ? <i32>value : NONE;
}

/** The digits of two cells, eight bytes each and aligned right. A zero in front becomes no digit. */
function loadDigits(text: Slice<u8>, ends: Ids, lengths: v128): v128 {
  const first = text.address(ends[0]) - 8;
  const second = text.address(ends[1]) - 8;
  const digits = v128.xor(v128.load64_lane(second, v128.load64_zero(first), 1), v128.load(ZEROS));
  const places = v128.load(PLACES);
  const leadingZeros = v128.and(i8x16.eq(places, lengths), i8x16.eq(digits, i8x16.splat(0)));
  return v128.or(v128.and(digits, i8x16.le_s(places, lengths)), leadingZeros);
}

/** Joins digits into numbers of four, by Lemire's "Number Parsing at a Gigabyte per Second" (2021). */
function joinDigits(digits: v128): v128 {
  const pairs = i16x8.shr_u(i16x8.mul(digits, v128.load(TENS)), 8);
  return i32x4.dot_i16x8_s(pairs, v128.load(HUNDREDS));
}

/** Writes the indexes of four cells of up to eight digits, or returns false. */
function parseFour(text: Slice<u8>, begins: Ids, ends: Ids, out: Ids): bool {
  const lengths = i32x4.sub(v128.load(ends.address(0)), v128.load(begins.address(0)));
  if (v128.any_true(i32x4.shr_u(i32x4.add(lengths, i32x4.splat(-1)), 3))) return false;
  const low = inline.always(loadDigits(text, ends, i8x16.swizzle(lengths, v128.load(FIRST_TWO))));
  const high = inline.always(loadDigits(text, ends.from(2), i8x16.swizzle(lengths, v128.load(LAST_TWO))));
  if (v128.any_true(i8x16.sub_sat_u(i8x16.max_u(low, high), v128.load(NINES)))) return false;
  const fours = inline.always(i16x8.narrow_i32x4_s(joinDigits(low), joinDigits(high)));
  v128.store(out.address(0), i32x4.dot_i16x8_s(fours, v128.load(TEN_THOUSANDS)));
  return true;
}

/** Writes each cell's index, or NONE. Those other cells move to the front of `cells`; it returns how many they are. */
export function parseIndexes(cells: LabelBatch, text: Slice<u8>, count: i32, out: Ids, otherRows: Ids): i32 {
  const begins = cells.begins;
  const ends = cells.ends;
  let numOthers = 0;
  for (let first = 0; first < count; first += 4) {
    if (first + 4 <= count && inline.always(parseFour(text, begins.from(first), ends.from(first), out.from(first))))
      continue;
    for (let row = first; row < min(first + 4, count); row++) {
      const index = inline.always(parseIndex(text, begins[row], ends[row]));
      out[row] = index;
      if (index !== NONE) continue;
      begins[numOthers] = begins[row];
      ends[numOthers] = ends[row];
      otherRows[numOthers++] = row;
    }
  }
  return numOthers;
}

/** Or NONE, if all are negative. */
export function largestOf(ids: Ids, count: i32): i32 {
  let lanes = i32x4.splat(NONE);
  for (let i = 0; i < (count & ~3); i += 4) lanes = i32x4.max_s(lanes, v128.load(ids.address(i)));
  lanes = i32x4.max_s(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  let largest = max(i32x4.extract_lane(lanes, 0), i32x4.extract_lane(lanes, 1));
  for (let i = count & ~3; i < count; i++) largest = max(largest, ids[i]);
  return largest;
}

/** Writes each cell's value, with NaN for an empty one. It lists those that it cannot read, and returns how many. */
export function parseNumbers(
  cells: LabelBatch,
  text: Slice<u8>,
  count: i32,
  decimalMark: i32,
  out: Slice<f64>,
  otherRows: Ids,
): i32 {
  let numOthers = 0;
  for (let row = 0; row < count; row++) {
    const end = cells.ends[row];
    let at = cells.begins[row];
    out[row] = NaN;
    if (at === end) continue;
    const isNegative = text[at] === MINUS;
    let value: i64 = 0;
    let numDigits = 0;
    let numWhole = NONE;
    for (at += i32(isNegative); at < end; at++) {
      const digit = <u32>text[at] - ZERO;
      if (digit <= 9) {
        value = 10 * value + digit;
        numDigits++;
      } else if (<i32>text[at] === decimalMark && numWhole === NONE) numWhole = numDigits;
      else break;
    }
    if (at < end || numDigits === 0 || numDigits > EXACT_DIGITS) {
      otherRows[numOthers++] = row;
    } else {
      const size = <f64>value / load<f64>(POWERS_OF_TEN + 8 * (numWhole === NONE ? 0 : numDigits - numWhole));
      out[row] = isNegative ? -size : size;
    }
  }
  return numOthers;
}
