// A binary heap with the least key on top: Williams, "Algorithm 232: Heapsort" (1964).
import { List, list } from "../engine/list";
import { record } from "../engine/slice";

@unmanaged
export class Heap {
  private keys: List<f64>;
  private items: List<i32>;

  static create(): Heap {
    const heap = record<Heap>();
    heap.keys = list<f64>();
    heap.items = list<i32>();
    return heap;
  }

  @inline get length(): i32 {
    return this.keys.length;
  }

  /** Infinity if the heap is empty. */
  @inline get leastKey(): f64 {
    return this.length > 0 ? this.keys.data[0] : Infinity;
  }

  push(key: f64, item: i32): void {
    this.keys.push(key);
    this.items.push(item);
    let at = this.length - 1;
    for (; at > 0 && key < this.keys.data[(at - 1) >> 1]; at = (at - 1) >> 1) this.copy(at, (at - 1) >> 1);
    this.keys.data[at] = key;
    this.items.data[at] = item;
  }

  /** Takes out the item with the least key. */
  pop(): i32 {
    const keys = this.keys.data;
    const top = this.items.data[0];
    const last = this.length - 1;
    let at = 0;
    for (let child = 1; child < last; at = child, child = 2 * at + 1) {
      child += i32(keys[child + 1] < keys[child]);
      if (!(keys[child] < keys[last])) break;
      this.copy(at, child);
    }
    this.copy(at, last);
    this.keys.length = this.items.length = last;
    return top;
  }

  @inline private copy(to: i32, from: i32): void {
    this.keys.data[to] = this.keys.data[from];
    this.items.data[to] = this.items.data[from];
  }
}
