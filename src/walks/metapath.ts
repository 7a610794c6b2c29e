// Checks a metapath, and names the indexes that walking it needs.
import { checkList, checkString } from "../check/values.js";
import { invalid } from "../errors.js";
import type { Index } from "../graph/graph-call.js";
import type { EdgeAttribute, Layout, Relation } from "../graph/layout.js";
import { findRelation } from "../graph/names.js";
import { edgeFilter, outEdges, sortedOutEdges } from "../graph/out-edges.js";
import { RootList, type Sampler } from "../graph/sampler.js";
import type { Plan } from "../graph/store.js";
import { findWeights, weightsIndex } from "../graph/weights.js";
import { walkKernels } from "../kernels.js";

export function checkMetapath(layout: Layout, metapath: unknown): Relation[] {
  if (metapath === undefined) return [findRelation(layout, undefined, "metapath")];
  const path = checkList(metapath, "metapath", (relation, name) =>
    findRelation(layout, checkString(relation, name), name),
  );
  if (path.length === 0) throw invalid("metapath", "is empty, but needs at least one relation");
  for (let i = 1; i < path.length; i++) {
    const [before, next] = [path[i - 1], path[i]];
    if (next.source !== before.target) {
      throw invalid(
        `metapath[${i}]`,
        `(${next.name}) starts at ${next.source.name}, but ${before.name} before it ends at ${before.target.name}`,
      );
    }
  }
  return path;
}

export function checkRepeatable(path: readonly Relation[]): void {
  const [start, end] = [path[0].source, path[path.length - 1].target];
  if (start !== end)
    throw invalid("metapath", `starts at ${start.name} and ends at ${end.name}, so it cannot be repeated`);
}

/** The samplers that walk a metapath take bare roots, of the type that it starts on. */
export const metapathSampler = <Result>(
  plan: (layout: Layout, roots: unknown, options: unknown) => Plan<Result>,
): Sampler<Result> => ({
  rootType: (layout, { metapath }) => checkMetapath(layout, metapath)[0].source,
  split: (_, roots, options) => RootList.bare(roots).with(options),
  plan: (layout, roots, options) => plan(layout, roots, options),
});

function aliasTable(relation: Relation, attribute: EdgeAttribute, slots: Index<"OutEdges">): Index<"AliasTable"> {
  const index: Index<"AliasTable"> = {
    key: `aliases of ${slots.key} by ${attribute.name}`,
    build(call, keep) {
      const weights = findWeights(call, attribute, relation);
      const edges = call.find(slots);
      const table = keep(() => call.kernels(walkKernels).allocateAliasTable(edges));
      call.kernels(walkKernels).fillAliasTable(call.graph, edges, weights, table);
      return table;
    },
  };
  if (slots.refresh) {
    index.refresh = (call, ...stale) =>
      call
        .kernels(walkKernels)
        .refreshAliasTable(call.graph, call.find(slots), findWeights(call, attribute, relation), ...stale);
  }
  return index;
}

function massSums(relation: Relation, attribute: EdgeAttribute): Index<Float64Array> {
  return {
    key: `mass sums ${relation.index} ${attribute.name}`,
    build(call, keep) {
      const weights = findWeights(call, attribute, relation);
      const edges = call.find(sortedOutEdges(relation));
      const sums = keep(() => call.kernels(walkKernels).allocateMassSums(edges));
      call.kernels(walkKernels).fillMassSums(edges, weights, sums);
      return sums;
    },
  };
}

/** The fields of a kernel's `Step`. */
export type StepIndexes = {
  aliases: Index<"AliasTable"> | undefined;
  weights: Index<"Weights"> | undefined;
  edges: Index<"OutEdges">;
  massSums: Index<Float64Array> | undefined;
  filter: Index<"EdgeFilter"> | undefined;
};

export function stepIndexes(
  layout: Layout,
  relation: Relation,
  weights: EdgeAttribute | undefined,
  { isSecondOrder = false, returnEdgeIds = false } = {},
): StepIndexes {
  const attribute = weights?.relations.has(relation.index) ? weights : undefined;
  const firstOrderEdges = outEdges(layout, relation, attribute, returnEdgeIds);
  const edges = isSecondOrder ? sortedOutEdges(relation, attribute !== undefined || returnEdgeIds) : firstOrderEdges;
  return {
    aliases: attribute && aliasTable(relation, attribute, edges),
    weights: weightsIndex(attribute),
    edges,
    massSums: attribute && isSecondOrder ? massSums(relation, attribute) : undefined,
    filter: isSecondOrder ? edgeFilter(relation, edges) : undefined,
  };
}
