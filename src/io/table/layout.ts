// Works out how a table is to be read, from its first rows and the caller's options. Reading it then guesses nothing.
import { give, HopkitError, plural, show } from "../../errors.js";
import { type Advice, badFile } from "../errors.js";
import { commonWidth, findDialect, isTag, type Opening, sampleLines } from "./dialect.js";
import { findStart, findValueColumns, type Hints, type Start, unmark } from "./header.js";
import { type Dialect, type Line, type Quoting, SPACES } from "./scanner.js";
import { type Conventions, type Decimal, findConventions, isNumber, isValue } from "./values.js";

/** Each is worked out from the file when it is left out. */
export interface TableOptions {
  /** A space stands for any run of spaces and tabs. */
  delimiter?: string | undefined;
  /** How a quote within quotes is escaped, if there are quotes. "postgres" is the text format of `COPY`. */
  quoting?: Quoting | undefined;
  header?: boolean | undefined;
  decimal?: Decimal | undefined;
}

export interface Layout extends Dialect, Conventions {
  /** The header's cells, if there is one. */
  names: string[] | undefined;
  /** Or 0. */
  headerLine: number;
  /** Rows of data start here. */
  firstLine: number;
  /** 0 if the file has nothing but comments and blank lines. */
  width: number;
  /** The fewest cells that a row may have. */
  narrowest: number;
  /** The first rows of data. */
  sample: Line[];
  /** Going by the sample, the columns that hold mostly numbers or dates, and those in which a word could stand. */
  valueColumns: number[];
  wordColumns: number[];
  /** Whether the columns that every row has may hold words, so that a skipped line could well be a row. */
  hasLabels: boolean;
  /** Whether a row may begin with a comment's marker, by the marker's first character: surely, or only probably. */
  tags: Partial<Record<string, "surely" | "probably">>;
  /** The other lines above the data. `counts` has the integers of the first lines, as one. */
  titles: Line[];
  comments: Line[];
  counts: Line | undefined;
  /** What the file leaves open, and how to settle it. */
  doubts: Advice[];
}

type Widths = Pick<Layout, "width" | "narrowest">;

const MOST_COLUMNS = 2 ** 14;

export const quote = ({ cells }: Line, delimiter = " "): string => show(cells.join(delimiter).trim());

export function eitherHeader(doubt: string, otherAdvice = ""): Advice {
  return [`${doubt}; ${otherAdvice}give header: true or false`, give("header", true), give("header", false)];
}

export const headerOrRow = (line: number): Advice =>
  eitherHeader(`line ${line} is taken as the header, but could be a row`);

export const tooFewCells = ({ line, filled }: Line, width: number): string =>
  `line ${line} has ${plural(filled, "column")}, but the table has ${width}`;

export function fits({ cells, filled }: Line, { width, narrowest }: Widths): boolean {
  return cells.length >= narrowest && filled <= width;
}

/** Whether a line has the cells of a row. In its first `numFree` columns, any text will do. */
export function couldBeRow(line: Line, layout: Layout, numFree = 0): boolean {
  const canHold = (cell: string, column: number): boolean =>
    column < numFree || isValue(cell) || layout.wordColumns.includes(column);
  return fits(line, layout) && line.cells.every(canHold);
}

function findTags(lines: Line[], unmarked: Line[]): Layout["tags"] {
  const isText =
    3 * unmarked.filter(({ cells }) => cells[0] !== "" && isNumber(cells[0])).length < (unmarked.length || 1);
  const tags: Layout["tags"] = isText ? { "#": "probably", "%": "probably" } : {};
  const rows = lines.filter(({ isMarked, cells }) => !isMarked || isTag(cells[0]));
  for (const marker of isText ? "#%/" : "") {
    const isTagged = (cell: string): boolean => cell[0] === marker && isTag(cell);
    const numBegun = rows.filter(({ cells }) => isTagged(cells[0])).length;
    if (rows.some(({ cells }) => cells.slice(1).some(isTagged)) || 2 * numBegun > Math.max(4, rows.length))
      tags[marker] = "surely";
  }
  return tags;
}

