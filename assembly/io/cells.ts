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

/** Up to eight digits at once, by Lemire's "Number Parsing at a Gigabyte per Second" (2021). NONE if any is no digit. */
function parseShort(digits: usize, length: i32): i32 {
  const values = (<u64>i64x2.extract_lane(v128.load(digits), 0) ^ 0x3030303030303030) << (64 - 8 * length);
  if (((values + 0x7676767676767676) | values) & 0x8080808080808080) return NONE;
  const pairs = (values * 10 + (values >> 8)) & 0x00ff00ff00ff00ff;
  const fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
  return <i32>(fours * 10000 + (fours >> 32));
}

/** The value of plain digits with no leading zero, if a node can have it as its id. Otherwise NONE. */
function parseIndex(text: Slice<u8>, begin: i32, length: i32): i32 {
  if (<u32>(length - 1) >= 10 || (length > 1 && text[begin] === ZERO)) return NONE;
  if (length <= 8) return inline.always(parseShort(text.address(begin), length));
  const high = parseShort(text.address(begin), length - 8);
  const low = parseShort(text.address(begin + length - 8), 8);
  const value = <i64>high * 100000000 + low;
  return (high | low) >= 0 && value < i32.MAX_VALUE ? <i32>value : NONE;
}

/** Writes each cell's index, or NONE. Those other cells move to the front of `cells`; it returns how many they are. */
export function parseIndexes(cells: LabelBatch, text: Slice<u8>, count: i32, out: Ids, otherRows: Ids): i32 {
  const begins = cells.begins;
  const ends = cells.ends;
  let numOthers = 0;
  for (let row = 0; row < count; row++) {
    const index = inline.always(parseIndex(text, begins[row], ends[row] - begins[row]));
    out[row] = index;
    if (index !== NONE) continue;
    begins[numOthers] = begins[row];
    ends[numOthers] = ends[row];
    otherRows[numOthers++] = row;
  }
  return numOthers;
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
