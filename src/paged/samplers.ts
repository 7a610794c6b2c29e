// The samplers of a paged graph. Each checks its arguments as its namesake does, before it first awaits.
import { checkSeed } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { ABSENT, type Address } from "../engine/records.js";
import { invalid } from "../errors.js";
import type { NodeType } from "../graph/layout.js";
import { checkNodesByType } from "../graph/names.js";
import { findReverses, originalOf, withMirrors, writeFamily } from "../graph/reverses.js";
import { runIndex } from "../graph/run-index.js";
import type { Standing } from "../graph/standing.js";
import { linkKernels, pagedKernels, subgraphKernels } from "../kernels.js";
import { writeLinks } from "../links/links.js";
import { checkLinkCall, type Pairs, readPairs } from "../links/sample-links.js";
import { checkNeighborOptions, type NeighborExpansion } from "../neighbors/neighbors.js";
import { checkFiniteForWindow } from "../neighbors/time.js";
import { checkHgtOptions, type HgtExpansion } from "../subgraphs/hgt.js";
import { prepareExcluded } from "./exclude.js";
import { type Growth, growHgt, growNeighbors } from "./expand.js";
import { drawPagedNegatives } from "./negatives.js";
import type { PagedStore } from "./store.js";
import { PagedCall } from "./window.js";

type Expansion = NeighborExpansion | HgtExpansion;
export type PagedSampler = (
  store: PagedStore,
  roots: unknown,
  options: unknown,
  standing?: Standing,
) => Promise<unknown>;

/** On a window with no runs, which is enough to refuse a cut-off in the wrong unit before anything is read. */
async function startSample(
  call: PagedCall,
  expansion: Expansion,
  rootTypes: readonly NodeType[],
): Promise<Address<"Sample">> {
  await call.readWindow({ need: () => records.Need.Nothing });
  return call.step(() => {
    expansion.limits(call, rootTypes);
    return call.kernels(subgraphKernels).createSample(call.graph, call.find(runIndex), true);
  });
}

async function grow(call: PagedCall, expansion: Expansion, start: Omit<Growth, "excluding">): Promise<unknown> {
  const growth = { ...start, ...(await prepareExcluded(call, expansion.excluded)) };
  await (expansion.sampler === "hgt" ? growHgt(call, expansion, growth) : growNeighbors(call, expansion, growth));
  return call.step(() => {
    call.kernels(pagedKernels).nameRows(call.window, start.sample);
    return expansion.read(call, start.sample);
  });
}

function fromRoots(check: typeof checkNeighborOptions | typeof checkHgtOptions): PagedSampler {
  return async (store, given, options, standing) => {
    const { layout } = store;
    const roots = checkNodesByType(layout, given, "roots");
    const expansion = check(layout, options, roots, standing);
    const seed = checkSeed(expansion.seed);
    const rootTypes = layout.types.filter(({ index }) => roots[index]?.length);
    return PagedCall.run(store, async (call) => {
      const sample = await startSample(call, expansion, rootTypes);
      call.step(() => {
        for (const type of rootTypes) {
          const ids = roots[type.index] as Int32Array;
          call
            .kernels(subgraphKernels)
            .setRoots(sample, type.index, call.meet(type, call.copyIn(ids), ids.length), ids.length);
        }
      });
      return grow(call, expansion, { sample, seed, rootTypes });
    });
  };
}

const sampleLinks: PagedSampler = async (store, given, options, standing) => {
  const { layout } = store;
  const { links, expansion, negatives, hide, seed, timeNames } = checkLinkCall(layout, given, options, standing);
  const { relation, count, columns } = links;
  const rootTypes = [relation.source, relation.target];
  if ("ids" in columns) throw invalid("links.ids", "is given, but a paged graph has no index of ids; give src and dst");
  if (negatives?.weights !== undefined)
    throw invalid("negatives.weights", "is given, but a paged graph draws uniformly");

  return PagedCall.run(store, async (call): Promise<{ sample: unknown; pairs: Pairs }> => {
    const kernels = call.kernels(linkKernels);
    const sample = await startSample(call, expansion, rootTypes);
    const written = call.step(() => writeLinks(call, links, negatives?.count ?? 0, timeNames));
    const { src, dst, numNegatives } = call.read(records.Links, written);
    if (timeNames && Number.isFinite(expansion.time?.window)) checkFiniteForWindow(columns.times ?? []);
    if (negatives) await drawPagedNegatives(call, written, negatives, kernels.deriveSeed(seed, 0), expansion.time);

    const original = originalOf(layout, relation);
    const family = hide ? [original, ...findReverses(call, original)] : [];
    const relations = withMirrors(family);
    const hidden = call.step(() => {
      const [sources, targets] = [columns.src, columns.dst].map((ids, end) =>
        ids.map((id) => id + rootTypes[end].start),
      );
      const pairs = kernels.createPairSet(call.copyIn(sources), call.copyIn(targets), ABSENT, count, true);
      // The links' own nodes are met first, so that a window can tell them by their numbers.
      for (const [end, ids] of [src, dst].entries()) call.meet(rootTypes[end], ids, count);
      const { numNodes } = call.read(records.Graph, call.graph);
      for (const [end, ids] of [src, dst].entries())
        call.meet(rootTypes[end], (ids + Int32Array.BYTES_PER_ELEMENT * count) as typeof ids, count * numNegatives);
      kernels.rootLinks(sample, written, expansion.isDisjoint);
      return { pairs, relations, numNodes };
    });
    const timedLinks = {
      relations,
      want(): void {
        for (const ids of hide ? [src, dst] : []) call.want(ids, count);
      },
      limit(): void {
        if (hide) kernels.hideLinks(sample, written, ...writeFamily(call, family));
        kernels.limitRoots(sample, written);
      },
    };
    const growth = {
      sample,
      seed: kernels.deriveSeed(seed, 1),
      rootTypes,
      ...(timeNames ? { timedLinks } : { hidden }),
    };
    return { sample: await grow(call, expansion, growth), pairs: readPairs(call, written) };
  });
};

export const PAGED_SAMPLERS = {
  neighbors: fromRoots(checkNeighborOptions),
  hgt: fromRoots(checkHgtOptions),
  links: sampleLinks,
} satisfies Record<string, PagedSampler>;
