// Floyd's algorithm, from Bentley and Floyd, "A Sample of Brilliance" (1987).

import { Ids, Slice } from "../engine/slice";
import { Bitset } from "./bitset";
import { Random } from "./random";
import { fillAscending } from "./staging";

/** Few enough picks that they seldom share their low six bits. */
const MOST_FILTERED: i32 = 16;

/**
 * Writes a uniform subset of `wanted` of the integers in [begin, end), or all of them if there are no more, and
 * returns its size. `taken` is empty before and after. It may write three more.
 */
export function pickSubset(random: Random, taken: Bitset, begin: i32, end: i32, wanted: i32, out: Ids): i32 {
  const size = end - begin;
  if (size <= wanted) {
    fillAscending(out, size, begin);
    return size;
  }
  if (size <= 64 || wanted <= MOST_FILTERED) inline.always(pickFew(random, begin, size, wanted, out));
  else pickMany(random, taken, begin, size, wanted, changetype<Slice<u32>>(out));
  return wanted;
}

function pickMany(random: Random, taken: Bitset, begin: i32, size: i32, wanted: i32, out: Slice<u32>): void {
  random.fill(out, wanted);
  for (let i = 0, last = size - wanted; i < wanted; i++, last++) {
    const drawn = random.scale(out[i], last + 1);
    const chosen = select<i32>(last, drawn, taken.at(drawn));
    taken.add(chosen);
    out[i] = begin + chosen;
  }
  for (let i = 0; i < wanted; i++) taken.clearAround(out[i] - begin);
}

/** The same steps with the set in a register, modulo 64. In a larger range, a hit there is checked against the picks. */
function pickFew(random: Random, begin: i32, size: i32, wanted: i32, out: Ids): void {
  const isLarge = i32(size > 64);
  let taken: u64 = 0;
  let bits: u64 = 0;
  for (let i = 0, last = size - wanted; i < wanted; i++, last++) {
    bits = i & 1 ? bits >> 32 : random.bits();
    const drawn = random.scale(<u32>bits, last + 1);
    let isTaken = <i32>(taken >> drawn) & 1;
    if (isTaken & isLarge) {
      isTaken = 0;
      for (let earlier = 0; earlier < i; earlier++) isTaken |= i32(out[earlier] === begin + drawn);
    }
    const chosen = select<i32>(last, drawn, isTaken);
    taken |= u64(1) << chosen;
    out[i] = begin + chosen;
  }
}
