// The edges that a command treats as absent.

import { Option } from "commander";
import { show } from "../errors.js";
import { describeRelation, type Graph, type Ids } from "../index.js";
import type { PagedGraph } from "../paged/index.js";
import { type Keyed, parseKeyed, parseNumbers, usageError } from "./flags.js";
import { readLines } from "./sources.js";
import { withFlags } from "./wording.js";

export interface ExcludeFlags {
  exclude?: Keyed<number[]>;
  excludeFile?: Keyed<string>;
  encoding?: string;
}

export type EdgeIds = Ids | Record<string, Ids>;

export const excludeOptions = (): Option[] => [
  new Option(
    "--exclude <ids>",
    "edges to treat as absent, by their rows of data from 0, as 3,7; or repeat it as cites=3,7",
  ).argParser(parseKeyed(parseNumbers)),
  new Option("--exclude-file <file>", "the same, one a line; or repeat it as cites=held-out.txt").argParser(
    parseKeyed(String),
  ),
];

/** Generated reverses do not count. */
export function soleRelation(graph: Graph | PagedGraph): string | undefined {
  const originals = graph.relations.filter((name) => !describeRelation(graph, name).isGenerated);
  return originals.length === 1 ? originals[0] : undefined;
}

/** By the relations' full names. */
function withRelations<Value>(
  graph: Graph | PagedGraph,
  keyed: Keyed<Value> | undefined,
  flag: string,
): [string, Value][] {
  if (!keyed) return [];
  const fullName = (name: string): string => withFlags({ relation: flag }, () => describeRelation(graph, name).name);
  if ("each" in keyed) return [...keyed.each].map(([name, value]) => [fullName(name), value]);
  const relation = soleRelation(graph);
  if (relation) return [[relation, keyed.all]];
  const bareName = graph.relations[0]?.split(":").slice(1, -1).join(":");
  throw usageError(`${flag} must name its relation, as in ${bareName}=..., since each has its own ids`);
}

async function readEdgeIds(file: string, encoding: string | undefined): Promise<number[]> {
  const lines = (await readLines(file, encoding)).map((line) => line.trim());
  const bad = lines.findIndex((line) => !/^\d*$/.test(line));
  if (bad >= 0)
    throw usageError(`--exclude-file ${file} has ${show(lines[bad])} on line ${bad + 1}, which is not an edge id`);
  return lines.filter((line) => line !== "").map(Number);
}

/** The samplers' `exclude`. */
export async function chooseExcluded(graph: Graph | PagedGraph, flags: ExcludeFlags): Promise<EdgeIds | undefined> {
  const lists = withRelations(graph, flags.exclude, "--exclude");
  for (const [relation, file] of withRelations(graph, flags.excludeFile, "--exclude-file"))
    lists.push([relation, await readEdgeIds(file, flags.encoding)]);
  if (lists.length === 0) return undefined;
  const idsOf = (relation: string): Ids => {
    const ids = lists.flatMap(([owner, ids]) => (owner === relation ? ids : []));
    // Numbers that an Int32Array would change are left for the sampler to refuse.
    return ids.every((id) => (id | 0) === id) ? Int32Array.from(ids) : ids;
  };
  if (!graph.isHeterogeneous) return idsOf(graph.relations[0]);
  return Object.fromEntries(graph.relations.map((relation) => [relation, idsOf(relation)]));
}
