// A reader's column that lives in the temporary file, with at most one chunk in memory.

import { CHUNK } from "../../graph/id-chunks.js";
import { bytesOf } from "../../io/bytes.js";
import { Column, type Values, type ValuesType } from "../../io/graph/column.js";
import type { Extent, SpillFile } from "./spill.js";

export class SpilledColumn<Instance extends Values> extends Column<Instance> {
  /** By chunk. */
  readonly #extents: Extent[] = [];
  #held: { index: number; values: Instance; isChanged: boolean } | undefined;

  constructor(
    Type: ValuesType<Instance>,
    private readonly spill: SpillFile,
  ) {
    super(Type);
  }

  override append(values: ArrayLike<number>): void {
    const all = (ArrayBuffer.isView(values) ? values : Float64Array.from(values)) as Values;
    for (let done = 0; done < all.length; ) {
      const part = all.subarray(done, done + CHUNK - (this.length % CHUNK));
      this.overwrite(this.length, part);
      this.length += part.length;
      done += part.length;
    }
    if (this.length % CHUNK === 0) this.rest();
  }

  override get values(): never {
    throw new Error("a spilled column is never whole in memory");
  }

  override subarray(first: number, last: number): Instance {
    const start = first % CHUNK;
    const view = this.#hold(first).values.subarray(start, start + Math.min(last, this.length) - first);
    if (last >= this.length) this.rest();
    return view as Instance;
  }

  override overwrite(first: number, values: Values): void {
    const held = this.#hold(first);
    held.values.set(values, first % CHUNK);
    held.isChanged = true;
    if (first + values.length === this.length) this.rest();
  }

  override release(): void {
    for (const extent of this.#extents.splice(0)) this.spill.release(extent);
    this.#held = undefined;
  }

  /** Lets go of the chunk in memory, as it does by itself at the end of a pass. */
  rest(): void {
    this.#save();
    this.#held = undefined;
  }

  #hold(position: number): { values: Instance; isChanged: boolean } {
    const index = Math.floor(position / CHUNK);
    if (this.#held?.index === index) return this.#held;
    this.#save();
    const values = this.#held?.values ?? new this.Type(new ArrayBuffer(CHUNK * this.Type.BYTES_PER_ELEMENT), 0, CHUNK);
    if (this.#extents[index]) this.spill.read(this.#extents[index], bytesOf(values));
    this.#held = { index, values, isChanged: false };
    return this.#held;
  }

  #save(): void {
    if (!this.#held?.isChanged) return;
    const { index, values } = this.#held;
    if (this.#extents[index]) this.spill.release(this.#extents[index]);
    this.#extents[index] = this.spill.write(bytesOf(values.subarray(0, this.length - index * CHUNK)));
  }
}
