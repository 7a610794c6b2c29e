// Runs a sampler over the roots, batch by batch.
import type { Command } from "commander";
import type { Graph, Shape } from "../index.js";
import { type Batch, Loader, type LoaderOptions } from "../loader/node.js";
import { SAMPLERS, type SamplerName, type Samplers } from "../loader/samplers.js";
import { parseNames, parseNumber, parseShard } from "./flags.js";
import { isTerminal, type OutputFlags, outputOption } from "./output.js";
import { progressBar } from "./progress.js";
import type { RootFlags, Roots } from "./roots.js";

export interface BatchFlags extends RootFlags, OutputFlags {
  batchSize: number;
  shuffle?: boolean;
  dropLast?: boolean;
  seed?: number;
  workers?: number;
  prefetch?: number;
  shard?: { index: number; count: number };
}

export function addBatchFlags(command: Command, batchSize: number): Command {
  return command
    .optionsGroup("Roots and batches:")
    .option("--roots <labels>", "the nodes to start from, separated by commas (default: all)", parseNames)
    .option("--roots-file <file>", "the same, one a line")
    .option("--batch-size <n>", "roots per batch", parseNumber, batchSize)
    .option("--shuffle", "take the roots in random order")
    .option("--drop-last", "leave out a last batch that is not full")
    .option("--seed <n>", "makes the output repeatable", parseNumber)
    .option("--workers <n>", "threads to sample on; the output is the same for any number", parseNumber)
    .option("--prefetch <n>", "batches that workers may make ahead", parseNumber)
    .option("--shard <i/n>", "write only the i-th of n consecutive parts, counting from 0", parseShard)
    .addOption(outputOption());
}

/**
 * The batches of `numEpochs` epochs. With n shards, each epoch is cut into n pieces and each shard takes
 * `numEpochs` pieces in a row, so that the shards in order are the whole.
 */
export async function* runBatches<Name extends SamplerName>(
  graph: Graph,
  { type, ids }: Roots,
  job: Pick<LoaderOptions<Shape, Name>, "sampler" | "options">,
  flags: BatchFlags,
  numEpochs = 1,
): AsyncGenerator<Batch<Samplers<Shape>[Name]["sample"]>> {
  const { batchSize, shuffle, dropLast, seed, workers, prefetch, shard } = flags;
  const { index, count } = shard ?? { index: 0, count: 1 };
  const isKeyed = graph.isHeterogeneous && !SAMPLERS[job.sampler].rootType;
  const roots = (isKeyed ? { [type]: ids } : ids) as Samplers<Shape>[Name]["roots"];
  // A bar would tear through output that goes to the same terminal.
  const bar = isTerminal(flags) ? undefined : progressBar("sampling");
  let loader: Loader<Shape, Name> | undefined;
  try {
    for (let turn = 0; turn < numEpochs; turn++) {
      const piece = index * numEpochs + turn;
      if (!loader || count > 1) {
        await loader?.close();
        const part = shard && { index: piece % count, count };
        loader = new Loader<Shape, Name>(graph, roots, {
          ...job,
          batchSize,
          shuffle,
          dropLast,
          seed,
          workers,
          prefetch,
          shard: part,
        });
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
