import { Command } from "commander";
import type { WalkOptions } from "../../index.js";
import { addBatchFlags, type BatchFlags, runBatches } from "../batches.js";
import { parseNames, parseNumber, parseNumbers, parsePositiveInteger } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { writeOutput } from "../output.js";
import { chooseRoots } from "../roots.js";
import { WalkText } from "../walk-text.js";

interface WalkFlags
  extends GraphFlags,
    BatchFlags,
    Pick<WalkOptions, "length" | "weights" | "restartProb" | "p" | "q"> {
  metapath?: string[];
  stopProb?: number[];
  walksPerRoot: number;
}

const command = new Command("walks")
  .description("print random walks, one a line, as word2vec tools read them")
  .option("--length <steps>", "steps per walk; a metapath is cycled to this length", parseNumber)
  .option("--metapath <relations>", "the relation of each step, separated by commas", parseNames)
  .option("--walks-per-root <n>", "how many times to go through the roots", parsePositiveInteger, 1)
  .option("--weights <attribute>", "pick edges in proportion to this attribute")
  .option("--stop-prob <chances>", "the chance of ending before a step: one, or one per step", parseNumbers)
  .option("--restart-prob <chance>", "the chance that a step jumps back to the root", parseNumber)
  .option("-p, --p <number>", "node2vec's return parameter", parseNumber)
  .option("-q, --q <number>", "node2vec's in-out parameter", parseNumber);

export const walksCommand = addGraphInput(addBatchFlags(command, 1024))
  .addHelpText("after", example("hopkit walks edges.csv --undirected --length 80 --walks-per-root 10 -o corpus.txt"))
  .action(async (files: string[], flags: WalkFlags) => {
    const { length, metapath, weights, stopProb, restartProb, p, q } = flags;
    const options = {
      length,
      metapath,
      weights,
      stopProb: stopProb?.length === 1 ? stopProb[0] : stopProb,
      restartProb,
      p,
      q,
    };
    const [graph] = await openGraph(files, flags);
    const job = { sampler: "walks", options } as const;
    const roots = await chooseRoots(graph, flags, job);
    const text = new WalkText(graph);
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for await (const { sample } of runBatches(graph, roots, job, flags, flags.walksPerRoot))
        yield text.encode(sample);
    }
    await writeOutput(flags, chunks());
  });
