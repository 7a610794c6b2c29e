// Decides what each batch is. That depends on the seed, the epoch and the batch's index, and on nothing else.
import { checkFlag, checkInteger, checkOptions, checkSeed } from "../check/values.js";
import { withScratch } from "../engine/common.js";
import { badValue } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import type { Splittable } from "../graph/sampler.js";
import { createStanding, type Standing } from "../graph/standing.js";
import { permutation } from "../index.js";
import { shuffleKernels } from "../kernels.js";
import { type Job, SAMPLERS } from "./samplers.js";

export const SCHEDULE_KEYS = ["batchSize", "shuffle", "dropLast", "seed", "shard"] as const;

export interface ScheduledBatch {
  index: number;
  positions: Int32Array;
  job: Job;
}

function deriveSeed(seed: number, stream: number): number {
  return withScratch(({ kernels }) => kernels(shuffleKernels).deriveSeed(seed, stream));
}

function checkShard(shard: unknown): { index: number; count: number } {
  if (shard === undefined) return { index: 0, count: 1 };
  const given = checkOptions(shard, "shard", ["index", "count"]);
  const count = checkInteger(given.count, "shard.count", 1);
  return { index: checkInteger(given.index, "shard.index", 0, count - 1), count };
}

export class Schedule {
  /** The batches in this shard. */
  readonly length: number;
  readonly standing: Standing | undefined;
  readonly #sampler: Job["sampler"];
  readonly #roots: Splittable;
  readonly #batchSize: number;
  readonly #shuffle: boolean;
  readonly #seed: number;
  readonly #firstIndex: number;

  /** `whole` is the job of one batch with all the roots. */
  constructor(layout: Layout, whole: Job, given: Partial<Record<(typeof SCHEDULE_KEYS)[number], unknown>>) {
    this.#sampler = whole.sampler;
    this.#batchSize = checkInteger(given.batchSize, "batchSize", 1);
    this.#shuffle = checkFlag(given.shuffle, "shuffle");
    const shard = checkShard(given.shard);
    this.#seed = checkSeed(given.seed);
    if (given.shard !== undefined && this.#shuffle && given.seed === undefined) {
      throw badValue("seed", undefined, "shards that shuffle need one to agree on the order");
    }

    this.#roots = SAMPLERS[this.#sampler].split(layout, whole.roots, whole.options);
    this.standing = createStanding(this.#roots.lists);
    const numBatches = (checkFlag(given.dropLast, "dropLast") ? Math.floor : Math.ceil)(
      this.#roots.count / this.#batchSize,
    );
    const startOf = (index: number): number => Math.ceil((index * numBatches) / shard.count);
    this.#firstIndex = startOf(shard.index);
    this.length = startOf(shard.index + 1) - this.#firstIndex;
  }

  *batches(epoch: number): Generator<ScheduledBatch, void> {
    const numRoots = this.#roots.count;
    const epochSeed = deriveSeed(this.#seed, epoch);
    const order = this.#shuffle ? permutation(numRoots, { seed: deriveSeed(epochSeed, 0) }) : undefined;
    for (let index = this.#firstIndex; index < this.#firstIndex + this.length; index++) {
      const first = index * this.#batchSize;
      const size = Math.min(this.#batchSize, numRoots - first);
      const positions = order ? order.slice(first, first + size) : new Int32Array(size).map((_, i) => first + i);
      const { roots, options } = this.#roots.take(positions);
      const seed = deriveSeed(epochSeed, index + 1);
      yield { index, positions, job: { sampler: this.#sampler, roots, options: { ...options, seed } } };
    }
  }
}
