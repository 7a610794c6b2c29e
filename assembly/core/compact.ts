// Filtering four items at a time, with no branch on any of them.
import { Ids } from "../engine/slice";

/** For each set of up to four lanes, their numbers packed to the front. */
const LANE_LISTS: usize = memory.data<u8>([
  0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 2, 0, 0, 0, 1, 2, 0, 3, 0, 0, 0, 0, 3, 0,
  0, 1, 3, 0, 0, 0, 1, 3, 0, 2, 3, 0, 0, 0, 2, 3, 0, 1, 2, 3, 0, 0, 1, 2, 3,
]);

export class Compact {
  /** Writes `first` plus the number of each of four bits that is set, and returns how many. It always writes four. */
  @inline static list(bits: i32, first: i32, out: Ids): i32 {
    const numbers = i32x4.extend_low_i16x8_u(v128.load8x8_u(LANE_LISTS + 4 * bits));
    v128.store(out.address(0), i32x4.add(i32x4.splat(first), numbers));
    return popcnt<i32>(bits);
  }
}
