// The edges that a command treats as absent.
import { Option } from "commander";
import { show } from "../errors.js";
import { checkEdgeIds } from "../graph/exclusion.js";
import type { Layout, Relation } from "../graph/layout.js";
import { byRelation, findRelation } from "../graph/names.js";
import { storeOf } from "../graph/reader.js";
import type { Graph } from "../index.js";
import { type Keyed, parseKeyed, parseNumbers, usageError } from "./flags.js";
import { readLines } from "./sources.js";

export interface ExcludeFlags {
  exclude?: Keyed<number[]>;
  excludeFile?: Keyed<string>;
  encoding?: string;
}

export type EdgeIds = Int32Array | Record<string, Int32Array>;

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
export function soleRelation({ relations }: Layout): Relation | undefined {
  const originals = relations.filter(({ index, mirror }) => mirror === null || mirror >= index);
  return originals.length === 1 ? originals[0] : undefined;
}

function withRelations<Value>(layout: Layout, keyed: Keyed<Value> | undefined, flag: string): [Relation, Value][] {
  if (!keyed) return [];
  if ("each" in keyed) return [...keyed.each].map(([name, value]) => [findRelation(layout, name, flag), value]);
  const relation = soleRelation(layout);
  if (relation) return [[relation, keyed.all]];
  throw usageError(
    `${flag} must name its relation, as in ${layout.relations[0]?.bareName}=..., since each has its own ids`,
  );
}

async function readEdgeIds(file: string, encoding: string | undefined): Promise<number[]> {
  const lines = (await readLines(file, encoding)).map((line) => line.trim());
  const bad = lines.findIndex((line) => !/^\d*$/.test(line));
  if (bad >= 0)
    throw usageError(`--exclude-file ${file} has ${show(lines[bad])} on line ${bad + 1}, which is not an edge id`);
  return lines.filter((line) => line !== "").map(Number);
}

/** The samplers' `exclude`. */
export async function chooseExcluded(graph: Graph, flags: ExcludeFlags): Promise<EdgeIds | undefined> {
  const { layout } = storeOf(graph);
  const lists = withRelations(layout, flags.exclude, "--exclude");
  for (const [relation, file] of withRelations(layout, flags.excludeFile, "--exclude-file"))
    lists.push([relation, await readEdgeIds(file, flags.encoding)]);
  if (lists.length === 0) return undefined;
  const joined = byRelation.write(layout, (relation) =>
    lists.flatMap(([owner, ids]) => (owner === relation ? ids : [])),
  );
  const checked = checkEdgeIds(layout, joined, "exclude");
  return byRelation.write(layout, ({ index }) => checked[index] as Int32Array);
}
