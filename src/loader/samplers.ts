// The samplers that a loader can run, by name.
import type { Ids } from "../check/arrays.js";
import { type FeatureLists, gatherFromLists } from "../features/gather.js";
import type { GatheredFeatures } from "../features/types.js";
import type { Layout } from "../graph/layout.js";
import type { PagedAccess } from "../graph/paged-access.js";
import type { Options, Sampler } from "../graph/sampler.js";
import type { Shape, SomeTypes } from "../graph/shape.js";
import type { Standing } from "../graph/standing.js";
import type { Store } from "../graph/store.js";
import { linkSampler } from "../links/sample-links.js";
import {
  type NeighborOptions,
  type NeighborSample,
  type NeighborSampleFor,
  neighborSampler,
} from "../neighbors/neighbors.js";
import { type HgtOptions, type HgtSample, hgtSampler } from "../subgraphs/hgt.js";
import { type PinSageNeighbors, type PinSageOptions, pinSageSampler } from "../walks/pinsage.js";
import { type WalkOptions, type Walks, walkSampler } from "../walks/random-walk.js";

export interface Samplers<S extends Shape> {
  hgt: { roots: SomeTypes<S, Ids>; options: HgtOptions<S>; sample: HgtSample<S> };
  neighbors: { roots: SomeTypes<S, Ids>; options: NeighborOptions<S>; sample: NeighborSample<S> };
  walks: { roots: Ids; options: WalkOptions<S>; sample: Walks<S> };
  pinsage: { roots: Ids; options: PinSageOptions<S>; sample: PinSageNeighbors };
}

export type SamplerName = keyof Samplers<Shape>;

/** What a batch gains when the options `Given` have features. */
export type FeaturesOf<S extends Shape, Given> = Given extends { features: infer Wanted extends object }
  ? { features: GatheredFeatures<S, Wanted> }
  : "features" extends keyof Given
    ? { features?: GatheredFeatures<S, NonNullable<Given["features" & keyof Given]>> }
    : unknown;

/** A sample's one optional field is there for certain when the options `Given` ask for it. */
export type SampleOf<S extends Shape, Name extends SamplerName, Given> = Name extends "neighbors"
  ? NeighborSampleFor<S, Given extends { options: infer Options } ? Options : unknown>
  : Given extends { options: { time: object } | { returnEdgeIds: true } }
    ? Required<Samplers<S>[Name]["sample"]>
    : Samplers<S>[Name]["sample"];

/** @internal One call of a sampler. It survives `postMessage`. */
export interface Job {
  sampler: keyof typeof SAMPLERS;
  roots: unknown;
  options: Options;
}

/** @internal */
export const SAMPLERS: Readonly<Record<SamplerName | "links", Sampler>> = {
  hgt: hgtSampler,
  neighbors: neighborSampler,
  walks: walkSampler,
  pinsage: pinSageSampler,
  links: linkSampler,
};

/** @internal All of a batch but its place in the epoch. */
export interface JobResult {
  sample: unknown;
  pairs?: unknown;
  features?: unknown;
}

/** @internal What all of a loader's jobs have in common, which a worker is sent once. */
export interface Common {
  features: FeatureLists | undefined;
  standing: Standing | undefined;
}

function finishJob(layout: Layout, { sampler }: Job, { features }: Common, result: unknown): JobResult {
  const batch = SAMPLERS[sampler].isBatch ? (result as JobResult) : { sample: result };
  return features ? { ...batch, features: gatherFromLists(layout, batch.sample, features) } : batch;
}

/** @internal */
export function runJob(store: Store, job: Job, common: Common): JobResult {
  const plan = SAMPLERS[job.sampler].plan(store.layout, job.roots, job.options, common.standing);
  return finishJob(store.layout, job, common, store.run(plan));
}

/** @internal The job's sampler must make a subgraph. */
export async function runPagedJob(paged: PagedAccess, job: Job, common: Common): Promise<JobResult> {
  const sampler = job.sampler as Parameters<PagedAccess["sample"]>[0];
  return finishJob(paged.layout, job, common, await paged.sample(sampler, job.roots, job.options, common.standing));
}
