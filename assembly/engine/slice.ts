import { allocate } from "./host";

/** An array that is just an address: element 0 is where `this` points. */
@unmanaged
export class Slice<T> {
  [key: number]: T;

  @inline @operator("[]") get(index: i32): T {
    return load<T>(this.address(index));
  }

  @inline @operator("[]=") set(index: i32, value: T): void {
    store<T>(this.address(index), value);
  }

  @inline address(index: i32): usize {
    return changetype<usize>(this) + <usize>index * sizeof<T>();
  }

  /** The same memory, with `index` as element 0. It may be negative. */
  @inline from(index: i32): Slice<T> {
    return changetype<Slice<T>>(this.address(index));
  }

  /** Optional arrays are passed as address 0, since nullable types cost a check at every use. */
  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  @inline clear(count: i32): void {
    memory.fill(changetype<usize>(this), 0, <usize>count * sizeof<T>());
  }

  @inline copyFrom(source: Slice<T>, count: i32): void {
    memory.copy(changetype<usize>(this), changetype<usize>(source), <usize>count * sizeof<T>());
  }
}

export type Ids = Slice<i32>;

export function absent<T>(): Slice<T> {
  return changetype<Slice<T>>(0);
}

export function uninitialized<T>(count: f64): Slice<T> {
  return changetype<Slice<T>>(allocate(count * <f64>sizeof<T>()));
}

export function zeros<T>(count: i32): Slice<T> {
  const slice = uninitialized<T>(count);
  slice.clear(count);
  return slice;
}

/** A zeroed instance of an unmanaged class. */
export function record<T>(): T {
  return changetype<T>(zeros<u8>(<i32>offsetof<T>()));
}
