// What a facade works with while it runs kernels: scratch memory, copies in and out, records, and lazy indexes.
import type { ArrayType, TypedArray } from "../check/arrays.js";
import { outOfMemory } from "../errors.js";
import { List } from "./boundary.js";
import type { Memory } from "./memory.js";
import type { KeptIndex } from "./owner.js";
import { alignUp, type Region } from "./pages.js";
import { type Address, type RecordType, readRecord, type Written, writeRecord } from "./records.js";
import { noteResult } from "./result-pages.js";

/** Kernels may read and write this far past the end of an allocation. */
const SPARE_BYTES = 16;
/** Small allocations are cut from regions of this size, and larger ones get their own. */
const SHARED_REGION_BYTES = 2 ** 18;
const LARGEST_SMALL_BYTES = SHARED_REGION_BYTES / 4;

export class Call {
  /** As in `call.kernels(walkKernels).walk(...)`. A bundle holds only the subjects that its facades import. */
  readonly kernels: Memory["kernels"];
  readonly #scratch: Region[] = [];
  /** What is left of the latest region for small allocations. */
  #top = 0;
  #end = 0;
  /** Set while allocations are to outlast the call. */
  #kept: Region[] | undefined;
  readonly #indexes: KeptIndex[] = [];

  constructor(readonly memory: Memory) {
    this.kernels = memory.kernels;
  }

  run<Result>(body: (call: this) => Result): Result {
    try {
      return this.step(body);
    } finally {
      this.end();
    }
  }

  /** Runs one part of a call that awaits between its parts. `end` must follow the last. */
  step<Result>(body: (call: this) => Result): Result {
    const { memory } = this;
    const outer = memory.call;
    memory.call = this;
    try {
      return body(this);
    } finally {
      memory.call = outer;
    }
  }

