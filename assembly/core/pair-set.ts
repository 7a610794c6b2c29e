// A set of pairs of nodes, each perhaps at a time: a hash table with linear probing.
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { Random } from "./random";

@unmanaged
export class PairSet {
  /** 0 is an empty place. */
  private keys: Slice<u64>;
  /** Absent if pairs have none. */
  private times: Slice<f64>;
  private mask: i32;
  private isUndirected: bool;

  /** With room for `count` pairs. */
  static create(count: i32, isUndirected: bool, hasTimes: bool = false): PairSet {
    const set = record<PairSet>();
    // So many places do not fit in any case, and the host then refuses.
    const size = 2 << min(32 - clz(max(count, 1) - 1), 29);
    set.keys = zeros<u64>(size);
    if (hasTimes) set.times = uninitialized<f64>(size);
    set.mask = size - 1;
    set.isUndirected = isUndirected;
    return set;
  }

  /** An absent set is empty. */
  has(source: i32, target: i32, time: f64 = 0): bool {
    return changetype<usize>(this) !== 0 && this.keys[this.placeOf(this.keyOf(source, target), time)] !== 0;
  }

  /** Returns whether the pair is new. */
  add(source: i32, target: i32, time: f64 = 0): bool {
    const key = this.keyOf(source, target);
    const place = this.placeOf(key, time);
    if (this.keys[place] !== 0) return false;
    this.keys[place] = key;
    if (this.times.exists) this.times[place] = time;
    return true;
  }

  private keyOf(source: i32, target: i32): u64 {
    const isTurned = this.isUndirected && source > target;
    return (((<u64>(isTurned ? target : source)) << 32) | <u64>(isTurned ? source : target)) + 1;
  }

  private placeOf(key: u64, time: f64): i32 {
    const times = this.times;
    const timeBits = times.exists && time !== 0 ? Random.mix(reinterpret<u64>(time)) : 0;
    let place = <i32>Random.mix(key ^ timeBits) & this.mask;
    while (this.keys[place] !== 0 && (this.keys[place] !== key || (times.exists && times[place] !== time)))
      place = (place + 1) & this.mask;
    return place;
  }
}

/** `times` may be absent. */
export function createPairSet(src: Ids, dst: Ids, times: Slice<f64>, count: i32, isUndirected: bool): PairSet {
  const set = PairSet.create(count, isUndirected, times.exists);
  for (let i = 0; i < count; i++) set.add(src[i], dst[i], times.exists ? times[i] : 0);
  return set;
}
