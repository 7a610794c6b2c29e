// In many dimensions no box rules anything out, so every query meets every point. It first meets a copy rounded to
// 16-bit integers, whose dot products are several times cheaper and whose error is bounded. Only points that this
// cannot rule out are then measured. That is the filter of Weber, Schek and Blott's VA-file (1998).
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { BUCKET, Cloud, FANOUT, groupsOf } from "./cloud";

/** Queries that share one pass over the points. */
export const TILE: i32 = 4;
/** Points whose codes lie together: for each pair of dimensions, two vectors. */
const GROUP: i32 = 8;

@unmanaged
export class Sketch {
  dim: i32;
  /** Codes per unit of distance. */
  scale: f64;
  /** Small enough that no squared distance between codes overflows. */
  private largestCode: f64;
  private centre: Slice<f64>;
  /** The points with their padding. The tile's queries come after them. */
  private size: i32;
  private codes: Slice<i16>;
  private squaredNorms: Ids;
  private distances: Slice<f32>;

  static create(capacity: i32, dim: i32): Sketch {
    const sketch = record<Sketch>();
    const size = <f64>capacity + BUCKET + GROUP;
    sketch.dim = dim;
    sketch.largestCode = floor<f64>(sqrt<f64>(<f64>(1 << 29) / (dim + 1)));
    sketch.centre = uninitialized<f64>(dim);
    sketch.codes = uninitialized<i16>(size * (dim + 1));
    sketch.squaredNorms = uninitialized<i32>(size);
    sketch.distances = uninitialized<f32>(size * TILE);
    return sketch;
  }

  load<T extends number>(cloud: Cloud<T>): void {
    let widest: f64 = 0;
    for (let d = 0; d < this.dim; d++) {
      const box = cloud.boxAt(cloud.numLevels - 1, 0, d);
      const halfExtent = 0.5 * (<f64>box[FANOUT] - <f64>box[0]);
      this.centre[d] = <f64>box[0] + halfExtent;
      widest = max(widest, halfExtent);
    }
    this.scale = this.largestCode / max(widest, 1e-150);
    this.size = groupsOf(cloud.count, BUCKET) * BUCKET;
    for (let i = 0; i < this.size; i++) this.encode(i, cloud.pointAt(i).address(0), cloud.dimStride, sizeof<T>());
  }

  @inline setQuery<T extends number>(slot: i32, query: Slice<T>): void {
    this.encode(this.size + slot, query.address(0), 1, sizeof<T>());
  }

  /** By position: the squared distance from a query's codes, after `measureTile`. */
  @inline distancesFrom(slot: i32): Slice<f32> {
    return this.distances.from(slot * this.size);
  }

  /** No point whose squared distance is computed as `limit` or less has codes farther than this, squared. */
  codeLimit(limit: f64, smallestFloat: f64): f32 {
    // Each term of the computed sum may have been rounded down, or have underflowed.
    const distance = sqrt<f64>(limit + this.dim * smallestFloat) * (1 + this.dim * <f64>f32.EPSILON);
    const codes = distance * this.scale + this.error;
    return <f32>(codes * codes);
  }

  /** About the greatest squared distance that codes so far apart can stand for. */
  @inline distanceLimit(squaredCodes: f64): f64 {
    const distance = (sqrt<f64>(squaredCodes) + this.error) / this.scale;
    return distance * distance;
  }

  /** Rounding moves each of two points by half a code in each dimension. Clamping only brings them nearer. */
  @inline private get error(): f64 {
    return 1.01 * sqrt<f64>(this.dim);
  }

  @inline private codesOf(index: i32): Slice<i16> {
    return this.codes.from((index & -GROUP) * ((this.dim + 1) & -2) + 2 * (index & (GROUP - 1)));
  }

  private encode(index: i32, point: usize, stride: i32, floatBytes: usize): void {
    const codes = this.codesOf(index);
    let squaredNorm = 0;
    // An odd dimension out is paired with zero.
    codes[((this.dim - 1) & -2) * GROUP + 1] = 0;
    for (let d = 0; d < this.dim; d++, point += <usize>stride * floatBytes) {
      const value = floatBytes === 8 ? load<f64>(point) : <f64>load<f32>(point);
      const scaled = (value - this.centre[d]) * this.scale;
      const code = <i32>(
        nearest<f64>(abs<f64>(scaled) < this.largestCode ? scaled : copysign<f64>(this.largestCode, scaled))
      );
      codes[(d & -2) * GROUP + (d & 1)] = <i16>code;
      squaredNorm += code * code;
    }
    this.squaredNorms[index] = squaredNorm;
  }

  /** A matrix product of the tile's four queries with eight points at a time. */
  measureTile(): void {
    const queries = this.codesOf(this.size).address(0);
    const end = this.codesOf(this.size + GROUP).address(0);
    let at = this.codes.address(0);
    for (let position = 0; position < this.size; position += GROUP) {
      let a0 = i32x4.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      for (let from = queries; from !== end; from += 32, at += 32) {
        const first = v128.load(at);
        const second = v128.load(at, 16);
        const a = v128.load32_splat(from);
        a0 = i32x4.add(a0, i32x4.dot_i16x8_s(a, first));
        a1 = i32x4.add(a1, i32x4.dot_i16x8_s(a, second));
        const b = v128.load32_splat(from, 4);
        b0 = i32x4.add(b0, i32x4.dot_i16x8_s(b, first));
        b1 = i32x4.add(b1, i32x4.dot_i16x8_s(b, second));
        const c = v128.load32_splat(from, 8);
        c0 = i32x4.add(c0, i32x4.dot_i16x8_s(c, first));
        c1 = i32x4.add(c1, i32x4.dot_i16x8_s(c, second));
        const d = v128.load32_splat(from, 12);
        d0 = i32x4.add(d0, i32x4.dot_i16x8_s(d, first));
        d1 = i32x4.add(d1, i32x4.dot_i16x8_s(d, second));
      }
      this.storeDistances(0, position, a0, a1);
      this.storeDistances(1, position, b0, b1);
      this.storeDistances(2, position, c0, c1);
      this.storeDistances(3, position, d0, d1);
    }
  }

  @inline private storeDistances(slot: i32, position: i32, firstDots: v128, secondDots: v128): void {
    const norms = this.squaredNorms.address(position);
    const queryNorm = i32x4.splat(this.squaredNorms[this.size + slot]);
    const to = this.distancesFrom(slot).address(position);
    v128.store(to, squaredDistances(queryNorm, v128.load(norms), firstDots));
    v128.store(to, squaredDistances(queryNorm, v128.load(norms, 16), secondDots), 16);
  }
}

function squaredDistances(queryNorm: v128, norms: v128, dots: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.sub(i32x4.add(queryNorm, norms), i32x4.add(dots, dots)));
}
