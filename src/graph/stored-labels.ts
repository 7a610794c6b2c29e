// Reads and searches the labels that a graph stores.
import { type IdRange, newArray } from "../check/arrays.js";
import { NONE } from "../engine/records.js";
import { badValue, HopkitError, show } from "../errors.js";
import type { Index } from "./graph-call.js";
import { checkLabel, checkLabelList, HASH_SEED, LABELS_PER_BATCH, LabelTable, labelList } from "./labels.js";
import type { NodeType } from "./layout.js";
import { plan, type Store } from "./store.js";

export function labelsOf(store: Store, type: NodeType, ids: Int32Array): string[] {
  if (ids.length === 0) return [];
  if (!type.labels) return Array.from(ids, String);
  const offsets = store.view(type.labels.offsets);
  const text = store.view(type.labels.text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  // A copy, because browsers refuse to decode shared memory.
  return Array.from(ids, (id) => decoder.decode(text.slice(offsets[id], offsets[id + 1])));
}

function labelIndex(store: Store, type: NodeType): Index<"LabelTable"> {
  const { index, count, labels } = type;
  return {
    key: `labels ${index}`,
    build(call, keep) {
      const { kernels } = call;
      const [offsets, text] = [call.addressOf(labels?.offsets), call.addressOf(labels?.text)];
      const table = keep(() => kernels.allocateStoredLabels(count, HASH_SEED));
      const batch = kernels.createLabelBatch(Math.min(count, LABELS_PER_BATCH));
      for (let first = 0; first < count; first += LABELS_PER_BATCH) {
        const repeat = kernels.enterStoredLabels(
          table,
          batch,
          offsets,
          text,
          Math.min(LABELS_PER_BATCH, count - first),
        );
        if (repeat === NONE) continue;
        const [label] = labelsOf(store, type, Int32Array.of(repeat));
        throw new HopkitError("INVALID_FILE", `the saved graph gives two nodes the label ${show(label)}`);
      }
      return table;
    },
  };
}

export function idsOf(store: Store, type: NodeType, range: IdRange, labels: unknown): Int32Array {
  const list = labelList(checkLabelList(labels, "labels"), "labels");
  const ids = newArray(Int32Array, list.length, "the ids");
  if (type.labels) {
    store.run(
      plan(labelIndex(store, type), (call, table) =>
        new LabelTable(call, table).find(list, { addsMissing: false }, (found, first) => ids.set(found, first)),
      ),
    );
  } else {
    for (let i = 0; i < list.length; i++) {
      const label = checkLabel(list, i);
      ids[i] = /^(0|[1-9]\d*)$/.test(label) && Number(label) < type.count ? Number(label) : NONE;
    }
  }
  const missing = ids.indexOf(NONE);
  if (missing >= 0) throw badValue(list.nameOf(missing), list.at(missing), `${range.name} has no node with that label`);
  return ids;
}
