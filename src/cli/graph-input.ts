// The arguments and flags that name a graph, which every graph command shares.
import { type Command, Option } from "commander";
import type { Graph } from "../index.js";
import { type ReadGraphOptions, readGraph, readNodeTable } from "../io/graph/read-graph.js";
import type { Source } from "../io/source.js";
import { type Keyed, parseColumns, parseKeyed, parseNumber, unkey, usageError } from "./flags.js";
import { toSource, withReadingBar } from "./sources.js";
import { addTableFlags, type TableFlags, tableOptions } from "./table-flags.js";

export interface GraphFlags extends TableFlags {
  columns?: Keyed<(string | number)[]>;
  attributes?: Keyed<(string | number)[]>;
  ids?: string;
  nodes?: Keyed<string>;
  numNodes?: Keyed<number>;
  undirected?: boolean;
  addReverse?: boolean;
}

export function addGraphFlags(command: Command): Command {
  return addTableFlags(command)
    .option("--columns <a,b>", "the source and target columns, by name or position from 0", parseKeyed(parseColumns))
    .option(
      "--attributes <columns>",
      "the columns to keep as edge attributes (default: all numbers and dates)",
      parseKeyed(parseColumns),
    )
    .addOption(new Option("--ids <kind>", "keep integers as node ids, or make them labels").choices(["index", "label"]))
    .option(
      "--nodes <file>",
      "a node table, whose rows fix the nodes' order; or repeat it as paper=papers.csv",
      parseKeyed(String),
    )
    .option("--num-nodes <n>", "the number of nodes; or repeat it as paper=4019", parseKeyed(parseNumber))
    .option("--undirected", "store each edge both ways")
    .option("--add-reverse", "add the relation rev_x for each relation x");
}

export function addGraphInput(command: Command): Command {
  return addGraphFlags(command).argument(
    "<graph...>",
    "a saved graph, an edge list (- for standard input), or relations as author:writes:paper=writes.csv",
  );
}

export function splitRelationArgument(argument: string): [relation: string, file: string] | undefined {
  const [, relation, file] = /^([^:=/\\]+:(?!\/\/|\\)[^=]+:[^:=/\\]+)=(.+)$/s.exec(argument) ?? [];
  return relation === undefined ? undefined : [relation, file];
}

function sourcesOf(files: string[]): Source | Record<string, Source> {
  if (files.length === 1 && !splitRelationArgument(files[0])) return toSource(files[0]);
  const relations = new Map<string, Source>();
  for (const argument of files) {
    const [relation, file] = splitRelationArgument(argument) ?? [];
    if (!relation || !file)
      throw usageError(`with several files, each names its relation, as in source:name:target=${argument}`);
    if (relations.has(relation)) throw usageError(`the relation ${relation} is given twice`);
    relations.set(relation, toSource(file));
  }
  return Object.fromEntries(relations);
}

async function readLabels(nodes: Keyed<string>): Promise<string[] | Record<string, string[]>> {
  if ("all" in nodes) return readNodeTable(toSource(nodes.all));
  const labels = new Map<string, string[]>();
  for (const [type, file] of nodes.each) labels.set(type, await readNodeTable(toSource(file)));
  return Object.fromEntries(labels);
}

export async function openGraph(
  files: string[],
  flags: GraphFlags,
  sources = sourcesOf(files),
): Promise<{ graph: Graph; notes: string[] }> {
  const { columns, attributes, ids, nodes, numNodes, undirected, addReverse } = flags;
  const options = {
    ...tableOptions(flags),
    columns: columns && unkey(columns),
    attributes: attributes && unkey(attributes),
    ids,
    labels: nodes && (await readLabels(nodes)),
    numNodes: numNodes && unkey(numNodes),
    undirected,
    addReverse,
  };
  const notes: string[] = [];
  const onNote = ({ text }: { text: string }) => void notes.push(text);
  const graph = await withReadingBar((onProgress) =>
    readGraph(sources as Source, { ...options, onProgress, onNote } as ReadGraphOptions),
  );
  return { graph, notes };
}
