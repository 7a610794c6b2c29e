// For commands whose output has nodes of several types in one list.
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
