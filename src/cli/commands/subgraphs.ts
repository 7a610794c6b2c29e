import { Command, Option } from "commander";
import type { HgtOptions, NeighborOptions } from "../../index.js";
import { addBatchFlags, type BatchFlags, runBatches } from "../batches.js";
import { type Keyed, parseKeyed, parseNumber, parseNumbers, unkey, usageError } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { refuseTerminal, writeOutput } from "../output.js";
import { chooseRoots } from "../roots.js";
import { jsonLines, npz } from "../subgraph-formats.js";
import { parseUntil, type Until, warnOfOtherScale } from "../until.js";

interface SubgraphFlags extends GraphFlags, BatchFlags {
  replace?: boolean;
  time?: string;
  until?: Until;
  outputFormat?: "jsonl" | "npz";
}

function addSubgraphFlags(command: Command): Command {
  command
    .option("--replace", "draw with replacement")
    .option("--time <attribute>", "the attribute that holds times")
    .option("--until <time>", "the latest time allowed: a number or an ISO date", parseUntil);
  addBatchFlags(command, 128)
    .option("--root-type <type>", "the roots' node type, in a graph with several")
    .addOption(
      new Option("--output-format <format>", "(default: npz if -o ends in .npz, else jsonl)").choices(["jsonl", "npz"]),
    );
  return addGraphInput(command);
}

async function writeSubgraphs(
  files: string[],
  flags: SubgraphFlags,
  job: { sampler: "hgt"; options: HgtOptions } | { sampler: "neighbors"; options: NeighborOptions },
): Promise<void> {
  const isNpz = flags.outputFormat ? flags.outputFormat === "npz" : /\.npz$/i.test(flags.output ?? "");
  if (isNpz) refuseTerminal(flags);
  if (flags.until !== undefined && flags.time === undefined)
    throw usageError("--until needs --time, to name the attribute that holds times");
  const [graph] = await openGraph(files, flags);
  if (flags.time !== undefined && flags.until?.isDate) warnOfOtherScale(graph, flags.time, flags.until.value);
  const batches = runBatches(graph, await chooseRoots(graph, flags, job), job, flags);
  await writeOutput(flags, (isNpz ? npz : jsonLines)(graph, batches));
}

const timeOf = ({ time, until }: SubgraphFlags): { attribute: string; until: number } | undefined =>
  time === undefined ? undefined : { attribute: time, until: until?.value ?? Number.POSITIVE_INFINITY };

export const hgtCommand = addSubgraphFlags(
  new Command("hgt")
    .description("sample subgraphs whose node types are in balance, by HGT's budgets")
    .requiredOption(
      "--num-samples <counts>",
      "nodes per hop, as 64,64; or repeat it as paper=64,64",
      parseKeyed(parseNumbers),
    )
    .option("--max-neighbors <n>", "in-edges per node and relation that add to budgets (default: 50)", parseNumber),
)
  .addHelpText(
    "after",
    example(
      "hopkit hgt author:writes:paper=writes.csv --add-reverse --root-type paper --num-samples 64,64 -o batches.npz",
    ),
  )
  .action((files: string[], flags: SubgraphFlags & { numSamples: Keyed<number[]>; maxNeighbors?: number }) => {
    const { numSamples, maxNeighbors, replace } = flags;
    return writeSubgraphs(files, flags, {
      sampler: "hgt",
      options: { numSamples: unkey(numSamples), maxNeighbors, replace, time: timeOf(flags) },
    });
  });

export const neighborsCommand = addSubgraphFlags(
  new Command("neighbors")
    .description("sample each root's neighbourhood, hop by hop")
    .requiredOption(
      "--fanouts <counts>",
      "edges per node per hop, as 15,10 (-1 for all); or repeat it as cites=15,10",
      parseKeyed(parseNumbers),
    )
    .addOption(
      new Option("--method <method>", "how edges are picked (default: uniform)").choices(["uniform", "labor", "last"]),
    )
    .option("--weights <attribute>", "pick edges in proportion to this attribute")
    .option("--disjoint", "give each root a subgraph of its own"),
)
  .addHelpText("after", example("hopkit neighbors edges.csv --roots alice,bob --fanouts 15,10"))
  .action(
    (
      files: string[],
      flags: SubgraphFlags & Pick<NeighborOptions, "method" | "disjoint" | "weights"> & { fanouts: Keyed<number[]> },
    ) => {
      const { fanouts, method, weights, disjoint, replace } = flags;
      return writeSubgraphs(files, flags, {
        sampler: "neighbors",
        options: { fanouts: unkey(fanouts), method, weights, disjoint, replace, time: timeOf(flags) },
      });
    },
  );
