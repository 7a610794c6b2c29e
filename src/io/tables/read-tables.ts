import { checkChoice, checkFlag, checkOptions } from "../../check/values.js";
import { withOwnScratch } from "../../engine/common.js";
import { show } from "../../errors.js";
import { buildFromRelations } from "../../graph/from-relations.js";
import { graphOf } from "../../graph/graph.js";
import type { Reversed } from "../../graph/shape.js";
import type { Graph, Heterogeneous } from "../../index.js";
import { badFile } from "../errors.js";
import { FORMATS, formatOf } from "../graph/formats.js";
import { readJsonLinesTable } from "../graph/json-lines.js";
import { withFirstPart } from "../parquet/parts.js";
import { READ_KEYS, Reading, type ReadOptions } from "../reading.js";
import { sourceHolder } from "../source.js";
import { type ForeignKey, inheritDates } from "./inherited-dates.js";
import { NodeTable } from "./node-table.js";
import { checkTables, type TableInput } from "./options.js";
import { readParquetTable } from "./parquet.js";
import { type Dangling, edgesOf } from "./references.js";
import { readTextTable } from "./text.js";

export type { TableInput };

export interface ReadTablesOptions<AddReverse extends boolean = boolean> extends ReadOptions {
  addReverse?: AddReverse | undefined;
  /** For a reference to a missing key. "error" by default. With "skip" it gives no edge, and a warning counts them. */
  dangling?: Dangling | undefined;
}

type RelationsOf<Tables> = {
  [Table in keyof Tables & string]: "references" extends keyof Tables[Table]
    ? ReferencesOf<Table, NonNullable<Tables[Table]["references"]>>
    : never;
}[keyof Tables & string];
type ReferencesOf<Table extends string, References> = {
  [Column in keyof References & (string | number)]: `${Table}:${Column}:${References[Column] & string}`;
}[keyof References & (string | number)];
/** Makes a misspelt option of a table a compile error. */
type WithKnownKeys<Tables> = {
  [Table in keyof Tables]: Record<Exclude<keyof Tables[Table], keyof TableInput>, never>;
};

function readTable(table: NodeTable, source: unknown, reading: Reading): Promise<void> {
  return withFirstPart(source, reading, (input) => {
    const format = formatOf(input, table.options.format);
    const { what } = FORMATS[format];
    if (what) throw badFile(input, `it is ${what}, which is not read as a table; export the table as CSV or Parquet`);
    if (format === "parquet") return readParquetTable(input, table);
    return format === "jsonl" ? readJsonLinesTable(input, table) : readTextTable(input, table);
  });
}

function build(tables: Map<string, NodeTable>, addReverse: boolean, dangling: Dangling, reading: Reading): Graph {
  const relations = new Map<string, { src: Int32Array; dst: Int32Array }>();
  const foreignKeys: ForeignKey[] = [];
  for (const [name, from] of tables) {
    for (const reference of from.references) {
      const to = tables.get(reference.target) as NodeTable;
      const edges = edgesOf(from, reference, to, dangling);
      relations.set(`${name}:${reference.column}:${reference.target}`, edges);
      foreignKeys.push({ from, to, ...edges });
    }
  }
  const inherited = inheritDates([...tables.values()], foreignKeys);
  for (const [{ options }, dates] of inherited) {
    const names = [...dates.keys()].map(show).join(", ");
    if (names)
      reading.note(`the table ${options.name} has no date, so it takes ${names} from the rows that it refers to`);
  }
  const byTable = (part: (table: NodeTable) => unknown): object =>
    Object.fromEntries(Array.from(tables, ([name, table]) => [name, part(table)]));
  const options = {
    numNodes: byTable(({ numRows }) => numRows),
    labels: byTable(({ keys }) => keys?.encode()),
    nodeAttributes: byTable((table) => ({ ...table.toInput(), ...Object.fromEntries(inherited.get(table) ?? []) })),
    addReverse,
  };
  return graphOf(buildFromRelations(Object.fromEntries(relations), options, [...tables.keys()]));
}

/** A heterogeneous graph of a database's tables, with a node for each row and an edge for each reference. */
export function readTables<
  const Tables extends Record<string, TableInput<keyof Tables & string>>,
  AddReverse extends boolean = false,
>(
  tables: Tables & NoInfer<WithKnownKeys<Tables>>,
  options?: ReadTablesOptions<AddReverse>,
): Promise<
  Graph<
    Heterogeneous<
      keyof Tables & string,
      RelationsOf<Tables> | (AddReverse extends true ? Reversed<RelationsOf<Tables>> : never)
    >
  >
>;
export async function readTables(tables: unknown, options?: unknown): Promise<unknown> {
  const specs = checkTables(tables);
  const given = checkOptions(options, "options", [...READ_KEYS, "addReverse", "dangling"]);
  const addReverse = checkFlag(given.addReverse, "addReverse");
  const dangling = checkChoice<Dangling>(given.dangling, "dangling", ["error", "skip"]);
  const reading = new Reading(given);
  const hold = sourceHolder();
  const sources = new Map(specs.map(({ name, source }) => [name, hold(source)]));
  return withOwnScratch(async (call) => {
    const read = new Map(specs.map((spec) => [spec.name, new NodeTable(call, spec)]));
    try {
      for (const [name, table] of read) await readTable(table, sources.get(name), reading);
      return build(read, addReverse, dangling, reading);
    } finally {
      for (const table of read.values()) table.release();
    }
  });
}
