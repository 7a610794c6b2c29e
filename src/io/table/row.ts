import { show } from "../../errors.js";
import type { HopkitError } from "../../index.js";
import { badFile } from "../errors.js";
import type { Scanner } from "./scanner.js";
import { type Conventions, isNumber, parseDate, parseNumber } from "./values.js";

const [MINUS, ZERO] = [45, 48];
/** Up to this many digits, the digits and the power of ten are both exact, so their quotient is rounded rightly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** The row being read. One object serves every row, so keep its values and not it. */
export class Row {
  readonly #point: number;

  constructor(
    private readonly input: { name: string },
    private readonly scanner: Scanner,
    private readonly conventions: Conventions,
    private readonly names: readonly string[] | undefined,
  ) {
    this.#point = conventions.decimal?.charCodeAt(0) ?? -1;
  }

  get line(): number {
    return this.scanner.line;
  }

  /** The cells up to the last that is not empty. */
  get filled(): number {
    return this.scanner.filled;
  }

  text(column: number): string {
    const cell = this.scanner.cell(column);
    if (cell.includes("\ufffd")) throw this.badCell(column, "is not UTF-8; save the file as UTF-8");
    return cell;
  }

  /** The cell's value if it is written as plain digits, with no leading zero, and fits an int32. Otherwise -1. */
  index(column: number): number {
    const { text, starts, ends } = this.scanner;
    const start = starts[column];
    const end = ends[column];
    if (end === start || end - start > 10 || (end - start > 1 && text.charCodeAt(start) === ZERO)) return -1;
    let value = 0;
    for (let at = start; at < end; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit < 0 || digit > 9) return -1;
      value = 10 * value + digit;
    }
    return value < 2 ** 31 - 1 ? value : -1;
  }

  /** A number, a date as seconds since 1970, or NaN for a missing value. `advice` ends the error for anything else. */
  number(column: number, advice = ""): number {
    const { text, starts, ends } = this.scanner;
    const end = ends[column];
    const isNegative = text.charCodeAt(starts[column]) === MINUS;
    let at = starts[column] + Number(isNegative);
    let value = 0;
    let digits = 0;
    let whole = -1;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) {
        value = 10 * value + (code - ZERO);
        digits++;
      } else if (code === this.#point && whole < 0) whole = digits;
      else break;
    }
    if (at < end || digits === 0 || digits > EXACT_DIGITS) return this.#unusualNumber(column, advice);
    return (isNegative ? -value : value) / POWERS_OF_TEN[whole < 0 ? 0 : digits - whole];
  }

  /** For example: `edges.csv: line 7 has "x" in column "weight", which is not a number`. */
  badCell(column: number, problem: string): HopkitError {
    const name = this.names?.[column] ? show(this.names[column]) : `${column} (counting from 0)`;
    return badFile(
      this.input,
      `line ${this.line} has ${show(this.scanner.cell(column))} in column ${name}, which ${problem}`,
    );
  }

  #unusualNumber(column: number, advice: string): number {
    const cell = this.scanner.cell(column);
    const { decimal, isDayFirst } = this.conventions;
    const number = parseNumber(cell, decimal ?? ".");
    const byComma = decimal ? undefined : parseNumber(cell, ",");
    if (number !== undefined && byComma !== undefined && !Object.is(number, byComma)) {
      throw this.badCell(column, `could be ${number} or ${byComma}; give decimal: "." or "," (--decimal)`);
    }
    if (number !== undefined && Math.abs(number) >= 2 ** 53 && /^-?\d+$/.test(cell)) {
      if (cell.replace("-", "") !== String(2 ** 53))
        throw this.badCell(column, `is beyond 2^53 and cannot be stored exactly${advice}`);
    }
    const value = number ?? byComma;
    if (value !== undefined) return value;

    const date = parseDate(cell, isDayFirst ?? true);
    const byMonth = isDayFirst === undefined ? parseDate(cell, false) : undefined;
    if (date !== undefined && byMonth !== undefined && date !== byMonth) {
      throw this.badCell(column, `could have the day or the month first; write dates as YYYY-MM-DD${advice}`);
    }
    const time = date ?? byMonth;
    if (time !== undefined) return time;
    const mark = isNumber(cell) ? ` with the decimal mark ${show(decimal)} (--decimal)` : " or a date";
    throw this.badCell(column, `is not a number${mark}${advice}`);
  }
}
