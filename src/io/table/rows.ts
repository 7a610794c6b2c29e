import type { Address } from "../../engine/records.js";
import { give, type HopkitError, show } from "../../errors.js";
import type { LabelBytes } from "../../graph/labels.js";
import { ioKernels } from "../../kernels.js";
import { type Advice, badFile } from "../errors.js";
import { ROWS_PER_BATCH, type Scanner } from "./scanner.js";
import { type Conventions, isDate, isInexactInteger, readValue } from "./values.js";

/** Makes the error for one of a batch of values, from the end of a sentence such as "is empty". */
export type Blame = (index: number, ...problem: Advice) => HopkitError;

/** `describe` says where a value is and what it is, as in `line 7 has "x"`. */
export function blameOn(input: { name: string }, describe: (index: number) => string): Blame {
  return (index, problem, ...settledBy) => badFile(input, `${describe(index)}, which ${problem}`, ...settledBy);
}

/** Some rows of one column, in a format whose values have types. */
export interface Batch<Value = string | number | bigint> {
  values: ArrayLike<Value>;
  blame: Blame;
}

/** Some cells of a batch, as text. */
export interface Cells extends LabelBytes {
  textAt(row: number): string;
  blame: Blame;
}

export interface NumberOptions {
  /** Without it, an integer that a float64 would round is an error. */
  onRounded?: (() => void) | undefined;
  /** Called once the column has had a date. */
  onDate?: () => void;
  /** Whether any of the column's values before this batch passes. */
  hadAny?: (test: (value: number) => boolean) => boolean;
}

const DAY_NUMBER = "a spreadsheet's count of days, not of seconds; write dates as YYYY-MM-DD";
const DATE_NAME = /(?<!up|vali|candi)date|\b(time(stamp)?|day|at|on|when|since|born|[a-z]{2,}[^e ]ed|start|end)\b/;

/** Spreadsheets count from 1900, so these are 1927 to 2064. As seconds they would all be on the first day of 1970. */
const isDayNumber = (value: number): boolean => value >= 10_000 && value < 60_000;

function doubtDays(name: string, values: Float64Array): Advice | undefined {
  if (!DATE_NAME.test(name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase())) return undefined;
  const present = values.filter((value) => !Number.isNaN(value));
  // A scanner's clock may be in that range too, but it moves by fractions.
  const areDays = present.some((value) => Number.isInteger(value) || Math.abs(value - present[0]) >= 1);
  return areDays && present.every(isDayNumber)
    ? [`${show(name)} has ${present[0]}, which could be ${DAY_NUMBER}`]
    : undefined;
}

/** Reads the scanner's batch a column at a time. One object serves every batch, so keep its values and not it. */
export class Rows {
  /** By column, from its first batch. */
  readonly doubts = new Map<number, Advice | undefined>();
  readonly #dated = new Set<number>();
  readonly #values: Address<Float64Array>;
  readonly #otherRows: Address<Int32Array>;

  constructor(
    readonly scanner: Scanner,
    private readonly layout: Conventions & { names?: readonly string[] | undefined },
  ) {
    this.#values = scanner.call.allocate(Float64Array, ROWS_PER_BATCH);
    this.#otherRows = scanner.call.allocate(Int32Array, ROWS_PER_BATCH);
  }

  get count(): number {
    return this.scanner.count;
  }

  /** Whether a number in this column is now just its value: the first batch has been judged, and no date met. */
  isSettled(column: number): boolean {
    return this.doubts.has(column) && !this.#dated.has(column);
  }

  /** Valid until the next column is asked for. A no-break space becomes a plain one, unless `isVerbatim`. */
  cells(column: number, { isVerbatim = false } = {}): Cells {
    return this.#asText(this.scanner.column(column), isVerbatim, (row) => [row, column]);
  }

  cellsAt(rows: readonly number[], columns: readonly number[], { isVerbatim = false } = {}): Cells {
    return this.#asText(this.scanner.cellsAt(rows, columns), isVerbatim, (i) => [rows[i], columns[i]]);
  }

  /** Numbers, dates as seconds since 1970, and NaN for missing values. Valid until the next column is asked for. */
  numbers(column: number, { onRounded, onDate, hadAny }: NumberOptions = {}): Float64Array {
    const { scanner, layout } = this;
    const { call, count } = scanner;
    const { batch, text } = scanner.column(column);
    const mark = layout.decimal?.charCodeAt(0) ?? -1;
    const numOthers = call.kernels(ioKernels).parseNumbers(batch, text, count, mark, this.#values, this.#otherRows);
    const values = call.view(Float64Array, this.#values, count);
    let firstDate: number | undefined;
    for (const row of call.view(Int32Array, this.#otherRows, numOthers)) {
      const cell = scanner.cell(row, column);
      const value = readValue(cell, layout);
      if (typeof value !== "number") throw this.badCell(row, column, ...value);
      if (isInexactInteger(cell)) {
        if (!onRounded) throw this.badCell(row, column, "is beyond 2^53 and cannot be stored exactly");
        onRounded();
      }
      if (!this.#dated.has(column) && isDate(cell)) {
        this.#dated.add(column);
        firstDate = row;
      }
      values[row] = value;
    }
    if (this.#dated.has(column)) {
      const row = values.findIndex((value, i) => isDayNumber(value) && !isDate(scanner.cell(i, column)));
      if (row >= 0) throw this.badCell(row, column, `is among dates, and could be ${DAY_NUMBER}`);
      if (firstDate !== undefined && hadAny?.(isDayNumber))
        throw this.badCell(firstDate, column, `is a date, but an earlier number could be ${DAY_NUMBER}`);
      onDate?.();
    } else if (!this.doubts.has(column)) this.doubts.set(column, doubtDays(layout.names?.[column] ?? "", values));
    return values;
  }

  #asText(bytes: LabelBytes, isVerbatim: boolean, placeOf: (index: number) => [row: number, column: number]): Cells {
    const blame: Blame = (index, ...problem) => this.badCell(...placeOf(index), ...problem);
    const undecodable = this.scanner.findUndecodable(bytes.count);
    if (undecodable >= 0)
      throw blame(undecodable, 'is not UTF-8; give encoding, such as "windows-1252"', give("encoding"));
    if (!isVerbatim) this.scanner.plainSpaces(bytes.count, placeOf);
    return { ...bytes, textAt: (index) => this.scanner.cell(...placeOf(index)), blame };
  }

  /** For example: `edges.csv: line 7 has "x" in column "weight", which is not a number`. */
  badCell(row: number, column: number, ...[problem, ...settledBy]: Advice): HopkitError {
    const { scanner, layout } = this;
    const name = layout.names?.[column] ? show(layout.names[column]) : `${column} (counting from 0)`;
    const where = `line ${scanner.field(row, "line")} has ${show(scanner.cell(row, column))} in column ${name}`;
    return badFile(scanner.input, `${where}, which ${problem}`, ...settledBy);
  }
}
