// Numbers and dates as people write them.

import { give } from "../../errors.js";
import type { Advice } from "../errors.js";

export type Decimal = "." | ",";

/** How one file writes its values. What is undefined has not been shown. */
export interface Conventions {
  decimal: Decimal | undefined;
  isDayFirst: boolean | undefined;
}

const MISSING = /^(|-?nan|#?n\/a|na|null|none|\\n)$/i;
const INFINITE = /^[+-]?inf(inity)?$/i;
const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([, '\u00a0\u202f]\d{3})+(\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([. '\u00a0\u202f]\d{3})+(,\d*)?$/,
};
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DATE = /^(\d{1,4}|[a-z]{3,9})[-/. ](\d\d?|[a-z]{3,9})(?:[-/. ]|, )(\d{1,4})(?:(?:T|,? )(.{4,40}))?$/i;
const TIME =
  /^(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?(?::(\d\d))?)?$/i;

/** Not with dashes or short parts between dots, which are more often the year first, or a version. */
const SHORT_YEAR = /^(\d\d?\/\d\d?\/|\d\d\.\d\d\.|\d\d?[- ][a-z]{3,9}[- ])\d\d(?![\d.])/i;

export const hasShortYear = (cell: string): boolean => SHORT_YEAR.test(cell);

export const isMissing = (cell: string): boolean => MISSING.test(cell);

/** A column of some rows, without its missing values. */
export const presentCells = (rows: readonly { cells: string[] }[], column: number): string[] =>
  rows.map(({ cells }) => cells[column] ?? "").filter((cell) => !isMissing(cell));

/** NaN for a missing value, and undefined for what is no number. */
export function parseNumber(cell: string, decimal: Decimal): number | undefined {
  if (decimal === "." && PLAIN.test(cell)) return Number(cell);
  let text = cell.normalize("NFKC").replace("\u2212", "-").trim();
  if (GROUPED[decimal].test(text)) text = text.replace(decimal === "." ? /[, ']/g : /[. ']/g, "");
  if (decimal === ",") text = text.includes(".") ? "?" : text.replace(",", ".");
  if (PLAIN.test(text)) return Number(text);
  if (INFINITE.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return isMissing(text) ? Number.NaN : undefined;
}

/** Seconds since 1970, in UTC unless the cell has an offset. */
export function parseDate(cell: string, isDayFirst: boolean): number | undefined {
  const date = DATE.exec(cell);
  const time = date && TIME.exec(date[4] ?? "0:00");
  if (!date || !time) return undefined;
  const [, first, second, third] = date;
  const startsWithDay = /^\D/.test(second) || (/^\d/.test(first) && (isDayFirst || cell[first.length] === "."));
  const [year, month, day] = /^\d{4}$/.test(first)
    ? [first, second, third]
    : [third, ...(startsWithDay ? [second, first] : [first, second])];
  const monthIndex = /^\d/.test(month) ? Number(month) - 1 : MONTHS.indexOf(month.slice(0, 3).toLowerCase());
  // As POSIX has it, 69 is 1969 and 68 is 2068.
  const fullYear = hasShortYear(cell) ? 1969 + ((Number(year) + 31) % 100) : Number(year);
  const midnight = new Date(new Date(0).setUTCFullYear(fullYear, monthIndex, Number(day)));
  if (year.length < 4 && !hasShortYear(cell)) return undefined;
  if (midnight.getUTCFullYear() !== fullYear || midnight.getUTCMonth() !== monthIndex) return undefined;

  const [, hours, minutes, seconds = "0", half, sign, offsetHours = 0, offsetMinutes = 0, offsetSeconds = 0] = time;
  if (Number(hours) > 24 || Number(minutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const offset =
    (sign === "-" ? -1 : 1) * (3600 * Number(offsetHours) + 60 * Number(offsetMinutes) + Number(offsetSeconds));
  return midnight.getTime() / 1000 + 60 * (60 * hour + Number(minutes)) - offset + Number(seconds.replace(",", "."));
}

export const isNumber = (cell: string): boolean => (parseNumber(cell, ".") ?? parseNumber(cell, ",")) !== undefined;

export const isDate = (cell: string): boolean => (parseDate(cell, true) ?? parseDate(cell, false)) !== undefined;

/** Whether some convention reads the cell as a number, a date or a missing value. */
export const isValue = (cell: string): boolean => isNumber(cell) || isDate(cell);

export const hasValue = (cell = ""): boolean => !isMissing(cell) && isValue(cell);

/** Whether the cell is an integer that a float64 would round. */
export function isInexactInteger(cell: string): boolean {
  return cell.length > 15 && cell.length < 300 && /^-?\d+$/.test(cell) && BigInt(cell) !== BigInt(Number(cell));
}

/** A cell's number, its date in seconds, or NaN if it is missing. Otherwise the end of a sentence on what is wrong. */
export function readValue(cell: string, { decimal, isDayFirst }: Conventions): number | Advice {
  const number = parseNumber(cell, decimal ?? ".");
  const byComma = decimal ? undefined : parseNumber(cell, ",");
  if (number !== undefined && byComma !== undefined && !Object.is(number, byComma))
    return [`could be ${number} or ${byComma}; give decimal: "." or ","`, give("decimal", "."), give("decimal", ",")];
  const value = number ?? byComma;
  if (value !== undefined) return value;

  const date = parseDate(cell, isDayFirst ?? true);
  const byMonth = isDayFirst === undefined ? parseDate(cell, false) : undefined;
  if (date !== undefined && byMonth !== undefined && date !== byMonth)
    return ["could have the day or the month first; write dates as YYYY-MM-DD"];
  const seconds = date ?? byMonth;
  if (seconds !== undefined) return seconds;
  if (!isNumber(cell)) return ["is not a number or a date"];
  return [`is not a number with the decimal mark ${JSON.stringify(decimal)}`, give("decimal")];
}

/** The choice that more cells can only be read by. */
function vote<Choice>(
  cells: string[],
  choices: [Choice, Choice],
  parse: (cell: string, choice: Choice) => number | undefined,
): Choice | undefined {
  const [first, second] = choices.map((choice) => cells.filter((cell) => parse(cell, choice) !== undefined).length);
  return first === second ? undefined : choices[first > second ? 0 : 1];
}

export function findConventions(cells: string[]): Conventions {
  const punctuated = cells.filter((cell) => /[-.,/]/.test(cell));
  return {
    decimal: vote<Decimal>(punctuated, [".", ","], parseNumber),
    isDayFirst: vote(punctuated, [true, false], parseDate),
  };
}

/** Integers as a float column, R or a spreadsheet writes them: "7.0", numpy's "7.000...e+00", "1e+05" and "1,007". */
const DRESSED_INTEGER =
  /^(\d+[.,]0+|\d\.\d{15,}e\+\d+|\d(\.\d+)?e\+\d\d|[1-9]\d{0,2}([., \u00a0\u202f]\d{3})+([.,]0+)?)$/;
const SCIENTIFIC = /^\d(?:\.(\d+))?E\+?(\d+)$/i;

/** "7" for "7.0". Other text stays as it is, and so does "1.000" if the decimal mark is unknown. */
export function plainInteger(text: string, decimal: Decimal | undefined): string {
  const [, decimals = "", exponent] = SCIENTIFIC.exec(text) ?? [];
  if (!DRESSED_INTEGER.test(text) && !(decimals.length >= Number(exponent))) return text;
  const marks: Decimal[] = decimal ? [decimal] : [".", ","];
  const [value, other = value] = marks.map((mark) => parseNumber(text, mark)).filter(Number.isSafeInteger);
  return value !== undefined && value === other ? String(value) : text;
}
