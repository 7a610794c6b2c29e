import { checkInteger, checkOptions, checkSignal } from "../check/values.js";
import { pacer } from "../engine/pace.js";
import { badValue, invalid, refusal, show } from "../errors.js";
import type { LoaderFeatures } from "../features/types.js";
import { type PagedAccess, pagedGraphs } from "../graph/paged-access.js";
import { storeOf } from "../graph/reader.js";
import type { Shape } from "../graph/shape.js";
import { Store } from "../graph/store.js";
import type { LinkOptions, LinkSamplerName } from "../links/sample-links.js";
import { Crew, MOST_WORKERS, type Setting, unlessAborted } from "./crew.js";
import { addOpenedRows, type KeptFeatures, keepFeatures } from "./features.js";
import type { LoaderKind } from "./kinds.js";
import {
  type Common,
  type Job,
  type JobResult,
  runJob,
  runPagedJob,
  SAMPLERS,
  type SamplerName,
  type Samplers,
} from "./samplers.js";
import { SCHEDULE_KEYS, Schedule, type ScheduledBatch } from "./schedule.js";

export interface LoaderOptions<S extends Shape = Shape, Name extends SamplerName = SamplerName> {
  sampler: Name;
  /** That sampler's options, without `seed`. */
  options: Omit<Samplers<S>[NoInfer<Name>]["options"], "seed">;
  batchSize: number;
  shuffle?: boolean | undefined;
  dropLast?: boolean | undefined;
  seed?: number | undefined;
  /** 0, the default, samples on the calling thread. */
  workers?: number | undefined;
  /**
   * The most batches that are made ahead of the one in use: twice `workers` by default. Without workers, only a loader
   * that reads a paged graph or an opened array works ahead, by 2.
   */
  prefetch?: number | undefined;
  /** Takes one of `count` consecutive stretches of the batches, counting from 0. */
  shard?: { index: number; count: number } | undefined;
  /** What `gatherFeatures` takes and, for nodes, opened arrays. Each batch then has its rows. */
  features?: (NoInfer<Name> extends LinkSamplerName ? LoaderFeatures<S> : never) | undefined;
  signal?: AbortSignal | undefined;
}

export type LinkLoaderOptions<S extends Shape = Shape, Name extends LinkSamplerName = LinkSamplerName> = LinkOptions<
  S,
  Name
> &
  Omit<LoaderOptions<S, LinkSamplerName>, "sampler" | "options">;

export interface Batch<Sample> {
  /** Counts through all shards. */
  index: number;
  /** Where the batch's roots, or links, are among the loader's. */
  positions: Int32Array;
  sample: Sample;
}

/** Frees the indexes of the standing lists of a loader that was dropped without `close()`. */
const droppedLists = new FinalizationRegistry<{ store: Store | PagedAccess; key: string }>(({ store, key }) =>
  store.forget(key),
);

/** Batches also have `Extra`. */
export abstract class BaseLoader<Sample, Extra = unknown> {
  /** The batches in an epoch of this shard. */
  readonly length: number;
  readonly #store: Store | PagedAccess;
  readonly #schedule: Schedule;
  readonly #crew: Crew;
  readonly #prefetch: number;
  readonly #signal: AbortSignal | undefined;
  #features: KeptFeatures | undefined;
  #setting: Setting | undefined;
  #runningEpochs = 0;
  readonly #closing = new AbortController();

