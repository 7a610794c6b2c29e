// Numbers and dates as people write them.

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
const TIME = /^(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;

export const isMissing = (cell: string): boolean => MISSING.test(cell);

/** NaN for a missing value, and undefined for what is no number. */
export function parseNumber(cell: string, decimal: Decimal): number | undefined {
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
  const midnight = new Date(Date.UTC(Number(year), monthIndex, Number(day)));
  if (midnight.getUTCFullYear() !== Number(year) || midnight.getUTCMonth() !== monthIndex) return undefined;

  const [, hours, minutes, seconds = "0", half, sign, offsetHours = 0, offsetMinutes = 0] = time;
  if (Number(hours) > 24 || Number(minutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const offset = (sign === "-" ? -1 : 1) * (60 * Number(offsetHours) + Number(offsetMinutes));
  return midnight.getTime() / 1000 + 60 * (60 * hour + Number(minutes) - offset) + Number(seconds.replace(",", "."));
}

export const isNumber = (cell: string): boolean => (parseNumber(cell, ".") ?? parseNumber(cell, ",")) !== undefined;

/** Whether some convention reads the cell as a number, a date or a missing value. */
export const isValue = (cell: string): boolean =>
  isNumber(cell) || (parseDate(cell, true) ?? parseDate(cell, false)) !== undefined;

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
