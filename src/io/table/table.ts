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
import { IF_QUOTES_ARE_TEXT, type Line, NO_QUOTES, QUOTINGS, Scanner, SPACES } from "./scanner.js";
import { openText } from "./text.js";
import type { Decimal } from "./values.js";

export type { TableOptions };

export interface Table extends Layout {
  /** Streams the rows of data, once, and then reports how they were read. Gives their number. */
  forEachBatch(onRows: (rows: Rows) => void, keepsEmpty?: (line: Line) => boolean): Promise<number>;
}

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

/** Decides the lines that the scanner finds odd, and keeps the first doubt of each kind. */
class OddLines {
  numComments = 0;
  readonly doubts = new Map<string, Advice>();
  readonly #above: Set<number>;

  constructor(
    private readonly input: Input,
    private readonly layout: Layout,
    private readonly options: TableOptions,
  ) {
    this.#above = new Set([layout.headerLine, ...layout.titles.map(({ line }) => line)]);
  }

  isRow(line: Line): boolean {
    const { layout } = this;
    if (this.#above.has(line.line)) return false;
    if (line.isMarked) return this.#isMarkedRow(line);
    if (line.line < layout.firstLine) return false;
    if (
      layout.quoting !== "backslash" &&
      line.hasStrayQuote &&
      line.cells.some((cell) => cell.startsWith('"') && cell.includes('\\"'))
    )
      throw badFile(
        this.input,
        `line ${line.line} escapes a quote with a backslash, but the first rows do not; give quoting: "backslash"`,
        give("quoting", "backslash"),
      );
    if (!this.options.quoting) this.#refuseSwallowedRows(line);
    const found = `line ${line.line} has ${plural(line.cells.length, "column")} (${quote(line, layout.delimiter)})`;
    if (!fits(line, layout)) {
      const advice = layout.delimiter === SPACES ? "; if spaces do not separate them, give delimiter" : "";
      throw badFile(
        this.input,
        `${found}, but the table has ${layout.width}${advice}`,
        ...(advice ? [give("delimiter")] : []),
      );
    }
    if (line.cells.length < layout.width) {
      const advice = 'if each line is a node and its neighbours, give format: "adjlist"';
      this.#doubt(
        "short",
        `${found} where others have ${layout.width}, so its last values are NaN; ${advice}`,
        give("format", "adjlist"),
      );
    }
    return true;
  }

  /** Between commas, semicolons or spaces, quotes are the rule. Between tabs they are as often plain text. */
  #refuseSwallowedRows({ line, cells }: Line): void {
    const { delimiter, width } = this.layout;
    if (width < 2 || [",", ";", SPACES].includes(delimiter)) return;
    const lines = cells.join(delimiter).split("\n");
    if (lines.length < 2 || lines.some((text) => text.split(delimiter).length !== width)) return;
    const problem = `a quote joins lines ${line} to ${line + lines.length - 1}, but each could be a row`;
    throw badFile(
      this.input,
      `${problem}; ${IF_QUOTES_ARE_TEXT}, or else "double"`,
      ...NO_QUOTES,
      give("quoting", "double"),
    );
  }

  #isMarkedRow(line: Line): boolean {
    const { layout } = this;
    const [first] = line.cells;
    const isBelow = line.line >= layout.firstLine;
    const tags = isTag(first) && isBelow && fits(line, layout) ? layout.tags[first[0]] : undefined;
    if (tags === "probably")
      this.#doubt(
        "row",
        `line ${line.line} is read as a row, but ${quote(line)} could be a comment; if it is, delete it, or else quote its first cell`,
      );
    if (tags) return true;

    this.numComments++;
    if (this.#couldBeRow(line))
      this.#doubt(
        "comment",
        `line ${line.line} is skipped as a comment, but ${quote(line)} could be a row; if it is, quote its first cell`,
      );
    return false;
  }

  #couldBeRow(comment: Line): boolean {
    const { layout } = this;
    const [first] = comment.cells;
    const isAboveHeader = comment.line < layout.headerLine;
    if (isTag(first)) {
      // Right above rows of numbers, it is as likely their header.
      const isAmongRows = isAboveHeader || comment.line >= layout.firstLine;
      return couldBeRow(comment, layout, layout.hasLabels || isAmongRows ? 2 : 1);
    }
    // Between spaces, a marker that stands alone is the usual way to begin a comment.
    if (isAboveHeader || (layout.delimiter === SPACES && !layout.hasLabels)) return false;
    return couldBeRow(comment, layout, layout.hasLabels ? 2 : 1);
  }

  #doubt(kind: string, ...doubt: Advice): void {
    if (!this.doubts.has(kind)) this.doubts.set(kind, doubt);
  }
}

function describe(
  { delimiter, quoting, names, headerLine, decimal, titles, counts }: Layout,
  numRows: number,
  numComments: number,
): string {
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
  async function forEachBatch(onRows: (rows: Rows) => void, keepsEmpty?: (line: Line) => boolean): Promise<number> {
    const scanner = new Scanner(call, input, layout, layout);
    const rows = new Rows(scanner, layout);
    const odd = new OddLines(input, layout, options);
    let numRows = 0;
    await text.scanWith(scanner, () => {
      scanner.sift((line) =>
        line.filled > 0 ? odd.isRow(line) : line.line >= layout.firstLine && keepsEmpty?.(line) === true,
      );
      numRows += scanner.count;
      if (scanner.count > 0) onRows(rows);
    });
    input.note(describe(layout, numRows, odd.numComments));
    for (const doubt of [...layout.doubts, ...odd.doubts.values(), ...rows.doubts.values()])
      if (doubt) input.warn(...doubt);
    return numRows;
  }
  return { ...layout, forEachBatch };
}
