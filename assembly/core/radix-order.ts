// Least-significant-digit radix sort: Knuth, "The Art of Computer Programming", volume 3, section 5.2.5.
import { Ids, record, uninitialized } from "../engine/slice";
import { countsToStarts, fillAscending, gather } from "./staging";

const DIGIT_BITS: i32 = 11;
const NUM_DIGITS: i32 = 1 << DIGIT_BITS;

/** An order of the items 0 to `count - 1`. Sorting is stable, so the last key sorted by counts most. */
@unmanaged
export class RadixOrder {
  items: Ids;
  /** May be lowered, to keep only the first items. */
  count: i32;
  private keys: Ids;
  private spareItems: Ids;
  private spareKeys: Ids;
  private cursors: Ids;

  static create(count: i32): RadixOrder {
    const order = record<RadixOrder>();
    order.count = count;
    order.items = uninitialized<i32>(count);
    order.keys = uninitialized<i32>(count);
    order.spareItems = uninitialized<i32>(count);
    order.spareKeys = uninitialized<i32>(count);
    order.cursors = uninitialized<i32>(NUM_DIGITS);
    fillAscending(order.items, count, 0);
    return order;
  }

  /** The keys of the last sort, in order. */
  @inline get sortedKeys(): Ids {
    return this.keys;
  }

  /** `keyOf` goes by item, and is read as unsigned. */
  sortBy(keyOf: Ids): void {
    const keys = this.keys;
    const count = this.count;
    gather(keyOf, this.items, count, keys);
    let differing = 0;
    for (let i = 1; i < count; i++) differing |= keys[i] ^ keys[0];
    for (let shift = 0; shift < 32; shift += DIGIT_BITS)
      if ((differing >>> shift) & (NUM_DIGITS - 1)) this.sortByDigit(shift);
  }

  private sortByDigit(shift: i32): void {
    const count = this.count;
    const cursors = this.cursors;
    const keys = this.keys;
    const items = this.items;
    const sortedKeys = this.spareKeys;
    const sortedItems = this.spareItems;
    cursors.clear(NUM_DIGITS);
    for (let i = 0; i < count; i++) cursors[(keys[i] >>> shift) & (NUM_DIGITS - 1)] += 1;
    countsToStarts(cursors, NUM_DIGITS, 0);
    for (let i = 0; i < count; i++) {
      const cursor = cursors.from((keys[i] >>> shift) & (NUM_DIGITS - 1));
      const at = cursor[0];
      cursor[0] = at + 1;
      sortedKeys[at] = keys[i];
      sortedItems[at] = items[i];
    }
    this.keys = sortedKeys;
    this.items = sortedItems;
    this.spareKeys = keys;
    this.spareItems = items;
  }
}
