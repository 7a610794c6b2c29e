// Keeps the k smallest of the (key, tie) pairs that a search meets. A heap or a sorted list would mispredict a branch
// for nearly every pair. So pairs are only appended, thinned now and then by bisecting for a cutoff, and ranked at the
// end by counting, four comparisons at a time. Keys are floats that are not negative, and so are ordered like their bits.
import { Ranking } from "../core/ranking";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { BUCKET } from "./cloud";
import { storeLine } from "./vectors";

/** Counting is quadratic, so more pairs than this go through a heap. */
const MOST_COUNTED: i32 = 256;
/** So do pairs that tie with more than about twice this many others, since insertion is quadratic too. */
const MOST_TIES_EACH: i32 = 12;
const MOST_BISECTIONS: i32 = 12;

@unmanaged
export class Candidates {
  k: i32;
  length: i32;
  /** No pair after this one can be among the k. The key is given as its bits. */
  private lastKey: i64;
  private lastTie: i64;
  /** A key's bits, and then its tie. */
  private pairs: Slice<v128>;
  /** The top half of each key, which orders nearly all pairs. */
  private roughKeys: Ids;
  private ranks: Ids;
  /** Trades places with `pairs`. */
  private sorted: Slice<v128>;
  private heap: Ranking;

  /** For any k up to `mostWanted`, among `mostOffered` pairs. */
  static create(mostWanted: i32, mostOffered: i32): Candidates {
    const candidates = record<Candidates>();
    const capacity = min<f64>(2 * <f64>mostWanted + 8, mostOffered) + BUCKET + 16;
    candidates.pairs = uninitialized<v128>(capacity);
    candidates.roughKeys = uninitialized<i32>(capacity);
    candidates.ranks = uninitialized<i32>(MOST_COUNTED);
    candidates.sorted = uninitialized<v128>(capacity);
    candidates.heap = Ranking.create();
    return candidates;
  }

  @inline reset(k: i32, cutoff: f64): void {
    this.k = k;
    this.length = 0;
    this.lastKey = reinterpret<i64>(cutoff);
    this.lastTie = i64.MAX_VALUE;
  }

  /** No greater key can be among the k. */
  @inline get cutoff(): f64 {
    return reinterpret<f64>(this.lastKey);
  }

  @inline admits(key: f64, tie: i64): i32 {
    const bits = reinterpret<i64>(key);
    return i32(bits < this.lastKey + i64(tie <= this.lastTie));
  }

  /** Adds those of a bucket's points whose bit is set, by distance and then row, or else by row. */
  add<T extends number>(points: u64, distances: Slice<T>, rows: Ids, byRow: bool): void {
    const lastKey = this.lastKey;
    const lastTie = this.lastTie;
    let pair = this.pairs.address(this.length);
    let roughKey = this.roughKeys.address(this.length);
    for (; points !== 0; points &= points - 1) {
      const i = <i32>ctz<u64>(points);
      let key = reinterpret<i64>(<f64>distances[i]);
      let tie = <i64>rows[i];
      if (byRow) {
        tie = key;
        key = reinterpret<i64>(<f64>rows[i]);
      }
      store<i64>(pair, key);
      store<i64>(pair, tie, 8);
      store<i32>(roughKey, <i32>(key >> 32));
      const isKept = usize(key < lastKey + i64(tie <= lastTie));
      pair += 16 * isKept;
      roughKey += 4 * isKept;
    }
    this.length = <i32>((roughKey - this.roughKeys.address(0)) / 4);
    if (this.length - this.k > this.k + 8) this.thin();
  }

  @inline keyAt(rank: i32): f64 {
    return load<f64>(this.pairs.address(rank));
  }

  @inline tieAt(rank: i32): i64 {
    return load<i64>(this.pairs.address(rank), 8);
  }

  /** Leaves the k smallest, or all if there are fewer, in ascending order. */
  finish(): void {
    if (this.length - this.k > 12 + (this.k >> 2)) this.thin();
    this.sort();
  }

