import { Command, Option } from "commander";
import type { NegativeOptions } from "../../index.js";
import { LinkLoader } from "../../loader/node.js";
import { addLoaderFlags, type LoaderFlags, runLoader } from "../batches.js";
import { chooseExcluded } from "../exclude.js";
import { givenOnly, parseColumns, parseNumber, usageError } from "../flags.js";
import { addGraphInput } from "../graph-input.js";
import { example } from "../help.js";
import { chooseAvoided, chooseLinks, type LinkFlags } from "../link-input.js";
import { formatOption, writeOutput } from "../output.js";
import { cacheOption, type PagedFlags, withGraph } from "../paged-input.js";
import {
  addOptions,
  checkTimeFlags,
  commonOptions,
  hgtOptions,
  neighborOptions,
  type SamplerFlags,
  subgraphJob,
  timeNames,
} from "../subgraph-flags.js";
import { chooseFormat, type FormatFlags } from "../subgraph-formats.js";

interface LinksFlags extends PagedFlags, LinkFlags, LoaderFlags, SamplerFlags, FormatFlags {
  negatives?: number;
  corrupt?: NegativeOptions["corrupt"];
  negativesWeights?: string;
  filter: boolean;
  hide: boolean;
}

const hasOwnTimes = (flags: LinksFlags): flags is LinksFlags & { time: string } =>
  flags.time !== undefined && flags.until === undefined;

function checkFlags(flags: LinksFlags): void {
  const { fanouts, numSamples, linksFile, linksColumns } = flags;
  if (!fanouts && !numSamples) throw usageError("give --fanouts to sample neighbours, or --num-samples for HGT");
  checkTimeFlags(flags);
  if (hasOwnTimes(flags) && (numSamples || flags.shared))
    throw usageError(
      `--time needs --until with ${numSamples ? "--num-samples" : "--shared"}, since one subgraph cannot have each link's own time`,
    );
  if (!linksColumns) return;
  if ((linksFile ?? flags.avoidFile) === undefined)
    throw usageError("--links-columns needs --links-file or --avoid-file");
  if (linksColumns.length < 2 || linksColumns.length > 3)
    throw usageError("--links-columns must name a source, a target and perhaps a time");
  if (linksColumns.length === 3 && !hasOwnTimes(flags))
    throw usageError("--links-columns names a time, but links use their own only with --time and no --until");
}

/** Any flag about negatives asks for them. */
function negativesOf(flags: LinksFlags, avoid: NegativeOptions["avoid"]): NegativeOptions | undefined {
  const { negatives: count, corrupt, negativesWeights: weights, filter } = flags;
  const given = givenOnly({ count, corrupt, weights, filter: filter ? undefined : false, avoid });
  return Object.keys(given).length > 0 ? given : undefined;
}

async function writeLinks(files: string[], flags: LinksFlags): Promise<void> {
  const format = chooseFormat(flags);
  checkFlags(flags);
  await withGraph(files, flags, async (graph) => {
    const exclude = await chooseExcluded(graph, flags);
    const negatives = negativesOf(flags, await chooseAvoided(graph, flags));
    const job = { ...subgraphJob(graph, flags, exclude), negatives, hide: flags.hide };
    const links = await chooseLinks(graph, flags, {
      exclude,
      timeNames: hasOwnTimes(flags) ? timeNames(graph, flags.time) : undefined,
    });
    const batches = runLoader(graph, (schedule) => new LinkLoader(graph, links, { ...job, ...schedule }), flags);
    await writeOutput(flags, format(graph, batches));
  });
}

const command = new Command("links")
  .description("sample batches for link prediction: links, their negatives, and a subgraph that does not show them")
  .optionsGroup("Links and batches:")
  .option("--relation <name>", "the relation to predict, in a graph with several")
  .option("--links-file <file>", "an edge list of the pairs to predict (default: the relation's own edges)")
  .option("--links-columns <a,b,t>", "its source, target and perhaps time, by name or position from 0", parseColumns)
  .option("--no-hide", "leave the links' own edges in the subgraph");
addLoaderFlags(command, "links", 128)
  .addOption(formatOption("jsonl", "npz"))
  .optionsGroup("Negatives:")
  .option("--negatives <n>", "negatives for each link (default: none, or 1 with another of these flags)", parseNumber)
  .addOption(new Option("--corrupt <end>", "the end that is drawn (default: dst)").choices(["dst", "src", "either"]))
  .option("--negatives-weights <attribute>", "draw nodes in proportion to this node attribute")
  .option("--avoid-file <file>", "an edge list of more pairs that are never negatives, such as another split")
  .option("--no-filter", "allow negatives that are edges, links or self-loops");
addOptions(
  command.optionsGroup("Neighbour sampling:"),
  neighborOptions().map((option) => option.conflicts("numSamples")),
);
addOptions(
  command.optionsGroup("Or HGT:"),
  hgtOptions().map((option) => option.conflicts("fanouts")),
);
addOptions(command.optionsGroup("Either sampler (--time with no --until is each link's own time):"), commonOptions());

export const linksCommand = addGraphInput(command)
  .addOption(cacheOption())
  .addHelpText(
    "after",
    example(
      "hopkit links user:rates:film=ratings.csv --add-reverse --fanouts 10,5 --negatives 5 --shuffle -o batches.npz",
    ),
  )
  .action(writeLinks);
