import { List, list } from "../engine/list";
import { record, Slice } from "../engine/slice";

/** Keeps the `limit` smallest of the (key, tie) pairs offered to it, in a heap with the largest on top. */
@unmanaged
export class Ranking {
  length: i32;
  /** No pair with a greater key can get in. */
  cutoff: f64;
  private limit: i32;
  private keys: Slice<f64>;
  private ties: Slice<i64>;
  private storage: List<f64>;

  static create(): Ranking {
    const ranking = record<Ranking>();
    ranking.storage = list<f64>();
    return ranking;
  }

  reset(limit: i32): void {
    this.keys = this.storage.reserve(2 * <f64>limit);
    this.ties = changetype<Slice<i64>>(this.keys.from(limit));
    this.limit = limit;
    this.length = 0;
    this.cutoff = limit > 0 ? Infinity : NaN;
  }

  @inline offer(key: f64, tie: i64): void {
    if (key <= this.cutoff) this.insert(key, tie);
  }

  /** Puts the kept pairs in ascending order. Only `reset` may follow. */
  sort(): void {
    const keys = this.keys;
    const ties = this.ties;
    for (let last = this.length - 1; last > 0; last--) {
      const key = keys[last];
      const tie = ties[last];
      keys[last] = keys[0];
      ties[last] = ties[0];
      this.replaceTop(key, tie, last);
    }
  }

  @inline keyAt(rank: i32): f64 {
    return this.keys[rank];
  }

  @inline tieAt(rank: i32): i64 {
    return this.ties[rank];
  }

  /** How many of the sorted pairs precede this one. */
  countBefore(key: f64, tie: i64): i32 {
    let count = 0;
    for (let size = this.length; size > 0; size >>= 1) {
      const rank = count + (size >> 1);
      if (Ranking.precedes(this.keys[rank], this.ties[rank], key, tie)) count += (size + 1) >> 1;
    }
    return count;
  }

  private insert(key: f64, tie: i64): void {
    const keys = this.keys;
    const ties = this.ties;
    if (this.length < this.limit) {
      let at = this.length++;
      while (at > 0) {
        const parent = (at - 1) >> 1;
        if (!Ranking.precedes(keys[parent], ties[parent], key, tie)) break;
        keys[at] = keys[parent];
        ties[at] = ties[parent];
        at = parent;
      }
      keys[at] = key;
      ties[at] = tie;
    } else if (Ranking.precedes(key, tie, keys[0], ties[0])) {
      this.replaceTop(key, tie, this.length);
    }
    if (this.length === this.limit) this.cutoff = keys[0];
  }

  private replaceTop(key: f64, tie: i64, length: i32): void {
    const keys = this.keys;
    const ties = this.ties;
    let at = 0;
    for (let child = 1; child < length; child = 2 * at + 1) {
      if (child + 1 < length) child += Ranking.precedes(keys[child], ties[child], keys[child + 1], ties[child + 1]);
      if (!Ranking.precedes(key, tie, keys[child], ties[child])) break;
      keys[at] = keys[child];
      ties[at] = ties[child];
      at = child;
    }
    keys[at] = key;
    ties[at] = tie;
  }

  @inline private static precedes(key: f64, tie: i64, otherKey: f64, otherTie: i64): i32 {
    return i32(key < otherKey) | (i32(key === otherKey) & i32(tie < otherTie));
  }
}