/** SNAP, numpy and CloudCompare write the header as a comment. */
function namesInComment(comment: Line, delimiter: string, width: number, hints: Hints): string[] | undefined {
  const cells = unmark(comment.cells).flatMap((cell) =>
    delimiter === "\t" && comment.filled === 1 ? cell.split(" ") : cell,
  );
  if (cells.length !== width || cells.some(isValue)) return undefined;
  // Between spaces, prose may have as many words by chance, but it has no underscores and is not all in capitals.
  const isProse = delimiter === SPACES && !cells.some((cell) => cell.includes("_")) && /\p{Ll}/u.test(cells.join());
  const areNames = width > 3 && !isProse && cells.every((cell) => /^\p{L}\S*$/u.test(cell));
  return areNames || hints.isHeader(cells) ? cells : undefined;
}

/** The most and the fewest cells in a row. Rows may differ only if the first ones do, since a cut file's last row is short too. */
function findWidths(data: Line[], common: number, names: string[] | undefined, hints: Hints): Widths {
  const { minWidth, hasOptionalColumns } = hints;
  const filled = data.reduce(
    (most, row) => (row.cells.length === common ? Math.max(most, row.filled) : most),
    hints.keepsEveryRow && !names ? common : minWidth,
  );
  const width = Math.max(filled, (names?.findLastIndex(Boolean) ?? 0) + 1);
  if (!hasOptionalColumns) return { width, narrowest: width };
  const hasOneMore = ({ cells }: Line): boolean => cells.length === width + 1 && isValue(cells[width]);
  if (!names && width === minWidth && data.some((row) => row.filled > width && hasOneMore(row)))
    return { width: width + 1, narrowest: width };
  return { width, narrowest: data.slice(0, -1).some(({ cells }) => cells.length < width) ? minWidth : width };
}

