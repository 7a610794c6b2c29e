import { newArray } from "../check/arrays.js";
import {
  checkFlag,
  checkFunction,
  checkInteger,
  checkLimit,
  checkOptions,
  checkSeed,
  checkSignal,
  INT32_MAX,
} from "../check/values.js";
import type { Call } from "../engine/call.js";
import { withOwnScratch } from "../engine/common.js";
import { badValue, plural } from "../errors.js";
import type { Graph } from "../graph/graph.js";
import { byType } from "../graph/names.js";
import { storeOf } from "../graph/reader.js";
import type { ByType, Shape } from "../graph/shape.js";
import type { WalkOptions } from "../walks/random-walk.js";
import { Corpus } from "./corpus.js";
import { checkModelFits, type Settings, type Team, Training } from "./training.js";

export interface EmbedOptions<S extends Shape = Shape> {
  /** The length of a vector: 128 by default. */
  dim?: number | undefined;
  /** As for `randomWalk`, with a `length` of 80 by default. */
  walk?: Omit<WalkOptions<S>, "seed" | "returnEdgeIds"> | undefined;
  /** From each node of the metapath's first type: 10 by default. */
  walksPerNode?: number | undefined;
  /** The most steps between two nodes that are trained as a pair: 10 by default. */
  window?: number | undefined;
  /** For each pair: 5 by default. */
  negatives?: number | undefined;
  /** At the start, from where it falls in a straight line: 0.025 by default. */
  learningRate?: number | undefined;
  /** Gives unit vectors. */
  normalize?: boolean | undefined;
  seed?: number | undefined;
  signal?: AbortSignal | undefined;
  /** In walks. */
  onProgress?: ((progress: { done: number; total: number }) => void) | undefined;
}

export interface Embeddings<S extends Shape = Shape> {
  /** A row of `dim` for each node. One that is in no walk of two nodes or more has zeros. */
  vectors: ByType<S, Float32Array>;
  dim: number;
}

const KEYS = [
  "dim",
  "walk",
  "walksPerNode",
  "window",
  "negatives",
  "learningRate",
  "normalize",
  "seed",
  "signal",
  "onProgress",
] as const;
/** The event loop cannot turn within a window, whose cost grows with this. */
const MOST_NEGATIVES = 1000;

/** DeepWalk, node2vec and metapath2vec: skip-gram with negative sampling, trained on walks as they are made. */
export async function embedNodes<S extends Shape>(
  graph: Graph<S>,
  options?: NoInfer<EmbedOptions<S>>,
): Promise<Embeddings<S>> {
  const { train } = planEmbedding(graph, options);
  return withOwnScratch((call) => train(call, { numParts: 1 })) as Promise<Embeddings<S>>;
}

/** @internal */
export function planEmbedding(
  graph: unknown,
  options: unknown,
): { numNodes: number; train(call: Call, team: Team): Promise<Embeddings> } {
  const store = storeOf(graph);
  const { layout } = store;
  const given = checkOptions(options, "options", KEYS);
  const { dim = 128, walksPerNode = 10, window = 10, negatives = 5, learningRate = 0.025 } = given;
  if (typeof learningRate !== "number" || !(learningRate > 0 && learningRate < Number.POSITIVE_INFINITY))
    throw badValue("learningRate", learningRate, "must be a positive, finite number");
  const settings: Settings = {
    dim: checkInteger(dim, "dim", 1),
    walksPerNode: checkInteger(walksPerNode, "walksPerNode", 0, INT32_MAX),
    window: checkLimit(window, "window", 1),
    negatives: checkInteger(negatives, "negatives", 0, MOST_NEGATIVES),
    learningRate,
    normalize: checkFlag(given.normalize, "normalize"),
    seed: checkSeed(given.seed),
    signal: checkSignal(given.signal),
    onProgress: checkFunction(given.onProgress, "onProgress"),
  };
  const corpus = new Corpus(store, given.walk);
  settings.signal?.throwIfAborted();

  checkModelFits(corpus.numNodes, settings.dim);
  const vectors = layout.types.map(({ count }) =>
    newArray(Float32Array, count * settings.dim, `a result of ${plural(count, "vector")} of dim ${dim}`),
  );
  return {
    numNodes: corpus.numNodes,
    async train(call, team) {
      await new Training(call, corpus, settings, team).run(vectors);
      return { vectors: byType.write(layout, ({ index }) => vectors[index]), dim } as Embeddings;
    },
  };
}
