// A wasm instance with its memory, and the arena that all its memory is taken from:
//
//   | static data | kept: graphs, node tables, lazy indexes | scratch, rewound after each call ->
//                                                           ^ floor                            ^ top
import type { ArrayType, TypedArray } from "../check/arrays.js";
import { outOfMemory, tooLarge } from "../errors.js";
import type { Address, Kernels } from "./kernels.js";
import { instantiate, plainModule } from "./module.js";

const PAGE = 65536;
/** The last page stays out of use, so that no address sum in a kernel wraps. */
export const MEMORY_LIMIT = 2 ** 32 - PAGE;
/** The first page holds the module's static data. */
export const FIRST_ADDRESS = PAGE;
/** Kernels may read and write this far past the end of an allocation. */
const SPARE_BYTES = 16;
/** Growing is slow and untouched pages are free, so memory grows by at least this much. */
const SMALLEST_GROWTH = 2 ** 20;
const WORDS_PER_LIST = 3;

export function alignUp(bytes: number, alignment = 16): number {
  return Math.ceil(bytes / alignment) * alignment;
}

export class Workspace {
  readonly kernels: Kernels;
  readonly #memory: WebAssembly.Memory;
  #words: Uint32Array;
  #floor = FIRST_ADDRESS;
  #top = FIRST_ADDRESS;
  #end: number;
  #highWater = 0;

  /** Starts with room for `bytes`. */
  constructor(bytes: number) {
    const module = plainModule();
    this.#end = Math.min(alignUp(FIRST_ADDRESS + bytes + SMALLEST_GROWTH, PAGE), MEMORY_LIMIT);
    try {
      this.#memory = new WebAssembly.Memory({ initial: this.#end / PAGE });
    } catch (cause) {
      throw outOfMemory(this.#end, cause);
    }
    this.#words = new Uint32Array(this.#memory.buffer);
    this.kernels = instantiate(module, this.#memory, (size) => this.allocate(size));
  }

  get keptBytes(): number {
    return this.#floor;
  }

  /** The most that has been in use at once. Linear memory never shrinks. */
  get peakBytes(): number {
    return Math.max(this.#highWater, this.#top);
  }

  allocate(bytes: number): Address {
    const size = alignUp(bytes) + SPARE_BYTES;
    if (this.#top + size > this.#end) this.#grow(size);
    const address = this.#top;
    this.#top += size;
    return address;
  }

  /** Keeps what `allocate` allocates, once `fill` has succeeded. What `fill` allocates is scratch. */
  keep(allocate: () => Address, fill?: (address: Address) => void): Address {
    const address = allocate() >>> 0;
    const floor = this.#top;
    fill?.(address);
    this.#floor = Math.max(this.#floor, floor);
    this.rewind();
    return address;
  }

  rewind(): void {
    this.#highWater = this.peakBytes;
    this.#top = this.#floor;
  }

  /** Gives up everything kept. */
  reset(): void {
    this.#floor = FIRST_ADDRESS;
    this.rewind();
  }

  /** Valid until the next allocation, which may grow the memory. */
  view<Instance extends TypedArray>(Type: ArrayType<Instance>, address: Address, length: number): Instance {
    return new Type(this.#words.buffer, address >>> 0, length);
  }

  /** Field number `index` of a kernel's record. */
  word(address: Address, index = 0): number {
    return this.#words[(address >>> 2) + index];
  }

  /** Copies in a record or a short list of 32-bit words. */
  record(words: readonly number[]): Address {
    const address = this.allocate(4 * words.length);
    this.#words.set(words, address / 4);
    return address;
  }

  copyIn(array: TypedArray): Address {
    const address = this.allocate(array.byteLength);
    this.write(address, array);
    return address;
  }

  write(address: Address, array: TypedArray): void {
    if (array.length === 0) return;
    this.view(Uint8Array, address, array.byteLength).set(
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
    );
  }

  copyOut<Instance extends TypedArray>(Type: ArrayType<Instance>, address: Address, length: number): Instance {
    try {
      return this.view(Type, address, length).slice() as Instance;
    } catch (cause) {
      throw outOfMemory(length * Type.BYTES_PER_ELEMENT, cause);
    }
  }

  /** Reads a kernel's `List`, or number `index` in a table of them. */
  list(list: Address, index = 0): [data: Address, length: number] {
    return [this.word(list, WORDS_PER_LIST * index), this.word(list, WORDS_PER_LIST * index + 1)];
  }

  copyList<Instance extends TypedArray>(Type: ArrayType<Instance>, list: Address, index = 0): Instance {
    return this.copyOut(Type, ...this.list(list, index));
  }

  #grow(size: number): void {
    const needed = this.#top + size;
    if (needed > MEMORY_LIMIT) throw tooLarge("this call", needed);
    const end = Math.min(alignUp(needed + Math.max(SMALLEST_GROWTH, (needed - this.#floor) / 2), PAGE), MEMORY_LIMIT);
    try {
      this.#memory.grow((end - this.#end) / PAGE);
    } catch (cause) {
      throw outOfMemory(end, cause);
    }
    this.#end = end;
    this.#words = new Uint32Array(this.#memory.buffer);
  }
}
