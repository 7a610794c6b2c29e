import { checkIds, checkLength, type Ids, type Numbers, newArray } from "../check/arrays.js";
import { checkFlag, checkInteger, checkList, checkOptions, checkProbability, checkSeed } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { ABSENT } from "../engine/records.js";
import { badValue, give, HopkitError, invalid, plural, refusal } from "../errors.js";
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

export interface WalkOptions<S extends Shape = Shape> {
  /** The number of steps. With a metapath, that is cycled to this length. */
  length?: number | undefined;
  metapath?: readonly RelationName<S>[] | undefined;
  weights?: string | undefined;
  /** The chance of ending before a step: one number, or one per step. */
  stopProb?: number | Numbers | undefined;
  /** The chance that a step is a jump back to the root. */
  restartProb?: number | undefined;
  /** node2vec's return parameter. */
  p?: number | undefined;
  /** node2vec's in-out parameter. */
  q?: number | undefined;
  returnEdgeIds?: boolean | undefined;
  seed?: number | undefined;
}

export interface Walks<S extends Shape = Shape> {
  /** A row of `width` nodes per root, padded with -1. */
  traces: Int32Array;
  width: number;
  /** The node type of each column. */
  types: S["nodeType"][];
  /** Rows of `width - 1`, with -1 for padding and restarts. */
  edgeIds?: Int32Array;
}

/** @internal The options that decide where a walk may go. */
export const WALK_KEYS = ["length", "metapath", "weights", "stopProb", "restartProb", "p", "q"] as const;
/** `types` is an ordinary array, which engines do not let grow much longer. */
const MOST_STEPS = 2 ** 24;
/** @internal Walks leave linear memory in chunks of this many, or of a half, a quarter and so on. Each has its own random stream. */
export const WALKS_PER_CHUNK = 256;
const MOST_CHUNK_ENTRIES = 2 ** 22;

function checkBias(value: unknown, name: string): number {
  if (value === undefined) return 1;
  if (typeof value === "number" && value >= 1e-100 && value <= 1e100) return value;
  throw badValue(name, value, "must be a positive number, from 1e-100 to 1e100");
}

function checkStopProb(value: unknown, numSteps: number): Float64Array {
  if (typeof value !== "object") return Float64Array.of(checkProbability(value ?? 0, "stopProb"));
  const chances = checkList(value, "stopProb", checkProbability);
  checkLength(chances, "stopProb", numSteps, `the walk has ${plural(numSteps, "step")}`);
  return Float64Array.from(chances);
}

/** One walk along out-edges from each root: uniform, weighted, along a metapath, or node2vec's. */
export function randomWalk<S extends Shape>(
  graph: AnyGraph<S>,
  roots: Ids,
  options: NoInfer<WalkOptions<S>> & { returnEdgeIds: true },
): Required<Walks<S>>;
export function randomWalk<S extends Shape>(graph: AnyGraph<S>, roots: Ids, options: NoInfer<WalkOptions<S>>): Walks<S>;
export function randomWalk(graph: unknown, roots: unknown, options: unknown): Walks {
  const store = anyStoreOf(graph);
  return store.run(planWalks(store.layout, roots, options));
}

/** @internal With `numBefore`, a multiple of WALKS_PER_CHUNK, it gives the walks that would follow that many other roots. */
export function planWalks(layout: Layout, roots: unknown, options: unknown, numBefore = 0): Plan<Walks> {
  const given = checkOptions(options, "options", [...WALK_KEYS, "returnEdgeIds", "seed"]);
  if (given.length === undefined && given.metapath === undefined)
    throw invalid("length", "and metapath are both missing, but a walk needs one", give("length"), give("metapath"));
  const path = checkMetapath(layout, given.metapath);
  const rootType = path[0].source;
  const numSteps = given.length === undefined ? path.length : checkInteger(given.length, "length");
  if (numSteps > MOST_STEPS)
    throw new HopkitError("TOO_LARGE", `length is ${numSteps}, but a walk has at most ${MOST_STEPS} steps`, {
      option: "length",
    });
  if (numSteps > path.length) checkRepeatable(path);
  const starts = checkIds(roots, "roots", idRange(layout, rootType));
  const weights = checkWeightsName(layout, given.weights);
  const stopChances = checkStopProb(given.stopProb, numSteps);
  const restartProb = given.restartProb === undefined ? 0 : checkProbability(given.restartProb, "restartProb");
  const [p, q] = [checkBias(given.p, "p"), checkBias(given.q, "q")];
  const isSecondOrder = p !== 1 || q !== 1;
  const leaving = path.find(({ target }) => target !== rootType);
  if (leaving && (isSecondOrder || restartProb > 0)) {
    throw refusal(
      `${isSecondOrder ? "p and q need" : "restartProb needs"} a walk within one node type, but the metapath has ${leaving.name}`,
      isSecondOrder ? (p === 1 ? "q" : "p") : "restartProb",
    );
  }
  const returnEdgeIds = checkFlag(given.returnEdgeIds, "returnEdgeIds");
  const seed = checkSeed(given.seed);

  const width = numSteps + 1;
  const what = `the result of ${plural(starts.length, "walk")} of ${plural(numSteps, "step")}`;
  const traces = newArray(Int32Array, starts.length * width, what);
  const edgeIds = returnEdgeIds ? newArray(Int32Array, starts.length * numSteps, what) : undefined;
  const types = [rootType.name];
  for (let step = 0; step < numSteps; step++) types.push(path[step % path.length].target.name);

  const indexes = path.map((relation) => stepIndexes(layout, relation, weights, { isSecondOrder, returnEdgeIds }));
  return plan(indexes, (call, steps) => {
    const kernels = call.kernels(walkKernels);
    const settings = call.write(records.WalkPlan, {
      numSteps,
      steps: call.writeTable(records.Step, steps),
      stepsLength: path.length,
      stopChances: call.copyIn(stopChances),
      stopChancesLength: stopChances.length,
      rootType: rootType.index,
      restartChance: restartProb,
      p,
      q,
      seed,
    });
    const walker = kernels.createWalker(call.graph, settings);
    let chunkSize = WALKS_PER_CHUNK;
    while (chunkSize > 1 && chunkSize * width > MOST_CHUNK_ENTRIES) chunkSize /= 2;
    chunkSize = Math.min(chunkSize, starts.length);
    const rootChunk = call.allocate(Int32Array, chunkSize);
    const traceChunk = call.allocate(Int32Array, chunkSize * width);
    const idChunk = edgeIds ? call.allocate(Int32Array, chunkSize * numSteps) : ABSENT;
    for (let first = 0; first < starts.length; first += chunkSize) {
      const part = starts.subarray(first, first + chunkSize);
      call.copyTo(rootChunk, part);
      kernels.walk(walker, rootChunk, numBefore + first, part.length, traceChunk, idChunk);
      traces.set(call.view(Int32Array, traceChunk, part.length * width), first * width);
      edgeIds?.set(call.view(Int32Array, idChunk, part.length * numSteps), first * numSteps);
    }
    return edgeIds ? { traces, width, types, edgeIds } : { traces, width, types };
  });
}

/** @internal */
export const walkSampler: Sampler<Walks> = /* @__PURE__ */ metapathSampler(planWalks);
