import { Command } from "commander";
import { findComponents } from "../../index.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { addGroupOutput, type GroupFlags, writeGroups } from "../group-formats.js";
import { example } from "../help.js";

const command = new Command("components").description(
  "write each node's connected component, ignoring direction, as CSV or GraphML",
);

export const componentsCommand = addGraphInput(addGroupOutput(command))
  .addHelpText("after", example("hopkit components edges.csv -o components.csv"))
  .action(async (files: string[], flags: GraphFlags & GroupFlags) => {
    const [graph] = await openGraph(files, flags);
    const { components, count, sizes } = findComponents(graph);
    const summary = `components: ${count}, nodes in the largest: ${sizes[0] ?? 0}`;
    await writeGroups(graph, { component: components }, summary, flags);
  });
