// Vector helpers for both precisions. A line is four vectors: 16 of f32, or 8 of f64.
import { Slice } from "../engine/slice";

/** The greatest of a vector's lanes, in every lane. */
export function spreadMax<T extends number>(vector: v128): v128 {
  const halves = v128.pmax<T>(vector, v128.shuffle<i64>(vector, vector, 1, 0));
  return sizeof<T>() === 8 ? halves : v128.pmax<T>(halves, v128.shuffle<i32>(halves, halves, 1, 0, 3, 2));
}

export function maxOfFour<T extends number>(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.pmax<T>(v128.pmax<T>(a, b), v128.pmax<T>(c, d));
}

export function squaredGap<T extends number>(a: v128, b: v128): v128 {
  const gap = v128.sub<T>(a, b);
  return v128.mul<T>(gap, gap);
}

export function squaredGapToSpan<T extends number>(value: v128, low: v128, high: v128): v128 {
  return inline.always(squaredGap<T>(v128.pmin<T>(v128.pmax<T>(value, low), high), value));
}

export function storeLine(at: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(at, a);
  v128.store(at, b, 16);
  v128.store(at, c, 32);
  v128.store(at, d, 48);
}

/** A bit per lane of a comparison. */
export function laneBits<T extends number>(mask: v128): u64 {
  return <u64>(sizeof<T>() === 8 ? v128.bitmask<i64>(mask) : v128.bitmask<i32>(mask));
}

/** A bit per lane of four comparisons. */
function lineBits<T extends number>(a: v128, b: v128, c: v128, d: v128): u64 {
  if (sizeof<T>() === 8) return laneBits<T>(a) | (laneBits<T>(b) << 2) | (laneBits<T>(c) << 4) | (laneBits<T>(d) << 6);
  return <u64>i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}

/** Comparisons of up to 64 values, in whole lines, giving a bit for each. */
export class Which {
  @inline static equal<T extends number>(values: Slice<T>, count: i32, wanted: v128): u64 {
    let bits: u64 = 0;
    for (let i = 0; i < count; i += 64 / sizeof<T>()) {
      const at = values.address(i);
      const a = v128.eq<T>(v128.load(at), wanted);
      const b = v128.eq<T>(v128.load(at, 16), wanted);
      const c = v128.eq<T>(v128.load(at, 32), wanted);
      const d = v128.eq<T>(v128.load(at, 48), wanted);
      bits |= inline.always(lineBits<T>(a, b, c, d)) << i;
    }
    return bits;
  }

  @inline static below<T extends number>(values: Slice<T>, count: i32, limits: Slice<T>): u64 {
    let bits: u64 = 0;
    for (let i = 0; i < count; i += 64 / sizeof<T>()) {
      const at = values.address(i);
      const limit = limits.address(i);
      const a = v128.lt<T>(v128.load(at), v128.load(limit));
      const b = v128.lt<T>(v128.load(at, 16), v128.load(limit, 16));
      const c = v128.lt<T>(v128.load(at, 32), v128.load(limit, 32));
      const d = v128.lt<T>(v128.load(at, 48), v128.load(limit, 48));
      bits |= inline.always(lineBits<T>(a, b, c, d)) << i;
    }
    return bits;
  }

  @inline static atMost<T extends number>(values: Slice<T>, count: i32, limit: T): u64 {
    const limits = v128.splat<T>(limit);
    let bits: u64 = 0;
    for (let i = 0; i < count; i += 64 / sizeof<T>()) {
      const at = values.address(i);
      const a = v128.le<T>(v128.load(at), limits);
      const b = v128.le<T>(v128.load(at, 16), limits);
      const c = v128.le<T>(v128.load(at, 32), limits);
      const d = v128.le<T>(v128.load(at, 48), limits);
      bits |= inline.always(lineBits<T>(a, b, c, d)) << i;
    }
    return bits;
  }
}

/** The greatest of `count` values, in whole lines, in every lane. */
export function greatest<T extends number>(values: Slice<T>, count: i32): v128 {
  let most = v128.load(values.address(0));
  for (let i = 0; i < count; i += 64 / sizeof<T>()) {
    const at = values.address(i);
    most = v128.pmax<T>(most, maxOfFour<T>(v128.load(at), v128.load(at, 16), v128.load(at, 32), v128.load(at, 48)));
  }
  return spreadMax<T>(most);
}

export function isFinitePoint<T extends number>(point: Slice<T>, dim: i32): bool {
  for (let d = 0; d < dim; d++) if (!isFinite<T>(point[d])) return false;
  return true;
}
