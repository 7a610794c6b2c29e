import { outOfMemory, tooLarge } from "../../errors.js";

type Values = Int32Array | Float64Array;
interface ValuesType<Instance> {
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

  constructor(private readonly Type: ValuesType<Instance>) {
    this.#values = new Type(new ArrayBuffer(0), 0, 0);
  }

  push(value: number): void {
    if (this.length === this.#capacity) this.#grow();
    this.#values[this.length++] = value;
  }

  /** A view, valid until the next `push` or `release`. */
  get values(): Instance {
    return this.#values.subarray(0, this.length) as Instance;
  }

  release(): void {
    if (this.#reserved > 0) (this.#values.buffer as Resizable).resize?.(0);
  }

  #grow(): void {
    const { Type } = this;
    const used = this.length * Type.BYTES_PER_ELEMENT;
    let buffer = this.#values.buffer as Resizable;
    const bytes = used + (buffer.resize ? Math.min(used + 4096, STEP_BYTES) : used + 4096);
    if (bytes > MOST_BYTES) throw tooLarge("a column of the file", bytes);
    try {
      if (buffer.resize && bytes <= this.#reserved) {
        buffer.resize(bytes);
      } else {
        const reserved = Math.min(16 * bytes, MOST_BYTES);
        buffer = new Resizable(bytes, { maxByteLength: reserved });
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
