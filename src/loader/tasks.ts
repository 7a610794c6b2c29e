// What a worker can be asked to do. A task's input and result, and what its jobs have in common, survive `postMessage`.
import { Call } from "../engine/call.js";
import type { Memory } from "../engine/memory.js";
import type { PagedAccess } from "../graph/paged-access.js";
import type { Options } from "../graph/sampler.js";
import type { Store } from "../graph/store.js";
import { readPlainRows, type TextPiece } from "../io/table/plain-rows.js";
import { relevanceKernels } from "../kernels.js";
import { type FarthestPoints, planFarthest } from "../points/farthest.js";
import { planRecommend } from "../relevance/recommend.js";
import type { Turn } from "../relevance/training.js";
import { planPinSage } from "../walks/pinsage.js";
import { planWalks } from "../walks/random-walk.js";
import { type Common, type Job, type JobResult, runJob, runPagedJob } from "./samplers.js";
import { searchPiece } from "./search.js";

export interface Workplace<Shared = unknown> {
  common: Shared;
  memory(): Memory;
  store(): Store;
  paged?: (() => Promise<PagedAccess>) | undefined;
}

/** Roots, queries or clouds, from `first` up to `last`. */
export interface Piece {
  first: number;
  last: number;
}

export const ROOT_PLANS = { randomWalk: planWalks, samplePinSage: planPinSage, recommend: planRecommend };

export interface RootPiece {
  name: keyof typeof ROOT_PLANS;
  roots: Int32Array;
  options: Options;
  first: number;
}

export const TASKS = {
  async batch({ paged, store, common }: Workplace<Common>, job: Job): Promise<JobResult> {
    return paged ? runPagedJob(await paged(), job, common) : runJob(store(), job, common);
  },
  roots({ store }: Pick<Workplace, "store">, { name, roots, options, first }: RootPiece): unknown {
    return store().run<unknown>(ROOT_PLANS[name](store().layout, roots, options, first));
  },
  farthest({ common }: Workplace<{ points: unknown; options: Options }>, { first, last }: Piece): FarthestPoints {
    return planFarthest(common.points, common.options).pick(first, last);
  },
  search: searchPiece,
  text: ({ memory }: Workplace, piece: TextPiece): TextPiece =>
    new Call(memory()).run((call) => readPlainRows(call, piece)),
  train: ({ memory }: Workplace, turn: Turn): boolean =>
    Boolean(
      memory()
        .kernels(relevanceKernels)
        .train(...turn),
    ),
};

export type TaskName = keyof typeof TASKS;
export type InputOf<Task extends TaskName> = Parameters<(typeof TASKS)[Task]>[1];
export type ResultOf<Task extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Task]>>;
