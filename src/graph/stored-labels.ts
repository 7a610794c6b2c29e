// Reads and searches the labels that a graph stores.

import { newArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import { type Address, NONE } from "../engine/records.js";
import { badValue, HopkitError, show } from "../errors.js";
import { graphKernels } from "../kernels.js";
import type { GraphCall, Index } from "./graph-call.js";
import { checkLabel, checkLabelList, HASH_SEED, LABELS_PER_BATCH, LabelTable, labelList } from "./labels.js";
import type { NodeType } from "./layout.js";
import { idRange } from "./names.js";
import { isRemovedIn } from "./removed.js";
import type { Store } from "./store.js";

/** It takes a copy, because browsers refuse to decode shared memory. */
const decode = (bytes: Uint8Array): string => decoder.decode(bytes.slice());
const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

function readerOf(store: Store, { labels, labelTable, count }: NodeType): (id: number) => string {
  if (labelTable) {
    const { spans: offset } = store.use((call) => call.read(records.LabelTable, labelTable));
    const spans = store.view({ Type: Uint32Array, offset, length: 2 * count });
    return (id) => decode(new Uint8Array(spans.buffer, spans[2 * id], spans[2 * id + 1]));
  }
  if (!labels) return String;
  const [offsets, text] = [store.view(labels.offsets), store.view(labels.text)];
  return (id) => decode(text.subarray(offsets[id], offsets[id + 1]));
}

export function labelsOf(store: Store, type: NodeType, ids: Int32Array): string[] {
  if (ids.length === 0) return [];
  const [read, isRemoved] = [readerOf(store, type), isRemovedIn(store, type)];
  return Array.from(ids, (id) => (isRemoved(id) ? "" : read(id)));
}

/** Fills an empty table with a type's labels, whose text stays where it is. */
export function enterLabels(
  call: GraphCall,
  { index, count }: NodeType,
  table: Address<"LabelTable">,
  offsets: Address<Int32Array>,
  text: Address<Uint8Array>,
): void {
  const batch = call.kernels(graphKernels).createLabelBatch(Math.min(count, LABELS_PER_BATCH));
  for (let first = 0; first < count; first += LABELS_PER_BATCH) {
    const size = Math.min(LABELS_PER_BATCH, count - first);
    const repeat = call.kernels(graphKernels).enterStoredLabels(call.graph, index, table, batch, offsets, text, size);
    if (repeat === NONE) continue;
    const [begin, end] = call.view(Int32Array, offsets, count + 1).subarray(repeat);
    const label = decode(call.view(Uint8Array, text, end).subarray(begin));
    throw new HopkitError("INVALID_FILE", `the saved graph gives two nodes the label ${show(label)}`);
  }
}

function labelIndex(type: NodeType): Index<"LabelTable"> {
  return {
    key: `labels ${type.index}`,
    build(call, keep) {
      const table = keep(() => call.kernels(graphKernels).allocateStoredLabels(type.count, HASH_SEED));
      enterLabels(call, type, table, call.addressOf(type.labels?.offsets), call.addressOf(type.labels?.text));
      return table;
    },
  };
}

/** NONE for an unknown label. */
export function findIds(store: Store, type: NodeType, labels: unknown): Int32Array {
  const list = labelList(checkLabelList(labels, "labels"), "labels");
  const ids = newArray(Int32Array, list.length, "the ids");
  if (type.labels || type.labelTable) {
    store.use((call) => {
      const table = new LabelTable(call, type.labelTable ?? call.find(labelIndex(type)));
      table.find(list, { addsMissing: false }, (found, first) => ids.set(found, first));
    });
  } else {
    for (let i = 0; i < list.length; i++) {
      const label = checkLabel(list, i);
      const isId = /^(0|[1-9]\d*)$/.test(label) && Number(label) < type.count;
      ids[i] = isId && !(store.layout.removed && isRemovedIn(store, type)(Number(label))) ? Number(label) : NONE;
    }
  }
  return ids;
}

export function idsOf(store: Store, type: NodeType, labels: unknown): Int32Array {
  const ids = findIds(store, type, labels);
  const missing = ids.indexOf(NONE);
  if (missing < 0) return ids;
  const { name } = idRange(store.layout, type);
  throw badValue(`labels[${missing}]`, (labels as unknown[])[missing], `${name} has no node with that label`);
}