  /** Gives the call's scratch back, and lets its indexes be evicted. */
  end(): void {
    this.#giveScratchBack(0);
    for (const index of this.#indexes) index.users--;
    this.memory.supply.endCall?.();
  }

  allocate<Instance extends TypedArray>(Type: ArrayType<Instance>, length: number): Address<Instance> {
    return this.allocateBytes(length * Type.BYTES_PER_ELEMENT) as Address<Instance>;
  }

  allocateBytes(bytes: number): number {
    const size = alignUp(bytes) + SPARE_BYTES;
    const { scratch, lasting } = this.memory.supply;
    if (this.#kept) return this.#kept[this.#kept.push(lasting.take(size)) - 1].start;
    if (size > LARGEST_SMALL_BYTES) return this.#scratch[this.#scratch.push(scratch.take(size)) - 1].start;
    if (this.#top + size > this.#end) {
      const region = scratch.take(SHARED_REGION_BYTES);
      this.#scratch.push(region);
      // Nothing small lies at a region's very start, by which `release` knows what is large.
      this.#top = region.start + SPARE_BYTES;
      this.#end = region.end;
    }
    this.#top += size;
    return this.#top - size;
  }

  /** Gives a large allocation back before the call ends or, within `keep`, one of its regions. */
  release(address: number): void {
    const { scratch, lasting } = this.memory.supply;
    const regions = this.#kept ?? this.#scratch;
    const at = regions.findIndex(({ start }) => start === address >>> 0);
    if (at >= 0) (this.#kept ? lasting : scratch).give(regions.splice(at, 1)[0]);
  }

  /** What `allocate` allocates outlasts the call, unless it throws. Its regions are added to `regions`. */
  keep<Result>(allocate: () => Result, regions: Region[] = []): Result {
    const numEarlier = regions.length;
    this.#kept = regions;
    try {
      return allocate();
    } catch (error) {
      for (const region of regions.splice(numEarlier)) this.memory.supply.lasting.give(region);
      throw error;
    } finally {
      this.#kept = undefined;
    }
  }

  /**
   * The lazy index of this key, which stays until the call ends. If there is none, `build` makes it: of what that
   * allocates, only the part within `keep` lasts.
   */
  index<Kind>(key: string, build: (keep: <Result>(allocate: () => Result) => Result) => Address<Kind>): Address<Kind> {
    const { supply } = this.memory;
    let index = supply.findIndex(key);
    if (!index) {
      const regions: Region[] = [];
      const [numRegions, top, end] = [this.#scratch.length, this.#top, this.#end];
      this.#top = this.#end = 0;
      try {
        index = { address: build((allocate) => this.keep(allocate, regions)) >>> 0, regions, users: 0 };
      } catch (error) {
        for (const region of regions) supply.lasting.give(region);
        throw error;
      } finally {
        this.#giveScratchBack(numRegions);
        [this.#top, this.#end] = [top, end];
      }
      supply.addIndex(key, index);
    }
    index.users++;
    this.#indexes.push(index);
    return index.address as Address<Kind>;
  }

  /** Valid until the next allocation, which may grow the memory. */
  view<Instance extends TypedArray>(Type: ArrayType<Instance>, address: Address, length: number): Instance {
    return new Type(this.memory.data.buffer, address >>> 0, length);
  }

  copyIn<Instance extends TypedArray>(array: Instance): Address<Instance> {
    const address = this.allocateBytes(array.byteLength) as Address<Instance>;
    this.copyTo(address, array);
    return address;
  }

  copyTo(address: Address, array: TypedArray): void {
    if (array.length === 0) return;
    this.view(Uint8Array, address, array.byteLength).set(
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
    );
  }

  copyOut<Instance extends TypedArray>(Type: ArrayType<Instance>, address: Address, length: number): Instance {
    if (length === 0) return new Type(0);
    const view = this.view(Type, address, length);
    try {
      noteResult(view.byteLength);
      // Unlike `slice`, this does not zero the array first.
      return new Type(view);
    } catch (cause) {
      throw outOfMemory(view.byteLength, cause);
    }
  }

  /** A kernel's `List`, or number `index` in a table of them. */
  copyList<Instance extends TypedArray>(
    Type: ArrayType<Instance>,
    list: NoInfer<Address<{ listOf: Like<Instance> }>>,
    index = 0,
  ): Instance {
    // Without a record between, since a sample has three lists for every relation.
    const { data } = this.memory;
    const at = (list >>> 0) + index * List.bytes;
    const items = data.getUint32(at + List.fields.data[0], true) as Address;
    return this.copyOut(Type, items, data.getInt32(at + List.fields.length[0], true));
  }

  /** Valid until the next allocation. */
  viewList<Instance extends TypedArray>(
    Type: ArrayType<Instance>,
    list: NoInfer<Address<{ listOf: Like<Instance> }>>,
  ): Instance {
    const { data, length } = this.read(List, list as Address<never>);
    return length > 0 ? this.view(Type, data, length) : new Type(0);
  }

  /** A record, or number `index` in a table of them. */
  read<Name, Fields>(Type: RecordType<Name, Fields>, address: NoInfer<Address<Name>>, index = 0): Fields {
    return readRecord(this.memory.data, (address >>> 0) + index * Type.bytes, Type);
  }

  write<Name, Fields>(Type: RecordType<Name, Fields>, record: NoInfer<Written<Fields>>): Address<Name> {
    return this.writeTable(Type, [record]);
  }

  /** Records side by side: a kernel's `Table`. */
  writeTable<Name, Fields>(
    Type: RecordType<Name, Fields>,
    records: NoInfer<readonly Written<Fields>[]>,
  ): Address<Name> {
    const address = this.allocateBytes(records.length * Type.bytes) as Address<Name>;
    this.rewrite(Type, address, records);
    return address;
  }

  /** Writes over the records of a table, from number `first` on. */
  rewrite<Name, Fields>(
    Type: RecordType<Name, Fields>,
    table: NoInfer<Address<Name>>,
    records: NoInfer<readonly Written<Fields>[]>,
    first = 0,
  ): void {
    for (const [index, record] of records.entries())
      writeRecord(this.memory.data, (table >>> 0) + (first + index) * Type.bytes, Type, record);
  }

  /** A kernel's `Slice` of records. */
  writeAddresses<Kind>(addresses: readonly Address<Kind>[]): Address<Address<Kind>[]> {
    return this.copyIn(new Uint32Array(addresses)) as Address as Address<Address<Kind>[]>;
  }

  #giveScratchBack(numKept: number): void {
    while (this.#scratch.length > numKept) this.memory.supply.scratch.give(this.#scratch.pop() as Region);
  }
}

/** The array type, over any kind of buffer. */
type Like<Instance extends TypedArray> = Extract<
  TypedArray,
  { [Symbol.toStringTag]: Instance[typeof Symbol.toStringTag] }
>;
