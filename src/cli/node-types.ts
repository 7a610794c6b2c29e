// For commands whose output has nodes of several types in one list.
import { findType } from "../graph/names.js";
import { storeOf } from "../graph/reader.js";
import { isRemovedIn } from "../graph/removed.js";
import type { ByType, Graph, Ids, Shape, TypedArray } from "../index.js";

/** One type's part of a result. */
export function partOf<Values extends TypedArray>(result: ByType<Shape, Values>, type: string): Values {
  return ArrayBuffer.isView(result) ? (result as Values) : result[type];
}

/** Labels, as `type:label` on a heterogeneous graph. */
export function nodeNames(graph: Graph, ids: Ids, type: string): string[] {
  const labels = graph.labelsOf(ids, type);
  return graph.isHeterogeneous ? labels.map((label) => `${type}:${label}`) : labels;
}

/** The ids of a type's nodes, but for those that a live graph removed before it was saved. */
export function presentNodes(graph: Graph, type?: string): Int32Array {
  const store = storeOf(graph);
  const found = findType(store.layout, type);
  const ids = new Int32Array(found.count).map((_, id) => id);
  const isRemoved = isRemovedIn(store, found);
  return store.layout.removed ? ids.filter((id) => !isRemoved(id)) : ids;
}
