// The `exclude` option of the subgraph samplers.
import { ABSENT, type Address } from "../engine/records.js";
import { checkEdgeIds, type IdsByRelation, listExcluded } from "../graph/exclusion.js";
import type { GraphCall } from "../graph/graph-call.js";
import type { Layout } from "../graph/layout.js";
import { runIndex } from "../graph/run-index.js";
import { LongList, type Standing } from "../graph/standing.js";
import { subgraphKernels } from "../kernels.js";

export type Excluded = LongList<IdsByRelation> | undefined;

export function checkExclude(layout: Layout, exclude: unknown, standing?: Standing): Excluded {
  return LongList.check(standing, "exclude", exclude, (ids) => checkEdgeIds(layout, ids, "exclude"));
}

/** A sample with no roots yet, which knows the edges that it may take. */
export function startSample(
  call: GraphCall,
  excluded: Excluded,
  limits: Address<"TimeLimits"> = ABSENT,
): Address<"Sample"> {
  const { graph } = call;
  const kernels = call.kernels(subgraphKernels);
  const holes = excluded?.prepare<"Holes">(call, "holes", (_, keep) => {
    const slots = kernels.sortExcluded(graph, listExcluded(call, excluded.checked), limits);
    return keep(() => kernels.createHoles(graph, slots));
  });
  const sample = kernels.createSample(graph, call.find(runIndex), false);
  kernels.setEligible(sample, limits, holes ?? ABSENT);
  return sample;
}

/** What LABOR needs to number parallel edges as if the excluded ones were gone. */
export function excludedParallels(call: GraphCall, excluded: Excluded): Address<"ExcludedParallels"> | undefined {
  return excluded?.prepare<"ExcludedParallels">(call, "parallels", (_, keep) => {
    const exclusion = listExcluded(call, excluded.checked);
    return keep(() => call.kernels(subgraphKernels).createExcludedParallels(call.graph, exclusion));
  });
}
