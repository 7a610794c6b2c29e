// Uniform permutations. Fisher and Yates's shuffle misses the cache at every swap in a large array, so items first
// go to buckets independently at random, and each bucket is then shuffled within the cache. That is still exactly
// uniform: Rao, "Generation of Random Permutations of Given Number of Elements" (1961).
import { Random } from "../core/random";
import { countsToStarts, fillAscending } from "../core/staging";
import { Ids, Slice, uninitialized, zeros } from "../engine/slice";

/** One random byte picks a bucket. */
const NUM_BUCKETS: i32 = 256;
/** Ids that are dealt at a time. */
const BLOCK: i32 = 2048;
/** Up to here, a whole range fits the L2 cache. */
const LARGEST_DIRECT: i32 = 1 << 17;

/** Permutes the ids from `offsets[g]` up to `offsets[g + 1]` within each group, and leaves the others in place. */
export function permutation(count: i32, offsets: Ids, numGroups: i32, seed: f64): Ids {
  const random = Random.seeded(seed);
  const out = uninitialized<i32>(count);
  fillAscending(out, offsets[0], 0);
  for (let group = 0; group < numGroups; group++) permuteRange(random, out, offsets[group], offsets[group + 1]);
  fillAscending(out.from(offsets[numGroups]), count - offsets[numGroups], offsets[numGroups]);
  return out;
}

/** Fills out[begin] to out[end - 1] with those ids in random order. It may overwrite the three after them. */
export function permuteRange(random: Random, out: Ids, begin: i32, end: i32): void {
  if (end - begin <= LARGEST_DIRECT) {
    fillAscending(out.from(begin), end - begin, begin);
    shuffle(random, out.from(begin), end - begin);
    return;
  }
  // The same random bytes are drawn twice, to count and then to place, in place of being stored.
  const cursors = zeros<i32>(NUM_BUCKETS);
  const buckets = uninitialized<u8>(BLOCK);
  const state = random.state;
  for (let first = begin; first < end; first += BLOCK) {
    random.fill(changetype<Slice<u32>>(buckets), BLOCK / 4);
    for (let i = 0, size = min(BLOCK, end - first); i < size; i++) cursors[buckets[i]] += 1;
  }
  countsToStarts(cursors, NUM_BUCKETS, begin);
  random.state = state;
  for (let first = begin; first < end; first += BLOCK) {
    random.fill(changetype<Slice<u32>>(buckets), BLOCK / 4);
    for (let i = 0, size = min(BLOCK, end - first); i < size; i++) {
      const cursor = cursors.from(buckets[i]);
      const at = cursor[0];
      cursor[0] = at + 1;
      out[at] = first + i;
    }
  }
  for (let bucket = 0; bucket < NUM_BUCKETS; bucket++) {
    shuffle(random, out.from(begin), cursors[bucket] - begin);
    begin = cursors[bucket];
  }
}

/** An item may swap with itself. Without that, only single cycles would come out. */
function shuffle(random: Random, items: Ids, count: i32): void {
  let bits: u64 = 0;
  for (let i = 1; i < count; i++) {
    bits = i & 1 ? random.bits() : bits >> 32;
    const other = random.scale(<u32>bits, i + 1);
    const item = items[i];
    items[i] = items[other];
    items[other] = item;
  }
}
