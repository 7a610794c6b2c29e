// Runs a sampler over roots or links, batch by batch.

import type { Command } from "commander";
import type { Graph, Shape } from "../index.js";
import { type Batch, Loader, type LoaderOptions } from "../loader/node.js";
import type { SamplerName, Samplers } from "../loader/samplers.js";
import type { PagedGraph } from "../paged/index.js";
import { parseNames, parseNumber, parseShard } from "./flags.js";
import { isTerminal, type OutputFlags, outputOption } from "./output.js";
import { progressBar } from "./progress.js";
import type { RootFlags, Roots } from "./roots.js";

export interface LoaderFlags extends OutputFlags {
  batchSize: number;
  shuffle?: boolean;
  dropLast?: boolean;
  seed?: number;
  workers?: number;
  prefetch?: number;
  shard?: { index: number; count: number };
}

export type BatchFlags = RootFlags & LoaderFlags;

type Schedule = Omit<LoaderOptions, "sampler" | "options" | "features" | "signal">;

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
    .option("--workers <n>", "threads to sample on; the output is the same for any number", parseNumber)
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

/**
 * The batches of `numEpochs` epochs. With n shards, each epoch is cut into n pieces and each shard takes
 * `numEpochs` pieces in a row, so that the shards in order are the whole.
 */
export async function* runLoader<Item>(
  makeLoader: (schedule: Schedule) => AnyLoader<Item>,
  flags: LoaderFlags,
  numEpochs = 1,
): AsyncGenerator<Item> {
  const { batchSize, shuffle, dropLast, seed, workers, prefetch, shard } = flags;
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
  return runLoader((schedule) => new Loader<Shape, Name>(graph, roots, { ...job, ...schedule }), flags, numEpochs);
}
