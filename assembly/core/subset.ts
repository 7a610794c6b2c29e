// Floyd's algorithm, from Bentley and Floyd, "A Sample of Brilliance" (1987).
import { Bitset } from "./bitset";
import { Random } from "./random";
import { Ids } from "./slice";
import { fillAscending } from "./staging";

/**
 * Writes a uniform subset of `wanted` of the integers in [begin, end), or all of them if there are no more, and
 * returns its size. `taken` is empty before and after.
 */
export function pickSubset(random: Random, taken: Bitset, begin: i32, end: i32, wanted: i32, out: Ids): i32 {
  const size = end - begin;
  if (size <= wanted) {
    fillAscending(out, size, begin);
    return size;
  }
  for (let i = 0; i < wanted; i++) {
    const last = size - wanted + i;
    const drawn = random.below(last + 1);
    const chosen = select<i32>(last, drawn, taken.at(drawn));
    taken.add(chosen);
    out[i] = begin + chosen;
  }
  for (let i = 0; i < wanted; i++) taken.clearAround(out[i] - begin);
  return wanted;
}
