// The arguments of `readTables`, and their checks.
import { suggest } from "../../check/suggest.js";
import { checkChoice, checkList, checkOptions, checkString, entriesOf } from "../../check/values.js";
import { badValue, invalid, required, show } from "../../errors.js";
import { isSource, type Source } from "../source.js";
import { checkTableOptions, TABLE_KEYS, type TableOptions } from "../table/table.js";

export interface TableInput<TableName extends string = string> extends TableOptions {
  source: Source;
  /** By default, it is told from the first bytes. */
  format?: (typeof FORMATS)[number] | undefined;
  /** The column whose values become the labels. */
  key?: string | undefined;
  /** For each column of another table's keys, that table. */
  references?: Readonly<Record<string, TableName>> | undefined;
  /** The columns to keep. By default, all the others that hold numbers, dates or booleans. */
  attributes?: readonly string[] | undefined;
}

export type TableSpec = Omit<TableInput, "references"> & { name: string; references: Map<string, string> };

const FORMATS = ["text", "csv", "tsv", "parquet", "jsonl"] as const;
const KEYS = ["source", "format", "key", "references", "attributes", ...TABLE_KEYS] as const;

function checkTable(name: string, table: unknown): TableSpec {
  if (!/^[^:]+$/.test(name)) throw invalid("tables", `names ${show(name)}, but a node type has a name with no colon`);
  const where = `tables.${name}`;
  if (isSource(table)) throw badValue(where, table, "must be an object such as { source, key }");
  const { source, format, key, references, attributes, ...text } = checkOptions(table, where, KEYS);
  if (!isSource(source)) throw badValue(`${where}.source`, source, "must be a path, a URL, a Blob, bytes or a stream");
  const targets = entriesOf(references, `${where}.references`, "an object of table names by column").map(
    ([column, target]): [string, string] => {
      if (column === "") throw invalid(`${where}.references`, `names the column "", but a relation needs a name`);
      return [column, checkString(target, `${where}.references.${column}`)];
    },
  );
  return {
    ...checkTableOptions(text),
    name,
    source,
    format: format === undefined ? undefined : checkChoice(format, `${where}.format`, FORMATS),
    key: key === undefined ? undefined : checkString(key, `${where}.key`),
    references: new Map(targets),
    attributes:
      attributes === undefined ? undefined : [...new Set(checkList(attributes, `${where}.attributes`, checkString))],
  };
}

export function checkTables(tables: unknown): TableSpec[] {
  const given = entriesOf(required(tables), "tables", "an object keyed by table");
  const specs = new Map(given.map(([name, table]) => [name, checkTable(name, table)]));
  if (specs.size === 0) throw invalid("tables", "names no table");
  for (const { name, references } of specs.values()) {
    for (const [column, target] of references) {
      if (specs.get(target)?.key !== undefined) continue;
      const problem = specs.has(target)
        ? "that table has no key"
        : `there is no such table; ${suggest(target, [...specs.keys()])}`;
      throw badValue(`tables.${name}.references.${column}`, target, problem);
    }
  }
  return [...specs.values()];
}

/** The columns that the caller has named, each with the option that names it. */
export function namedColumns({ key, references, attributes = [] }: TableSpec): Map<string, string> {
  return new Map([
    ...attributes.map((column) => [column, "attributes"] as const),
    ...[...references.keys()].map((column) => [column, "references"] as const),
    ...(key === undefined ? [] : [[key, "key"] as const]),
  ]);
}
