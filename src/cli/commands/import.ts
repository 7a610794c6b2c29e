import { Command } from "commander";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { type OutputFlags, outputOption, refuseTerminal, writeOutput } from "../output.js";

const command = new Command("import")
  .description("turn edge lists into a saved graph, which opens much faster")
  .addOption(outputOption());

export const importCommand = addGraphInput(command)
  .addHelpText(
    "after",
    example(
      "hopkit import author:writes:paper=writes.csv paper:cites:paper=cites.csv \\",
      "  --nodes paper=papers.csv --add-reverse -o papers.hopkit",
    ),
  )
  .action(async (files: string[], flags: GraphFlags & OutputFlags) => {
    refuseTerminal(flags);
    const [graph] = await openGraph(files, flags);
    await writeOutput(flags, [graph.toBytes()]);
    if (process.stderr.isTTY) console.error(`saved ${graph.numNodes()} nodes and ${graph.numEdges()} edges`);
  });
