// The one way in to delimited text.
import { checkChoice, checkFlag } from "../../check/values.js";
import { badValue, plural, show } from "../../errors.js";
import { decoderFor } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { findDelimiter, findLayout, type Hints, isTag, sampleRows, valueColumns } from "./layout.js";
import { Row } from "./row.js";
import { LONGEST_ROW, Scanner, SPACES } from "./scanner.js";
import { type Decimal, findConventions } from "./values.js";

export type { Row };

/** Each is worked out from the file when it is left out. */
export interface TableOptions {
  /** One character. A space stands for any run of spaces and tabs. */
  delimiter?: string | undefined;
  header?: boolean | undefined;
  decimal?: Decimal | undefined;
}

export interface Table {
  /** The header's cells, if there is one. */
  readonly names: readonly string[] | undefined;
  /** Rows of data come after this line. */
  readonly headerLine: number;
  /** 0 if the file has nothing but comments and blank lines. */
  readonly width: number;
  /** The first rows of data. */
  readonly sample: readonly (readonly string[])[];
  /** The columns that hold numbers or dates, going by the sample. */
  readonly valueColumns: readonly number[];
  /** The lines passed over above the data. With a `minWidth` above 2, a count of rows, as PTS has, is one. */
  readonly titles: readonly { line: number; cells: readonly string[] }[];
  /** Undefined if the file leaves it in doubt. */
  readonly decimal: Decimal | undefined;
  /** How the file is read, in words. */
  readonly description: string;
  /** Streams the rows of data, once. A row of another width than the table's is an error. */
  forEachRow(onRow: (row: Row) => void): Promise<void>;
}

const DELIMITER_NAMES: Record<string, string> = { "\t": "tabs", " ": "spaces", ",": "commas", ";": "semicolons" };
const SAMPLE_LENGTH = 2 ** 15;

export function checkTableOptions(options: Partial<Record<keyof TableOptions, unknown>>): TableOptions {
  const { header, decimal } = options;
  const delimiter = options.delimiter === "\\t" ? "\t" : options.delimiter;
  if (delimiter !== undefined && (typeof delimiter !== "string" || !/^[^"\r\n]$/.test(delimiter))) {
    throw badValue("delimiter", delimiter, "must be one character, other than a quote or a line end");
  }
  return {
    delimiter,
    header: header === undefined ? undefined : checkFlag(header, "header"),
    decimal: decimal === undefined ? undefined : checkChoice<Decimal>(decimal, "decimal", [".", ","]),
  };
}

export async function* readText(input: Input): AsyncGenerator<string, void> {
  const decoder = decoderFor(input);
  for await (const chunk of input.chunks()) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** Reads until there are enough rows to judge by, however long they or the comments above them are. */
async function readOpening(
  texts: AsyncIterator<string, void>,
): Promise<{ text: string; length: number; isWhole: boolean }> {
  let text = "";
  for (let length = SAMPLE_LENGTH; ; length *= 2) {
    while (text.length <= length) {
      const { done, value } = await texts.next();
      if (done) return { text, length, isWhole: true };
      text += value;
    }
    const rows = text.slice(0, length).match(/^[^#%/\r\n]/gm)?.length ?? 0;
    if (rows > 50 || length > LONGEST_ROW) return { text, length, isWhole: false };
  }
}

export async function openTable(input: Input, options: TableOptions, hints: Hints): Promise<Table> {
  const texts = readText(input);
  const { text, length, isWhole } = await readOpening(texts);
  const opening = text.slice(0, length);
  if (opening.includes("\0"))
    throw badFile(input, "it is not UTF-8 or UTF-16 text, nor in another format that is known");
  const delimiter = options.delimiter ?? findDelimiter(input, opening, isWhole, hints);
  const layout = findLayout(input, sampleRows(input, opening, isWhole, delimiter), delimiter, options.header, hints);
  const { names, width, titles, headerLine, hasTags } = layout;
  const sample = layout.rows.map((row) => row.cells);
  const values = valueColumns(sample, width);

  const cells = sample.flatMap((row) => values.map((column) => row[column] ?? ""));
  const conventions = findConventions(cells);
  // Semicolons suggest a country where 1.234 may be a thousand and more, and a comma in a number is always in doubt.
  const isInDoubt = delimiter === ";" || cells.some((cell) => cell.includes(","));
  conventions.decimal = options.decimal ?? conventions.decimal ?? (isInDoubt ? undefined : ".");

  const description = [
    `text separated by ${DELIMITER_NAMES[delimiter] ?? show(delimiter)}`,
    names ? "with a header" : "with no header",
    ...(conventions.decimal === "," ? ["with decimal commas"] : []),
    ...titles.map(({ line, cells }) => `skipping the title ${show(cells.join(" ").trim())} on line ${line}`),
  ].join(", ");

  async function forEachRow(onRow: (row: Row) => void): Promise<void> {
    const scanner = new Scanner(input, delimiter);
    const row = new Row(input, scanner, conventions, names);
    const visit = (): void => {
      if (scanner.line <= headerLine) return;
      const fits = scanner.count >= width && scanner.filled <= width;
      if (scanner.isMarked && !(hasTags && fits && isTag(scanner.cell(0)))) return;
      if (!fits) {
        const found = `${plural(scanner.count, "column")} (${show(scanner.cells().join(delimiter))})`;
        const advice = delimiter === SPACES ? "; if spaces do not separate them, give delimiter (--delimiter)" : "";
        throw badFile(input, `line ${scanner.line} has ${found}, but the table has ${width}${advice}`);
      }
      onRow(row);
    };
    scanner.scan(text, false, visit);
    for await (const more of texts) scanner.scan(more, false, visit);
    scanner.scan("", true, visit);
  }
  return {
    names,
    headerLine,
    width,
    sample,
    valueColumns: values,
    titles,
    decimal: conventions.decimal,
    description,
    forEachRow,
  };
}