export function findLayout(opening: Opening, options: TableOptions, hints: Hints): Layout {
  const { minWidth } = hints;
  const { doubt, ...dialect } = findDialect(
    opening,
    { delimiter: options.delimiter, quoting: options.quoting, keepsEveryRow: hints.keepsEveryRow },
    minWidth,
  );
  const { delimiter } = dialect;
  const { lines, fault } = sampleLines(opening, dialect);
  const unmarked = lines.filter(
    (row) => !row.isMarked && !(row.line === 1 && row.filled === 1 && /^sep=.?$/i.test(row.cells[0])),
  );
  // A fault further down is reported when the reading gets there.
  if (fault && unmarked.length < 2) throw fault;

  const tags = findTags(lines, unmarked);
  const tagged = lines.filter(({ isMarked, cells }) => isMarked && isTag(cells[0]) && tags[cells[0][0]]);
  const common = commonWidth(unmarked, minWidth) || commonWidth(tagged, minWidth);
  const rows = [...unmarked, ...tagged.filter(({ cells }) => cells.length === common)].sort((a, b) => a.line - b.line);
  if (rows.length > 0 && common === 0) {
    const [otherwise, ...settledBy] = hints.narrowAdvice ?? [];
    const advice = `if they are separated in an unusual way, give delimiter${otherwise ? `; ${otherwise}` : ""}`;
    throw badFile(
      opening,
      `line ${rows[0].line} is ${quote(rows[0], delimiter)}, but a row needs ${minWidth} columns; ${advice}`,
      give("delimiter"),
      ...settledBy,
    );
  }
  if (common > MOST_COLUMNS)
    throw new HopkitError("TOO_LARGE", `${opening.name} has ${common} columns, but the limit is ${MOST_COLUMNS}`);

  const found = rows.length > 0 ? findStart(rows, common, options.header, hints) : { start: 0 };
  // Lists that are separated by spaces seldom have a header.
  if (found.isUnsettled && delimiter !== SPACES) {
    const first = rows.find((row) => row.cells.length === common) ?? rows[0];
    const doubt = `line ${first.line} is ${quote(first, delimiter)}, which could be a header or data`;
    throw badFile(opening, ...eitherHeader(doubt));
  }
  const sample = rows.slice(found.start);
  let header = found.names && rows[found.start - 1];
  let names = header?.isMarked ? unmark(header.cells) : found.names;
  const top = hints.keepsEveryRow ? 1 + Number(lines[0] !== unmarked[0]) : (rows[0]?.line ?? 0);
  const firstLine = found.start > 0 ? rows[found.start - 1].line + 1 : top;
  const comments = lines.filter(({ isMarked, line }) => isMarked && line < (sample[0]?.line ?? firstLine));
  const { width, narrowest } = rows.length > 0 ? findWidths(sample, common, names, hints) : { width: 0, narrowest: 0 };
  const comment = comments.at(-1);
  if (!names && comment && options.header !== false) {
    names = namesInComment(comment, delimiter, width, hints);
    header = names && comment;
  }

  const valueColumns = findValueColumns(sample, width);
  const values = sample.flatMap(({ cells }) => valueColumns.map((column) => cells[column] ?? ""));
  const { decimal, isDayFirst } = findConventions(values);
  // Semicolons suggest a country where 1.234 may be a thousand and more, and a comma in a number is always in doubt.
  const isMarkInDoubt = delimiter === ";" || values.some((cell) => cell.includes(","));
  const hasWord = (column: number): boolean => sample.some(({ cells }) => !isValue(cells[column] ?? ""));
  const above = rows.slice(0, found.start - Number(found.names !== undefined));
  const counts = above.flatMap(({ cells, filled }) => cells.slice(0, filled));
  const layout: Layout = {
    ...dialect,
    names: names?.slice(0, width),
    headerLine: header?.line ?? 0,
    firstLine,
    width,
    narrowest,
    sample,
    valueColumns,
    wordColumns: [...Array(width).keys()].filter(
      (column) => (hints.takesAnyLabel && column < minWidth) || hasWord(column),
    ),
    hasLabels: hints.takesAnyLabel || sample.length === 0 || [...Array(minWidth).keys()].some(hasWord),
    decimal: options.decimal ?? decimal ?? (isMarkInDoubt ? undefined : "."),
    isDayFirst,
    tags,
    titles: found.hasCounts ? [] : above,
    comments,
    counts: found.hasCounts ? { ...above[0], cells: counts, filled: counts.length } : undefined,
    doubts: [doubt, found.doubt].filter((advice) => advice !== undefined),
  };

  layout.doubts.push(...doubtTitles(layout, found, minWidth));
  if (found.names && options.header === undefined && isHeaderInDoubt(rows[found.start - 1], layout, found, minWidth))
    layout.doubts.push(headerOrRow(layout.headerLine));
  return layout;
}

function doubtTitles(layout: Layout, { names, isSure }: Start, minWidth: number): Advice[] {
  const isInDoubt = (title: Line): boolean => {
    const pieces = title.cells
      .join(" ")
      .trim()
      .split(/[\s,;|]+/);
    if (pieces.length >= minWidth && pieces.every(isNumber)) return true;
    if (names && !isSure && title.filled === layout.width) return true;
    return title.filled >= minWidth && couldBeRow(title, layout, layout.hasLabels ? minWidth : 0);
  };
  const advice = "delete or mend it, or give header: false";
  return layout.titles
    .filter(isInDoubt)
    .map((title) => [
      `line ${title.line} is skipped as a title, but ${quote(title)} could be a row; ${advice}`,
      give("header", false),
    ]);
}

function isHeaderInDoubt(header: Line, layout: Layout, { isSure }: Start, minWidth: number): boolean {
  const hasOddName = header.cells.some((cell) => cell !== "" && !/^[^\p{L}\d]{0,2}\p{L}/u.test(cell));
  if (hasOddName && layout.hasLabels) return couldBeRow(header, layout, minWidth);
  return !isSure && couldBeRow(header, layout);
}
