// Turns strings into node ids, through the kernels' table of UTF-8 labels.
import { newArray } from "../check/arrays.js";
import { INT32_MAX } from "../check/values.js";
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import { ABSENT, type Address, NONE } from "../engine/records.js";
import { badValue, HopkitError } from "../errors.js";

/** Differs between processes, so that no file can be made whose labels all collide. */
export const HASH_SEED = /* @__PURE__ */ Math.floor(Math.random() * 2 ** 53);
/** Labels cross into linear memory in batches of this many, or fewer if they are long. */
export const LABELS_PER_BATCH = 4096;
const CHARACTERS_PER_BATCH = 2 ** 18;
const LONE_SURROGATE = /\p{Surrogate}/u;

export interface EncodedLabels {
  offsets: Int32Array;
  text: Uint8Array;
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

/** Distinct labels, numbered in the order they were added. It lasts as long as its call. */
export class LabelTable {
  /** For one batch. */
  #room = { count: 0, batch: ABSENT as Address<"LabelBatch">, bytes: 0, text: ABSENT as Address<Uint8Array> };

  constructor(
    private readonly call: Call,
    readonly address: Address<"LabelTable">,
  ) {}

  static create(call: Call): LabelTable {
    return new LabelTable(call, call.kernels.createLabelTable(HASH_SEED));
  }

  get count(): number {
    return this.call.read(records.LabelTable, this.address).count;
  }

  /** Hands `take` the ids of the labels, batch by batch. One that is missing, and not added, has NONE. */
  find(
    list: LabelList,
    { addsMissing }: { addsMissing: boolean },
    take: (ids: Int32Array, first: number) => void,
  ): void {
    for (let first = 0; first < list.length; ) {
      const labels = nextBatch(list, first);
      // The encoder is far quicker on one long string than on many short ones.
      const joined = labels.join("\n");
      const text = new TextEncoder().encode(joined);
      const isAscii = text.length === joined.length;
      const illFormed =
        !isAscii && LONE_SURROGATE.test(joined) ? labels.findIndex((label) => LONE_SURROGATE.test(label)) : NONE;
      if (illFormed !== NONE && addsMissing)
        throw badValue(list.nameOf(first + illFormed), labels[illFormed], "must be well-formed Unicode");

      const ids = this.#findJoined(labels, text, { isAscii, addsMissing });
      // It was encoded as U+FFFD, which another label may really have.
      if (illFormed !== NONE) ids[illFormed] = NONE;
      take(ids, first);
      first += labels.length;
    }
  }

  #findJoined(
    labels: string[],
    text: Uint8Array,
    { isAscii, addsMissing }: Record<"isAscii" | "addsMissing", boolean>,
  ): Int32Array {
    const { call } = this;
    const count = labels.length;
    if (this.#room.count < count || this.#room.bytes < text.length) {
      // Twice what is needed, so that all the rooms outgrown take no more than the last.
      const [most, bytes] = [
        2 * Math.max(count, this.#room.count / 2),
        2 * Math.max(text.length, this.#room.bytes / 2),
      ];
      this.#room = {
        count: most,
        batch: call.kernels.createLabelBatch(most),
        bytes,
        text: call.allocate(Uint8Array, bytes),
      };
    }
    const room = this.#room;
    const { ends, ids } = call.read(records.LabelBatch, room.batch);
    const lengths = call.view(Int32Array, ends, count);
    for (let i = 0; i < count; i++) lengths[i] = labels[i].length;
    call.copyTo(room.text, text);
    call.kernels.splitJoinedLabels(room.batch, room.text, count, isAscii);
    call.kernels.findLabels(this.address, room.batch, room.text, count, addsMissing);
    return call.view(Int32Array, ids, count);
  }

  encode(): EncodedLabels {
    const { call } = this;
    const { count, numBytes, pieces } = call.read(records.LabelTable, this.address);
    if (numBytes > INT32_MAX) throw new HopkitError("TOO_LARGE", "one type's labels must fit in 2 GiB");
    const text = newArray(Uint8Array, numBytes, "the labels");
    const bounds = call.copyList(Uint32Array, pieces);
    for (let i = 0, filled = 0; i < bounds.length; filled += bounds[i + 1], i += 2)
      text.set(call.view(Uint8Array, bounds[i] as Address, bounds[i + 1]), filled);
    return { offsets: call.copyOut(Int32Array, call.kernels.labelOffsets(this.address), count + 1), text };
  }
}
