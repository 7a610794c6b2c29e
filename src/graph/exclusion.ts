// Edges that are to be treated as absent, together with their reverses.
import { checkIds } from "../check/arrays.js";
import type { Address } from "../engine/records.js";
import { graphKernels } from "../kernels.js";
import { idIndex } from "./find-edges.js";
import type { GraphCall } from "./graph-call.js";
import type { Layout } from "./layout.js";
import { byRelation, edgeIdRange } from "./names.js";
import { findReverses, originalOf, writeFamily } from "./reverses.js";

export type IdsByRelation = readonly (Int32Array | undefined)[];

export function checkEdgeIds(layout: Layout, given: unknown, name: string): IdsByRelation {
  return byRelation.read(layout, given, name, (ids, where, relation) =>
    checkIds(ids, where, edgeIdRange(layout, relation)),
  );
}

export function listExcluded(call: GraphCall, excluded: IdsByRelation): Address<"Exclusion"> {
  const { graph, layout } = call;
  const kernels = call.kernels(graphKernels);
  const exclusion = kernels.createExclusion();
  for (const [index, ids] of excluded.entries()) {
    if (!ids?.length) continue;
    // An edge and its generated reverse go together, so one index serves both.
    const original = originalOf(layout, layout.relations[index]);
    const reverses = findReverses(call, original);
    const family = writeFamily(call, reverses.length > 0 ? [original, ...reverses] : []);
    kernels.excludeIds(graph, exclusion, call.find(idIndex(original)), call.copyIn(ids), ids.length, ...family);
  }
  return exclusion;
}
