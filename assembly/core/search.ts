import { Ids } from "../engine/slice";

/** The first index in [begin, end) whose value is at least `wanted`, or `end`. The values ascend. */
export function lowerBound(values: Ids, begin: i32, end: i32, wanted: i32): i32 {
  let size = end - begin;
  while (size > 1) {
    const half = size >> 1;
    begin += half & -i32(values[begin + half - 1] < wanted);
    size -= half;
  }
  return size > 0 ? begin + i32(values[begin] < wanted) : begin;
}

/** The first index in [begin, end) whose value is `wanted`, or `end`. The values are in any order. */
export function indexOf(values: Ids, begin: i32, end: i32, wanted: i32): i32 {
  for (const four = i32x4.splat(wanted); begin < end; begin += 4) {
    const matches = i32x4.bitmask(i32x4.eq(v128.load(values.address(begin)), four));
    if (matches !== 0) return min(begin + ctz(matches), end);
  }
  return end;
}
