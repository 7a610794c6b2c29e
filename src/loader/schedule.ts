// Decides what each batch is. That depends on the seed, the epoch and the batch's index, and on nothing else.
import { checkIds, checkLength, checkNumbers, type FloatArray } from "../check/arrays.js";
import { checkChoice, checkFlag, checkInteger, checkOptions, checkSeed, entriesOf, isRecord } from "../check/values.js";
import { withScratch } from "../engine/common.js";
import { badValue, invalid, plural } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import { byType, findType } from "../graph/names.js";
import { permutation } from "../shuffle.js";
import { gatherRows } from "../tensors.js";
import { type Job, SAMPLER_NAMES, type SamplerName } from "./samplers.js";

export const SCHEDULE_KEYS = ["sampler", "options", "batchSize", "shuffle", "dropLast", "seed", "shard"] as const;

export interface ScheduledBatch {
  index: number;
  positions: Int32Array;
  job: Job;
}

function deriveSeed(seed: number, stream: number): number {
  return withScratch(({ kernels }) => kernels.deriveSeed(seed, stream));
}

function checkShard(shard: unknown): { index: number; count: number } {
  if (shard === undefined) return { index: 0, count: 1 };
  const given = checkOptions(shard, "shard", ["index", "count"]);
  const count = checkInteger(given.count, "shard.count", 1);
  return { index: checkInteger(given.index, "shard.index", 0, count - 1), count };
}

/** A copy, so that later changes to the caller's options reach no batch. */
function copyOptions(options: unknown): Record<string, unknown> {
  const entries = entriesOf(options ?? null, "options");
  if (entries.some(([key]) => key === "seed"))
    throw invalid("options.seed is given, but a loader seeds each batch; give the loader a seed");
  try {
    return structuredClone(Object.fromEntries(entries));
  } catch (cause) {
    throw invalid(`options must be plain data: ${(cause as Error).message}`);
  }
}

export class Schedule {
  /** The batches in this shard. */
  readonly length: number;
  readonly #sampler: SamplerName;
  readonly #options: Record<string, unknown>;
  readonly #roots: Int32Array;
  /** The key that roots go under, if the sampler takes them by type. */
  readonly #rootType: string | undefined;
  readonly #until: FloatArray | undefined;
  readonly #batchSize: number;
  readonly #shuffle: boolean;
  readonly #seed: number;
  readonly #firstIndex: number;

  constructor(layout: Layout, roots: unknown, given: Partial<Record<(typeof SCHEDULE_KEYS)[number], unknown>>) {
    this.#sampler = checkChoice(given.sampler ?? null, "sampler", SAMPLER_NAMES);
    this.#options = copyOptions(given.options);
    this.#batchSize = checkInteger(given.batchSize, "batchSize", 1);
    this.#shuffle = checkFlag(given.shuffle, "shuffle");
    const shard = checkShard(given.shard);
    this.#seed = checkSeed(given.seed);
    if (given.shard !== undefined && this.#shuffle && given.seed === undefined) {
      throw badValue("seed", undefined, "shards that shuffle need one to agree on the order");
    }

    if (layout.schema.heterogeneous && (this.#sampler === "hgt" || this.#sampler === "neighbors")) {
      const lists = byType.read(layout, roots, "roots", (ids, name) => checkIds(ids, name));
      const types = layout.types.filter(({ index }) => lists[index]?.length);
      if (types.length > 1)
        throw invalid(`roots has ${types.map(({ name }) => name).join(" and ")}, but a loader takes one node type`);
      this.#rootType = types[0]?.name;
      this.#roots = Int32Array.from(lists[types[0]?.index] ?? []);
    } else {
      this.#roots = Int32Array.from(checkIds(roots, "roots"));
    }
    this.#until = this.#checkUntil(layout);

    const numBatches = (checkFlag(given.dropLast, "dropLast") ? Math.floor : Math.ceil)(
      this.#roots.length / this.#batchSize,
    );
    const startOf = (index: number): number => Math.ceil((index * numBatches) / shard.count);
    this.#firstIndex = startOf(shard.index);
    this.length = startOf(shard.index + 1) - this.#firstIndex;
  }

  *batches(epoch: number): Generator<ScheduledBatch, void> {
    const numRoots = this.#roots.length;
    const epochSeed = deriveSeed(this.#seed, epoch);
    const order = this.#shuffle ? permutation(numRoots, { seed: deriveSeed(epochSeed, 0) }) : undefined;
    for (let index = this.#firstIndex; index < this.#firstIndex + this.length; index++) {
      const first = index * this.#batchSize;
      const size = Math.min(this.#batchSize, numRoots - first);
      const positions = order ? order.slice(first, first + size) : new Int32Array(size).map((_, i) => first + i);
      yield { index, positions, job: this.jobFor(positions, deriveSeed(epochSeed, index + 1)) };
    }
  }

  jobFor(positions: Int32Array, seed: number): Job {
    const slice = (values: Int32Array | FloatArray): unknown => {
      const part = gatherRows(values, 1, positions);
      return this.#rootType === undefined ? part : { [this.#rootType]: part };
    };
    const options: Record<string, unknown> = { ...this.#options, seed };
    if (this.#until) options.time = { ...(options.time as object), until: slice(this.#until) };
    return { sampler: this.#sampler, roots: slice(this.#roots), options };
  }

  /** The one option that goes by root, and so is sliced with the roots. */
  #checkUntil(layout: Layout): FloatArray | undefined {
    const { time } = this.#options;
    if (this.#sampler !== "neighbors" || !isRecord(time) || typeof time.until !== "object" || this.#roots.length === 0)
      return undefined;
    const type = this.#rootType;
    const name = type === undefined ? "time.until" : `time.until.${type}`;
    const given = byType.read(layout, time.until, "time.until", (list) => list)[findType(layout, type).index];
    const until = checkNumbers(given, name);
    checkLength(until, name, this.#roots.length, `needs a time for each of ${plural(this.#roots.length, "root")}`);
    return until;
  }
}
