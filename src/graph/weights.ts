import * as records from "../engine/boundary.js";
import { ABSENT, type Address, NONE } from "../engine/records.js";
import { refusal, show } from "../errors.js";
import { graphKernels } from "../kernels.js";
import type { GraphCall, Index } from "./graph-call.js";
import type { EdgeAttribute, Layout, Relation } from "./layout.js";
import { findEdgeAttribute } from "./names.js";

export function checkWeightsName(layout: Layout, weights: unknown): EdgeAttribute | undefined {
  return weights === undefined ? undefined : findEdgeAttribute(layout, weights, "weights");
}

type Use = "weights" | "lengths";

/** An attribute whose values have been looked over once, for a use. */
export function weightsIndex(attribute: EdgeAttribute | undefined, use: Use = "weights"): Index<"Weights"> | undefined {
  return (
    attribute && {
      key: `${use} ${attribute.name}`,
      build: (call, keep) =>
        keep(() =>
          call.kernels(graphKernels).checkWeights(call.graph, call.writeValues(attribute.values), use === "lengths"),
        ),
      follow: (live, { graph }, weights, change) => live.followWeights(graph, weights, change),
    }
  );
}

/**
 * Takes the address of `weightsIndex`, and gives a function for a relation's weights: absent if it is uniform, and an
 * error if any is bad.
 */
export function weightsByRelation(
  call: GraphCall,
  attribute: EdgeAttribute | undefined,
  weights: Address<"Weights">,
  use: Use = "weights",
): (relation: Relation) => Address<"Weights"> {
  if (!attribute) return () => ABSENT;
  const { layout } = call;
  const { badIds, badValues } = call.read(records.Weights, weights);
  const faults = call.copyOut(Int32Array, badIds, layout.relations.length);
  return ({ index, name }) => {
    if (!attribute.relations.has(index)) return ABSENT;
    const fault = faults[index];
    if (fault === NONE) return weights;
    const edge = `edge ${fault}${layout.schema.heterogeneous ? ` of ${name}` : ""}`;
    const value = call.view(Float64Array, badValues, faults.length)[index];
    const [noun, kind] = use === "weights" ? ["weight", "finite"] : ["length", "numbers"];
    throw refusal(
      `the ${noun} ${show(attribute.name)} of ${edge} is ${value}, but ${use} must be ${kind} and not negative`,
      use,
    );
  };
}

/** The weights of one relation. */
export function findWeights(
  call: GraphCall,
  attribute: EdgeAttribute | undefined,
  relation: Relation,
): Address<"Weights"> {
  return weightsByRelation(call, attribute, call.find(weightsIndex(attribute)))(relation);
}
