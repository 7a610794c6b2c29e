// Decides which columns of a table are the endpoints and which are attributes.

import { suggest } from "../../check/suggest.js";
import { give, invalid, plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Note } from "../reading.js";
import type { ColumnKey, EdgeList } from "./edge-list.js";

export interface Columns {
  names: readonly string[] | undefined;
  width: number;
  numeric: readonly number[];
  /** Columns with nothing in them. */
  empty: readonly number[];
  /** A column of dictionaries, whose reader says what it keeps. */
  dictionaries?: number | undefined;
}

export interface Picked {
  src: number;
  dst: number;
  relation: number | undefined;
  attributes: { column: number; name: string }[];
  /** The columns that are not the ends or the relation, and those of them that are no attribute. */
  others: number[];
  leftOut: number[];
  /** Of all columns, made up where the file has none. */
  names: string[];
  hasHeader: boolean;
  /** For messages: a column's name, or else its position. */
  called(column: number): string;
  /** Whether nothing but their position says which columns are the ends. */
  isByPosition: boolean;
  description: string;
  /** The same, for programs. */
  columns: NonNullable<Note["columns"]>;
}

const SOURCE = /^(source|src|from|head|start|origin|subject|sender)$/;
const TARGET = /^(target|tgt|dst|dest|destination|to|tail|end|object|recipient|receiver)$/;
const FILLER = /^(node|vertex|id|idx|index|name|label|key|graph|ar)$/;
const NODE = /^(|user|item|entity|person)$/;
const NOT_NODE = /^(weight|rating|score|time|timestamp|date|relation|predicate)$/;

/** What is left of a name without its case, punctuation and words such as "id": "FromNodeId" gives "from". */
export function stem(name: string): string {
  // RecBole ends each name with its type.
  const words = name.replace(/:(token|float)(_seq)?$/, "").match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{L}+|\d+/gu) ?? [];
  const kept = words.map((word) => word.toLowerCase()).filter((word) => !FILLER.test(word));
  return kept.join("").replace(/^(from|to|source|target|src|dst)(node)?(id)?$/, "$1");
}

/** The endpoints, if the names are those of a source and a target, or of the relation's two node types. */
function namedEnds(names: readonly string[], { source, target }: EdgeList): number[] | undefined {
  // "start" and "end" are as often times, so they count only as "start_id" and the like.
  const stems = names.map((name) => (/^(start|end)$/i.test(name) ? "?" : stem(name)));
  const byType = [source, target].map(({ name }) =>
    stems.findIndex((own) => [stem(name), `${stem(name)}id`].includes(own)),
  );
  const byRole = [SOURCE, TARGET].map((role) => stems.findIndex((own) => role.test(own)));
  return [byType, byRole].find(([src, dst]) => src >= 0 && dst >= 0 && src !== dst);
}

/** Whether two columns are named after different things, as "userId" and "filmId" are and "user1" and "user2" are not. */
export function namesDiffer(first: string, second: string): boolean {
  const [a, b] = [first, second].map((name) => stem(name).replace(/\d+|id$/g, ""));
  return Math.min(a.length, b.length) > 2 && !a.includes(b.slice(0, 4)) && !b.includes(a.slice(0, 4));
}

export function isEdgeHeader(cells: string[], edges: EdgeList): boolean {
  const { columns, relationColumn } = edges.options;
  const isThere = (key?: ColumnKey): boolean =>
    typeof key === "string" && /\D/.test(key) && findColumn(cells, key) >= 0;
  if (isThere(relationColumn) || columns?.every(isThere) || namedEnds(cells, edges)) return true;
  const [first = "", second = ""] = cells;
  if ([first, second].every((cell) => /([a-z _]I[dD]|[ _]id)(:token)?$/.test(cell))) return true;
  return [first, second].every((cell) => /^[a-z_ ]+$/i.test(cell) && NODE.test(stem(cell)));
}

