// The options of `readGraph`, and their checks.

import { suggest } from "../../check/suggest.js";
import {
  checkChoice,
  checkFlag,
  checkInteger,
  checkList,
  checkOptions,
  checkString,
  entriesOf,
  isRecord,
} from "../../check/values.js";
import { badValue, invalid, show } from "../../errors.js";
import { splitRelation } from "../../graph/names.js";
import type { Pool } from "../../loader/pool.js";
import { type OnProgress, READ_KEYS, type ReadOptions } from "../reading.js";
import { checkTableOptions, TABLE_KEYS, type TableOptions } from "../table/table.js";
import type { ColumnKey, FileOptions } from "./edge-list.js";
import { FORMATS } from "./formats.js";
import type { IdKind, NodeOptions } from "./node-ids.js";

const PER_FILE = ["columns", "attributes", "undirected", "format", ...TABLE_KEYS] as const;
const PER_TYPE = ["ids", "labels", "numNodes"] as const;
const KEYS = [...PER_FILE, ...PER_TYPE, ...READ_KEYS, "relationColumn", "addReverse", "onProgress", "pool"] as const;

export type Format =
  "text" | "csv" | "tsv" | "parquet" | "mtx" | "npy" | "hopkit" | "adjlist" | "json" | "jsonl" | "graphml" | "ntriples";

interface PerFile extends TableOptions {
  /** The source and the target, by name or by position from 0. */
  columns?: readonly ColumnKey[] | undefined;
  /** The columns to keep. By default, all the others that hold numbers or dates. */
  attributes?: readonly ColumnKey[] | undefined;
  undirected?: boolean | undefined;
  format?: Format | undefined;
}

export interface ReadGraphOptions extends PerFile, ReadOptions {
  ids?: IdKind | undefined;
  labels?: readonly string[] | undefined;
  numNodes?: number | undefined;
  /** A column, by name or by position from 0, whose values name relations. */
  relationColumn?: ColumnKey | undefined;
  /** Goes with `relationColumn`. */
  addReverse?: boolean | undefined;
  onProgress?: OnProgress | undefined;
  /** Its workers scan large delimited text. The result is the same. */
  pool?: Pool | undefined;
}

type Keyed<Key extends string, Value> = Partial<Record<Key, Value>> | undefined;

/** An option about files is one value for all of them, or a record by relation. */
export type ReadRelationsOptions<NodeType extends string = string, AddReverse extends boolean = boolean> = {
  [Option in keyof PerFile]?: PerFile[Option] | Keyed<string, PerFile[Option]>;
} & {
  ids?: IdKind | Keyed<NodeType, IdKind>;
  labels?: Keyed<NodeType, readonly string[]>;
  numNodes?: Keyed<NodeType, number>;
  addReverse?: AddReverse | undefined;
  onProgress?: OnProgress | undefined;
  pool?: Pool | undefined;
} & ReadOptions;

export type Given = Partial<Record<(typeof KEYS)[number], unknown>>;

export interface RelationOptions extends FileOptions {
  format: Format | undefined;
}

export function checkGiven<Extra extends string = never>(
  options: unknown,
  extra: Extra[] = [],
): Given & Partial<Record<Extra, unknown>> {
  const given = checkOptions(options, "options", [...KEYS, ...extra]);
  checkFlag(given.addReverse, "addReverse");
  // These are read only once a file has shown its node types, by when the caller may have changed them.
  for (const option of PER_TYPE) given[option] = copyByType(given[option]);
  return given;
}

function copyByType(value: unknown): unknown {
  const copy = (item: unknown): unknown => (Array.isArray(item) ? item.slice() : item);
  if (!isRecord(value)) return copy(value);
  return Object.fromEntries(Object.entries(value).map(([type, item]) => [type, copy(item)]));
}

const bareName = (relation: string): string => splitRelation(relation, "source")[1];

/** Checks the keys of every option that is a record. */
export function checkKeys(given: Given, relations: string[], types: string[]): void {
  const check = (option: keyof Given, noun: string, known: string[]): void => {
    for (const [key] of entriesOf(given[option], option, `an object keyed by ${noun}`)) {
      if (!known.includes(key)) throw invalid(option, `names the unknown ${noun} ${show(key)}; ${suggest(key, known)}`);
    }
  };
  const names = [...relations, ...relations.map(bareName)];
  for (const option of PER_FILE) if (isRecord(given[option])) check(option, "relation", names);
  for (const option of PER_TYPE) if (option !== "ids" || isRecord(given.ids)) check(option, "node type", types);
}

function pick(value: unknown, keys: string[]): unknown {
  if (keys.length === 0 || !isRecord(value)) return value;
  return keys.filter((key) => Object.hasOwn(value, key)).map((key) => value[key])[0];
}

const checkColumnKey = (key: unknown, name: string): ColumnKey =>
  typeof key === "string" ? key : checkInteger(key, name);

function checkColumnKeys(value: unknown, name: string): ColumnKey[] | undefined {
  return value === undefined ? undefined : checkList(value, name, checkColumnKey);
}

/** `relation` is left out for a lone file. */
export function relationOptions(given: Given, relation?: string): RelationOptions {
  const keys = relation ? [relation, bareName(relation)] : [];
  const own: Given = Object.fromEntries(PER_FILE.map((option) => [option, pick(given[option], keys)]));
  const columns = checkColumnKeys(own.columns, "columns");
  if (columns && columns.length !== 2)
    throw badValue("columns.length", columns.length, "must be 2: a source and a target");
  const format =
    own.format === undefined ? undefined : checkChoice(own.format, "format", Object.keys(FORMATS) as Format[]);
  return {
    ...checkTableOptions(own),
    columns,
    attributes: checkColumnKeys(own.attributes, "attributes"),
    format,
    undirected: own.undirected === undefined ? undefined : checkFlag(own.undirected, "undirected"),
    relationColumn:
      given.relationColumn === undefined ? undefined : checkColumnKey(given.relationColumn, "relationColumn"),
  };
}

/** `type` is left out for a homogeneous graph. */
export function nodeOptions(given: Given, type?: string): NodeOptions {
  const [ids, labels, numNodes] = PER_TYPE.map((option) => pick(given[option], type ? [type] : []));
  const suffix = type ? `.${type}` : "";
  return {
    ids: ids === undefined ? undefined : checkChoice<IdKind>(ids, "ids", ["index", "label"]),
    labels: labels === undefined ? undefined : checkList(labels, `labels${suffix}`, checkString),
    numNodes: numNodes === undefined ? undefined : checkInteger(numNodes, `numNodes${suffix}`),
  };
}
