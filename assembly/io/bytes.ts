// The bytes that mean something in delimited text.
import { Ids, Slice } from "../engine/slice";

export const TAB: u8 = 9;
export const LF: u8 = 10;
export const CR: u8 = 13;
export const SPACE: u8 = 32;
export const QUOTE: u8 = 34;
export const HASH: u8 = 35;
export const PERCENT: u8 = 37;
export const LEFT_PARENTHESIS: u8 = 40;
export const RIGHT_PARENTHESIS: u8 = 41;
export const MINUS: u8 = 45;
export const DOT: u8 = 46;
export const SLASH: u8 = 47;
export const ZERO: u8 = 48;
export const BACKSLASH: u8 = 92;
export const LEFT_BRACE: u8 = 123;

/** From "0" to "z", so neither a space, a quote, a marker nor an opening of brackets that group. */
export function isPlainByte(byte: u8): bool {
  return <u32>byte - ZERO < 75;
}

/** A bit for each of 16 bytes, which is set for a line end or one of the two given. */
function matchBytes(address: usize, one: v128, other: v128): u32 {
  const bytes = v128.load(address);
  const lineEnds = v128.or(i8x16.eq(bytes, i8x16.splat(LF)), i8x16.eq(bytes, i8x16.splat(CR)));
  return i8x16.bitmask(v128.or(lineEnds, v128.or(i8x16.eq(bytes, one), i8x16.eq(bytes, other))));
}

/** The same for 64 bytes. */
export function matchBlock(text: Slice<u8>, at: i32, one: v128, other: v128): u64 {
  const low = inline.always(
    matchBytes(text.address(at), one, other) | (matchBytes(text.address(at + 16), one, other) << 16),
  );
  const high = inline.always(
    matchBytes(text.address(at + 32), one, other) | (matchBytes(text.address(at + 48), one, other) << 16),
  );
  return ((<u64>high) << 32) | low;
}

function withoutLowest(bits: u64): u64 {
  return bits & (bits - 1);
}

/**
 * Lists line ends and the two bytes given, as in Langdale and Lemire's "Parsing Gigabytes of JSON per Second" (2019).
 * Returns how many it found, up to the end of its last block. It may write twelve more.
 */
export function listStops(text: Slice<u8>, end: i32, one: u8, other: u8, out: Ids): i32 {
  let total = 0;
  for (let block = 0; block < end; block += 64) {
    let found = inline.always(matchBlock(text, block, i8x16.splat(one), i8x16.splat(other)));
    const count = <i32>popcnt(found);
    // So many are written whether they are there or not, which spares a branch that could not be predicted.
    for (let i = 0; i < max(count, 12); i += 4) {
      const second = withoutLowest(found);
      const third = withoutLowest(second);
      const fourth = withoutLowest(third);
      const to = out.from(total + i);
      to[0] = block + <i32>ctz(found);
      to[1] = block + <i32>ctz(second);
      to[2] = block + <i32>ctz(third);
      to[3] = block + <i32>ctz(fourth);
      found = withoutLowest(fourth);
    }
    total += count;
  }
  return total;
}

/** The first byte from `at` on that is a line end or one of the two given. There must be one. */
export function findByte(text: Slice<u8>, at: i32, one: u8, other: u8): i32 {
  while (true) {
    const found = inline.always(matchBytes(text.address(at), i8x16.splat(one), i8x16.splat(other)));
    if (found) return at + ctz(found);
    at += 16;
  }
}

/** Whether these bytes are one character that JavaScript's `trim` would remove. */
export function isWhiteSpace(text: Slice<u8>, at: i32, length: i32): bool {
  let bytes: u32 = 0;
  for (let i = 0; i < length; i++) bytes = (bytes << 8) | text[at + i];
  if (length === 1) return bytes === SPACE || bytes - TAB <= 4;
  if (length === 2) return bytes === 0xc2a0;
  if (bytes - 0xe28080 <= 10 || bytes - 0xe280a8 <= 1) return true;
  return bytes === 0xe19a80 || bytes === 0xe280af || bytes === 0xe2819f || bytes === 0xe38080 || bytes === 0xefbbbf;
}

export function isAscii(text: Slice<u8>, begin: i32, end: i32): bool {
  let all = i8x16.splat(0);
  for (; begin + 16 <= end; begin += 16) all = v128.or(all, v128.load(text.address(begin)));
  for (; begin < end; begin++) all = v128.or(all, i8x16.splat(text[begin]));
  return i8x16.bitmask(all) === 0;
}
