import { isRecord } from "../../check/values.js";
import { withOwnScratch } from "../../engine/common.js";
import { give, invalid, refusal } from "../../errors.js";
import type { EndTypes, Reversed } from "../../graph/shape.js";
import type { Graph, Heterogeneous, Shape } from "../../index.js";
import { headText } from "../decoding.js";
import { refuseForeign, tidyHead } from "../foreign.js";
import { isNpy } from "../npy.js";
import { isParquet, parquetParts } from "../parquet/index.js";
import { refuseGeometry } from "../points/formats.js";
import { Reading, type ReadOptions } from "../reading.js";
import { isSavedGraph, readSavedGraph } from "../saved-graph.js";
import { type Input, isSource, type Source, sourceHolder, withInput } from "../source.js";
import { checkTableOptions, type TableOptions } from "../table/table.js";
import { readAdjacencyList } from "./adjacency-list.js";
import { Assembly, endTypes } from "./assemble.js";
import { declaredKind, readDelimited, readDelimitedIds } from "./delimited.js";
import { readEdgeIndex } from "./edge-index.js";
import type { EdgeList } from "./edge-list.js";
import { jsonFormat, parseJsonGraph } from "./json.js";
import { readJsonLines, readJsonLinesIds } from "./json-lines.js";
import { isMatrixMarket, readMatrixMarket } from "./matrix-market.js";
import { readNodeLink } from "./node-link.js";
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
import { type ForEachPart, readParquet, readParquetIds } from "./parquet.js";

export type { ReadGraphOptions, ReadRelationsOptions };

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

const NOT_FOR_NODE_LINK = BUILD_OPTIONS.filter((option) => option !== "attributes" && option !== "undirected");

