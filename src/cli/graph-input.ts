// The arguments and flags that name a graph, which every graph command shares.
import { type Command, Option } from "commander";
import type { Graph } from "../index.js";
import { type ReadGraphOptions, readGraph, readNodeTable } from "../io/graph/read-graph.js";
import type { Source } from "../io/source.js";
import {
  givenOnly,
  type Keyed,
  parseColumn,
  parseColumns,
  parseKeyed,
  parseNumber,
  unkey,
  usageError,
} from "./flags.js";
import { listFlags, toSource, withNotes } from "./sources.js";
import { addTableFlags, type TableFlags, tableOptions } from "./table-flags.js";
import { commandFlag, type FlagFor } from "./wording.js";
import { type WorkerFlags, withPool, workersOption } from "./workers.js";

export interface GraphFlags extends TableFlags, WorkerFlags {
  columns?: Keyed<(string | number)[]>;
  attributes?: Keyed<(string | number)[]> | false;
  relationColumn?: string | number;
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
    .option("--no-attributes", "keep no edge attributes")
    .option("--relation-column <column>", "the column whose values name relations, by name or position", parseColumn)
    .addOption(new Option("--ids <kind>", "keep integers as node ids, or make them labels").choices(["index", "label"]))
    .option(
      "--nodes <file>",
      "a node table, whose rows fix the nodes' order; or repeat it as paper=papers.csv",
      parseKeyed(String),
    )
    .option("--num-nodes <n>", "the number of nodes; or repeat it as paper=4019", parseKeyed(parseNumber))
    .option("--undirected", "store each edge both ways")
    .option("--add-reverse", "add the relation rev_x for each relation x")
    .addOption(workersOption());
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

type Sources = Source | Record<string, Source>;

function sourcesOf(files: string[]): Sources {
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

async function readLabels(nodes: Keyed<string>, encoding?: string): Promise<string[] | Record<string, string[]>> {
  const read = async (file: string): Promise<string[]> => {
    const [labels] = await withNotes((onNote) => readNodeTable(toSource(file), { encoding, onNote }), listFlags);
    return labels;
  };
  if ("all" in nodes) return read(nodes.all);
  const labels = new Map<string, string[]>();
  for (const [type, file] of nodes.each) labels.set(type, await read(file));
  return Object.fromEntries(labels);
}

export function openGraph(files: string[], flags: GraphFlags, sources?: Sources): Promise<[Graph, notes: string[]]> {
  return readWith((source, options) => readGraph(source, options), files, flags, sources);
}

/** Calls `readGraph`, or what takes its arguments, as the flags say. */
export async function readWith<Result>(
  read: (source: Source, options: ReadGraphOptions) => Promise<Result>,
  files: string[],
  flags: GraphFlags,
  sources = sourcesOf(files),
): Promise<[Result, notes: string[]]> {
  const { columns, attributes, relationColumn, ids, nodes, numNodes, undirected, addReverse, encoding } = flags;
  const options = givenOnly({
    ...tableOptions(flags),
    columns: columns && unkey(columns),
    attributes: attributes === false ? [] : attributes && unkey(attributes),
    relationColumn,
    ids,
    numNodes: numNodes && unkey(numNodes),
    undirected,
    addReverse,
  });
  const labels = nodes && (await readLabels(nodes, encoding));
  // A file that is named as one relation cannot be split into several.
  const isOneRelation = splitRelationArgument(files[0]) !== undefined && relationColumn === undefined;
  const flagFor: FlagFor = (option) => (isOneRelation && option === "relationColumn" ? undefined : commandFlag(option));
  // The reader itself leaves the pool idle for a small file.
  return withPool(flags, Number.POSITIVE_INFINITY, (pool) =>
    withNotes(
      (onNote, onProgress) =>
        read(sources as Source, { ...options, labels, onProgress, onNote, pool } as ReadGraphOptions),
      flagFor,
    ),
  );
}
