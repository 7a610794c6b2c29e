// The `exclude` option of the subgraph samplers.
import { checkIds } from "../check/arrays.js";
import type { Address } from "../engine/records.js";
import { idIndex } from "../graph/find-edges.js";
import type { GraphCall } from "../graph/graph-call.js";
import type { Layout } from "../graph/layout.js";
import { byRelation, edgeIdRange } from "../graph/names.js";

/** Edge ids by relation. */
export type Excluded = readonly (Int32Array | undefined)[];

export function checkExclude(layout: Layout, exclude: unknown): Excluded {
  if (exclude === undefined) return [];
  return byRelation.read(layout, exclude, "exclude", (ids, name, relation) =>
    checkIds(ids, name, edgeIdRange(layout, relation)),
  );
}

export function excludeEdges(call: GraphCall, sample: Address<"Sample">, excluded: Excluded): void {
  const { relations } = call.layout;
  for (const [index, ids] of excluded.entries()) {
    if (!ids?.length) continue;
    // An edge and its reverse go together, so one index serves both.
    const original = relations[Math.min(index, relations[index].mirror ?? index)];
    call.kernels.excludeIds(sample, call.find(idIndex(original)), call.copyIn(ids), ids.length);
  }
}
