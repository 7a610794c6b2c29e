import { stat } from "node:fs/promises";
import { Command } from "commander";
import { looksLikePoints, POINT_FORMATS } from "../../io/points/formats.js";
import { printable } from "../../io/printable.js";
import { Reading } from "../../io/reading.js";
import { isPagedGraph } from "../../io/saved-graph.js";
import { type Source, withInput } from "../../io/source.js";
import { addCloudFlags, type CloudFlags, openCloud } from "../cloud-input.js";
import { addGraphFlags, splitRelationArgument } from "../graph-input.js";
import { example } from "../help.js";
import { lines, type OutputFlags, outputOption, writeOutput } from "../output.js";
import { cacheOption, type PagedFlags, refuseMemory, withGraph } from "../paged-input.js";
import { toSource } from "../sources.js";
import { describeCloud, describeGraph } from "../summaries.js";

/** CSV and NPY may hold a graph too. */
const CLOUD_ONLY_FORMATS: string[] = POINT_FORMATS.filter((format) => format !== "csv" && format !== "npy");

async function describe(files: string[], flags: PagedFlags & CloudFlags): Promise<string[]> {
  let source: Source | undefined;
  if (files.length === 1 && !splitRelationArgument(files[0])) {
    source = toSource(files[0]);
    const stats = await stat(files[0]).catch(() => undefined);
    const isFolder = stats?.isDirectory();
    // A pipe or a download can be read only once, and it is read twice here. A paged graph stays at its URL.
    const given = source;
    if (!isFolder && !stats?.isFile())
      source = await withInput<Source>(given, undefined, async (input) =>
        given instanceof URL && isPagedGraph(input) ? given : Object.assign(await input.bytes(), { name: input.name }),
      );
    const isNamedCloud = (flags.dim ?? flags.stride) !== undefined || CLOUD_ONLY_FORMATS.includes(flags.format ?? "");
    const mayBeCloud = !isFolder && !flags.columns && !flags.ids && flags.relationColumn === undefined;
    // Silent, since the reader that gets the file says it all again.
    const glance = new Reading({ encoding: flags.encoding, onNote() {} });
    if (isNamedCloud || (mayBeCloud && (await withInput(source, glance, async (input) => looksLikePoints(input))))) {
      refuseMemory(flags);
      const [cloud, notes] = await openCloud(source, flags);
      return [...describeCloud(cloud), ...notes];
    }
  }
  return withGraph(files, flags, async (graph, notes) => [...(await describeGraph(graph)), ...notes], source);
}

const command = new Command("info")
  .description("say what a graph or a point cloud holds, and how it was read")
  .argument("<file...>", "a cloud, a saved graph, an edge list, or relations as author:writes:paper=writes.csv")
  .addOption(outputOption());

export const infoCommand = addCloudFlags(addGraphFlags(command).addOption(cacheOption()))
  .addHelpText("after", example("hopkit info user:rates:film=ratings.csv"))
  .action(async (files: string[], flags: PagedFlags & CloudFlags & OutputFlags) => {
    const report = await describe(files, flags);
    await writeOutput(
      flags,
      lines(report.length, (row) => printable(report[row])),
    );
  });
