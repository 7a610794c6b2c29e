// Writes each node's community or component, as CSV or GraphML. Gephi opens both.
import type { Command } from "commander";
import { type Graph, nodeIds } from "../index.js";
import { graphml, type NodeColumns } from "./graphml.js";
import { nodeNames, partOf } from "./node-types.js";
import {
  asksForFormat,
  formatOption,
  isStandard,
  isTerminal,
  lines,
  type OutputFlags,
  outputOption,
  writeOutput,
} from "./output.js";
import { csvField } from "./text.js";

export interface GroupFlags extends OutputFlags {
  outputFormat?: "csv" | "graphml";
  weights?: string;
}

export function addGroupOutput(command: Command): Command {
  return command.addOption(outputOption()).addOption(formatOption("csv", "graphml"));
}

/** Gephi knows a table of nodes by the columns `id` and `label`. */
function* csv(graph: Graph, columns: NodeColumns, isForTerminal: boolean): Generator<Uint8Array> {
  yield Buffer.from(`${["id", "label", ...(graph.isHeterogeneous ? ["type"] : []), ...Object.keys(columns)]}\n`);
  for (const type of graph.nodeTypes) {
    const ids = nodeIds(graph, type);
    const [names, labels] = [nodeNames(graph, ids, type), graph.labelsOf(ids, type)];
    const groups = Object.values(columns).map((column) => partOf(column, type));
    yield* lines(ids.length, (row) => {
      const texts = [names[row], labels[row], ...(graph.isHeterogeneous ? [type] : [])];
      return [...texts.map((text) => csvField(text, isForTerminal)), ...groups.map((of) => of[ids[row]])].join();
    });
  }
}

/** The summary is printed if standard output is free. */
export async function writeGroups(
  graph: Graph,
  columns: NodeColumns,
  summary: string,
  flags: GroupFlags,
): Promise<void> {
  const isGraphml = asksForFormat(flags, "graphml");
  await writeOutput(flags, isGraphml ? graphml(graph, columns, flags.weights) : csv(graph, columns, isTerminal(flags)));
  if (!isStandard(flags)) console.log(summary);
}
