import { Command } from "commander";
import { coarsen, nodeIds } from "../../index.js";
import { parseNumber, parsePositiveInteger } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { isTerminal, linesUnder, type OutputFlags, outputOption, writeOutputs } from "../output.js";
import { csvField } from "../text.js";

interface CoarsenFlags extends GraphFlags, OutputFlags {
  levels: number;
  weights?: string;
  normalizedCut?: boolean;
  seed?: number;
  coarseGraph?: string;
}

const command = new Command("coarsen")
  .description("write each node's cluster at each level of graclus coarsening, as CSV")
  .option("--levels <n>", "how many times to match and merge", parsePositiveInteger, 1)
  .option("--weights <attribute>", "match along the heaviest edges")
  .option("--normalized-cut", "match by w(1/deg u + 1/deg v)")
  .option("--seed <n>", "makes the output repeatable", parseNumber)
  .option("--coarse-graph <file>", "also save the last level's graph")
  .addOption(outputOption());

export const coarsenCommand = addGraphInput(command)
  .addHelpText("after", example("hopkit coarsen edges.csv --undirected --levels 3 -o clusters.csv"))
  .action(async (files: string[], flags: CoarsenFlags) => {
    const [graph] = await openGraph(files, flags);
    const { weights, normalizedCut, seed } = flags;
    const levels = coarsen(graph, { levels: flags.levels, weights, normalizedCut, seed });
    const isForTerminal = isTerminal(flags);
    const rowOf = (node: number): string => {
      let row = csvField(graph.labelsOf([node])[0], isForTerminal);
      let cluster = node;
      for (const { parents } of levels) {
        cluster = parents[cluster];
        row += `,${cluster}`;
      }
      return row;
    };
    const nodes = nodeIds(graph);
    const header = ["node", ...levels.map((_, level) => `level${level + 1}`)].join();
    await writeOutputs(async (open) => {
      const writeClusters = await open(flags.output);
      if (flags.coarseGraph !== undefined) {
        const writeGraph = await open(flags.coarseGraph);
        await writeGraph([levels[levels.length - 1].graph.toBytes()]);
      }
      await writeClusters(linesUnder(header, nodes.length, (row) => rowOf(nodes[row])));
    });
  });
