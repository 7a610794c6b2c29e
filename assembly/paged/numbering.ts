// Numbers the nodes that one call meets, in the order that it meets them. A paged graph cannot afford a word for each of
// its nodes, so kernels work on these numbers in place of global ids. The table is hashed, with linear probing.
import { discard } from "../core/staging";
import { release } from "../engine/host";
import { List, list } from "../engine/list";
import { Ids, record, Slice, zeros } from "../engine/slice";
import { NONE } from "../graph/graph";

/** Entries that fit the L1 cache together. */
const BLOCK: i32 = 256;
/** Room is made for at most this many ids ahead, since most of a longer list are repeats. */
const MOST_AHEAD: i32 = 1 << 19;

@unmanaged
export class MetNodes {
  /** By number. */
  globals: List<i32>;
  /** A global id plus one in the low half, and its number in the high one. 0 is an empty place. */
  private entries: Slice<u64>;
  private shift: i32;

  static create(): MetNodes {
    const met = record<MetNodes>();
    met.globals = list<i32>();
    met.shift = 32;
    met.reserve(BLOCK);
    return met;
  }

  /** NONE if the node has not been met. */
  find(node: i32): i32 {
    const entry = this.entries[this.placeOf(node)];
    return entry === 0 ? NONE : <i32>(entry >> 32);
  }

  /** Turns global ids into numbers, and numbers the nodes that are new. */
  number(ids: Ids, count: i32): void {
    for (let first = 0; first < count; first += BLOCK) {
      if (first % MOST_AHEAD === 0) this.reserve(min(count - first, MOST_AHEAD));
      this.numberBlock(ids.from(first), min(BLOCK, count - first));
    }
  }

  private numberBlock(ids: Ids, count: i32): void {
    const entries = this.entries;
    const globals = this.globals.data;
    let length = this.globals.length;
    let sum = 0;
    for (let i = 0; i < count; i++) sum += <i32>entries[this.homeOf(ids[i])];
    discard(sum);
    for (let i = 0; i < count; i++) {
      const node = ids[i];
      const place = inline.always(this.placeOf(node));
      const known = entries[place];
      const entry = select<u64>(known, ((<u64>length) << 32) | <u64>(node + 1), known !== 0);
      entries[place] = entry;
      globals[length] = node;
      length += i32(known === 0);
      ids[i] = <i32>(entry >> 32);
    }
    this.globals.length = length;
  }

  /** Multiplicative hashing: Knuth, "The Art of Computer Programming", volume 3, section 6.4. */
  @inline private homeOf(node: i32): i32 {
    return (node * 0x61c88647) >>> this.shift;
  }

  private placeOf(node: i32): i32 {
    const entries = this.entries;
    const mask = -1 >>> this.shift;
    let place = this.homeOf(node);
    while (i32(<i32>entries[place] !== node + 1) & i32(<i32>entries[place] !== 0)) place = (place + 1) & mask;
    return place;
  }

  /** Keeps a quarter of the places empty, even if all of `extra` more are new. */
  private reserve(extra: i32): void {
    const globals = this.globals;
    globals.reserve(extra + 1);
    const needed = globals.length + extra;
    const shift = clz(needed + needed / 3);
    if (shift >= this.shift) return;
    release(this.entries.address(0));
    this.shift = shift;
    this.entries = zeros<u64>(1 << min(32 - shift, 30));
    for (let number = 0; number < globals.length; number++)
      this.entries[this.placeOf(globals.data[number])] = ((<u64>number) << 32) | <u64>(globals.data[number] + 1);
  }
}
