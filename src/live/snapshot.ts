// Packs a live graph into a block of its own.
import * as records from "../engine/boundary.js";
import { createBlock, type NodeTypeBlueprint } from "../graph/block.js";
import { marksOf } from "../graph/dates.js";
import type { GraphCall } from "../graph/graph-call.js";
import { checkLabelBytes } from "../graph/labels.js";
import { kindOf, type NodeType } from "../graph/layout.js";
import { isRemovedIn } from "../graph/removed.js";
import type { Store } from "../graph/store.js";
import { graphKernels, liveKernels } from "../kernels.js";

const NODES_AT_A_TIME = 2 ** 11;

function describeType(call: GraphCall, type: NodeType): NodeTypeBlueprint {
  const { name, count, attributes, labelTable } = type;
  const values = new Map([...attributes].map(([key, section]) => [key, call.viewOf(section).slice(0, count)]));
  const unlabelled = { name, count, attributes: values, dates: marksOf(type) };
  if (!labelTable) return unlabelled;
  const { numBytes } = call.read(records.LabelTable, labelTable);
  checkLabelBytes(numBytes);
  const offsets = call.kernels(graphKernels).labelOffsets(labelTable);
  const text = call.copyOut(Uint8Array, call.kernels(liveKernels).joinLabels(labelTable, offsets), numBytes);
  return { ...unlabelled, labels: { offsets: call.copyOut(Int32Array, offsets, count + 1), text } };
}

/** By packed global id. Undefined if no node has been removed. */
function packRemoved(store: Store): Uint8Array | undefined {
  const { numNodes, types, removed } = store.layout;
  if (!removed || !store.view(removed).some(Boolean)) return undefined;
  const bits = new Uint8Array(Math.ceil(numNodes / 8));
  let node = 0;
  for (const type of types) {
    const isRemoved = isRemovedIn(store, type);
    for (let id = 0; id < type.count; id++, node++) if (isRemoved(id)) bits[node >> 3] |= 1 << (node & 7);
  }
  return bits;
}

export function snapshot(store: Store): Store {
  const { schema, types, relations, edgeAttributes } = store.layout;
  return store.use((live) => {
    const blueprint = {
      heterogeneous: schema.heterogeneous,
      nodeTypes: types.map((type) => describeType(live, type)),
      relations: relations.map(({ index, count, idLimit }) => ({ ...schema.relations[index], count, idLimit })),
      edgeAttributes: [...edgeAttributes.values()].map(({ name, values, relations: having, dates }) => ({
        name,
        kind: kindOf(values.Type),
        relations: [...having],
        ...(dates.size > 0 && { dates: [...dates] }),
      })),
      removed: packRemoved(store),
    };
    return createBlock(blueprint, (call) => packColumns(live, call));
  });
}

function packColumns(live: GraphCall, call: GraphCall): void {
  const kernels = live.kernels(liveKernels);
  const to = call.layout;
  const shifts = live.copyIn(Int32Array.from(to.types, ({ index, start }) => live.layout.types[index].start - start));
  const packed = kernels.createPackedColumns();
  const lists = live.read(records.PackedColumns, packed);
  let offset = 0;
  for (const { index, start, count } of live.layout.types) {
    for (let first = 0; first < count; first += NODES_AT_A_TIME) {
      const last = Math.min(first + NODES_AT_A_TIME, count);
      kernels.packColumns(live.graph, start + first, start + last, offset, shifts, packed);
      call.viewOf(to.offsets).set(live.viewList(Int32Array, lists.ends), to.types[index].start + first + 1);
      call.viewOf(to.sources).set(live.viewList(Int32Array, lists.sources), offset);
      call.viewOf(to.edgeIds).set(live.viewList(Int32Array, lists.edgeIds), offset);
      if (to.relationOf) call.viewOf(to.relationOf).set(live.viewList(Uint16Array, lists.relations), offset);
      const { length } = live.viewList(Int32Array, lists.sources);
      for (const { name, values } of to.edgeAttributes.values()) {
        const from = live.writeValues(live.layout.edgeAttributes.get(name)?.values);
        const gathered = kernels.gatherValues(from, packed);
        call.viewOf(values).set(live.view(values.Type, gathered, length), offset);
      }
      offset += length;
    }
  }
}
