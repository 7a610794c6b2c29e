import assert from "node:assert/strict";
import type { Ids } from "hopkit";
import type { Batch, Loader, LoaderOptions } from "hopkit/loader";
import type { GraphCase } from "../case.js";
import type { Dice } from "../dice.js";
import { idsOf, isPlainRecord, type Numbers } from "../inputs/arrays.js";
import { drawKeyed, drawTargets, type Specimen } from "../inputs/specimen.js";
import { assertWithin, type Keyed, listFor, type Model } from "../oracle/model.js";
import { secondsOf } from "../oracle/time.js";
import { drawHgtOptions, sampleHgt } from "./hgt.js";
import { drawNeighborCall, sampleNeighbors } from "./neighbors.js";
import { samplePinSage } from "./pinsage.js";
import { randomWalk } from "./walks.js";

type Sampler = LoaderOptions["sampler"];
type Options = Omit<LoaderOptions, "options"> & { options: { time?: { until?: number | Date | Keyed<Numbers> } } };

const SAMPLERS: Record<Sampler, GraphCase> = {
  hgt: sampleHgt,
  neighbors: sampleNeighbors,
  walks: randomWalk,
  pinsage: samplePinSage,
};

function drawJob(dice: Dice, graph: Specimen, sampler: Sampler): [roots: Keyed<Ids>, options: object] | undefined {
  const { model } = graph;
  const types = dice.shuffled(model.types).slice(0, 1);
  if (sampler === "neighbors") return drawNeighborCall(dice, graph, types);
  if (sampler === "hgt")
    return [drawKeyed(dice, model, types, (type) => drawTargets(dice, graph, type)), drawHgtOptions(dice, model)];
  const [, roots, options] = SAMPLERS[sampler].generate(dice, graph) ?? [];
  return roots ? [roots as Ids, { ...(options as object), seed: undefined }] : undefined;
}

function countRoots(model: Model, roots: Keyed<Ids>): number {
  return isPlainRecord(roots) ? model.types.flatMap((type) => listFor(model, roots, type)).length : roots.length;
}

/** What `positions` picks out of a list by root, or of the one such list in a record that is not empty. */
function slice(lists: Keyed<Numbers>, positions: Int32Array): Keyed<number[]> {
  const pick = (list: Numbers): number[] => (list?.length ? Array.from(positions, (at) => Number(list[at])) : []);
  if (!isPlainRecord(lists)) return pick(lists);
  return Object.fromEntries(Object.entries(lists).map(([type, list]) => [type, pick(list)]));
}

/** Nothing stops a costly call on a worker, and dozens of workers would swamp the machine. */
export function hasWorkers(options: unknown): boolean {
  const workers = isPlainRecord(options) ? options.workers : 0;
  return Number.isInteger(workers) && (workers as number) > 0 && (workers as number) <= 256;
}

export async function runEpoch(made: Loader, epoch: number): Promise<Batch<unknown>[]> {
  try {
    const batches: Batch<unknown>[] = [];
    for await (const batch of made.epoch(epoch)) batches.push(batch);
    assert.equal(batches.length, made.length);
    return batches;
  } finally {
    await made.close();
  }
}

export const loader: GraphCase<[Specimen, Keyed<Ids>, Options, epoch: number], Batch<unknown>[]> = {
  name: "Loader",
  alsoCovers: ["Loader#epoch", "Loader#close"],
  generate(dice, graph) {
    const sampler = dice.pick(Object.keys(SAMPLERS) as Sampler[]);
    const [roots, options] = drawJob(dice, graph, sampler) ?? [];
    if (!roots || !options) return undefined;
    const count = dice.between(1, 3);
    const shard = dice.maybe(() => ({ index: dice.below(count), count }), 0.3);
    const settings = {
      ...{ sampler, options, shard, shuffle: dice.chance(), dropLast: dice.chance(0.3) },
      batchSize: 1 + Math.floor(countRoots(graph.model, roots) / dice.between(1, 4)),
      seed: dice.seed() ?? (shard && 1),
      ...{ workers: dice.chance(0.02) ? dice.between(1, 2) : 0, prefetch: dice.maybe(() => dice.below(4)) },
    };
    return [graph, roots, settings, dice.pick([0, 1, Number.MAX_SAFE_INTEGER])];
  },
  mayBeRefused: ([graph, roots, { sampler, options }]) =>
    SAMPLERS[sampler].mayBeRefused?.([graph, roots, options]) ?? false,
  mayBeMade: ([, , options]) => !hasWorkers(options),
  call: ({ exports }, [graph, roots, options, epoch]) =>
    runEpoch(Reflect.construct(exports.Loader, [graph, roots, options]), epoch),
  verify(batches, [graph, roots, { sampler, options, batchSize, shuffle, dropLast, shard }]) {
    const numRoots = countRoots(graph.model, roots);
    const share = (dropLast ? Math.floor : Math.ceil)(numRoots / batchSize) / (shard?.count ?? 1);
    assert(Math.abs(batches.length - share) < 1, "a shard should have its share of the batches");
    const taken = batches.flatMap(({ positions }) => idsOf(positions));
    assertWithin(taken, numRoots);
    assert.equal(new Set(taken).size, taken.length);
    for (const [turn, { index, positions, sample }] of batches.entries()) {
      assert.equal(index, (shard ? batches[0].index : 0) + turn);
      assert.equal(positions.length, Math.min(batchSize, numRoots - index * batchSize));
      assert(shuffle || positions.every((position, i) => position === index * batchSize + i));
      const { time } = options;
      const until = secondsOf(time?.until);
      const sliced = typeof until === "object" ? { time: { ...time, until: slice(until, positions) } } : {};
      SAMPLERS[sampler].verify(sample, [graph, slice(roots, positions), { ...options, ...sliced }]);
    }
  },
};
