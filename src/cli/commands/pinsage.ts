import { Command } from "commander";
import type { PinSageOptions } from "../../index.js";
import { addBatchFlags, type BatchFlags, runBatches } from "../batches.js";
import { parseNames, parseNumber } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { isTerminal, lines, writeOutput } from "../output.js";
import { chooseRoots, startOfWalks } from "../roots.js";
import { csvField } from "../text.js";

type PinSageFlags = GraphFlags & BatchFlags & Omit<PinSageOptions, "metapath" | "seed"> & { metapath?: string[] };

const command = new Command("pinsage")
  .description("write each item's most visited neighbours as CSV: item,neighbor,count")
  .option("--metapath <relations>", "a round trip from the items' type, separated by commas", parseNames)
  .option("--num-traversals <n>", "the most times that a walk repeats the metapath", parseNumber, 3)
  .option("--stop-prob <chance>", "the chance of ending before each later traversal", parseNumber, 0.5)
  .option("--num-walks <n>", "walks from each item", parseNumber, 200)
  .option("--num-neighbors <n>", "neighbours to keep for each item", parseNumber, 10)
  .option("--weights <attribute>", "pick edges in proportion to this attribute")
  .option("--exclude-self", "leave an item out of its own neighbours");

export const pinsageCommand = addGraphInput(addBatchFlags(command, 256))
  .addHelpText(
    "after",
    example("hopkit pinsage user:rates:film=ratings.csv --add-reverse --metapath rev_rates,rates --exclude-self"),
  )
  .action(async (files: string[], flags: PinSageFlags) => {
    const { metapath, numTraversals, stopProb, numWalks, numNeighbors, weights, excludeSelf } = flags;
    const options = { metapath, numTraversals, stopProb, numWalks, numNeighbors, weights, excludeSelf };
    const [graph] = await openGraph(files, flags);
    const job = { sampler: "pinsage", options } as const;
    const roots = await chooseRoots(graph, flags, startOfWalks(graph, flags.metapath));
    const isForTerminal = isTerminal(flags);
    const fields = (ids: Int32Array): string[] =>
      graph.labelsOf(ids, roots.type).map((label) => csvField(label, isForTerminal));
    async function* chunks(): AsyncGenerator<Uint8Array> {
      // Only in the first shard, so that shards can be concatenated. It waits for the first batch, which may fail.
      const header = flags.shard?.index ? [] : [Buffer.from("item,neighbor,count\n")];
      for await (const { sample } of runBatches(graph, roots, job, flags)) {
        const [items, neighbors] = [fields(sample.dst), fields(sample.src)];
        yield* header.splice(0);
        yield* lines(items.length, (row) => `${items[row]},${neighbors[row]},${sample.counts[row]}`);
      }
      yield* header;
    }
    await writeOutput(flags, chunks());
  });
