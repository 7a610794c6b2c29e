import { Command } from "commander";
import { addBatchFlags, type BatchFlags, runBatches } from "../batches.js";
import { parsePositiveInteger } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { writeOutput } from "../output.js";
import { chooseRoots, startOfWalks } from "../roots.js";
import { addWalkFlags, type WalkFlags, walkOptions } from "../walk-flags.js";
import { WalkText } from "../walk-text.js";

interface WalksFlags extends GraphFlags, BatchFlags, WalkFlags {
  walksPerRoot: number;
}

const command = addWalkFlags(new Command("walks"))
  .description("print random walks, one a line, as word2vec tools read them")
  .option("--walks-per-root <n>", "how many times to go through the roots", parsePositiveInteger, 1);

export const walksCommand = addGraphInput(addBatchFlags(command, 1024))
  .addHelpText("after", example("hopkit walks edges.csv --undirected --length 80 --walks-per-root 10 -o corpus.txt"))
  .action(async (files: string[], flags: WalksFlags) => {
    const [graph] = await openGraph(files, flags);
    const job = { sampler: "walks", options: walkOptions(flags) } as const;
    const roots = await chooseRoots(graph, flags, startOfWalks(graph, flags.metapath));
    const text = new WalkText(graph);
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for await (const { sample } of runBatches(graph, roots, job, flags, flags.walksPerRoot))
        yield text.encode(sample);
    }
    await writeOutput(flags, chunks());
  });
