// Undoes the escapes of a cell in place. Each function returns the cell's new end.
import { Slice } from "../engine/slice";
import { BACKSLASH, CR, LF, QUOTE, TAB, ZERO } from "./bytes";

const LOWER_CASE: u8 = 32;
const CAPITAL_N: u8 = 78;
const SMALL_A: u8 = 97;
const SMALL_X: u8 = 120;

export function unescapeQuoted(text: Slice<u8>, begin: i32, end: i32, escaper: u8): i32 {
  let to = begin;
  for (let from = begin; from < end; from++, to++) {
    if (text[from] === escaper && (text[from + 1] === QUOTE || text[from + 1] === escaper)) from++;
    text[to] = text[from];
  }
  return to;
}

/** 16 for what is no hexadecimal digit. */
function digitOf(byte: u8): u32 {
  if (<u32>byte - ZERO < 10) return <u32>byte - ZERO;
  const letter = <u32>(byte | LOWER_CASE) - SMALL_A;
  return letter < 6 ? 10 + letter : 16;
}

/** What \b, \f, \n, \r, \t and \v stand for. Any other byte stands for itself. */
function controlOf(letter: u8): u8 {
  if (letter === 98) return 8;
  if (letter === 102) return 12;
  if (letter === 110) return LF;
  if (letter === 114) return CR;
  if (letter === 116) return TAB;
  return letter === 118 ? 11 : letter;
}

/** The text format of PostgreSQL's COPY. A null, which is \N, becomes an empty cell. */
export function unescapeCopyText(text: Slice<u8>, begin: i32, end: i32): i32 {
  if (end - begin === 2 && text[begin] === BACKSLASH && text[begin + 1] === CAPITAL_N) return begin;
  let to = begin;
  for (let from = begin; from < end; to++) {
    if (text[from] !== BACKSLASH) {
      text[to] = text[from++];
      continue;
    }
    // Up to two hexadecimal digits after an x, or three octal ones.
    const isHex = text[from + 1] === SMALL_X;
    const base: u32 = isHex ? 16 : 8;
    const first = from + 1 + i32(isHex);
    let at = first;
    let value: u32 = 0;
    for (; at < min(end, from + 4) && digitOf(text[at]) < base; at++) value = value * base + digitOf(text[at]);
    text[to] = at > first ? <u8>value : controlOf(text[from + 1]);
    from = at > first ? at : from + 2;
  }
  return to;
}
