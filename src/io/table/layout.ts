// Works out from a file's first rows how it is separated, and where its header and its data begin.
import { show } from "../../errors.js";
import { HopkitError } from "../../index.js";
import { badFile } from "../errors.js";
import { Scanner, SPACES } from "./scanner.js";
import { isMissing, isNumber, isValue } from "./values.js";

export interface SampleRow {
  line: number;
  cells: string[];
  filled: number;
  isMarked: boolean;
}

/** What the caller knows about tables of its kind. */
export interface Hints {
  /** The fewest columns that such a table has. */
  minWidth: number;
  /** Whether these cells are surely a header, which settles files of nothing but text. */
  isHeader?: (cells: string[]) => boolean;
}

export interface Layout {
  names: string[] | undefined;
  width: number;
  /** The first rows of data. */
  rows: SampleRow[];
  titles: SampleRow[];
  /** Rows of data come after this line. */
  headerLine: number;
  /** Whether the first column is text, so that "#word" may begin a row and not a comment. */
  hasTags: boolean;
}

const DELIMITERS = ["\t", ";", "|", ",", SPACES];
const MOST_SAMPLED = 1000;
const MOST_TITLES = 30;
const MOST_COLUMNS = 2 ** 14;
const MARKER = /^(#+|%+|\/\/)/;

export const isTag = (cell: string): boolean => /^[#%][^\s#%]/.test(cell);

export function sampleRows(input: { name: string }, text: string, isWhole: boolean, delimiter: string): SampleRow[] {
  const scanner = new Scanner(input, delimiter);
  const rows: SampleRow[] = [];
  let unmarked = 0;
  try {
    scanner.scan(text, isWhole, () => {
      const { line, filled, isMarked } = scanner;
      if (unmarked < MOST_SAMPLED) rows.push({ line, filled, isMarked, cells: scanner.cells() });
      if (!isMarked) unmarked++;
    });
  } catch (error) {
    // A fault further down is reported when the reading gets there.
    if (unmarked < 2) throw error;
  }
  return rows;
}

function commonWidth(rows: SampleRow[], minWidth: number): number {
  const counts = new Map<number, number>();
  let [best, most] = [0, 0];
  for (const { cells } of rows) {
    const count = (counts.get(cells.length) ?? 0) + 1;
    counts.set(cells.length, count);
    if (cells.length >= minWidth && count > most) [best, most] = [cells.length, count];
  }
  return best;
}

/** The delimiter under which most rows have one width, and better still hold only numbers. */
export function findDelimiter(input: { name: string }, text: string, isWhole: boolean, { minWidth }: Hints): string {
  const declared = /^"?sep=([^\r\n])"?[\r\n]/i.exec(text);
  if (declared) return declared[1];
  const scores = DELIMITERS.map((delimiter) => {
    let rows: SampleRow[];
    try {
      rows = sampleRows(input, text, isWhole, delimiter).filter((row) => !row.isMarked || isTag(row.cells[0]));
    } catch {
      return 0;
    }
    rows = rows.slice(-200);
    const width = commonWidth(rows, Math.max(minWidth, 2));
    const even = rows.filter(({ cells }) => cells.length === width);
    const numeric = even.filter(({ cells }) => cells.every(isValue));
    // A list of names, one to a line, may well have spaces in it.
    const hasValues = ({ cells }: SampleRow) => isValue(cells[0]) || (width > 2 && cells.slice(1).every(isValue));
    const isList = delimiter === SPACES ? !even.some(hasValues) : 2 * even.length <= rows.length;
    if (minWidth === 1 && isList) return 0;
    return ((delimiter === SPACES ? 0.6 : 1) * even.length + numeric.length / 2) / (rows.length || 1);
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))];
}

/** The columns in which most of the later rows have a number or a date. */
export function valueColumns(rows: string[][], width: number): number[] {
  const later = rows.slice(Math.min(rows.length >> 1, MOST_TITLES));
  return Array.from({ length: width }, (_, column) => column).filter((column) => {
    const present = later.map((cells) => cells[column] ?? "").filter((cell) => !isMissing(cell));
    return present.length > 0 && 2 * present.filter(isValue).length >= present.length;
  });
}

function unmark(cells: string[]): string[] {
  const first = cells[0].replace(MARKER, "").trim();
  return first === "" && cells[0] !== "" ? cells.slice(1) : [first, ...cells.slice(1)];
}

/** In a table of nothing but text, a first row is data if its cells come again or are numbered like the next row's. */
function resemblesData([first, ...rest]: SampleRow[]): boolean {
  if (!first) return true;
  const pattern = (cell = ""): string => cell.slice(0, 200).replace(/[\da-f]*\d[\da-f]*/gi, "0");
  const later = new Set(rest.flatMap((row) => row.cells));
  return first.cells.some(
    (cell, column) => cell !== "" && (later.has(cell) || pattern(cell) === pattern(rest[0]?.cells[column])),
  );
}

/** Gives the header's place among `rows`, or -1, and where the data begins. */
function findStart(
  rows: SampleRow[],
  width: number,
  header: boolean | undefined,
  { minWidth, isHeader }: Hints,
): { headerAt: number; start: number; isInDoubt?: boolean } {
  const top = rows.slice(0, MOST_TITLES);
  const values = valueColumns(
    rows.map((row) => row.cells),
    width,
  );
  const isFull = (row: SampleRow): boolean => row.cells.length === width && row.filled >= minWidth;
  const hasValue = (cell = ""): boolean => !isMissing(cell) && isValue(cell);
  const isData = ({ cells }: SampleRow): boolean =>
    values.some((column) => hasValue(cells[column])) &&
    (hasValue(cells[0]) || (!values.includes(0) && cells.length === width));
  const firstData = top.findIndex(isData);
  const headedAt = (headerAt: number) => ({ headerAt, start: headerAt + 1 });

  if (header !== false) {
    const above = firstData < 0 ? top : top.slice(0, firstData);
    const named = above.findIndex((row) => isHeader?.(unmark(row.cells)));
    // Far down a table of text, words such as "head" and "tail" are data.
    if (named >= 0 && (firstData >= 0 || above.slice(0, named).filter(isFull).length <= 4)) return headedAt(named);
    const last = firstData > 0 ? above.findLastIndex(isFull) : -1;
    // A row with nothing but gaps above the numbers is data.
    if (last >= 0 && values.some((column) => !isMissing(rows[last].cells[column]))) return headedAt(last);
    const firstFull = Math.max(0, top.findIndex(isFull));
    if (header) return headedAt(firstFull);
    if (firstData < 0 && width > 1 && !resemblesData(rows.filter(isFull)))
      return { headerAt: -1, start: 0, isInDoubt: true };
  }
  // Without a header, only a count or a line that cannot be a row of numbers passes for a title.
  const isCount = rows.length > 1 && minWidth > 2 && rows[0].filled === 1 && /^\d+$/.test(rows[0].cells[0]);
  let start = Number(isCount);
  if (!isCount && values.includes(0)) while (start < firstData && !isFull(rows[start])) start++;
  return { headerAt: -1, start };
}

export function findLayout(
  input: { name: string },
  sample: SampleRow[],
  delimiter: string,
  header: boolean | undefined,
  hints: Hints,
): Layout {
  const { minWidth, isHeader } = hints;
  const unmarked = sample.filter((row) => !row.isMarked && !(row.line === 1 && /^sep=.?$/i.test(row.cells[0])));
  const hasTags =
    3 * unmarked.filter(({ cells }) => cells[0] !== "" && isNumber(cells[0])).length < (unmarked.length || 1);
  const widest =
    commonWidth(unmarked, minWidth) ||
    commonWidth(
      sample.filter((row) => isTag(row.cells[0])),
      minWidth,
    );
  const isTagged = ({ cells }: SampleRow): boolean => hasTags && isTag(cells[0]) && cells.length === widest;
  const plain = new Set(unmarked);
  const rows = sample.filter((row) => plain.has(row) || isTagged(row));
  if (rows.length === 0) return { names: undefined, width: 0, rows, titles: [], headerLine: 0, hasTags: false };
  if (widest === 0) {
    throw badFile(
      input,
      `line ${rows[0].line} is ${show(rows[0].cells.join(delimiter))}, but a row needs ${minWidth} columns; ` +
        "if they are separated in an unusual way, give delimiter (--delimiter)",
    );
  }

  if (widest > MOST_COLUMNS) {
    throw new HopkitError("TOO_LARGE", `${input.name} has ${widest} columns, but the limit is ${MOST_COLUMNS}`);
  }

  const { headerAt, start, isInDoubt } = findStart(rows, widest, header, hints);
  // Lists that are separated by spaces seldom have a header.
  if (isInDoubt && delimiter !== SPACES) {
    const { line, cells } = rows.find((row) => row.cells.length === widest) ?? rows[0];
    throw badFile(
      input,
      `line ${line} is ${show(cells.join(delimiter))}, which could be a header or data; ` +
        "give header: true or false (--header or --no-header)",
    );
  }
  const data = rows.slice(start);
  const titles = rows.slice(0, headerAt < 0 ? start : headerAt);
  const filled = data.reduce(
    (most, row) => (row.cells.length === widest ? Math.max(most, row.filled) : most),
    minWidth,
  );

  let names = headerAt < 0 ? undefined : rows[headerAt].cells.slice(0, Math.max(rows[headerAt].filled, filled));
  if (names && rows[headerAt].isMarked) names = unmark(names);
  if (!names && header !== false) {
    // SNAP, numpy and CloudCompare write the header as a comment.
    const comment = sample.findLast((row) => row.isMarked && row.line < data[0].line);
    const cells = comment
      ? unmark(comment.cells).flatMap((cell) => (delimiter === "\t" && comment.filled === 1 ? cell.split(" ") : cell))
      : [];
    if (cells.length === filled && !cells.some(isValue) && (isHeader?.(cells) ?? true)) names = cells;
  }
  return {
    names,
    width: names?.length ?? filled,
    rows: data,
    titles,
    headerLine: rows[start - 1]?.line ?? rows[0].line - 1,
    hasTags,
  };
}
