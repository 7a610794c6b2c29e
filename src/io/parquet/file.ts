// A Parquet file as columns of ids and of numbers.

import { type FileMetaData, parquetMetadata, parquetSchema, type SchemaTree } from "hyparquet";
import { give, HopkitError, show } from "../../errors.js";
import { startsWith, viewOf } from "../bytes.js";
import { type Advice, badFile } from "../errors.js";
import type { Column } from "../graph/column.js";
import { leaveOut, type Owner } from "../graph/text-attributes.js";
import type { Input } from "../source.js";
import { type Batch, blameOn } from "../table/rows.js";
import { type Conventions, findConventions, isDate, isMissing, isNumber, readValue } from "../table/values.js";
import { limitsFor, readerOf, skipThrift } from "./claims.js";
import { durationPlaces } from "./durations.js";
import { readCells } from "./pages.js";
import { clockPlaces, converterFor, isDecimal, isNumeric, isTime } from "./values.js";

/** Columns are given by position in the file. All of them come in batches of the same rows. */
export interface ParquetFile {
  names: string[];
  numRows: number;
  /** The columns that hold numbers, booleans or times, or text that starts with dates. */
  findNumeric(): number[];
  /** An index that pandas made up, which is neither an endpoint nor an attribute. */
  rowNumbers: number[];
  /** The levels of any other pandas index. They are stored last, though a data frame shows them first. */
  index: number[];
  ids(column: number): Iterable<Batch>;
  /** Ids as text, which is empty for a null or NaN. */
  texts(column: number): Iterable<string[]>;
  /** Appends a column to the attribute `name`. A null is NaN. */
  addTo(owner: Owner, name: string, column: number): void;
}

const SAMPLED_DATES = 100;
const UNNAMED_LEVEL = /^__(index_level_\d+|null_dask_index)__$/;

function readFooter(bytes: Uint8Array): FileMetaData {
  const end = bytes.length - 8;
  if (end < 0 || !startsWith(bytes.subarray(-4), "PAR1")) throw new Error('it does not end in "PAR1"');
  const start = end - viewOf(bytes).getUint32(end, true);
  if (start < 0) throw new Error("its footer claims more bytes than there are");
  skipThrift(readerOf(bytes, start));
  return parquetMetadata(new Uint8Array(bytes.subarray(start)).buffer, { geoparquet: false });
}

/** The levels of a pandas index: each a column's name, or a range, which is stored as its bounds alone. */
function pandasIndex({ key_value_metadata }: FileMetaData): { name?: unknown; start: number; step: number }[] {
  try {
    return [...JSON.parse(key_value_metadata?.find(({ key }) => key === "pandas")?.value ?? "").index_columns];
  } catch {
    // The table is whole without pandas' description of it.
    return [];
  }
}

const isEmpty = (cell: unknown): boolean => cell === null || cell === undefined || Number.isNaN(cell);

const countLeaves = ({ children }: SchemaTree): number =>
  children.reduce((sum, child) => sum + countLeaves(child), 0) || 1;

