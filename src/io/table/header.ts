// Works out where a table's header and its data begin.
import type { Advice } from "../errors.js";
import type { Line } from "./scanner.js";
import { hasValue, isMissing, isValue, presentCells } from "./values.js";

const MOST_TITLES = 30;
const MARKER = /^(#+|%+|\/\/)/;

/** What the caller knows about tables of its kind. */
export interface Hints {
  /** The fewest columns that such a table has. */
  minWidth: number;
  /** Whether these cells are surely a header, which settles files of nothing but text. */
  isHeader(cells: string[]): boolean;
  /** A database's table has no comments, titles or counts. Its empty rows are for the caller to judge. */
  keepsEveryRow?: boolean;
  /** Whether a row may leave out the columns after `minWidth`. */
  hasOptionalColumns?: boolean;
  /** Whether the caller has said that the first columns hold labels, so that a word above integers may be one. */
  takesAnyLabel?: boolean;
  /** What to do if the first column holds row names. */
  rowNamesAdvice?: Advice;
  /** How to read a file that has fewer than `minWidth` columns. */
  narrowAdvice?: Advice;
}

export interface Start {
  /** The place of the first row of data. */
  start: number;
  /** The cells of the line before that, if it is a header. */
  names?: string[];
  /** Whether more than its position shows that line to be a header. */
  isSure?: boolean;
  /** In a table of nothing but text, the first row could be either. */
  isUnsettled?: boolean;
  /** The lines before `start` are counts, which the caller must check. */
  hasCounts?: boolean;
  doubt?: Advice;
}

export function unmark(cells: string[]): string[] {
  const first = cells[0].replace(MARKER, "").trim();
  return first === "" && cells[0] !== "" ? cells.slice(1) : [first, ...cells.slice(1)];
}

/** The columns in which most of the later rows have a number or a date. */
export function findValueColumns(rows: Line[], width: number): number[] {
  const later = rows.slice(Math.min(rows.length >> 1, MOST_TITLES));
  return Array.from({ length: width }, (_, column) => column).filter((column) => {
    const present = presentCells(later, column);
    return present.length > 0 && 2 * present.filter(isValue).length >= present.length;
  });
}

function recurs(first: Line, rest: Line[]): boolean {
  const later = new Set(rest.flatMap(({ cells }) => cells));
  return first.cells.some((cell) => cell !== "" && later.has(cell));
}

/** In a table of nothing but text, a first row is data if its cells come again or are numbered like the next row's. */
function resemblesData([first, ...rest]: Line[]): boolean {
  const pattern = (cell = ""): string => cell.slice(0, 200).replace(/[\da-f]*\d[\da-f]*/gi, "0");
  if (!first || recurs(first, rest)) return true;
  return first.cells.some((cell, column) => cell !== "" && pattern(cell) === pattern(rest[0]?.cells[column]));
}

/** A header with fewer names than the rows have cells. R leaves out the name of its row names. */
function findShortHeader(rows: Line[], width: number, hints: Hints): Start | undefined {
  const { minWidth, isHeader, rowNamesAdvice } = hints;
  const [advice, ...settledBy] = rowNamesAdvice ?? ["add the name"];
  const start = rows.slice(0, MOST_TITLES).findIndex(({ cells }) => cells.length >= width);
  const names = rows[start - 1]?.cells;
  const data = rows.slice(start);
  if (!names || names.length < minWidth || names.some(isValue) || !data[0].cells.some(hasValue)) return undefined;
  const firsts = data.map(({ cells }) => cells[0]);
  const areNames = names.length === width - 1 && new Set(firsts).size === firsts.length;
  if (areNames && rows[start - 1].startsQuoted && data.every(({ startsQuoted }) => startsQuoted))
    return { start, names: ["", ...names], isSure: true };

  const areCounting = areNames && firsts.every((cell, row) => cell === String(row + 1));
  const problem = `line ${rows[start - 1].line} has a name too few, so the first column may hold row names`;
  // Beside integers, a column of 1, 2, 3 is as likely ids.
  if (areCounting && !data.every(({ cells }) => /^\d+$/.test(cells[1])))
    return { start, names: ["", ...names], isSure: true, doubt: [`${problem}, and is taken so; if not, add the name`] };
  const doubt: Advice | undefined = areCounting ? [`${problem}; if so, ${advice}`, ...settledBy] : undefined;
  if (isHeader(names)) return { start, names, isSure: true, doubt };
  return doubt === undefined ? undefined : { start, doubt };
}

export function findStart(rows: Line[], width: number, header: boolean | undefined, hints: Hints): Start {
  const { minWidth, isHeader } = hints;
  const top = rows.slice(0, MOST_TITLES);
  const values = findValueColumns(rows, width);
  const isFull = (row: Line): boolean => row.cells.length === width && row.filled >= minWidth;
  const isData = ({ cells }: Line): boolean =>
    values.some((column) => hasValue(cells[column])) &&
    (hasValue(cells[0]) || (!values.includes(0) && cells.length === width));
  const firstData = top.findIndex(isData);
  const headedAt = (at: number, isSure: boolean): Start => ({ start: at + 1, names: rows[at].cells, isSure });

  if (hints.keepsEveryRow && header === false) return { start: 0 };
  if (header !== false) {
    const short = findShortHeader(rows, width, hints);
    if (hints.keepsEveryRow && (short?.start !== 1 || !short.names)) return headedAt(0, true);
    if (short) return short;
    const above = firstData < 0 ? top : top.slice(0, firstData);
    const named = above.findIndex((row) => isHeader(unmark(row.cells)));
    // Below rows of text, words such as "head" and "tail" are data.
    const before = firstData < 0 ? above.slice(0, named).filter(isFull) : [];
    const isFarDown = before.length > 4 || before.some((row) => recurs(row, rows.slice(rows.indexOf(row) + 1)));
    if (named >= 0 && !isFarDown) return headedAt(named, true);
    const last = firstData > 0 ? above.findLastIndex(isFull) : -1;
    // A row with nothing but gaps above the numbers is data.
    if (last >= 0 && values.some((column) => !isMissing(rows[last].cells[column]))) return headedAt(last, false);
    if (header) return headedAt(Math.max(0, top.findIndex(isFull)), false);
    if (firstData < 0 && width > 1 && !resemblesData(rows.filter(isFull))) return { start: 0, isUnsettled: true };
  }
  // Without a header, only counts or a line that cannot be a row of numbers pass for a title.
  const numCounts = rows.findIndex(isFull);
  const isCount = ({ cells, filled }: Line): boolean =>
    cells.slice(0, filled).every((cell) => /^\d+$/.test(cell)) &&
    !rows.slice(numCounts).some((row) => row.filled === filled);
  if (numCounts > 0 && numCounts <= 3 && rows.slice(0, numCounts).every(isCount))
    return { start: numCounts, hasCounts: true };
  let start = 0;
  if (values.includes(0)) while (start < firstData && !isFull(rows[start])) start++;
  return { start };
}
