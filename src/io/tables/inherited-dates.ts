// Dates for the tables that have none: a row cannot be earlier than the rows that it refers to.
import { newArray } from "../../check/arrays.js";
import { NONE } from "../../engine/records.js";
import { Dates } from "../../graph/dates.js";
import type { NodeTable } from "./node-table.js";

/** Row `src[i]` of `from` refers to row `dst[i]` of `to`. */
export interface ForeignKey {
  from: NodeTable;
  to: NodeTable;
  src: Int32Array;
  dst: Int32Array;
}

/** For each row, the rows that refer to it, as a linked list. */
class Referrers {
  readonly #first: Int32Array;
  readonly #next: Int32Array;
  readonly #rows: Int32Array;
  #count = 0;

  constructor(numRows: number, numReferences: number) {
    this.#first = newArray(Int32Array, numRows, "the references").fill(NONE);
    [this.#next, this.#rows] = [0, 1].map(() => newArray(Int32Array, numReferences, "the references"));
  }

  add(referrer: number, row: number): void {
    this.#rows[this.#count] = referrer;
    this.#next[this.#count] = this.#first[row];
    this.#first[row] = this.#count++;
  }

  /** Hands each date on to the rows that lead to its row. The latest go first, so no row changes twice. */
  spread(dates: Float64Array): void {
    const origins = this.#first
      .map((first, row) => (first === NONE || Number.isNaN(dates[row]) ? NONE : row))
      .filter((row) => row !== NONE)
      .sort((a, b) => dates[b] - dates[a]);
    const pending = newArray(Int32Array, dates.length, "the references");
    for (const origin of origins) {
      pending[0] = origin;
      for (let numPending = 1; numPending > 0; ) {
        for (let at = this.#first[pending[--numPending]]; at !== NONE; at = this.#next[at])
          if (raise(dates, this.#rows[at], dates[origin])) pending[numPending++] = this.#rows[at];
      }
    }
  }
}

/** Whether the row's date changed. NaN is no date. */
function raise(dates: Float64Array, row: number, date: number): boolean {
  if (Number.isNaN(date) || dates[row] >= date) return false;
  dates[row] = date;
  return true;
}

/** The date `name` of each table without dates that leads to one of `owners`. `keysTo` has those tables' keys. */
function inheritDate(
  name: string,
  owners: NodeTable[],
  keysTo: (table: NodeTable) => ForeignKey[],
): [NodeTable, Float64Array][] {
  // The heirs' rows are numbered table after table. The list of keys grows as it is walked.
  const starts = new Map<NodeTable, number>();
  const keys = owners.flatMap(keysTo);
  let numRows = 0;
  for (const { from } of keys) {
    if (starts.has(from)) continue;
    starts.set(from, numRows);
    numRows += from.numRows;
    keys.push(...keysTo(from));
  }

  const dates = newArray(Float64Array, numRows, name).fill(Number.NaN);
  const numAmongHeirs = keys.reduce((sum, { to, src }) => sum + (starts.has(to) ? src.length : 0), 0);
  const referrers = numAmongHeirs > 0 ? new Referrers(numRows, numAmongHeirs) : undefined;
  for (const { from, to, src, dst } of keys) {
    const [fromStart, toStart] = [starts.get(from) as number, starts.get(to)];
    if (toStart === undefined) {
      const own = to.attributes.get(name)?.values as Float64Array;
      for (let i = 0; i < src.length; i++) raise(dates, fromStart + src[i], own[dst[i]]);
    } else {
      for (let i = 0; i < src.length; i++) referrers?.add(fromStart + src[i], toStart + dst[i]);
    }
  }
  referrers?.spread(dates);
  return Array.from(starts, ([table, start]) => [table, dates.subarray(start, start + table.numRows)]);
}

/** The attributes that each table gains. A column of its own keeps its name. */
export function inheritDates(tables: NodeTable[], keys: ForeignKey[]): Map<NodeTable, Map<string, Dates>> {
  const incoming = new Map(tables.map((table): [NodeTable, ForeignKey[]] => [table, []]));
  for (const key of keys) if (key.from.dates.size === 0) incoming.get(key.to)?.push(key);

  const gained = new Map(tables.map((table) => [table, new Map<string, Dates>()]));
  const names = tables.flatMap(({ attributes, dates }) => [...attributes.keys()].filter((name) => dates.has(name)));
  for (const name of new Set(names)) {
    const owners = tables.filter(({ dates }) => dates.has(name));
    for (const [heir, values] of inheritDate(name, owners, (table) => incoming.get(table) ?? []))
      if (!heir.attributes.has(name)) gained.get(heir)?.set(name, new Dates(values, "inherited"));
  }
  return gained;
}
