// The one way in to delimited text. Every line is data, the header, blank, a comment or a title.
import { checkChoice, checkFlag } from "../../check/values.js";
import type { Call } from "../../engine/call.js";
import { badValue, give, plural, show } from "../../errors.js";
import { type Advice, badFile } from "../errors.js";
import type { Input } from "../source.js";
import { isTag } from "./dialect.js";
import type { Hints } from "./header.js";
import { couldBeRow, findLayout, fits, type Layout, quote, type TableOptions } from "./layout.js";
import { Rows } from "./rows.js";
import { ifQuotesAreText, type Line, QUOTINGS, Scanner, SPACES } from "./scanner.js";
import { type Feed, openText } from "./text.js";
import type { Decimal } from "./values.js";

export type { TableOptions };

export interface Table extends Layout {
  /** Streams the rows of data, once, and then reports how they were read. Gives their number. */
  forEachBatch(onRows: (rows: Rows) => void, keepsEmpty?: (line: Line) => boolean, bypass?: Bypass): Promise<number>;
}

/** A feed that takes some rows in by itself, and says how many. */
export type Bypass = (rows: Rows, onTaken: (count: number) => void) => Feed;

const DELIMITER_NAMES: Record<string, string> = { "\t": "tabs", " ": "spaces", ",": "commas", ";": "semicolons" };
const LONGEST_DELIMITER = 16;

export const TABLE_KEYS = ["delimiter", "quoting", "header", "decimal"] as const;

