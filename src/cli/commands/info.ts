import { statSync } from "node:fs";
import { Command } from "commander";
import { looksLikePoints, POINT_FORMATS } from "../../io/points/formats.js";
import { printable } from "../../io/printable.js";
import { type Source, withInput } from "../../io/source.js";
import { type CloudFlags, openCloud } from "../cloud-input.js";
import { parseNumber } from "../flags.js";
import { addGraphFlags, type GraphFlags, openGraph, splitRelationArgument } from "../graph-input.js";
import { example } from "../help.js";
import { lines, type OutputFlags, outputOption, writeOutput } from "../output.js";
import { toSource } from "../sources.js";
import { describeCloud, describeGraph } from "../summaries.js";

/** CSV and NPY may hold a graph too. */
const CLOUD_ONLY_FORMATS: string[] = POINT_FORMATS.filter((format) => format !== "csv" && format !== "npy");

async function describe(files: string[], flags: GraphFlags & CloudFlags): Promise<string[]> {
  let source: Source | undefined;
  if (files.length === 1 && !splitRelationArgument(files[0])) {
    source = toSource(files[0]);
    // What is not a plain file can be read only once, and it is read twice here.
    if (!statSync(files[0], { throwIfNoEntry: false })?.isFile())
      source = await withInput(source, undefined, (input) => input.bytes());
    const isNamedCloud = flags.dim !== undefined || CLOUD_ONLY_FORMATS.includes(flags.format ?? "");
    const mayBeCloud = !flags.columns && !flags.ids;
    if (isNamedCloud || (mayBeCloud && (await withInput(source, undefined, async (input) => looksLikePoints(input))))) {
      const { cloud, notes } = await openCloud(source, flags);
      return [...describeCloud(cloud), ...notes];
    }
  }
  const { graph, notes } = await openGraph(files, flags, source);
  return [...describeGraph(graph), ...notes];
}

const command = new Command("info")
  .description("say what a graph or a point cloud holds, and how it was read")
  .argument("<file...>", "a cloud, a saved graph, an edge list, or relations as author:writes:paper=writes.csv")
  .addOption(outputOption());

export const infoCommand = addGraphFlags(command)
  .option("--dim <n>", "read the file as points with this many coordinates", parseNumber)
  .addHelpText("after", example("hopkit info user:rates:film=ratings.csv"))
  .action(async (files: string[], flags: GraphFlags & CloudFlags & OutputFlags) => {
    const report = await describe(files, flags);
    await writeOutput(
      flags,
      lines(report.length, (row) => printable(report[row])),
    );
  });
