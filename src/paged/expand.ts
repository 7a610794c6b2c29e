// Grows a sample on a paged graph, a hop at a time, by the steps of the samplers' own kernels.
import * as records from "../engine/boundary.js";
import { Keep, Need } from "../engine/boundary.js";
import { ABSENT, type Address } from "../engine/records.js";
import type { NodeType, Relation } from "../graph/layout.js";
import { pagedKernels, subgraphKernels } from "../kernels.js";
import type { NeighborExpansion } from "../neighbors/neighbors.js";
import type { HgtExpansion } from "../subgraphs/hgt.js";
import type { Absent, PagedCall } from "./window.js";

/** A sample that has its roots, and what each of its windows must heed. */
export interface Growth extends Absent {
  sample: Address<"Sample">;
  seed: number;
  rootTypes: readonly NodeType[];
  /** The relations that `excluded` has edges of. */
  excluding: ReadonlySet<number>;
  /** For links at their own times: the relations that hide them, and what to do before and after each window is read. */
  timedLinks?: { relations: ReadonlySet<number>; want(): void; limit(): void } | undefined;
}

/** What is needed of a relation whose edges are picked by their places alone. */
function needForPlaces({ excluding, hidden }: Growth, { index }: Relation): number {
  if (excluding.has(index)) return Need.Edges;
  return hidden?.relations.has(index) ? Need.EdgesAtLinks : Need.Bounds;
}

/** `targets` has, by type, the lists of nodes that the picks were made for. */
async function readPicks(
  call: PagedCall,
  sample: Address<"Sample">,
  targets: Address<{ listOf: Int32Array }>,
): Promise<void> {
  const kernels = call.kernels(pagedKernels);
  const picked = await call.fetch(() => kernels.wantPicks(call.window, sample, targets));
  call.step(() => call.check(kernels.takePicks(call.window, sample, picked)));
}

export async function growNeighbors(call: PagedCall, expansion: NeighborExpansion, growth: Growth): Promise<void> {
  const { numHops, counts, time, weights, isLabor, expandsAll } = expansion;
  const { sample, rootTypes, timedLinks } = growth;
  const kernels = call.kernels(pagedKernels);
  const attributes = [...(time?.names ?? []), ...(weights ? [weights.name] : [])];
  const readsAll = isLabor || attributes.length > 0;
  const sampler = call.step(() => kernels.startNeighbors(sample, numHops, expansion.isDisjoint, growth.seed));
  for (let hop = 0; hop < numHops; hop++) {
    call.step(() => {
      kernels.wantRows(call.window, sample, expandsAll ? 0 : hop);
      timedLinks?.want();
    });
    const need = (relation: Relation): number => {
      if (counts[relation.index * numHops + hop] === 0 && !timedLinks?.relations.has(relation.index))
        return Need.Nothing;
      return readsAll ? Need.Edges : needForPlaces(growth, relation);
    };
    await call.readWindow({ ...growth, need, attributes });
    if (time) await call.readNodeValues(time.names);
    call.step(() => {
      call.kernels(subgraphKernels).setEligible(sample, expansion.limits(call, rootTypes), ABSENT);
      timedLinks?.limit();
      const { data } = call.read(records.List, call.read(records.Window, call.window).globalSources as Address<never>);
      kernels.pickNeighbors(sampler, expansion.settings(call, data as Address<Int32Array>), hop);
    });
    await readPicks(call, sample, call.read(records.Sample, sample).nodes);
    call.step(() => kernels.relabelNeighbors(sampler, hop));
  }
  call.step(() => kernels.finishSample(sample));
}

export async function growHgt(call: PagedCall, expansion: HgtExpansion, growth: Growth): Promise<void> {
  const { numHops, time, cutsEdges } = expansion;
  const { sample, rootTypes } = growth;
  const kernels = call.kernels(pagedKernels);
  const attributes = time?.names ?? [];
  const setLimits = (limits: Address<"TimeLimits">): void =>
    call.kernels(subgraphKernels).setEligible(sample, limits, ABSENT);

  await call.readNodeValues(attributes);
  const sampler = call.step(() => kernels.startHgt(sample, expansion.settings(call), growth.seed));
  for (let hop = 0; hop < numHops; hop++) {
    call.step(() => kernels.wantRows(call.window, sample, hop));
    const need = (relation: Relation): number => (cutsEdges ? Need.Edges : needForPlaces(growth, relation));
    await call.readWindow({ ...growth, need, attributes });
    if (cutsEdges) await call.readNodeValues(attributes);
    call.step(() => {
      setLimits(cutsEdges ? expansion.limits(call, rootTypes) : ABSENT);
      kernels.pickForBudgets(sampler);
    });
    await readPicks(call, sample, call.read(records.BudgetSampler, sampler).newcomers);
    await call.readNodeValues(attributes);
    call.step(() => {
      kernels.addToBudgets(sampler);
      kernels.drawFromBudgets(sampler, expansion.settings(call), hop);
    });
  }

  // Of two mirrors, either gives the edges among the sample, and hubs make one far longer to read.
  const isScanned = new Uint8Array(call.layout.relations.length);
  const need = ({ index, mirror }: Relation, totals: Float64Array): number => {
    const isShorter = mirror === null || (totals[index] - totals[mirror] || index - mirror) <= 0;
    isScanned[index] = +(isShorter || time !== undefined);
    return isScanned[index] ? Need.Edges : Need.Nothing;
  };
  call.step(() => kernels.wantRows(call.window, sample, 0));
  await call.readWindow({ ...growth, need, keep: Keep.AllowedAmongMet, attributes });
  call.step(() => {
    setLimits(expansion.limits(call, rootTypes));
    kernels.finishHgt(sampler, call.copyIn(isScanned));
  });
}
