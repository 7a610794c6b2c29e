// Turns strings into node ids, through the kernels' table of UTF-8 labels.
import { newArray } from "../check/arrays.js";
import { INT32_MAX } from "../check/values.js";
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import { ABSENT, type Address, NONE } from "../engine/records.js";
import { badValue, HopkitError } from "../errors.js";
import { graphKernels } from "../kernels.js";

/** Differs between processes, so that no file can be made whose labels all collide. */
export const HASH_SEED = /* @__PURE__ */ Math.floor(Math.random() * 2 ** 53);
/** Labels cross into linear memory in batches of this many, or fewer if they are long. */
export const LABELS_PER_BATCH = 4096;
const CHARACTERS_PER_BATCH = 2 ** 18;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** Distinct labels as a graph stores them. The readers give these to the builders in place of strings. */
export class EncodedLabels {
  constructor(
    readonly offsets: Int32Array,
    readonly text: Uint8Array,
  ) {}

  get count(): number {
    return this.offsets.length - 1;
  }
}

export function checkLabelBytes(numBytes: number): void {
  if (numBytes > INT32_MAX) throw new HopkitError("TOO_LARGE", "one type's labels must fit in 2 GiB");
}

/** What should be strings, with the name that each goes by in messages. */
export interface LabelList {
  readonly length: number;
  at(index: number): unknown;
  nameOf(index: number): string;
}

export function checkLabelList(labels: unknown, name: string): readonly unknown[] {
  if (Array.isArray(labels)) return labels;
  throw badValue(name, labels, "must be an array of strings");
}

export function labelList(labels: readonly unknown[], name: string): LabelList {
  return { length: labels.length, at: (index) => labels[index], nameOf: (index) => `${name}[${index}]` };
}

export function checkLabel(list: LabelList, index: number): string {
  const label = list.at(index);
  if (typeof label === "string") return label;
  throw badValue(list.nameOf(index), label, "must be a string");
}

function nextBatch(list: LabelList, first: number): string[] {
  const labels: string[] = [];
  const last = Math.min(first + LABELS_PER_BATCH, list.length);
  for (let index = first, characters = 0; index < last && characters < CHARACTERS_PER_BATCH; index++) {
    const label = checkLabel(list, index);
    labels.push(label);
    characters += label.length;
  }
  return labels;
}

/** Some strings as UTF-8 in linear memory. */
export interface LabelBytes {
  readonly batch: Address<"LabelBatch">;
  readonly text: Address<Uint8Array>;
  readonly count: number;
}

/** Brings strings into linear memory, a batch at a time. */
export class LabelLoader {
  #room = { count: 0, batch: ABSENT as Address<"LabelBatch">, bytes: 0, text: ABSENT as Address<Uint8Array> };

  constructor(private readonly call: Call) {}

  /** `illFormed` is the first of a batch that has a lone surrogate, which becomes U+FFFD, or NONE. */
  load(list: LabelList, take: (bytes: LabelBytes, first: number, illFormed: number) => void): void {
    const { call } = this;
    for (let first = 0; first < list.length; ) {
      const labels = nextBatch(list, first);
      const count = labels.length;
      // The encoder is far quicker on one long string than on many short ones.
      const joined = labels.join("\n");
      const encoded = new TextEncoder().encode(joined);
      const isAscii = encoded.length === joined.length;
      const isWellFormed = isAscii || !LONE_SURROGATE.test(joined);

      const { batch, text } = this.#roomFor(count, encoded.length);
      const lengths = call.view(Int32Array, call.read(records.LabelBatch, batch).ends, count);
      for (let i = 0; i < count; i++) lengths[i] = labels[i].length;
      call.copyTo(text, encoded);
      call.kernels(graphKernels).splitJoinedLabels(batch, text, count, isAscii);
      take(
        { batch, text, count },
        first,
        isWellFormed ? NONE : labels.findIndex((label) => LONE_SURROGATE.test(label)),
      );
      first += count;
    }
  }

  #roomFor(count: number, bytes: number): Omit<LabelBytes, "count"> {
    const room = this.#room;
    // Twice what is needed, so that all that was outgrown takes no more than the last.
    if (room.count < count)
      Object.assign(room, { count: 2 * count, batch: this.call.kernels(graphKernels).createLabelBatch(2 * count) });
    if (room.bytes <= bytes)
      Object.assign(room, { bytes: 2 * bytes + 1, text: this.call.allocate(Uint8Array, 2 * bytes + 1) });
    return room;
  }
}

/** Distinct labels, numbered in the order they were added. It lasts as long as its call. */
export class LabelTable {
  readonly #loader: LabelLoader;

  constructor(
    private readonly call: Call,
    readonly address: Address<"LabelTable">,
  ) {
    this.#loader = new LabelLoader(call);
  }

  static create(call: Call): LabelTable {
    return new LabelTable(call, call.kernels(graphKernels).createLabelTable(HASH_SEED));
  }

  get count(): number {
    return this.call.read(records.LabelTable, this.address).count;
  }

  /** Hands `take` the ids of the labels, batch by batch. One that is missing, and not added, has NONE. */
  find(list: LabelList, options: { addsMissing: boolean }, take: (ids: Int32Array, first: number) => void): void {
    this.#loader.load(list, (bytes, first, illFormed) => {
      if (illFormed !== NONE && options.addsMissing)
        throw badValue(list.nameOf(first + illFormed), list.at(first + illFormed), "must be well-formed Unicode");
      const ids = this.findBytes(bytes, options);
      // Another label may really have U+FFFD there.
      if (illFormed !== NONE) ids[illFormed] = NONE;
      take(ids, first);
    });
  }

  /** Valid until the next allocation. */
  findBytes({ batch, text, count }: LabelBytes, { addsMissing }: { addsMissing: boolean }): Int32Array {
    const { call } = this;
    call.kernels(graphKernels).findLabels(this.address, batch, text, count, addsMissing);
    return call.view(Int32Array, call.read(records.LabelBatch, batch).ids, count);
  }

  encode(): EncodedLabels {
    const { call } = this;
    const { count, numBytes, pieces } = call.read(records.LabelTable, this.address);
    checkLabelBytes(numBytes);
    const text = newArray(Uint8Array, numBytes, "the labels");
    const bounds = call.copyList(Uint32Array, pieces);
    for (let i = 0, filled = 0; i < bounds.length; filled += bounds[i + 1], i += 2)
      text.set(call.view(Uint8Array, bounds[i] as Address, bounds[i + 1]), filled);
    return new EncodedLabels(
      call.copyOut(Int32Array, call.kernels(graphKernels).labelOffsets(this.address), count + 1),
      text,
    );
  }
}
