import type { Address } from "../../engine/records.js";
import { give, type HopkitError, show } from "../../errors.js";
import type { LabelBytes } from "../../graph/labels.js";
import { ioKernels } from "../../kernels.js";
import { type Advice, badFile } from "../errors.js";
import { ROWS_PER_BATCH, type Scanner } from "./scanner.js";
import { type Conventions, isDate, isInexactInteger, readValue } from "./values.js";

/** Makes the error for one of a batch of values, from the end of a sentence such as "is empty". */
export type Blame = (index: number, ...problem: Advice) => HopkitError;

/** Some cells of a batch, as text. */
export interface Cells extends LabelBytes {
  textAt(row: number): string;
  blame: Blame;
}

export interface NumberOptions {
  /** Ends the error for a cell that is no number. */
  advice?: Advice;
  /** Without it, an integer that a float64 would round is an error. */
  onRounded?: (() => void) | undefined;
  /** Called once if any cell is a date. */
  onDate?: () => void;
}

/** Reads the scanner's batch a column at a time. One object serves every batch, so keep its values and not it. */
export class Rows {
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

  /** Valid until the next column is asked for. */
  cells(column: number): Cells {
    return this.#asText(this.scanner.column(column), (row) => [row, column]);
  }

  cellsAt(rows: readonly number[], columns: readonly number[]): Cells {
    return this.#asText(this.scanner.cellsAt(rows, columns), (i) => [rows[i], columns[i]]);
  }

  /** Numbers, dates as seconds since 1970, and NaN for missing values. Valid until the next column is asked for. */
  numbers(
    column: number,
    { advice: [advice, ...settledBy] = [""], onRounded, onDate }: NumberOptions = {},
  ): Float64Array {
    const { scanner, layout } = this;
    const { call, count } = scanner;
    const { batch, text } = scanner.column(column);
    const mark = layout.decimal?.charCodeAt(0) ?? -1;
    const numOthers = call.kernels(ioKernels).parseNumbers(batch, text, count, mark, this.#values, this.#otherRows);
    const values = call.view(Float64Array, this.#values, count);
    let hasDate = false;
    for (const row of call.view(Int32Array, this.#otherRows, numOthers)) {
      const cell = scanner.cell(row, column);
      const value = readValue(cell, layout);
      if (typeof value !== "number") {
        const [problem, ...remedies] = value;
        throw this.badCell(row, column, problem + advice, ...remedies, ...settledBy);
      }
      if (isInexactInteger(cell)) {
        if (!onRounded)
          throw this.badCell(row, column, `is beyond 2^53 and cannot be stored exactly${advice}`, ...settledBy);
        onRounded();
      }
      hasDate ||= isDate(cell);
      values[row] = value;
    }
    if (hasDate) onDate?.();
    return values;
  }

  #asText(bytes: LabelBytes, placeOf: (index: number) => [row: number, column: number]): Cells {
    const blame: Blame = (index, ...problem) => this.badCell(...placeOf(index), ...problem);
    const undecodable = this.scanner.findUndecodable(bytes.count);
    if (undecodable >= 0)
      throw blame(undecodable, 'is not UTF-8; give encoding, such as "windows-1252"', give("encoding"));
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
