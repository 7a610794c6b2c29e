// XXH64 with seed 0, by Yann Collet's "xxHash fast digest algorithm" specification. A saved graph's length is a
// multiple of 8, so the steps for a shorter tail are left out.
import { Slice, uninitialized } from "../engine/slice";

const PRIME_1: u64 = 0x9e3779b185ebca87;
const PRIME_2: u64 = 0xc2b2ae3d27d4eb4f;
const PRIME_3: u64 = 0x165667b19e3779f9;
const PRIME_4: u64 = 0x85ebca77c2b2ae63;
const PRIME_5: u64 = 0x27d4eb2f165667c5;

function round(lane: u64, word: u64): u64 {
  return rotl<u64>(lane + word * PRIME_2, 31) * PRIME_1;
}

function merge(hash: u64, lane: u64): u64 {
  return (hash ^ round(0, lane)) * PRIME_1 + PRIME_4;
}

/** See engine/stretch.ts. */
const WORDS_PER_STRETCH: i32 = 1 << 13;

/** Feeds whole stripes of four words to the four lanes. */
function absorbStretch(lanes: Slice<u64>, words: Slice<u64>, count: i32): void {
  let a = lanes[0];
  let b = lanes[1];
  let c = lanes[2];
  let d = lanes[3];
  for (let i = 0; i < count; i += 4) {
    a = round(a, words[i]);
    b = round(b, words[i + 1]);
    c = round(c, words[i + 2]);
    d = round(d, words[i + 3]);
  }
  lanes[0] = a;
  lanes[1] = b;
  lanes[2] = c;
  lanes[3] = d;
}

export function checksum(words: Slice<u64>, count: i32): u64 {
  return checksumWith(uninitialized<u64>(4), words, count);
}

/** `lanes` is room for four words. */
export function checksumWith(lanes: Slice<u64>, words: Slice<u64>, count: i32): u64 {
  let hash = PRIME_5;
  let i = count & ~3;
  if (count >= 4) {
    lanes[0] = PRIME_1 + PRIME_2;
    lanes[1] = PRIME_2;
    lanes[2] = 0;
    lanes[3] = 0 - PRIME_1;
    for (let first = 0; first < i; first += WORDS_PER_STRETCH)
      absorbStretch(lanes, words.from(first), min(WORDS_PER_STRETCH, i - first));
    hash = rotl<u64>(lanes[0], 1) + rotl<u64>(lanes[1], 7) + rotl<u64>(lanes[2], 12) + rotl<u64>(lanes[3], 18);
    for (let lane = 0; lane < 4; lane++) hash = merge(hash, lanes[lane]);
  }
  hash += 8 * <u64>count;
  for (; i < count; i++) hash = rotl<u64>(hash ^ round(0, words[i]), 27) * PRIME_1 + PRIME_4;
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  return hash ^ (hash >> 32);
}
