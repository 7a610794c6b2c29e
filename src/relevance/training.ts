// Runs the skip-gram kernels in short slices, in a memory that no other call uses.
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import { pacer } from "../engine/pace.js";
import { alignUp, MEMORY_LIMIT } from "../engine/pages.js";
import type { Address } from "../engine/records.js";
import { badValue, type HopkitError, plural, tooLarge } from "../errors.js";
import { type RelevanceKernels, relevanceKernels } from "../kernels.js";
import type { Corpus } from "./corpus.js";

export interface Settings {
  dim: number;
  walksPerNode: number;
  window: number;
  negatives: number;
  learningRate: number;
  normalize: boolean;
  seed: number;
  signal: AbortSignal | undefined;
  onProgress: ((progress: { done: number; total: number }) => void) | undefined;
}

export type Turn = Parameters<RelevanceKernels["train"]>;

/** Threads that share the training. */
export interface Team {
  readonly numParts: number;
  /** Throws if training is to stop. */
  check?(): void;
  /** Runs turns at once, and says whether all went well. Without this, they run here, to the same effect. */
  run?: ((turns: Turn[]) => Promise<boolean> | boolean) | undefined;
}

/** The steps of walks, or the values of vectors, that are moved at a time. */
const CHUNK = 2 ** 14;
const MOST_CHUNK_STEPS = 2 ** 19;
/** Values of output rows that one slice of training updates: some milliseconds' worth. */
const SLICE_WORK = 2 ** 24;
/** Rounds of walks are counted, for the odds of negatives, until they have this many visits a node. */
const ENOUGH_VISITS = 50;
/** A count, an alias, a place among the roots, a word for making the aliases, and a flag. */
const OTHER_BYTES_PER_NODE = 25;

export function checkModelFits(numNodes: number, dim: number): void {
  const bytes = (2 * numNodes + 2) * alignUp(4 * dim) + OTHER_BYTES_PER_NODE * numNodes;
  if (bytes > MEMORY_LIMIT) throw tooLarge(`training ${plural(numNodes, "vector")} of dim ${dim}`, bytes);
}

export class Training {
  readonly #call: Call;
  readonly #corpus: Corpus;
  readonly #settings: Settings;
  readonly #walksPerChunk: number;
  readonly #vectorsPerChunk: number;
  readonly #model: Address<"Model">;
  readonly #team: Team;
  /** By part. */
  readonly #trainers: Address<"Trainer">[];
  readonly #roots: Address<Int32Array>;
  readonly #traces: Address<Int32Array>;
  readonly #noiseWork: Address<Int32Array>;
  readonly #vectors: Address<Float32Array>;
  readonly #pace = pacer();

  /** Takes all the memory that the run needs. */
  constructor(call: Call, corpus: Corpus, settings: Settings, team: Team) {
    const { width, numNodes, numRoots } = corpus;
    this.#call = call;
    this.#corpus = corpus;
    this.#settings = settings;
    this.#team = team;
    // A turn has one pair of parts, and so only its share of a chunk.
    this.#walksPerChunk = Math.ceil(Math.min(CHUNK * team.numParts ** 2, MOST_CHUNK_STEPS) / width);
    this.#vectorsPerChunk = Math.ceil(CHUNK / settings.dim);
    this.#model = call.kernels(relevanceKernels).createModel(numNodes, settings.dim, team.numParts, settings.seed);
    this.#roots = call.allocate(Int32Array, numRoots);
    this.#traces = call.allocate(Int32Array, this.#walksPerChunk * width);
    this.#noiseWork = call.allocate(Int32Array, numNodes);
    this.#vectors = call.allocate(Float32Array, this.#vectorsPerChunk * settings.dim);
    const plan = call.write(records.TrainingPlan, {
      traces: this.#traces,
      width,
      typeStarts: call.copyIn(corpus.startsByColumn),
      window: settings.window,
      numNegatives: settings.negatives,
      learningRate: settings.learningRate,
      numWalks: numRoots * settings.walksPerNode,
    });
    this.#trainers = Array.from({ length: team.numParts }, (_, part) =>
      call.kernels(relevanceKernels).createTrainer(this.#model, plan, settings.seed, part),
    );
  }

