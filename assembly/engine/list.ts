import { record, Slice, uninitialized } from "./slice";

const SMALLEST_CAPACITY: f64 = 64;

/** A growable array in scratch memory. Hot loops call `reserve` once and then write through `data`. */
@unmanaged
export class List<T> {
  data: Slice<T>;
  length: i32;
  capacity: i32;

  /** Makes room for `extra` more items, and returns `data`, which may have moved. */
  @inline reserve(extra: f64): Slice<T> {
    if (extra > <f64>(this.capacity - this.length)) this.grow(extra);
    return this.data;
  }

  @inline push(value: T): void {
    const data = this.reserve(1);
    data[this.length] = value;
    this.length++;
  }

  /** Appends zeros up to `length` items, and returns `data`. */
  extendTo(length: i32): Slice<T> {
    const data = this.reserve(length - this.length);
    data.from(this.length).clear(length - this.length);
    this.length = length;
    return data;
  }

  private grow(extra: f64): void {
    const capacity = max(<f64>this.length + extra, max(2 * <f64>this.capacity, SMALLEST_CAPACITY));
    const data = uninitialized<T>(capacity);
    data.copyFrom(this.data, this.length);
    this.data = data;
    this.capacity = <i32>capacity;
  }
}

export function list<T>(): List<T> {
  return record<List<T>>();
}

/** Fixed-size records side by side, so that one allocation serves every type or relation. */
@unmanaged
export class Table<T> {
  [key: number]: T;

  @inline @operator("[]") get(index: i32): T {
    return changetype<T>(changetype<usize>(this) + <usize>index * offsetof<T>());
  }

  @inline from(index: i32): Table<T> {
    return changetype<Table<T>>(this[index]);
  }

  /** An optional table is passed as address 0. */
  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }
}

/** A table of zeroed records. A zeroed `List` is an empty one. */
export function table<T>(count: i32): Table<T> {
  const bytes = uninitialized<u8>(<f64>count * <f64>offsetof<T>());
  memory.fill(bytes.address(0), 0, <usize>count * offsetof<T>());
  return changetype<Table<T>>(bytes);
}
