import { isRecord } from "../../check/values.js";
import { withOwnScratch } from "../../engine/common.js";
import { invalid, refusal } from "../../errors.js";
import type { EndTypes, Reversed } from "../../graph/shape.js";
import type { Graph, Heterogeneous, Shape } from "../../index.js";
import { withFirstPart } from "../parquet/parts.js";
import { Reading, type ReadOptions } from "../reading.js";
import { isSource, type Source, sourceHolder } from "../source.js";
import { checkTableOptions, type TableOptions } from "../table/table.js";
import { Assembly, endTypes } from "./assemble.js";
import { readDelimitedIds } from "./delimited.js";
import { FORMATS, formatOf } from "./formats.js";
import { readJsonLinesIds } from "./json-lines.js";
import {
  checkGiven,
  checkKeys,
  type Given,
  type ReadGraphOptions,
  type ReadRelationsOptions,
  type RelationOptions,
  relationOptions,
} from "./options.js";
import { readParquetIds } from "./parquet.js";

export type { ReadGraphOptions, ReadRelationsOptions };

/** Adds a source's edges to the assembly, or gives the whole graph that it holds. `relation` is left out for a lone one. */
function readSource(
  source: unknown,
  assembly: Assembly,
  options: RelationOptions,
  relation?: string,
): Promise<unknown> {
  return withFirstPart(source, assembly.reading, async (input) => {
    const format = formatOf(input, options.format);
    const { what, isWhole, unused, read } = FORMATS[format];
    if (relation && isWhole) {
      const whole = `a whole ${format === "hopkit" ? "saved " : ""}graph`;
      throw refusal(`${input.name} is ${whole}, so it cannot be the relation ${relation}`, "source");
    }
    const given: Given = { ...assembly.given, ...options };
    const idle = unused?.find((option) => given[option] !== undefined && given[option] !== false);
    if (idle)
      throw invalid(
        idle,
        `is given, but ${input.name} is ${what}${format === "hopkit" ? ", which is already built" : ""}`,
      );
    return read(input, { options, relation, add: (shown) => assembly.add({ ...options, ...shown }, relation) });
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
  return withFirstPart(source, new Reading(options), (input) => {
    const format = formatOf(input);
    if (format === "parquet") return readParquetIds(input);
    return format === "jsonl" ? readJsonLinesIds(input) : readDelimitedIds(input, checkTableOptions(options));
  });
}