  /** Fills `vectors`, which go by type. */
  async run(vectors: Float32Array[]): Promise<void> {
    await this.#countVisits();
    await this.#train();
    for (const [{ index }, start] of this.#corpus.starts) await this.#readVectors(start, vectors[index]);
  }

  async #pause(): Promise<void> {
    await this.#pace();
    this.#settings.signal?.throwIfAborted();
    this.#team.check?.();
  }

  /** Puts one walk from each root in the trainer's traces, a chunk at a time, and yields how many a chunk has. */
  *#round(round: number): Generator<number> {
    const call = this.#call;
    const { numRoots } = this.#corpus;
    const seed = call.kernels(relevanceKernels).deriveSeed(this.#settings.seed, round);
    call.kernels(relevanceKernels).shuffleRoots(this.#roots, numRoots, seed);
    for (let first = 0; first < numRoots; first += this.#walksPerChunk) {
      const roots = call.view(Int32Array, this.#roots, numRoots).subarray(first, first + this.#walksPerChunk);
      call.copyTo(this.#traces, this.#corpus.walksFrom(roots, call.kernels(relevanceKernels).deriveSeed(seed, first)));
      yield roots.length;
    }
  }

  async #countVisits(): Promise<void> {
    const kernels = this.#call.kernels(relevanceKernels);
    let missing = ENOUGH_VISITS * this.#corpus.numNodes;
    for (let round = 0; round < this.#settings.walksPerNode && missing > 0; round++) {
      for (const numWalks of this.#round(round)) {
        missing -= kernels.admitWalks(this.#trainers[0], numWalks, true);
        await this.#pause();
      }
    }
    kernels.fixNoise(this.#model, this.#noiseWork);
  }

  async #train(): Promise<void> {
    const kernels = this.#call.kernels(relevanceKernels);
    const { width, numRoots } = this.#corpus;
    const { dim, walksPerNode, window, negatives, onProgress } = this.#settings;
    const { numParts, run = (turns) => turns.every((turn) => kernels.train(...turn)) } = this.#team;
    const slice = Math.ceil(
      (SLICE_WORK * numParts ** 2) / (Math.min(window + 1, width) * (negatives + 6) * (dim + 16)),
    );
    const total = numRoots * walksPerNode;
    for (let round = 0, done = 0; done < total; round++) {
      for (const numWalks of this.#round(round)) {
        kernels.admitWalks(this.#trainers[0], numWalks, false);
        for (let first = 0, end = numWalks * width; first < end; first += slice) {
          for (let shift = 0; shift < numParts; shift++) {
            const turns = this.#trainers.map(
              (trainer, part): Turn => [
                trainer,
                (part + shift) % numParts,
                part,
                first,
                Math.min(first + slice, end),
                done,
              ],
            );
            if (!(await run(turns))) throw this.#diverged();
            await this.#pause();
          }
        }
        done += numWalks;
        onProgress?.({ done, total });
      }
    }
  }

  async #readVectors(start: number, vectors: Float32Array): Promise<void> {
    const call = this.#call;
    const { dim, normalize } = this.#settings;
    for (let first = 0, end = vectors.length / dim; first < end; first += this.#vectorsPerChunk) {
      const count = Math.min(this.#vectorsPerChunk, end - first);
      if (!call.kernels(relevanceKernels).readVectors(this.#model, start + first, count, normalize, this.#vectors))
        throw this.#diverged();
      vectors.set(call.view(Float32Array, this.#vectors, count * dim), first * dim);
      await this.#pause();
    }
  }

  #diverged(): HopkitError {
    return badValue("learningRate", this.#settings.learningRate, "training diverged at that rate; lower it");
  }
}
