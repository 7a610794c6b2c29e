// Runs a sampler over roots or links, batch by batch.

import type { Command } from "commander";
import { Graph, type Shape } from "../index.js";
import { type Batch, Loader, type LoaderOptions } from "../loader/node.js";
import type { SamplerName, Samplers } from "../loader/samplers.js";
import type { PagedGraph } from "../paged/index.js";
import { parseNames, parseNumber, parseShard } from "./flags.js";
import { isTerminal, type OutputFlags, outputOption } from "./output.js";
import { progressBar } from "./progress.js";
import type { RootFlags, Roots } from "./roots.js";
import { countWorkers, type WorkerFlags } from "./workers.js";

export interface LoaderFlags extends OutputFlags, WorkerFlags {
  batchSize: number;
  shuffle?: boolean;
  dropLast?: boolean;
  seed?: number;
  prefetch?: number;
  shard?: { index: number; count: number };
}

export type BatchFlags = RootFlags & LoaderFlags;

type Schedule = Omit<LoaderOptions, "sampler" | "options" | "features" | "signal">;

const TRIAL_SECONDS = 0.02;
/** With fewer, a trial would be too large a part of the job. */
const FEWEST_ESTIMATED_BATCHES = 16;

interface AnyLoader<Item> {
  length: number;
  epoch(epoch: number): AsyncIterable<Item>;
  close(): Promise<void>;
}

export function addLoaderFlags(command: Command, items: "roots" | "links", batchSize: number): Command {
  return command
    .option("--batch-size <n>", `${items} per batch`, parseNumber, batchSize)
    .option("--shuffle", `take the ${items} in random order`)
    .option("--drop-last", "leave out a last batch that is not full")
    .option("--seed <n>", "makes the output repeatable", parseNumber)
    .option("--prefetch <n>", "batches that workers may make ahead", parseNumber)
    .option("--shard <i/n>", "write only the i-th of n consecutive parts, counting from 0", parseShard)
    .addOption(outputOption());
}

export function addBatchFlags(command: Command, batchSize: number): Command {
  command
    .optionsGroup("Roots and batches:")
    .option("--roots <labels>", "the nodes to start from, separated by commas (default: all)", parseNames)
    .option("--roots-file <file>", "the same, one a line");
  return addLoaderFlags(command, "roots", batchSize);
}

/** About how long the job would take on this thread, by a short trial. The first batch builds indexes, so it does not count. */
async function estimateSeconds(loader: AnyLoader<unknown>, numEpochs: number): Promise<number> {
  const ends: number[] = [];
  try {
    if (loader.length * numEpochs < FEWEST_ESTIMATED_BATCHES) return 0;
    for (let epoch = 0; ; epoch++) {
      for await (const _ of loader.epoch(epoch)) {
        const elapsed = (ends[ends.push(performance.now()) - 1] - ends[0]) / 1000;
        const numLeft = loader.length * numEpochs - ends.length;
        if (elapsed > TRIAL_SECONDS || numLeft === 0) return (numLeft * elapsed) / (ends.length - 1);
      }
    }
  } catch {
    // The error comes again, after the batches that are before it.
    return 0;
  } finally {
    await loader.close();
  }
}

/**
 * The batches of `numEpochs` epochs. With n shards, each epoch is cut into n pieces and each shard takes
 * `numEpochs` pieces in a row, so that the shards in order are the whole.
 */
export async function* runLoader<Item>(
  graph: Graph | PagedGraph,
  makeLoader: (schedule: Schedule) => AnyLoader<Item>,
  flags: LoaderFlags,
  numEpochs = 1,
): AsyncGenerator<Item> {
  const { batchSize, shuffle, dropLast, seed, prefetch, shard } = flags;
  // Workers would each read a paged graph's pages again.
  const mayGain = flags.workers === undefined && graph instanceof Graph;
  const seconds = mayGain
    ? await estimateSeconds(makeLoader({ batchSize, shuffle, dropLast, seed, shard }), numEpochs)
    : 0;
  const workers = countWorkers(flags, seconds);
  const { index, count } = shard ?? { index: 0, count: 1 };
  // A bar would tear through output that goes to the same terminal.
  const bar = isTerminal(flags) ? undefined : progressBar("sampling");
  let loader: AnyLoader<Item> | undefined;
  try {
    for (let turn = 0; turn < numEpochs; turn++) {
      const piece = index * numEpochs + turn;
      if (!loader || count > 1) {
        await loader?.close();
        const part = shard && { index: piece % count, count };
        loader = makeLoader({ batchSize, shuffle, dropLast, seed, workers, prefetch, shard: part });
      }
      let done = 0;
      for await (const batch of loader.epoch(Math.floor(piece / count))) {
        yield batch;
        bar?.update(turn + ++done / loader.length, numEpochs);
      }
    }
  } finally {
    bar?.stop();
    await loader?.close();
  }
}

export function runBatches<Name extends SamplerName>(
  graph: Graph | PagedGraph,
  { type, ids }: Roots,
  job: Pick<LoaderOptions<Shape, Name>, "sampler" | "options">,
  flags: BatchFlags,
  numEpochs = 1,
): AsyncGenerator<Batch<Samplers<Shape>[Name]["sample"]>> {
  const isKeyed = graph.isHeterogeneous && job.sampler !== "walks" && job.sampler !== "pinsage";
  const roots = (isKeyed ? { [type]: ids } : ids) as Samplers<Shape>[Name]["roots"];
  return runLoader(
    graph,
    (schedule) => new Loader<Shape, Name>(graph, roots, { ...job, ...schedule }),
    flags,
    numEpochs,
  );
}