export function parquetFileOf(input: Input, bytes: Uint8Array): ParquetFile {
  function damaged(error: unknown): HopkitError {
    if (error instanceof HopkitError) return error;
    return badFile(input, `it is not Parquet, or is damaged or cut short (${(error as Error).message})`);
  }
  const limits = limitsFor(input.name, bytes.length);
  let footer: FileMetaData;
  let columns: SchemaTree[];
  let numRows: number;
  let places: (number | undefined)[];
  try {
    footer = readFooter(bytes);
    columns = parquetSchema(footer).children;
    const durations = durationPlaces(footer);
    places = columns.map(({ element }, column) => durations[column] ?? clockPlaces(element));
    const sizes = footer.row_groups.map(({ num_rows }) => Number(num_rows));
    if (!sizes.every((rows) => rows >= 0)) throw new Error("a row group has no count of rows");
    numRows = sizes.reduce((sum, rows) => sum + rows, 0);
    limits.checkRows(numRows);
  } catch (error) {
    throw damaged(error);
  }
  const names = columns.map(({ element }) => String(element.name));
  const described = pandasIndex(footer);
  // A range with a name was a column, such as ids that count up, until it was made the index.
  const range = described.find((level) => typeof level?.name === "string" && !names.includes(level.name));
  if (range && names.length > 0) {
    names.push(String(range.name));
    columns = [...columns, { element: { name: "", type: "INT64" }, children: [], count: 1, path: [] }];
  }

  function* batches(column: number): Generator<Batch<unknown>> {
    const { element, children } = columns[column];
    const called = `column ${show(names[column])}`;
    if (children.length > 0 || element.repetition_type === "REPEATED")
      throw badFile(input, `${called} holds lists or records, which are neither ids nor numbers`);
    const batchOf = (values: ArrayLike<unknown>, rowsBefore: number): Batch<unknown> => ({
      values,
      blame: blameOn(input, (i) => `row ${rowsBefore + 1 + i} has ${show(values[i])} in ${called}`),
    });
    if (range && column > 0 && column === names.length - 1) {
      let row = 0;
      for (const { values } of batches(0)) {
        const counted = Array.from(values, (_, i) => range.start + range.step * (row + i));
        yield batchOf(counted, row);
        row += values.length;
      }
      return;
    }
    const leaf = columns.slice(0, column).reduce((sum, before) => sum + countLeaves(before), 0);
    let rowsBefore = 0;
    try {
      const convert = converterFor(element, places[column]);
      for (const group of footer.row_groups) {
        const { meta_data: metadata, file_path: elsewhere } = group.columns[leaf] ?? {};
        if (!metadata || elsewhere || metadata.type !== element.type) throw new Error(`a row group lacks ${called}`);
        const rows = Number(group.num_rows);
        for (const values of readCells({ file: bytes, limits, element, metadata, rows, convert })) {
          yield batchOf(values, rowsBefore);
          rowsBefore += values.length;
        }
      }
    } catch (error) {
      throw damaged(error);
    }
  }

  function* ids(column: number, mayBeEmpty = false): Generator<Batch> {
    const { element } = columns[column];
    const mayBeNumber = !isTime(element) && !isDecimal(element) && places[column] === undefined;
    for (const batch of batches(column)) {
      for (let i = 0; i < batch.values.length; i++) {
        const cell = batch.values[i];
        if (typeof cell === "string" || typeof cell === "bigint" || (mayBeNumber && Number.isSafeInteger(cell)))
          continue;
        if (mayBeEmpty && isEmpty(cell)) continue;
        const reason = cell !== null && isTime(element) ? "a time, and so " : "";
        throw batch.blame(i, `is ${reason}neither an integer nor text`);
      }
      yield batch as Batch;
    }
  }

  function* texts(column: number): Generator<string[]> {
    for (const { values } of ids(column, true)) yield Array.from(values, (cell) => (isEmpty(cell) ? "" : String(cell)));
  }

  function startsWithDates(column: number): boolean {
    try {
      for (const { values } of batches(column)) {
        const present = Array.from(values).filter((cell) => !isMissing(String(cell)));
        if (present.length > 0) return present.slice(0, SAMPLED_DATES).every((cell) => isDate(String(cell)));
      }
    } catch {
      // A column that nobody has asked for need not be readable.
    }
    return false;
  }

  /** Gives the fault of the first cell that cannot be kept. Damage is thrown. */
  function append(attribute: Column<Float64Array>, column: number): HopkitError | undefined {
    const { element } = columns[column];
    const integers = { exact: 0, beyond: 0, firstBeyond: undefined as HopkitError | undefined };
    let conventions: Conventions | undefined;
    for (const { values, blame } of batches(column)) {
      const batch = new Float64Array(values.length);
      for (let i = 0; i < batch.length; i++) {
        let cell = values[i] ?? Number.NaN;
        if (typeof cell === "string" && (isMissing(cell) || !isNumber(cell))) {
          conventions ??= findConventions(Array.from(values, String).slice(i, i + SAMPLED_DATES));
          cell = readValue(cell, conventions);
          if (typeof cell !== "number") return blame(i, ...(cell as Advice));
        }
        if (typeof cell === "string" || typeof cell === "object") return blame(i, "is not a number");
        batch[i] = Number(cell);
        if (typeof cell !== "bigint") continue;
        if (cell <= 2 ** 53 && cell >= -(2 ** 53)) integers.exact++;
        else if (integers.beyond++ === 0)
          integers.firstBeyond = blame(i, "is beyond 2^53 and cannot be stored exactly");
      }
      attribute.append(batch);
    }
    if (!integers.firstBeyond) return undefined;
    // Where they are the rule they are mostly nanoseconds, which bear rounding. A few are more likely ids or sentinels.
    if (integers.beyond <= integers.exact && !isDecimal(element)) return integers.firstBeyond;
    const doubt = `column ${show(names[column])} has integers beyond 2^53, which are rounded`;
    input.warn(`${doubt}; to leave the column out, give attributes`, give("attributes"));
    return undefined;
  }

  function addTo(owner: Owner, name: string, column: number): void {
    const attribute = owner.attributes.get(name);
    if (!attribute) return;
    if (isTime(columns[column].element) || !isNumeric(columns[column])) owner.dates.add(name);
    const fault = append(attribute, column);
    if (fault) leaveOut(input, owner, name, fault);
  }

  const all = [...names.keys()];
  const levels = described.map((level) => names.indexOf(String(level?.name ?? level))).filter((column) => column >= 0);
  const unnamed = all.filter((column) => UNNAMED_LEVEL.test(names[column]));
  // Several levels are keys even without names, as those of a stacked matrix are.
  const index = levels.length > 1 ? levels : levels.filter((column) => !unnamed.includes(column));
  const rowNumbers = unnamed.filter((column) => !index.includes(column));
  const findNumeric = (): number[] =>
    all.filter(
      (column) =>
        !unnamed.includes(column) &&
        names[column] !== range?.name &&
        (isNumeric(columns[column]) || startsWithDates(column)),
    );
  return { names, numRows, findNumeric, rowNumbers, index, ids, texts, addTo };
}