/** Tried on the text without its comment lines. Each asks for more than a first row of labels could have. */
const GRAPHML = /^(?=<).*?<graphml(>\s*<(key|graph|desc|!--)[ />]|\s[^<>]*=)/s;
const TRIPLE = /^(<[^<>\s]*>|_:[^<\s]+) ?<[^<>\s]*> ?(<|_:|").*\.( ?#.*)?\n/;

/** What each format that is no table is, and the options that have nothing to act on in it. */
const UNUSED_OPTIONS: Partial<Record<Format, [what: string, options: readonly (keyof Given)[]]>> = {
  hopkit: ["a saved graph, which is already built", BUILD_OPTIONS],
  json: ["node-link JSON", NOT_FOR_NODE_LINK],
  graphml: ["GraphML", NOT_FOR_NODE_LINK],
  ntriples: ["N-Triples", ["columns", "attributes"]],
  mtx: ["a matrix", ["columns", "relationColumn"]],
  adjlist: ["an adjacency list", ["columns", "relationColumn"]],
  npy: ["an array", ["relationColumn"]],
};

/** @internal By a file's first bytes. Its extension only makes a damaged file's error the right one. */
export function detectFormat(input: Input): Format {
  const { head, extension } = input;
  if (isSavedGraph(input)) return "hopkit";
  if (isNpy(head)) return "npy";
  if (isMatrixMarket(headText(input))) return "mtx";
  if (isParquet(head)) return "parquet";
  const json = jsonFormat(input);
  if (json) return json;
  if (TRIPLE.test(tidyHead(input))) return "ntriples";
  if (GRAPHML.test(tidyHead(input))) return "graphml";
  refuseForeign(input);
  refuseGeometry(input);
  if (extension === "nt") return "ntriples";
  return (
    (["parquet", "mtx", "npy", "hopkit", "adjlist", "graphml"] as const).find((format) => format === extension) ??
    "text"
  );
}

/** @internal */
export async function partsOf(source: unknown, reading: Reading): Promise<ForEachPart | undefined> {
  const parts = await parquetParts(source as Source, reading);
  if (!parts) return undefined;
  return async (read) => {
    for (const part of parts) await withInput(part, reading, read);
  };
}

function readText(input: Input, assembly: Assembly, options: RelationOptions, relation?: string): Promise<void> {
  const kind = declaredKind(headText(input));
  const hasTwoTypes = kind === "two types" && options.relationColumn === undefined;
  const edges = assembly.add(options, relation, { hasTwoTypes });
  if (hasTwoTypes && edges.source === edges.target)
    input.warn(`it says that it joins two node types, but the relation ${relation} has one`);
  else if (hasTwoTypes && !relation)
    input.note("it says that it joins two node types, which are called row and column", {
      settledBy: [give("source")],
    });
  return readDelimited(input, edges, kind === "undirected");
}

/** Adds a source's edges to the assembly, or gives the whole graph that it holds. `relation` is left out for a lone one. */
async function readSource(
  source: unknown,
  assembly: Assembly,
  options: RelationOptions,
  relation?: string,
): Promise<unknown> {
  const parts = await partsOf(source, assembly.reading);
  if (parts) return readParquet(parts, assembly.add(options, relation));
  return withInput(source, assembly.reading, async (input): Promise<unknown> => {
    const format = options.format ?? detectFormat(input);
    if (relation && ["hopkit", "json", "graphml", "ntriples"].includes(format))
      throw refusal(
        `${input.name} is a whole ${format === "hopkit" ? "saved " : ""}graph, so it cannot be the relation ${relation}`,
        "source",
      );
    const [what, unusable = []] = UNUSED_OPTIONS[format] ?? [];
    const given: Given = { ...assembly.given, ...options };
    const unused = unusable.find((option) => given[option] !== undefined && given[option] !== false);
    if (unused) throw invalid(unused, `is given, but ${input.name} is ${what}`);

    const add = (hasTwoTypes = false): EdgeList => assembly.add(options, relation, { hasTwoTypes });
    switch (format) {
      case "hopkit":
        return readSavedGraph(input);
      case "json":
        return readNodeLink(input, await parseJsonGraph(input), options);
      case "graphml":
        return readNodeLink(input, await (await import("./graphml.js")).parseGraphml(input), options);
      case "ntriples":
        return (await import("./ntriples.js")).readNTriples(
          input,
          assembly.add({ ...options, relationColumn: 1 }, relation),
        );
      case "jsonl":
        return readJsonLines(input, add());
      case "mtx":
        return readMatrixMarket(assembly.call, input, (isSquare) => add(!isSquare));
      case "parquet":
        return readParquet((read) => read(input), add());
      case "npy":
        return readEdgeIndex(input, add());
      case "adjlist":
        return readAdjacencyList(input, add());
      default:
        return readText(input, assembly, options, relation);
    }
  });
}

async function readRelations(sources: Record<string, unknown>, given: Given, assembly: Assembly): Promise<unknown> {
  const relations = Object.keys(sources);
  if (relations.length === 0) throw invalid("source", "names no relation");
  if (given.relationColumn !== undefined)
    throw invalid("relationColumn", "is given, but goes only with a single source");
  checkKeys(given, relations, relations.flatMap(endTypes));
  const options = relations.map((relation) => relationOptions(given, relation));
  // One `undirected` for all files means those that can be. If none can, building the graph says why.
  const isWithinType = relations.map((relation) => new Set(endTypes(relation)).size === 1);
  if (given.undirected === true && isWithinType.includes(true)) {
    for (const [i, own] of options.entries()) own.undirected = isWithinType[i];
  }
  const hold = sourceHolder();
  const held = relations.map((relation) => hold(sources[relation]));
  for (const [i, relation] of relations.entries()) await readSource(held[i], assembly, options[i], relation);
  return assembly.build();
}

/** Reads triples, with a relation for each value of `relationColumn`. */
export function readGraph(
  source: Source,
  options: ReadGraphOptions & { relationColumn: string | number },
): Promise<Graph<Heterogeneous<"node", string>>>;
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
  return assemble(source, checkGiven(options), (...parts) => new Assembly(...parts));
}

/** @internal Gives what the assembly builds, or the `Graph` of a format that is read whole. */
export function assemble(
  source: unknown,
  given: Given,
  newAssembly: (...parts: ConstructorParameters<typeof Assembly>) => Assembly,
): Promise<unknown> {
  const reading = new Reading(given);
  return withOwnScratch(async (call) => {
    const assembly = newAssembly(call, given, reading);
    try {
      if (!isSource(source) && isRecord(source)) return await readRelations(source, given, assembly);
      const own = relationOptions(given);
      return (await readSource(sourceHolder()(source), assembly, own)) ?? (await assembly.build());
    } finally {
      assembly.release();
    }
  });
}

/** The ids of a table of nodes in row order, for the `labels` option. */
export async function readNodeTable(source: Source, options: TableOptions & ReadOptions = {}): Promise<string[]> {
  const reading = new Reading(options);
  const parts = await partsOf(source, reading);
  if (parts) return readParquetIds(parts);
  return withInput(source, reading, (input) => {
    const format = detectFormat(input);
    if (format === "parquet") return readParquetIds((read) => read(input));
    return format === "jsonl" ? readJsonLinesIds(input) : readDelimitedIds(input, checkTableOptions(options));
  });
}
