// Node labels: numbering them while a graph is built, storing them as UTF-8, and looking them up.
import { type IdRange, newArray } from "../check/arrays.js";
import { INT32_MAX } from "../check/values.js";
import type { Store } from "../engine/store.js";
import { badValue, HopkitError, show } from "../errors.js";
import type { NodeType } from "./layout.js";

/** Differs between processes, so that no file can be made whose labels all collide. */
const HASH_SEED = /* @__PURE__ */ Math.floor(Math.random() * 2 ** 32);
const LONE_SURROGATE = /\p{Surrogate}/u;

export interface EncodedLabels {
  offsets: Int32Array;
  text: Uint8Array;
}

export function checkLabel(label: unknown, name: string, index: number): string {
  if (typeof label === "string") return label;
  throw badValue(`${name}[${index}]`, label, "must be a string");
}

export function checkLabelList(labels: unknown, name: string): readonly unknown[] {
  if (Array.isArray(labels)) return labels;
  throw badValue(name, labels, "must be an array of strings");
}

function hashOf(label: string): number {
  let hash = HASH_SEED;
  for (let i = 0; i < label.length; i++) {
    hash = Math.imul(hash ^ label.charCodeAt(i), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/**
 * Distinct labels, numbered in the order they were added. A `Map` would take several times the memory, and V8's
 * holds only 2^24 entries.
 */
export class LabelIndex {
  readonly labels: string[] = [];
  /** Open addressing, at most half full. A slot holds an id plus one. */
  #slots: Int32Array = new Int32Array(16);

  static of(labels: unknown, name: string): LabelIndex {
    const index = new LabelIndex();
    const list = checkLabelList(labels, name);
    for (let i = 0; i < list.length; i++) {
      const label = checkLabel(list[i], name, i);
      const earlier = index.find(label);
      if (earlier !== undefined)
        throw badValue(`${name}[${i}]`, label, `so is ${name}[${earlier}], and labels must differ`);
      index.add(label, name, i);
    }
    return index;
  }

  find(label: string): number | undefined {
    const entry = this.#slots[this.#slotOf(label)];
    return entry === 0 ? undefined : entry - 1;
  }

  add(label: string, name: string, index: number): number {
    if (LONE_SURROGATE.test(label)) throw badValue(`${name}[${index}]`, label, "must be well-formed Unicode");
    const id = this.labels.push(label) - 1;
    if (2 * id >= this.#slots.length) {
      this.#slots = newArray(Int32Array, 2 * this.#slots.length, name);
      for (let earlier = 0; earlier < id; earlier++) this.#slots[this.#slotOf(this.labels[earlier])] = earlier + 1;
    }
    this.#slots[this.#slotOf(label)] = id + 1;
    return id;
  }

  /** The label's slot, or the empty one where it would go. */
  #slotOf(label: string): number {
    const slots = this.#slots;
    let slot = hashOf(label) & (slots.length - 1);
    while (slots[slot] !== 0 && this.labels[slots[slot] - 1] !== label) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }

  encode(): EncodedLabels {
    const { labels } = this;
    const mostBytes = 3 * labels.reduce((sum, label) => sum + label.length, 0);
    const text = newArray(Uint8Array, Math.min(mostBytes, INT32_MAX), "the labels");
    const offsets = new Int32Array(labels.length + 1);
    const encoder = new TextEncoder();
    for (let id = 0; id < labels.length; id++) {
      const { read, written } = encoder.encodeInto(labels[id], text.subarray(offsets[id]));
      if (read < labels[id].length) throw new HopkitError("TOO_LARGE", "one type's labels must fit in 2 GiB");
      offsets[id + 1] = offsets[id] + written;
    }
    return { offsets, text: text.subarray(0, offsets[labels.length]) };
  }
}

export function labelsOf(store: Store, type: NodeType, ids: Int32Array): string[] {
  if (ids.length === 0) return [];
  if (!type.labels) return Array.from(ids, String);
  const offsets = store.view(type.labels.offsets);
  const text = store.view(type.labels.text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  // A copy, because browsers refuse to decode shared memory.
  return Array.from(ids, (id) => decoder.decode(text.slice(offsets[id], offsets[id + 1])));
}

const indexes = new WeakMap<NodeType, LabelIndex>();

function indexOf(store: Store, type: NodeType): LabelIndex {
  let index = indexes.get(type);
  if (!index) {
    index = new LabelIndex();
    const ids = new Int32Array(type.count).map((_, id) => id);
    for (const label of labelsOf(store, type, ids)) {
      if (index.find(label) !== undefined) {
        throw new HopkitError("INVALID_FILE", `the saved graph gives two nodes the label ${show(label)}`);
      }
      index.add(label, "labels", 0);
    }
    indexes.set(type, index);
  }
  return index;
}

export function idsOf(store: Store, type: NodeType, range: IdRange, labels: unknown): Int32Array {
  const list = checkLabelList(labels, "labels");
  const index = type.labels && indexOf(store, type);
  const ids = newArray(Int32Array, list.length, "the ids");
  for (let i = 0; i < list.length; i++) {
    const label = checkLabel(list[i], "labels", i);
    const id = index ? index.find(label) : /^(0|[1-9]\d*)$/.test(label) ? Number(label) : undefined;
    if (id === undefined || id >= type.count)
      throw badValue(`labels[${i}]`, label, `${range.name} has no node with that label`);
    ids[i] = id;
  }
  return ids;
}
