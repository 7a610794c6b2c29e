import { newArray } from "../check/arrays.js";
import { checkChoice, checkFlag, checkOptions, checkSeed, entriesOf } from "../check/values.js";
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import type { Address } from "../engine/records.js";
import { give, invalid, required } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import { anyStoreOf } from "../graph/reader.js";
import { findReverses, originalOf, writeFamily } from "../graph/reverses.js";
import type { Options, Sampler } from "../graph/sampler.js";
import type { Inferring, Shape } from "../graph/shape.js";
import type { Standing } from "../graph/standing.js";
import { type Plan, plan } from "../graph/store.js";
import { checkSeconds } from "../graph/time-guards.js";
import { linkKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import {
  checkNeighborOptions,
  type NeighborExpansion,
  type NeighborOptions,
  type NeighborSampleFor,
} from "../neighbors/neighbors.js";
import { checkFiniteForWindow, type TimeOptions } from "../neighbors/time.js";
import { startSample } from "../subgraphs/exclude.js";
import { checkHgtOptions, type HgtExpansion, type HgtOptions, type HgtSample } from "../subgraphs/hgt.js";
import { gatherRows } from "../tensors.js";
import { type CheckedLinks, checkLinks, type Links, writeLinks } from "./links.js";
import { checkNegatives, drawNegatives, NEGATIVE_KEYS, type NegativeOptions, type Negatives } from "./negatives.js";

/** By sampler. Without `until`, each link is sampled at its own time. */
interface SamplerOptions<S extends Shape> {
  neighbors: Omit<NeighborOptions<S>, "seed" | "time"> & {
    time?: (Omit<TimeOptions<S>, "until"> & { until?: number | Date | undefined }) | undefined;
  };
  hgt: Omit<HgtOptions<S>, "seed">;
}

export type LinkSamplerName = "neighbors" | "hgt";

export interface LinkOptions<S extends Shape = Shape, Name extends LinkSamplerName = LinkSamplerName> {
  sampler: Name;
  /** That sampler's options, without `seed`. */
  options: SamplerOptions<S>[NoInfer<Name>];
  /** Without these, there are no negatives. */
  negatives?: Omit<NegativeOptions, "seed"> | undefined;
  /** Unless false, no edge between a link's two nodes is sampled, but for the past of a link with its own time. */
  hide?: boolean | undefined;
  seed?: number | undefined;
}

/** The links in order, and then their negatives. */
export interface Pairs {
  /** Positions in the sample's nodes of the relation's source type. */
  src: Int32Array;
  /** The same, of its target type. */
  dst: Int32Array;
  /** 1 for a link, and 0 for a negative. */
  labels: Float32Array;
}

/** The sample that the link options `Given` ask for. */
export type LinkSampleFor<S extends Shape, Name, Given> = Name extends "hgt"
  ? Given extends { options: { time: object } }
    ? Required<HgtSample<S>>
    : HgtSample<S>
  : NeighborSampleFor<S, Given extends { options: infer Options } ? Options : unknown>;

/** @internal */
export const LINK_KEYS = ["sampler", "options", "negatives", "hide"] as const;
const SAMPLERS = { neighbors: checkNeighborOptions, hgt: checkHgtOptions };

/** A subgraph around links and their negatives, in which the links themselves cannot be seen. */
export function sampleLinks<S extends Shape, Name extends LinkSamplerName, const Given = unknown>(
  graph: AnyGraph<S>,
  links: NoInfer<Links<S>>,
  options: Inferring<Given, LinkOptions<NoInfer<S>, Name>>,
): { sample: LinkSampleFor<S, Name, Given>; pairs: Pairs };
export function sampleLinks(graph: unknown, links: unknown, options: unknown): unknown {
  const store = anyStoreOf(graph);
  return store.run(planLinks(store.layout, links, options));
}

/** @internal */
export interface LinkCall {
  links: CheckedLinks;
  expansion: NeighborExpansion | HgtExpansion;
  negatives: Negatives | undefined;
  hide: boolean;
  seed: number;
  /** Set if each link is sampled at its own time. */
  timeNames: readonly string[] | undefined;
}

/** @internal */
export function checkLinkCall(layout: Layout, links: unknown, options: unknown, standing?: Standing): LinkCall {
  const checked = checkLinks(layout, links);
  const { columns } = checked;
  const given = checkOptions(options, "options", [...LINK_KEYS, "seed"]);
  const sampler = checkChoice(required(given.sampler), "sampler", ["neighbors", "hgt"]);
  const entries = entriesOf(required(given.options), "options");
  if (entries.some(([key]) => key === "seed")) throw invalid("options.seed", "is given, but seed goes beside options");
  const expansion = SAMPLERS[sampler](layout, Object.fromEntries(entries), undefined, standing);
  const negatives =
    given.negatives === undefined
      ? undefined
      : checkNegatives(
          layout,
          checked,
          checkOptions(given.negatives, "negatives", NEGATIVE_KEYS),
          "negatives.",
          standing,
        );
  const hide = given.hide === undefined || checkFlag(given.hide, "hide");
  const seed = checkSeed(given.seed);
  const { time } = expansion;
  const timeNames = time?.until === undefined ? time?.names : undefined;
  if ("src" in columns && timeNames && !columns.times)
    throw invalid(
      "links.times",
      "is missing, but without time.until each link needs a time of its own",
      give("time.until"),
    );
  if ("times" in columns && !timeNames)
    throw invalid("links.times", "would go unused, since only neighbour sampling with time and no until takes them");
  if ("times" in columns && timeNames) checkSeconds(layout, timeNames, columns.times ?? [], "links.times");
  return { links: checked, expansion, negatives, hide, seed, timeNames };
}

/** @internal Of links that have become a sample's roots. */
export function readPairs(call: Call, links: Address<"Links">): Pairs {
  const { count, numNegatives, srcRows, dstRows } = call.read(records.Links, links);
  const numPairs = count * (1 + numNegatives);
  return {
    src: call.copyOut(Int32Array, srcRows, numPairs),
    dst: call.copyOut(Int32Array, dstRows, numPairs),
    labels: newArray(Float32Array, numPairs, "the labels").fill(1, 0, count),
  };
}

function planLinks(
  layout: Layout,
  given: unknown,
  options: unknown,
  standing?: Standing,
): Plan<{ sample: unknown; pairs: Pairs }> {
  const { links, expansion, negatives, hide, seed, timeNames } = checkLinkCall(layout, given, options, standing);
  const { relation, count } = links;
  const { time } = expansion;
  return plan(undefined, (call) => {
    const kernels = call.kernels(linkKernels);
    const sample = startSample(call, expansion.excluded, expansion.limits(call, [relation.source, relation.target]));
    const written = writeLinks(call, links, negatives?.count ?? 0, timeNames);
    if (timeNames && Number.isFinite(time?.window))
      checkFiniteForWindow(call.view(Float64Array, call.read(records.Links, written).times, count));
    if (negatives) drawNegatives(call, written, negatives, kernels.deriveSeed(seed, 0), time);
    const original = originalOf(layout, relation);
    if (hide) kernels.hideLinks(sample, written, ...writeFamily(call, [original, ...findReverses(call, original)]));
    kernels.rootLinks(sample, written, expansion.isDisjoint);
    if (timeNames) kernels.limitRoots(sample, written);
    expansion.grow(call, sample, kernels.deriveSeed(seed, 1));
    return { sample: expansion.read(call, sample), pairs: readPairs(call, written) };
  });
}

/** @internal Its roots are links. */
export const linkSampler: Sampler<{ sample: unknown; pairs: Pairs }> = {
  makesSubgraph: true,
  isBatch: true,
  split(layout, links, whole) {
    const { relation, count, columns } = checkLinks(layout, links);
    const { exclude, ...samplerOptions } = whole.options as Options;
    const { avoid, ...negatives } = (whole.negatives ?? {}) as Options;
    const options = { ...whole, options: samplerOptions, negatives: whole.negatives && negatives };
    return {
      count,
      lists: { exclude, avoid, links: whole.negatives && "src" in columns ? columns : undefined },
      take(positions) {
        const taken = Object.entries(columns).map(([name, values]) => [name, gatherRows(values, 1, positions)]);
        return { roots: { relation: relation.name, ...Object.fromEntries(taken) }, options };
      },
    };
  },
  plan: planLinks,
};