/** By exact name, then in any case, then as a position. -1 if there is none. */
export function findColumn(names: readonly string[], key: ColumnKey): number {
  if (typeof key === "number") return key < names.length ? key : -1;
  const exact = names.indexOf(key);
  const found = exact >= 0 ? exact : names.findIndex((name) => name.toLowerCase() === key.trim().toLowerCase());
  return found < 0 && /^\d+$/.test(key) ? findColumn(names, Number(key)) : found;
}

export function pickColumns(input: { name: string }, table: Columns, edges: EdgeList): Picked {
  const { width, numeric, empty } = table;
  const all = Array.from({ length: width }, (_, column) => column);
  const names = all.map(
    (column) =>
      table.names?.[column] || (column === 2 && (table.names?.length ?? 0) <= 2 ? "weight" : `column${column}`),
  );
  const { columns, attributes, relationColumn } = edges.options;
  edges.columnNames = names;

  const find = (key: ColumnKey, option: string): number => {
    const column = findColumn(names, key);
    if (column >= 0) return column;
    const known = typeof key === "string" && table.names ? `; ${suggest(key, names)}` : ", counted from 0";
    const has = `${plural(width, "column")}${table.names ? "" : " and no header"}`;
    throw invalid(option, `names ${show(key)}, but ${input.name} has ${has}${known}`);
  };
  const relation = relationColumn === undefined ? undefined : find(relationColumn, "relationColumn");
  // pandas and R write their row numbers first, under no name.
  const isRowNumber = (column: number): boolean => column === 0 && width > 2 && table.names?.[0] === "";
  const free = all.filter((column) => column !== relation);
  const used = free.filter((column) => !isRowNumber(column) && !empty.includes(column));
  let ends = columns?.map((key) => find(key, "columns")) ?? (table.names && namedEnds(table.names, edges));
  const isByPosition = !ends;
  if (!ends) {
    ends = (used.length >= 2 ? used : free).slice(0, 2);
    if (ends.length < 2 || (table.names && ends.some((column) => NOT_NODE.test(stem(names[column]))))) {
      const listed = names.slice(0, 12).map(show).join(", ");
      throw badFile(input, `it is unclear which two of the columns ${listed} are nodes; give columns`, give("columns"));
    }
  }
  const [src, dst] = ends;
  if (relation === src || relation === dst)
    throw invalid(
      "relationColumn",
      `names ${show(relationColumn)}, which is one of the two ends; give columns`,
      give("columns"),
    );

  const others = used.filter((column) => column !== src && column !== dst);
  const kept = new Map<string, number>();
  for (const key of attributes ?? others.filter((column) => numeric.includes(column))) {
    const column = findColumn(names, key);
    if (column < 0 || column === table.dictionaries) continue;
    edges.foundKeys.add(key);
    const name = typeof key === "string" && /\D/.test(key) ? key : names[column];
    if ((kept.get(name) ?? column) !== column) {
      throw badFile(input, `two columns are named ${show(name)}; rename one, or give attributes`, give("attributes"));
    }
    kept.set(name, column);
  }

  const called = (column: number): string => (table.names ? show(names[column]) : `column ${column}`);
  const keptColumns = new Set(kept.values());
  const leftOut = others.filter((column) => !keptColumns.has(column) && column !== table.dictionaries);
  const description = [
    `edges from ${called(src)} to ${called(dst)}`,
    ...(relation === undefined ? [] : [`relations from ${called(relation)}`]),
    ...(kept.size > 0 ? [`attributes ${[...kept.keys()].map(show).join(", ")}`] : []),
    ...(leftOut.length > 0 ? [`left out ${leftOut.map(called).join(", ")}`] : []),
  ].join("; ");
  const picked = [...kept].map(([name, column]) => ({ name, column }));
  return {
    src,
    dst,
    relation,
    attributes: picked,
    others,
    leftOut,
    names,
    hasHeader: table.names !== undefined,
    called,
    isByPosition,
    description,
    columns: { names: table.names && [...names], source: src, target: dst },
  };
}

/** A node table's id column: one named "id", or else the first. */
export function pickIdColumn(names: readonly string[] | undefined): number {
  const named = names?.findIndex((name) => /^(node[ _]?)?:?id$/i.test(name)) ?? -1;
  return named >= 0 ? named : Number(names?.[0] === "" && names.length > 1);
}
