import { outOfMemory, tooLarge } from "../../errors.js";
import { CHUNK, IdStream } from "../../graph/id-chunks.js";

export type Values = Int32Array | Float64Array;
export interface ValuesType<Instance> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Instance;
}

type Resizable = ArrayBuffer & { resize?(bytes: number): void };
const Resizable = ArrayBuffer as new (bytes: number, options: { maxByteLength: number }) => Resizable;

const MOST_BYTES = 2 ** 32 - 8;
/** How far ahead of its values a column's memory is claimed. */
const STEP_BYTES = 2 ** 20;

/**
 * Numbers whose count is not known ahead. They live in a resizable buffer, because that grows in place and gives its
 * memory back at once, where a dropped array waits for the garbage collector.
 */
export class Column<Instance extends Values> {
  length = 0;
  #values: Instance;
  #capacity = 0;
  #reserved = 0;

  /** `capacity` saves growing to that in steps. */
  constructor(
    protected readonly Type: ValuesType<Instance>,
    capacity = 0,
  ) {
    this.#values = new Type(new ArrayBuffer(0), 0, 0);
    if (capacity > 0) this.#grow(capacity);
  }

  push(value: number): void {
    if (this.length === this.#capacity) this.#grow(1);
    this.#values[this.length++] = value;
  }

  append(values: ArrayLike<number>): void {
    if (this.length + values.length > this.#capacity) this.#grow(values.length);
    this.#values.set(values, this.length);
    this.length += values.length;
  }

  /** A view, valid until the next `append` or `release`. */
  get values(): Instance {
    return this.#values.subarray(0, this.length) as Instance;
  }

  /** A view within one `CHUNK`, valid until the column is next used. Change it only by `overwrite`. */
  subarray(first: number, last: number): Instance {
    return this.#values.subarray(first, Math.min(last, this.length)) as Instance;
  }

  /** Within one `CHUNK`. */
  overwrite(first: number, values: Instance): void {
    this.#values.set(values, first);
  }

  release(): void {
    if (this.#reserved > 0) (this.#values.buffer as Resizable).resize?.(0);
  }

  #grow(extra: number): void {
    const { Type } = this;
    const used = this.length * Type.BYTES_PER_ELEMENT;
    let buffer = this.#values.buffer as Resizable;
    const bytes = used + extra * Type.BYTES_PER_ELEMENT + (buffer.resize ? Math.min(used, STEP_BYTES) : used);
    if (bytes > MOST_BYTES) throw tooLarge("a column of the file", bytes);
    try {
      if (buffer.resize && bytes <= this.#reserved) {
        buffer.resize(bytes);
      } else {
        // Each resizable buffer is a mapping, of which a process may have fewer than a file has short columns.
        const reserved = bytes < 4096 ? 0 : Math.min((used > 0 ? 16 : 1) * bytes, MOST_BYTES);
        buffer = reserved ? new Resizable(bytes, { maxByteLength: reserved }) : new ArrayBuffer(bytes);
        new Type(buffer, 0, this.length).set(this.values);
        this.release();
        this.#reserved = reserved;
      }
    } catch (cause) {
      throw outOfMemory(bytes, cause);
    }
    this.#capacity = bytes / Type.BYTES_PER_ELEMENT;
    this.#values = new Type(buffer, 0, this.#capacity);
  }
}

/** Decides where a reader's columns are kept. */
export type NewColumn = <Instance extends Values>(Type: ValuesType<Instance>, capacity?: number) => Column<Instance>;

export const inMemory: NewColumn = (Type, capacity) => new Column(Type, capacity);

/** Whether any value passes. It looks at the last chunk first. */
export function hasAny(column: Column<Values> | IdColumn, test: (value: number) => boolean): boolean {
  for (let first = CHUNK * (Math.ceil(column.length / CHUNK) - 1); first >= 0; first -= CHUNK)
    if (column.subarray(first, first + CHUNK).some(test)) return true;
  return false;
}

/** A multiple of the builders' chunk. */
const IDS_PER_BLOCK = 2 ** 20;
/** V8 collects garbage whenever buffers have grown by some megabytes, however many. Untouched blocks take no memory. */
const BLOCKS_AT_ONCE = 24;

/** One end of every edge, in blocks that can be freed one by one. */
export class IdColumn extends IdStream {
  length = 0;
  readonly #blocks: Column<Int32Array>[] = [];
  #numReleased = 0;

  constructor(private readonly newColumn: NewColumn) {
    super();
  }

  append(ids: Int32Array): void {
    for (let first = 0; first < ids.length; ) {
      const used = this.length % IDS_PER_BLOCK;
      const block = Math.floor(this.length / IDS_PER_BLOCK);
      if (block === this.#blocks.length) {
        const [count, capacity] = block === 0 ? [1, 0] : [BLOCKS_AT_ONCE, IDS_PER_BLOCK];
        this.#blocks.push(...Array.from({ length: count }, () => this.newColumn(Int32Array, capacity)));
      }
      const part = ids.subarray(first, first + IDS_PER_BLOCK - used);
      this.#blocks[block].append(part);
      this.length += part.length;
      first += part.length;
    }
  }

  /** Each is valid until the next. */
  *chunks(): Generator<Int32Array> {
    for (let first = 0; first < this.length; first += CHUNK) yield this.subarray(first, first + CHUNK);
  }

  subarray(first: number, last: number): Int32Array {
    const start = first % IDS_PER_BLOCK;
    return this.#blocks[Math.floor(first / IDS_PER_BLOCK)].subarray(start, start + last - first);
  }

  overwrite(first: number, ids: Int32Array): void {
    this.#blocks[Math.floor(first / IDS_PER_BLOCK)].overwrite(first % IDS_PER_BLOCK, ids);
  }

  releaseBefore(end: number): void {
    const numWhole = end >= this.length ? Math.ceil(this.length / IDS_PER_BLOCK) : Math.floor(end / IDS_PER_BLOCK);
    while (this.#numReleased < numWhole) this.#blocks[this.#numReleased++].release();
  }
}