  /** @internal */
  constructor(kind: LoaderKind, graph: unknown, roots: unknown, options: unknown) {
    const given = checkOptions(options, "options", [
      ...kind.keys,
      ...SCHEDULE_KEYS,
      "workers",
      "prefetch",
      "features",
      "signal",
    ]);
    this.#store = pagedGraphs.get(graph as object) ?? storeOf(graph);
    const isPaged = !(this.#store instanceof Store);
    const whole = kind.jobOf(roots, given);
    if (isPaged && !SAMPLERS[whole.sampler].makesSubgraph)
      throw badValue(
        "sampler",
        given.sampler,
        'a paged graph takes only "neighbors" and "hgt"; read its file with loadGraph',
      );
    this.#schedule = new Schedule(this.#store.layout, whole, given);
    const workers = given.workers === undefined ? 0 : checkInteger(given.workers, "workers", 0, MOST_WORKERS);
    const prefetch = checkInteger(given.prefetch === undefined ? 2 * (workers || 1) : given.prefetch, "prefetch");
    this.#signal = checkSignal(given.signal);
    if (given.features !== undefined) {
      if (!SAMPLERS[whole.sampler].makesSubgraph)
        throw invalid(
          "features",
          `is given, but the sampler ${show(given.sampler)} makes no subgraph to gather them for`,
        );
      this.#features = keepFeatures(this.#store.layout, given.features, workers > 0);
    }
    this.#prefetch = workers > 0 || isPaged || this.#features?.opened ? prefetch : 0;
    this.#crew = new Crew(this, workers, this.#signal);
    this.length = this.#schedule.length;
    const { standing } = this.#schedule;
    if (standing) droppedLists.register(this, { store: this.#store, key: standing.key });
  }

  /** An epoch's batches, in order. The same epoch always gives the same batches. */
  epoch(epoch: number): AsyncGenerator<Batch<Sample> & Extra, void, undefined> {
    return this.#iterate(checkInteger(epoch, "epoch")) as AsyncGenerator<Batch<Sample> & Extra, void, undefined>;
  }

  /** Ends the workers. An epoch still under way rejects. */
  async close(): Promise<void> {
    this.#closing.abort(refusal("the loader is closed"));
    this.#features = this.#setting = undefined;
    await this.#crew.stop(this.#closing.signal.reason);
    this.#freeLists();
  }

  #freeLists(): void {
    const { standing } = this.#schedule;
    if (standing) this.#store.forget(standing.key);
  }

  get #common(): Common {
    return { features: this.#features?.lists, standing: this.#schedule.standing };
  }

  async *#iterate(epoch: number): AsyncGenerator<Batch<unknown>, void, undefined> {
    this.#checkOpen();
    if (this.length === 0) return;
    this.#runningEpochs++;
    try {
      const run = this.#crew.size > 0 ? await this.#runOnWorkers() : this.#runHere();
      const batches = this.#schedule.batches(epoch);
      const ahead: (ScheduledBatch & { result: Promise<JobResult> })[] = [];
      const fillTo = (size: number): void => {
        while (ahead.length < size) {
          const { done, value } = batches.next();
          if (done) return;
          const sampled = run(value.job);
          const opened = this.#features?.opened;
          const result = opened ? sampled.then((batch) => addOpenedRows(this.#store.layout, opened, batch)) : sampled;
          // Its failure is reported when its turn comes, if that ever does.
          result.catch(() => {});
          ahead.push({ ...value, result });
        }
      };
      const prefetch = this.#prefetch;
      for (let turn = 0; turn < this.length; turn++) {
        this.#checkOpen();
        fillTo(Math.max(1, prefetch));
        const { index, positions } = ahead[0];
        // A read may take long to end, and neither an abort nor `close()` should wait for it.
        const result = await unlessAborted(ahead[0].result, [this.#signal, this.#closing.signal]);
        ahead.shift();
        this.#checkOpen();
        fillTo(prefetch);
        yield { index, positions, ...result };
      }
    } finally {
      // Batches that nobody will take are not worth finishing. The next epoch starts new workers.
      if (--this.#runningEpochs === 0 && this.#crew.isBusy) await this.#crew.stop();
    }
  }

  #checkOpen(): void {
    this.#signal?.throwIfAborted();
    this.#closing.signal.throwIfAborted();
    if (!(this.#store instanceof Store)) this.#store.checkOpen();
  }

  #runHere(): (job: Job) => Promise<JobResult> {
    // Timers, and so an abort, must get through.
    const pause = pacer();
    const store = this.#store;
    return async (job) => {
      await pause();
      this.#checkOpen();
      if (store instanceof Store) return runJob(store, job, this.#common);
      try {
        return await runPagedJob(store, job, this.#common);
      } finally {
        // `close()` could not free what this call was still using.
        if (this.#closing.signal.aborted) this.#freeLists();
      }
    };
  }

  async #runOnWorkers(): Promise<(job: Job) => Promise<JobResult>> {
    this.#setting ??= { graph: this.#store, common: this.#common };
    await this.#crew.prepare(this.#setting);
    return (job) => this.#crew.run("batch", job);
  }
}
