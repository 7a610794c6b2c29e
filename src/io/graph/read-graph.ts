import { isRecord } from "../../check/values.js";
import { withOwnScratch } from "../../engine/common.js";
import { invalid } from "../../errors.js";
import type { EndTypes, Reversed } from "../../graph/shape.js";
import type { Graph, Heterogeneous, Shape } from "../../index.js";
import { headText } from "../decoding.js";
import { badFile } from "../errors.js";
import { isNpy } from "../npy.js";
import { Reading, type ReadOptions } from "../reading.js";
import { isSavedGraph, readSavedGraph } from "../saved-graph.js";
import { type Input, isSource, type Source, withInput } from "../source.js";
import { checkTableOptions, type TableOptions } from "../table/table.js";
import { readAdjacencyList } from "./adjacency-list.js";
import { Assembly, endTypes } from "./assemble.js";
import { declaredKind, readDelimited, readDelimitedIds } from "./delimited.js";
import { readEdgeIndex } from "./edge-index.js";
import { isMatrixMarket, readMatrixMarket } from "./matrix-market.js";
import {
  checkGiven,
  checkKeys,
  type Format,
  type Given,
  type ReadGraphOptions,
  type ReadRelationsOptions,
  type RelationOptions,
  relationOptions,
} from "./options.js";
import { isParquet, readParquet, readParquetIds } from "./parquet.js";

export type { ReadGraphOptions, ReadRelationsOptions };

/** A saved graph is already built, so these have nothing to act on. */
const BUILD_OPTIONS = [
  "columns",
  "attributes",
  "ids",
  "labels",
  "numNodes",
  "undirected",
  "addReverse",
  "relationColumn",
] as const;

/** By a file's first bytes. Its extension only makes a damaged file's error the right one. */
function detectFormat(input: Input): Format {
  const { head, extension } = input;
  if (isSavedGraph(input)) return "hopkit";
  if (isNpy(head)) return "npy";
  if (isMatrixMarket(headText(input))) return "mtx";
  if (isParquet(head)) return "parquet";
  if (String.fromCharCode(...head.subarray(0, 4)) === "PK\x03\x04")
    throw badFile(input, "it is a zip archive or a workbook; unpack it, or save it as CSV");
  return (["parquet", "mtx", "npy", "hopkit", "adjlist"] as const).find((format) => format === extension) ?? "text";
}

/** `relation` is left out for a lone file. */
async function readEdges(input: Input, assembly: Assembly, options: RelationOptions, relation?: string): Promise<void> {
  const format = options.format ?? detectFormat(input);
  if (format === "hopkit")
    throw invalid(`${input.name} is a whole saved graph, so it cannot be the relation ${relation}`);
  const hasColumns = format !== "mtx" && format !== "adjlist";
  if (!hasColumns && options.columns)
    throw invalid(`columns is given, but ${input.name} is ${format === "mtx" ? "a matrix" : "an adjacency list"}`);
  if ((!hasColumns || format === "npy") && options.relationColumn !== undefined)
    throw invalid(`relationColumn is given, but ${input.name} is not a table`);
  if (format === "mtx")
    return readMatrixMarket(assembly.call, input, (isSquare) =>
      assembly.add(options, relation, { hasTwoTypes: !isSquare }),
    );
  if (format === "parquet") return void (await readParquet(input, assembly.add(options, relation)));
  if (format === "npy") return readEdgeIndex(input, assembly.add(options, relation));
  if (format === "adjlist") return readAdjacencyList(input, assembly.add(options, relation));

  const kind = declaredKind(headText(input));
  const hasTwoTypes = kind === "two types" && options.relationColumn === undefined;
  const edges = assembly.add(options, relation, { hasTwoTypes });
  if (hasTwoTypes && edges.source === edges.target)
    input.warn(`it says that it joins two node types, but the relation ${relation} has one`);
  else if (hasTwoTypes && !relation)
    input.note("it says that it joins two node types, which are called row and column");
  return readDelimited(input, edges, kind === "undirected");
}

async function readLoneFile(source: unknown, given: Given, assembly: Assembly): Promise<Graph> {
  const options = relationOptions(given);
  const saved = await withInput(source, assembly.reading, async (input) => {
    if ((options.format ?? detectFormat(input)) !== "hopkit") return readEdges(input, assembly, options);
    const unused = BUILD_OPTIONS.find((option) => given[option] !== undefined && given[option] !== false);
    if (unused) throw invalid(`${unused} is given, but ${input.name} is a saved graph, which is already built`);
    return readSavedGraph(input);
  });
  return saved ?? assembly.build();
}

async function readRelations(sources: Record<string, unknown>, given: Given, assembly: Assembly): Promise<Graph> {
  const relations = Object.keys(sources);
  if (relations.length === 0) throw invalid("source names no relation");
  if (given.relationColumn !== undefined) throw invalid("relationColumn is given, but goes only with a single source");
  checkKeys(given, relations, relations.flatMap(endTypes));
  const options = relations.map((relation) => relationOptions(given, relation));
  // One `undirected` for all files means those that can be. If none can, building the graph says why.
  const isWithinType = relations.map((relation) => new Set(endTypes(relation)).size === 1);
  if (given.undirected === true && isWithinType.includes(true)) {
    for (const [i, own] of options.entries()) own.undirected = isWithinType[i];
  }
  for (const [i, relation] of relations.entries()) {
    await withInput(sources[relation], assembly.reading, (input) => readEdges(input, assembly, options[i], relation));
  }
  return assembly.build();
}

/** Reads an edge list or a saved graph. Name the shape, as in `readGraph<Homogeneous>(path)`, if you know it. */
export function readGraph<S extends Shape = Shape>(source: Source, options?: ReadGraphOptions): Promise<Graph<S>>;
/** Reads a heterogeneous graph from edge lists keyed by "source:name:target". */
export function readGraph<Relation extends string, AddReverse extends boolean = false>(
  relations: Readonly<Record<Relation, Source>>,
  options?: ReadRelationsOptions<EndTypes<Relation>, AddReverse>,
): Promise<Graph<Heterogeneous<EndTypes<Relation>, Relation | (AddReverse extends true ? Reversed<Relation> : never)>>>;
export async function readGraph(
  source: Source | Readonly<Record<string, Source>>,
  options?: ReadGraphOptions | ReadRelationsOptions,
): Promise<unknown> {
  const given = checkGiven(options);
  const reading = new Reading(given);
  return withOwnScratch(async (call) => {
    const assembly = new Assembly(call, given, reading);
    try {
      const isRelations = !isSource(source) && isRecord(source);
      return await (isRelations ? readRelations(source, given, assembly) : readLoneFile(source, given, assembly));
    } finally {
      assembly.release();
    }
  });
}

/** The ids of a table of nodes in row order, for the `labels` option. */
export function readNodeTable(source: Source, options: TableOptions & ReadOptions = {}): Promise<string[]> {
  return withInput(source, new Reading(options), (input) =>
    detectFormat(input) === "parquet" ? readParquetIds(input) : readDelimitedIds(input, checkTableOptions(options)),
  );
}
