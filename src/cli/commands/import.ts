import { Command } from "commander";
import { parseBytes, usageError } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph, readWith } from "../graph-input.js";
import { example } from "../help.js";
import { type OutputFlags, outputOption, refuseTerminal, writeNamedOutput, writeOutput } from "../output.js";

interface ImportFlags extends GraphFlags, OutputFlags {
  paged?: boolean;
  memory?: number;
  tempFolder?: string;
}

type Counts = { numNodes: number; numEdges: number };

async function save(files: string[], flags: ImportFlags): Promise<Counts> {
  if (flags.memory !== undefined || flags.tempFolder !== undefined)
    throw usageError("--memory and --temp-folder go only with --paged");
  refuseTerminal(flags);
  const [graph] = await openGraph(files, flags);
  await writeOutput(flags, [graph.toBytes()]);
  return { numNodes: graph.numNodes(), numEdges: graph.numEdges() };
}

async function savePaged(files: string[], flags: ImportFlags): Promise<Counts> {
  const { importGraph } = await import("../../paged/index.js");
  const { memory, tempFolder } = flags;
  const [counts] = await writeNamedOutput(flags, (path) =>
    readWith((source, options) => importGraph(source, path, { ...options, memory, tempFolder }), files, flags),
  );
  return counts;
}

const command = new Command("import")
  .description("turn edge lists into a saved graph, which opens much faster")
  .addOption(outputOption())
  .option("--paged", "write a paged graph, which may be larger than memory and is sampled in place")
  .option("--memory <size>", "with --paged, the most that edges take in memory (default: 256M)", parseBytes)
  .option("--temp-folder <folder>", "with --paged, where the other edges wait (default: the output's folder)");

export const importCommand = addGraphInput(command)
  .addHelpText(
    "after",
    example(
      "hopkit import author:writes:paper=writes.csv paper:cites:paper=cites.csv \\",
      "  --nodes paper=papers.csv --add-reverse -o papers.hopkit",
    ),
  )
  .action(async (files: string[], flags: ImportFlags) => {
    const { numNodes, numEdges } = await (flags.paged ? savePaged : save)(files, flags);
    if (process.stderr.isTTY) console.error(`saved ${numNodes} nodes and ${numEdges} edges`);
  });
