import { checkIds, checkLength, type Ids, newArray } from "../check/arrays.js";
import {
  checkFlag,
  checkInteger,
  checkLimit,
  checkOptions,
  checkProbability,
  checkSeed,
  INT32_MAX,
  isRecord,
} from "../check/values.js";
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import { withScratch } from "../engine/common.js";
import { MEMORY_LIMIT } from "../engine/pages.js";
import type { Address } from "../engine/records.js";
import { badValue, HopkitError, invalid, plural, tooLarge } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import { idRange } from "../graph/names.js";
import { anyStoreOf } from "../graph/reader.js";
import type { Sampler } from "../graph/sampler.js";
import type { RelationName, Shape } from "../graph/shape.js";
import { type Plan, plan } from "../graph/store.js";
import { checkWeightsName } from "../graph/weights.js";
import { walkKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import { checkMetapath, checkRepeatable, metapathSampler, stepIndexes } from "./metapath.js";

export interface PinSageOptions<S extends Shape = Shape> {
  /** It must end on the type it starts on, and may be left out if the graph has one relation. */
  metapath?: readonly RelationName<S>[] | undefined;
  /** The most times that a walk repeats the metapath. */
  numTraversals: number;
  /** The chance of ending before each traversal but the first. */
  stopProb: number;
  numWalks: number;
  numNeighbors: number;
  weights?: string | undefined;
  excludeSelf?: boolean | undefined;
  seed?: number | undefined;
}

/** Root `i`'s rows are `offsets[i]` to `offsets[i + 1]`, by count and then by id, both descending. */
export interface PinSageNeighbors {
  /** The neighbours. */
  src: Int32Array;
  /** Their roots. */
  dst: Int32Array;
  counts: Int32Array;
  offsets: Int32Array;
}

const KEYS = [
  "metapath",
  "numTraversals",
  "stopProb",
  "numWalks",
  "numNeighbors",
  "weights",
  "excludeSelf",
  "seed",
] as const;
/** Rows leave linear memory in chunks of about this many, so scratch does not grow with the roots. */
const ROWS_PER_CHUNK = 2 ** 14;

/** Gathers the kernels' `Neighborhoods`, chunk after chunk, into one result. */
class Rows {
  readonly #columns: Int32Array[];
  readonly #offsets: Int32Array;
  #numRoots = 0;

  constructor(numRoots: number, mostPerRoot: number) {
    const what = `a result of ${mostPerRoot} neighbours for each of ${plural(numRoots, "root")}`;
    if (12 * numRoots * mostPerRoot > MEMORY_LIMIT) throw tooLarge(what, 12 * numRoots * mostPerRoot);
    this.#columns = [0, 1, 2].map(() => newArray(Int32Array, numRoots * mostPerRoot, what));
    this.#offsets = newArray(Int32Array, numRoots + 1, what);
  }

  append(call: Call, neighborhoods: Address<"Neighborhoods">): void {
    const { src, dst, counts, sizes } = call.read(records.Neighborhoods, neighborhoods);
    for (const [column, list] of [src, dst, counts].entries())
      this.#columns[column].set(call.copyList(Int32Array, list), this.#offsets[this.#numRoots]);
    for (const size of call.copyList(Int32Array, sizes))
      this.#offsets[this.#numRoots + 1] = this.#offsets[this.#numRoots++] + size;
  }

  finish(): PinSageNeighbors {
    const length = this.#offsets[this.#numRoots];
    const [src, dst, counts] = this.#columns.map((column) =>
      column.length === length ? column : column.slice(0, length),
    );
    return { src, dst, counts, offsets: this.#offsets };
  }
}

/** For each root, the nodes that short walks from it visit most: PinSAGE's neighbourhoods. */
export function samplePinSage<S extends Shape>(
  graph: AnyGraph<S>,
  roots: Ids,
  options: NoInfer<PinSageOptions<S>>,
): PinSageNeighbors {
  const store = anyStoreOf(graph);
  return store.run(planPinSage(store.layout, roots, options));
}

/** @internal With `numBefore`, it gives the rows that would follow that many other roots. */
export function planPinSage(layout: Layout, roots: unknown, options: unknown, numBefore = 0): Plan<PinSageNeighbors> {
  const given = checkOptions(options, "options", KEYS);
  const path = checkMetapath(layout, given.metapath);
  checkRepeatable(path);
  const starts = checkIds(roots, "roots", idRange(layout, path[0].source));
  const numTraversals = checkInteger(given.numTraversals, "numTraversals", 1);
  const stopProb = checkProbability(given.stopProb, "stopProb");
  const numWalks = checkInteger(given.numWalks, "numWalks");
  const numNeighbors = checkLimit(given.numNeighbors, "numNeighbors");
  const weights = checkWeightsName(layout, given.weights);
  const excludeSelf = checkFlag(given.excludeSelf, "excludeSelf");
  const seed = checkSeed(given.seed);
  const mostVisits = numWalks * numTraversals;
  if (mostVisits > INT32_MAX) {
    throw new HopkitError(
      "TOO_LARGE",
      `numWalks times numTraversals is ${mostVisits}, but a count holds at most ${INT32_MAX}`,
    );
  }

  const mostPerRoot = Math.min(numNeighbors, mostVisits, path[0].source.count);
  const rows = new Rows(starts.length, mostPerRoot);
  const indexes = path.map((relation) => stepIndexes(layout, relation, weights));
  return plan(indexes, (call, steps) => {
    const kernels = call.kernels(walkKernels);
    const settings = call.write(records.PinSagePlan, {
      steps: call.writeTable(records.Step, steps),
      numSteps: path.length,
      numTraversals,
      numWalks,
      stopChance: stopProb,
      excludeSelf,
      seed,
    });
    const sampler = kernels.createPinSage(call.graph, settings);
    const neighborhoods = kernels.createNeighborhoods(numNeighbors);
    const chunkSize = Math.ceil(ROWS_PER_CHUNK / (mostPerRoot + 1));
    const rootChunk = call.allocate(Int32Array, chunkSize);
    for (let first = 0; first < starts.length; first += chunkSize) {
      const part = starts.subarray(first, first + chunkSize);
      call.copyTo(rootChunk, part);
      kernels.samplePinSage(sampler, rootChunk, numBefore + first, part.length, neighborhoods);
      rows.append(call, neighborhoods);
    }
    return rows.finish();
  });
}

/** @internal */
export const pinSageSampler: Sampler<PinSageNeighbors> = /* @__PURE__ */ metapathSampler(planPinSage);

/** PinSAGE's selection alone, over blocks of `blockSize` visits. -1 is skipped, and a block's root is its first `dst`. */
export function selectPinSageNeighbors(
  visits: { src: Ids; dst: Ids },
  options: { blockSize: number; numNeighbors: number },
): PinSageNeighbors {
  if (!isRecord(visits)) throw badValue("visits", visits, "must be an object with src and dst");
  const given = checkOptions(options, "options", ["blockSize", "numNeighbors"]);
  const src = checkIds(visits.src, "src", undefined, -1);
  const dst = checkIds(visits.dst, "dst", undefined, -1);
  checkLength(dst, "dst", src.length, `src has length ${src.length}`);
  const blockSize = checkInteger(given.blockSize, "blockSize", 1, INT32_MAX);
  const numNeighbors = checkLimit(given.numNeighbors, "numNeighbors");
  if (src.length % blockSize !== 0)
    throw invalid("src", `has length ${src.length}, which blockSize ${blockSize} does not divide`);

  const numBlocks = src.length / blockSize;
  const rows = new Rows(numBlocks, Math.min(numNeighbors, blockSize));
  withScratch((call) => {
    const neighborhoods = call.kernels(walkKernels).createNeighborhoods(numNeighbors);
    call.kernels(walkKernels).selectNeighbors(call.copyIn(src), call.copyIn(dst), numBlocks, blockSize, neighborhoods);
    rows.append(call, neighborhoods);
  });
  return rows.finish();
}
