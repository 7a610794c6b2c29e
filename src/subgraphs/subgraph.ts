// What the subgraph samplers have in common: counts per hop going in, and a `Subgraph` coming out.
import { newArray } from "../check/arrays.js";
import { checkList, checkSeed } from "../check/values.js";
import type * as records from "../engine/boundary.js";
import type { Address } from "../engine/records.js";
import { invalid, plural } from "../errors.js";
import type { Edges } from "../graph/export.js";
import type { GraphCall } from "../graph/graph-call.js";
import type { Layout, NodeType } from "../graph/layout.js";
import { type Axis, byRelation, byType, checkNodesByType } from "../graph/names.js";
import type { ByRelation, ByType, Shape } from "../graph/shape.js";
import type { Standing } from "../graph/standing.js";
import { type Plan, plan } from "../graph/store.js";
import type { CallTime } from "../graph/times.js";
import { subgraphKernels } from "../kernels.js";
import { type Excluded, startSample } from "./exclude.js";

export interface Subgraph<S extends Shape = Shape> {
  /** Graph ids: the roots in order, then hop by hop. */
  nodes: ByType<S, Int32Array>;
  /** `src` and `dst` are positions in `nodes`. */
  edges: ByRelation<S, Edges>;
  /** How many nodes are roots, how many came in hop 1, and so on. */
  nodesPerHop: ByType<S, number[]>;
}

/** @internal Checks counts per hop, given once or by type or relation, and lays them out as [item * numHops + hop]. */
export function checkHopCounts<Item extends { index: number; name: string }>(
  axis: Axis<Item>,
  layout: Layout,
  value: unknown,
  name: string,
  checkCount: (count: unknown, name: string) => number,
): { numHops: number; counts: Int32Array } {
  let first: { name: string; numHops: number } | undefined;
  const lists = axis.readOrRepeat(layout, value, name, (given, where) => {
    const list = checkList(given, where, checkCount);
    first ??= { name: where, numHops: list.length };
    if (list.length === first.numHops) return list;
    throw invalid(where, `has ${plural(list.length, "hop")}, but ${first.name} has ${first.numHops}`);
  });
  const numHops = first?.numHops ?? 0;
  const counts = newArray(Int32Array, lists.length * numHops, name);
  for (let item = 0; item < lists.length; item++)
    for (let hop = 0; hop < numHops; hop++) counts[item * numHops + hop] = lists[item]?.[hop] ?? 0;
  return { numHops, counts };
}

/** @internal */
export type RootsByType = readonly (Int32Array | undefined)[];

/** @internal A subgraph sampler's checked options, ready for any roots. */
export interface Expansion<Result> {
  /** What the options gave as `seed`. */
  readonly seed: unknown;
  readonly numHops: number;
  readonly isDisjoint: boolean;
  readonly time: (CallTime & { window?: number }) | undefined;
  readonly excluded: Excluded;
  /** Refuses a call that would sample the future from roots of these types. Absent if no edge is cut off by time. */
  limits(call: GraphCall, rootTypes: readonly NodeType[]): Address<"TimeLimits">;
  /** Grows a sample that has its roots, on a graph in memory. */
  grow(call: GraphCall, sample: Address<"Sample">, seed: number): void;
  read(call: GraphCall, sample: Address<"Sample">): Result;
}

/** @internal */
export function setRoots(call: GraphCall, sample: Address<"Sample">, roots: RootsByType): void {
  for (const [type, ids] of roots.entries())
    if (ids) call.kernels(subgraphKernels).setRoots(sample, type, call.copyIn(ids), ids.length);
}

/** @internal The `plan` of a sampler that takes roots by type. */
export function planExpansion<Result>(
  check: (layout: Layout, options: unknown, roots: RootsByType, standing?: Standing) => Expansion<Result>,
  layout: Layout,
  roots: unknown,
  options: unknown,
  standing?: Standing,
): Plan<Result> {
  const rootsByType = checkNodesByType(layout, roots, "roots");
  const expansion = check(layout, options, rootsByType, standing);
  const seed = checkSeed(expansion.seed);
  const rootTypes = layout.types.filter(({ index }) => rootsByType[index]?.length);
  return plan(undefined, (call) => {
    const sample = startSample(call, expansion.excluded, expansion.limits(call, rootTypes));
    setRoots(call, sample, rootsByType);
    expansion.grow(call, sample, seed);
    return expansion.read(call, sample);
  });
}

/** @internal Turns a sample's running totals into counts per hop, by type or by relation. */
export function readPerHop<Item extends { index: number; name: string }>(
  call: GraphCall,
  axis: Axis<Item>,
  list: Address<{ listOf: Int32Array }>,
): number[] | Record<string, number[]> {
  const totals = call.copyList(Int32Array, list);
  const width = axis.itemsOf(call.layout).length;
  return axis.write(call.layout, ({ index }) => {
    const counts = new Array<number>(totals.length / width);
    for (let hop = 0, at = index; hop < counts.length; hop++, at += width)
      counts[hop] = totals[at] - (hop > 0 ? totals[at - width] : 0);
    return counts;
  });
}

/** @internal */
export function readSubgraph(call: GraphCall, { nodes, src, dst, ids, nodeTotals }: records.Sample): Subgraph {
  return {
    nodes: byType.write(call.layout, ({ index }) => call.copyList(Int32Array, nodes, index)),
    edges: byRelation.write(call.layout, ({ index }) => ({
      src: call.copyList(Int32Array, src, index),
      dst: call.copyList(Int32Array, dst, index),
      ids: call.copyList(Int32Array, ids, index),
    })),
    nodesPerHop: readPerHop(call, byType, nodeTotals),
  };
}
