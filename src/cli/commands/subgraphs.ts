import { Command, type Option } from "commander";
import type { Shape } from "../../index.js";
import type { LoaderOptions } from "../../loader/node.js";
import { addBatchFlags, type BatchFlags, runBatches } from "../batches.js";
import { chooseExcluded } from "../exclude.js";
import { usageError } from "../flags.js";
import { addGraphInput } from "../graph-input.js";
import { example } from "../help.js";
import { formatOption, writeOutput } from "../output.js";
import { cacheOption, type PagedFlags, withGraph } from "../paged-input.js";
import { chooseRoots } from "../roots.js";
import {
  addOptions,
  checkTimeFlags,
  commonOptions,
  hgtOptions,
  neighborOptions,
  type SamplerFlags,
  subgraphJob,
} from "../subgraph-flags.js";
import { chooseFormat, type FormatFlags } from "../subgraph-formats.js";

type SubgraphFlags = PagedFlags & BatchFlags & SamplerFlags & FormatFlags;

async function writeSubgraphs(files: string[], flags: SubgraphFlags): Promise<void> {
  const format = chooseFormat(flags);
  checkTimeFlags(flags);
  if (flags.window !== undefined && flags.until === undefined)
    throw usageError("--window needs --until, to say where it ends");
  await withGraph(files, flags, async (graph) => {
    const job = subgraphJob(
      graph,
      { until: Number.POSITIVE_INFINITY, ...flags },
      await chooseExcluded(graph, flags),
    ) as Pick<LoaderOptions<Shape, "hgt" | "neighbors">, "sampler" | "options">;
    await writeOutput(flags, format(graph, runBatches(graph, await chooseRoots(graph, flags), job, flags)));
  });
}

function subgraphCommand(name: string, [needed, ...others]: Option[]): Command {
  const command = addOptions(new Command(name), [needed.makeOptionMandatory(), ...others, ...commonOptions()]);
  addBatchFlags(command, 128)
    .option("--root-type <type>", "the roots' node type, in a graph with several")
    .addOption(formatOption("jsonl", "npz"));
  return addGraphInput(command).addOption(cacheOption()).action(writeSubgraphs);
}

export const hgtCommand = subgraphCommand("hgt", hgtOptions())
  .description("sample subgraphs whose node types are in balance, by HGT's budgets")
  .addHelpText(
    "after",
    example(
      "hopkit hgt author:writes:paper=writes.csv --add-reverse --root-type paper --num-samples 64,64 -o batches.npz",
    ),
  );

export const neighborsCommand = subgraphCommand("neighbors", neighborOptions())
  .description("sample each root's neighbourhood, hop by hop")
  .addHelpText("after", example("hopkit neighbors edges.csv --roots alice,bob --fanouts 15,10"));