  /** Lowers the cutoff until few more than k pairs are left. */
  private thin(): void {
    const k = this.k;
    const length = this.length;
    const pairs = this.pairs;
    const roughKeys = this.roughKeys;
    storeLine(roughKeys.address(length), i32x4.splat(0), i32x4.splat(0), i32x4.splat(0), i32x4.splat(0));
    let most = i32x4.splat(0);
    for (let i = 0; i < length; i += 4) most = i32x4.max_s(most, v128.load(roughKeys.address(i)));
    most = i32x4.max_s(most, v128.shuffle<i64>(most, most, 1, 0));
    const greatest = max(i32x4.extract_lane(most, 0), i32x4.extract_lane(most, 1));

    let low: f64 = 0;
    let high = reinterpret<f64>((<i64>greatest) << 32);
    let numKept = length;
    for (let round = 0; round < MOST_BISECTIONS && numKept - k > 2 + (k >> 2); round++) {
      const middle = low + 0.5 * (high - low);
      const count = length - this.countAbove(roughKeyOf(middle));
      if (count < k) low = middle;
      else {
        high = middle;
        numKept = count;
      }
    }

    const last = roughKeyOf(high);
    if (last < greatest) {
      for (let i = 0, to = 0; i < length; i++) {
        const roughKey = roughKeys[i];
        pairs[to] = pairs[i];
        roughKeys[to] = roughKey;
        to += i32(roughKey <= last);
      }
      this.length = numKept;
      this.lastKey = ((<i64>last) << 32) | 0xffffffff;
      this.lastTie = i64.MAX_VALUE;
    }
    // Only ties, or nearly so, leave this many.
    if (numKept - k > 4 + (k >> 1)) {
      this.sortByHeap();
      for (let i = 0; i < k; i++) roughKeys[i] = roughKeyOf(this.keyAt(i));
      this.lastKey = reinterpret<i64>(this.keyAt(k - 1));
      this.lastTie = this.tieAt(k - 1);
    }
  }

  @inline private countAbove(roughKey: i32): i32 {
    const limits = i32x4.splat(roughKey);
    let counts = i32x4.splat(0);
    for (let at = this.roughKeys.address(0), end = this.roughKeys.address(this.length); at < end; at += 64) {
      const first = i32x4.add(i32x4.gt_s(v128.load(at), limits), i32x4.gt_s(v128.load(at, 16), limits));
      const second = i32x4.add(i32x4.gt_s(v128.load(at, 32), limits), i32x4.gt_s(v128.load(at, 48), limits));
      counts = i32x4.sub(counts, i32x4.add(first, second));
    }
    counts = i32x4.add(counts, v128.shuffle<i64>(counts, counts, 1, 0));
    return i32x4.extract_lane(counts, 0) + i32x4.extract_lane(counts, 1);
  }

  private sort(): void {
    const length = this.length;
    const pairs = this.pairs;
    if (length > MOST_COUNTED) {
      this.sortByHeap();
      return;
    }
    const sorted = this.sorted;
    const ranks = this.ranks;
    countSmaller(this.roughKeys, length, ranks);
    let rankSum = 0;
    for (let i = 0; i < length; i++) {
      rankSum += ranks[i];
      sorted[ranks[i]] = pairs[i];
    }
    // Keys that look equal share a rank, and so leave the sum short.
    const numTiedPairs = ((length * (length - 1)) >> 1) - rankSum;
    if (numTiedPairs > MOST_TIES_EACH * length) {
      this.sortByHeap();
      return;
    }
    if (numTiedPairs > 0) this.settleTies(length);
    this.length = min(length, this.k);
    this.pairs = sorted;
    this.sorted = pairs;
  }

  /** An insertion sort of each set of pairs that share a rank. */
  private settleTies(length: i32): void {
    const pairs = this.pairs;
    const sorted = this.sorted;
    const numPlaced = this.roughKeys;
    numPlaced.clear(length);
    for (let i = 0; i < length; i++) {
      const rank = this.ranks[i];
      const key = load<i64>(pairs.address(i));
      const tie = this.tieAt(i);
      let to = rank + numPlaced[rank];
      numPlaced[rank]++;
      for (
        ;
        to > rank && key < load<i64>(sorted.address(to - 1)) + i64(tie < load<i64>(sorted.address(to - 1), 8));
        to--
      ) {
        sorted[to] = sorted[to - 1];
      }
      sorted[to] = pairs[i];
    }
  }

  private sortByHeap(): void {
    const length = this.length;
    this.length = min(length, this.k);
    const heap = this.heap;
    heap.reset(this.length);
    for (let i = 0; i < length; i++) heap.offer(this.keyAt(i), this.tieAt(i));
    heap.sort();
    for (let i = 0; i < heap.length; i++) {
      store<f64>(this.pairs.address(i), heap.keyAt(i));
      store<i64>(this.pairs.address(i), heap.tieAt(i), 8);
    }
  }
}

function roughKeyOf(key: f64): i32 {
  return <i32>(reinterpret<i64>(key) >> 32);
}

/** Each key's rank. It reads and writes whole lines. */
export function countSmaller(keys: Ids, length: i32, ranks: Ids): void {
  for (let i = 0; i < length; i += 16) {
    const at = keys.address(i);
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    let first = i32x4.splat(0);
    let second = first;
    let third = first;
    let fourth = first;
    for (let from = keys.address(0), end = keys.address(length); from < end; from += 4) {
      const other = v128.load32_splat(from);
      first = i32x4.sub(first, i32x4.gt_s(a, other));
      second = i32x4.sub(second, i32x4.gt_s(b, other));
      third = i32x4.sub(third, i32x4.gt_s(c, other));
      fourth = i32x4.sub(fourth, i32x4.gt_s(d, other));
    }
    storeLine(ranks.address(i), first, second, third, fourth);
  }
}
