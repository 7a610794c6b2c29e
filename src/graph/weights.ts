import type { Address } from "../engine/kernels.js";
import type { Resident } from "../engine/resident.js";
import { invalid, show } from "../errors.js";
import type { EdgeAttribute, Layout, Relation } from "./layout.js";
import { findEdgeAttribute } from "./names.js";

export function checkWeightsName(layout: Layout, weights: unknown): EdgeAttribute | undefined {
  return weights === undefined ? undefined : findEdgeAttribute(layout, weights, "weights");
}

/** The kernels' `Weights` for a relation, or 0 if it is uniform. The values are checked once, as a lazy index. */
export function weightsOf(resident: Resident, attribute: EdgeAttribute | undefined, relation: Relation): Address {
  if (!attribute?.relations.has(relation.index)) return 0;
  const { workspace, kernels, graph, layout } = resident;
  const weights = resident.index(`weights ${attribute.name}`, () =>
    kernels.checkWeights(graph, workspace.record(resident.values(attribute.values))),
  );
  const fault = workspace.word(workspace.word(weights), relation.index) | 0;
  if (fault < 0) return weights;
  const edge = `edge ${resident.view(layout.edgeIds)[fault]}${layout.schema.heterogeneous ? ` of ${relation.name}` : ""}`;
  const value = resident.view(attribute.values)[fault];
  throw invalid(
    `the weight ${show(attribute.name)} of ${edge} is ${value}, but weights must be finite and not negative`,
  );
}