export function checkTableOptions(options: Partial<Record<keyof TableOptions, unknown>>): TableOptions {
  const { quoting, header, decimal } = options;
  const delimiter = options.delimiter === "\\t" ? "\t" : options.delimiter;
  if (
    delimiter !== undefined &&
    (typeof delimiter !== "string" || !/^[^"\r\n]+$/.test(delimiter) || delimiter.length > LONGEST_DELIMITER)
  )
    throw badValue("delimiter", delimiter, `must be 1 to ${LONGEST_DELIMITER} characters, with no quote or line end`);
  return {
    delimiter,
    quoting: quoting === undefined ? undefined : checkChoice(quoting, "quoting", QUOTINGS),
    header: header === undefined ? undefined : checkFlag(header, "header"),
    decimal: decimal === undefined ? undefined : checkChoice<Decimal>(decimal, "decimal", [".", ","]),
  };
}

export const commentOrRow = (line: Line): string =>
  `line ${line.line} is skipped as a comment, but ${quote(line)} could be a row; if it is, quote its first cell`;

/** Between commas, semicolons or spaces, quotes are the rule. Between tabs they are as often plain text. */
function swallowsRows({ line, cells }: Line, { delimiter, width }: Layout): Advice | undefined {
  if (width < 2 || [",", ";", SPACES].includes(delimiter)) return undefined;
  const lines = cells.join(delimiter).split("\n");
  if (lines.length < 2 || lines.some((text) => text.split(delimiter).length !== width)) return undefined;
  const problem = `a quote joins lines ${line} to ${line + lines.length - 1}, but each could be a row`;
  const [advice, ...settledBy] = ifQuotesAreText(problem);
  return [`${advice}, or else "double"`, ...settledBy, give("quoting", "double")];
}

const hasWidth = (line: Line, { delimiter }: Layout): string =>
  `line ${line.line} has ${plural(line.cells.length, "column")} (${quote(line, delimiter)})`;

/** What keeps a line that is no comment from being a row. */
function faultOf(line: Line, layout: Layout, options: TableOptions): Advice | undefined {
  const isEscaped = (cell: string): boolean => cell.startsWith('"') && cell.includes('\\"');
  if (layout.quoting !== "backslash" && line.hasStrayQuote && line.cells.some(isEscaped)) {
    const problem = `line ${line.line} escapes a quote with a backslash, but the first rows do not`;
    return [`${problem}; give quoting: "backslash"`, give("quoting", "backslash")];
  }
  const swallowed = options.quoting ? undefined : swallowsRows(line, layout);
  if (swallowed || fits(line, layout)) return swallowed;
  const problem = `${hasWidth(line, layout)}, but the table has ${layout.width}`;
  if (layout.delimiter !== SPACES) return [problem];
  return [`${problem}; if spaces do not separate them, give delimiter`, give("delimiter")];
}

function commentCouldBeRow(comment: Line, layout: Layout): boolean {
  const isAboveHeader = comment.line < layout.headerLine;
  if (isTag(comment.cells[0])) {
    // Right above rows of numbers, it is as likely their header.
    const isAmongRows = isAboveHeader || comment.line >= layout.firstLine;
    return couldBeRow(comment, layout, layout.hasLabels || isAmongRows ? 2 : 1);
  }
  // Between spaces, a marker that stands alone is the usual way to begin a comment.
  if (isAboveHeader || (layout.delimiter === SPACES && !layout.hasLabels)) return false;
  return couldBeRow(comment, layout, layout.hasLabels ? 2 : 1);
}

/** Decides the lines that the scanner finds odd, and keeps the first doubt of each kind. */
class OddLines {
  numComments = 0;
  readonly doubts: Partial<Record<"short" | "row" | "comment", Advice>> = {};

  constructor(
    private readonly input: Input,
    private readonly layout: Layout,
    private readonly options: TableOptions,
  ) {}

  isRow(line: Line): boolean {
    const { layout } = this;
    if (line.line === layout.headerLine || layout.titles.some((title) => title.line === line.line)) return false;
    if (line.isMarked) return this.#isMarkedRow(line);
    if (line.line < layout.firstLine) return false;
    const fault = faultOf(line, layout, this.options);
    if (fault) throw badFile(this.input, ...fault);
    if (line.cells.length < layout.width && !this.doubts.short) {
      const problem = `${hasWidth(line, layout)} where others have ${layout.width}, so its last values are NaN`;
      const advice = 'if each line is a node and its neighbours, give format: "adjlist"';
      this.doubts.short = [`${problem}; ${advice}`, give("format", "adjlist")];
    }
    return true;
  }

  #isMarkedRow(line: Line): boolean {
    const { layout, doubts } = this;
    const [first] = line.cells;
    const tags = isTag(first) && line.line >= layout.firstLine && fits(line, layout) && layout.tags[first[0]];
    if (tags === "probably") {
      const advice = "if it is, delete it, or else quote its first cell";
      doubts.row ??= [`line ${line.line} is read as a row, but ${quote(line)} could be a comment; ${advice}`];
    }
    if (tags) return true;
    this.numComments++;
    if (commentCouldBeRow(line, layout)) doubts.comment ??= [commentOrRow(line)];
    return false;
  }
}

function describe(layout: Layout, numRows: number, numComments: number): string {
  const { delimiter, quoting, names, headerLine, decimal, titles, counts } = layout;
  return [
    `${plural(numRows, "row")} of text separated by ${DELIMITER_NAMES[delimiter] ?? show(delimiter)}`,
    names ? `with a header on line ${headerLine}` : "with no header",
    ...(quoting && quoting !== "double" ? [`with the quoting ${show(quoting)}`] : []),
    ...(decimal === "," ? ["with decimal commas"] : []),
    ...(counts ? [`skipping the count ${quote(counts)} on line ${counts.line}`] : []),
    ...titles.map((title) => `skipping the title ${quote(title)} on line ${title.line}`),
    ...(numComments > 0 ? [`skipping ${plural(numComments, "comment")}`] : []),
  ].join(", ");
}

export async function openTable(call: Call, input: Input, options: TableOptions, hints: Hints): Promise<Table> {
  const text = await openText(input);
  const layout = findLayout(text, options, hints);
  const forEachBatch: Table["forEachBatch"] = async (onRows, keepsEmpty, bypass) => {
    const scanner = new Scanner(call, input, layout, layout);
    const rows = new Rows(scanner, layout);
    const odd = new OddLines(input, layout, options);
    let numRows = 0;
    const onBatch = (): void => {
      scanner.sift((line) =>
        line.filled > 0 ? odd.isRow(line) : line.line >= layout.firstLine && keepsEmpty?.(line) === true,
      );
      numRows += scanner.count;
      if (scanner.count > 0) onRows(rows);
    };
    const feed = bypass?.(rows, (count) => (numRows += count));
    await text.scanWith(scanner, onBatch, feed);
    input.note(describe(layout, numRows, odd.numComments));
    for (const doubt of [...layout.doubts, ...Object.values(odd.doubts), ...rows.doubts.values()])
      if (doubt) input.warn(...doubt);
    return numRows;
  };
  return { ...layout, forEachBatch };
}
