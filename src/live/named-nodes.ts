// Tells whether a change names its nodes by id or by label.
import * as records from "../engine/boundary.js";
import { invalid } from "../errors.js";
import type { NodeType } from "../graph/layout.js";
import { idRange } from "../graph/names.js";
import type { Store } from "../graph/store.js";

/** Refuses a plain array of numbers that could as well be labels as ids. */
export function checkUnambiguous(store: Store, type: NodeType, nodes: unknown, name: string): void {
  const { labelTable } = type;
  if (!labelTable || !Array.isArray(nodes) || !["number", "bigint"].includes(typeof nodes[0])) return;
  const { count, numErased, numIntegers } = store.use((call) => call.read(records.LabelTable, labelTable));
  if (numIntegers === 0 || numIntegers < count - numErased) return;
  throw invalid(
    name,
    `is a plain array of numbers, which could be ids or labels, since the labels of ${idRange(store.layout, type).name} are all integers; pass labels as strings, or ids in a typed array, as idsOf gives them`,
  );
}
