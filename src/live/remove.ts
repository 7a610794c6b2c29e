import { checkIds } from "../check/arrays.js";
import { ifGranted } from "../engine/common.js";
import { idIndex } from "../graph/find-edges.js";
import type { Section } from "../graph/layout.js";
import { edgeIdRange, findRelation, findType, idRange } from "../graph/names.js";
import { holdsLabels } from "../graph/node-numbering.js";
import { isRemovedIn } from "../graph/removed.js";
import { originalOf, withMirrors } from "../graph/reverses.js";
import { idsOf } from "../graph/stored-labels.js";
import { liveKernels } from "../kernels.js";
import type { LiveStore } from "./live-store.js";
import { checkUnambiguous } from "./named-nodes.js";

export function removeEdges(store: LiveStore, given: unknown, relationName: unknown): void {
  const { layout } = store;
  const relation = findRelation(layout, relationName);
  const ids = checkIds(given, "ids", edgeIdRange(layout, relation));
  if (ids.length === 0) return;
  store.use((call) => {
    const index = call.find(idIndex(originalOf(layout, relation)));
    store.finish(
      call,
      call.kernels(liveKernels).removeEdges(store.room.columns, index, call.copyIn(ids), ids.length),
      withMirrors([relation]),
    );
  });
}

export function removeNodes(store: LiveStore, given: unknown, typeName: unknown): void {
  const { layout } = store;
  const type = findType(layout, typeName);
  checkUnambiguous(store, type, given, "ids");
  const ids = holdsLabels(given) ? idsOf(store, type, given) : checkIds(given, "ids", idRange(layout, type));
  store.use((call) => {
    const nodes = { address: call.copyIn(ids.map((id) => type.start + id)), count: ids.length };
    const change = call.kernels(liveKernels).isolateNodes(store.room.columns, nodes.address, nodes.count);
    const isRemoved = isRemovedIn(store, type);
    const bits = call.viewOf(layout.removed as Section<Uint8Array>);
    const attributes = [...type.attributes.values()].map((section) => call.viewOf(section));
    for (const id of ids) {
      if (isRemoved(id)) continue;
      bits[(type.start + id) >> 3] |= 1 << (id & 7);
      for (const values of attributes) values[id] = Number.NaN;
      if (type.labelTable) call.kernels(liveKernels).eraseLabel(type.labelTable, id);
    }
    store.finish(call, change, layout.relations.keys(), nodes);
    const { labelTable } = type;
    // The nodes are gone by now, so a lack of memory only leaves this to a later removal.
    if (labelTable) ifGranted(() => store.growLabels(call, () => call.kernels(liveKernels).compactLabels(labelTable)));
  });
}
