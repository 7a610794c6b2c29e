// Feeds UTF-8 to the kernels' scanner, and reads the batch of rows that it has found.
import { INT32_MAX } from "../../check/values.js";
import * as records from "../../engine/boundary.js";
import type { Call } from "../../engine/call.js";
import { ABSENT, type Address } from "../../engine/records.js";
import { give, HopkitError } from "../../errors.js";
import type { LabelBytes } from "../../graph/labels.js";
import { graphKernels, ioKernels } from "../../kernels.js";
import { type Advice, badFile } from "../errors.js";
import { SCANNED_AT_ONCE } from "./plain-rows.js";

/** In characters, for a line or for a row whose quotes span several. */
export const LONGEST_ROW = 2 ** 20;
/** The delimiter that stands for any run of spaces and tabs. */
export const SPACES = " ";
export const ROWS_PER_BATCH = 2048;
/** An unfinished row is scanned again with the next bytes, so few bytes wait for more. */
const FEWEST_NEW_BYTES = 2 ** 16;
/** A row that starts with one of these is bad data, not a comment. */
const SPREADSHEET_ERROR = /^#(N\/A\b|NAME\?|(DIV\/0|NULL|NUM|REF|VALUE|SPILL)!)/;

const NO_BREAK = /[\u00a0\u2007\u202f]/g;

export const QUOTINGS = ["double", "backslash", "none", "postgres"] as const;
export type Quoting = (typeof QUOTINGS)[number];

export function ifQuotesAreText(problem: string): Advice {
  const advice = 'if quotes are plain text, give quoting: "none" or "postgres"';
  return [`${problem}; ${advice}`, give("quoting", "none"), give("quoting", "postgres")];
}

/** How text is cut into cells. */
export interface Dialect {
  delimiter: string;
  quoting?: Quoting | undefined;
  /** As in a database's table, which has no comments and may have empty rows. */
  keepsEveryRow?: boolean | undefined;
  /** Python's tuples and dictionaries are one cell each, as networkx writes. */
  groupsBrackets?: boolean;
}

/** A row that has been looked at in full. */
export interface Line {
  line: number;
  cells: string[];
  /** The cells up to the last that is not empty. */
  filled: number;
  /** It starts as a comment does. */
  isMarked: boolean;
  startsQuoted: boolean;
  hasStrayQuote: boolean;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const strictDecoder = new TextDecoder("utf-8", { fatal: true });

function isUtf8(bytes: Uint8Array): boolean {
  try {
    strictDecoder.decode(bytes);
    return true;
  } catch {
    return false;
  }
}

export class Scanner {
  /** The rows in the batch. */
  count = 0;
  readonly #address: Address<"Scanner">;
  readonly #cells: Address<"LabelBatch">;
  readonly #dropped: Address<Int32Array>;
  #state: records.Scanner;
  #text: Address<Uint8Array> = ABSENT;
  #bounds: Address<Int32Array> = ABSENT;
  #capacity = 0;
  #length = 0;
  #scanned = 0;
  /** The batch as a string, from `begin` on, if it is ASCII. Slicing that is quicker than decoding each cell. */
  #decoded: { begin: number; ascii: string | undefined } | undefined;
  #isUtf8: boolean | undefined;

  /** A row is odd if it is before `firstLine`, starts as a comment does, spans lines, or has another width than any given. */
  constructor(
    readonly call: Call,
    readonly input: { name: string },
    { delimiter, quoting = "double", keepsEveryRow = false, groupsBrackets = false }: Dialect,
    { firstLine, width }: { firstLine: number; width?: number },
  ) {
    const bytes = new TextEncoder().encode(delimiter);
    const dialect = call.write(records.Dialect, {
      delimiter: call.copyIn(bytes),
      delimiterLength: bytes.length,
      hasQuotes: quoting !== "none",
      escapesWithBackslash: quoting === "backslash",
      isCopyText: quoting === "postgres",
      keepsEveryRow,
      groupsBrackets,
      firstLine,
      fewestCells: width ?? 0,
      mostCells: width ?? INT32_MAX,
      mostBytes: LONGEST_ROW,
    });
    this.#address = call.kernels(ioKernels).createScanner(dialect, ROWS_PER_BATCH);
    this.#cells = call.kernels(graphKernels).createLabelBatch(ROWS_PER_BATCH);
    this.#dropped = call.allocate(Int32Array, ROWS_PER_BATCH);
    this.#state = call.read(records.Scanner, this.#address);
  }

  get nextLine(): number {
    return this.#state.nextLine;
  }

  /** The bytes that it holds of a row that has not ended yet. */
  get numUnfinished(): number {
    return this.#length;
  }

  /** Passes over lines that were scanned elsewhere, from its unfinished row up to another. */
  skip(numLines: number, unfinished: Uint8Array): void {
    const at = (this.#address >>> 0) + records.Scanner.fields.nextLine[0];
    this.call.memory.data.setInt32(at, this.nextLine + numLines, true);
    this.#readState();
    this.#length = 0;
    this.#append(unfinished);
    this.#scanned = this.#length;
  }

  /** Calls `onBatch` for the whole rows so far. `ending` says whether these bytes are the last of a whole text. */
  scan(bytes: Uint8Array, ending: "more" | "cut" | "whole", onBatch: () => void): void {
    const { call } = this;
    this.#append(bytes);
    if (ending === "whole" && (this.#bytes(0, this.#length).at(-1) ?? 10) !== 10) this.#append(Uint8Array.of(10));
    if (ending === "more" && this.#length - this.#scanned < FEWEST_NEW_BYTES) return;
    call.kernels(ioKernels).feedScanner(this.#address, this.#text, this.#length, this.#bounds);
    while (this.#scanBatch()) onBatch();

    const { at, nextLine } = this.#state;
    this.#checkLength(nextLine, at, this.#length);
    if (ending === "whole" && at < this.#length)
      throw badFile(this.input, ...ifQuotesAreText(`line ${nextLine} opens a quote that is never closed`));
    this.#bytes(0, this.#length).copyWithin(0, at);
    this.#scanned = this.#length -= at;
  }

  /** Hands `keeps` each odd row, and takes those that it does not keep out of the batch. */
  sift(keeps: (line: Line) => boolean): void {
    const dropped = this.call.copyList(Int32Array, this.#state.oddRows).filter((row) => !keeps(this.lineAt(row)));
    if (dropped.length === 0) return;
    this.call.copyTo(this.#dropped, dropped);
    this.call.kernels(ioKernels).dropRows(this.#address, this.#dropped, dropped.length);
    this.#readState();
  }

  lineAt(row: number): Line {
    const found = this.call.read(records.Row, (this.#state.rows + row * records.Row.bytes) as Address<"Row">);
    const { line, numCells, numFilled, startsQuoted, hasStrayQuote } = found;
    this.#checkLength(line, found.begin, found.end);
    if (found.hasOpenQuote)
      throw badFile(this.input, ...ifQuotesAreText(`line ${line} opens a quote that it does not close`));
    const cells = Array.from({ length: numCells }, (_, column) => this.cell(row, column));
    const isMarked = found.isMarked && !SPREADSHEET_ERROR.test(cells[0]);
    return { line, cells, filled: numFilled, isMarked, startsQuoted, hasStrayQuote };
  }

  /** One of the numbers that the kernels keep for a row. */
  field(row: number, name: "line" | "begin" | "end" | "firstCell" | "numCells" | "numFilled"): number {
    const at = (this.#state.rows >>> 0) + row * records.Row.bytes + records.Row.fields[name][0];
    return this.call.memory.data.getInt32(at, true);
  }

  cell(row: number, column: number): string {
    const [begin, end] = this.#boundsOf(row, column);
    const { begin: offset, ascii } = this.#decode();
    return ascii?.slice(begin - offset, end - offset) ?? decoder.decode(this.#bytes(begin, end));
  }

  /** A cell of each row. Valid until the next call of this. */
  column(column: number): LabelBytes {
    this.call.kernels(ioKernels).takeColumn(this.#address, column, this.#cells);
    return { batch: this.#cells, text: this.#text, count: this.count };
  }

  /** The same for any cells, of which there may be as many as a batch has rows. */
  cellsAt(rows: readonly number[], columns: readonly number[]): LabelBytes {
    const [begins, ends] = this.#selected(rows.length);
    for (const [i, row] of rows.entries()) [begins[i], ends[i]] = this.#boundsOf(row, columns[i]);
    return { batch: this.#cells, text: this.#text, count: rows.length };
  }

  /** The first of the cells last asked for that is not valid UTF-8, or -1. */
  findUndecodable(count: number): number {
    const [begin, end] = this.#span();
    this.#isUtf8 ??=
      this.call.kernels(ioKernels).isAscii(this.#text, begin, end) === 1 || isUtf8(this.#bytes(begin, end));
    if (this.#isUtf8) return -1;
    const [begins, ends] = this.#selected(count);
    return begins.findIndex((cellBegin, i) => !isUtf8(this.#bytes(cellBegin, ends[i])));
  }

  /** Turns no-break spaces into plain ones in the cells last asked for, which must be valid. */
  plainSpaces(count: number, placeOf: (index: number) => [row: number, column: number]): void {
    const [begin, end] = this.#span();
    if (this.call.kernels(ioKernels).isAscii(this.#text, begin, end)) return;
    if (decoder.decode(this.#bytes(begin, end)).search(NO_BREAK) < 0) return;
    const [begins, ends] = this.#selected(count);
    for (let i = 0; i < count; i++) {
      const [row, column] = placeOf(i);
      const text = this.cell(row, column);
      if (text.search(NO_BREAK) < 0) continue;
      const bytes = this.#bytes(begins[i], ends[i]).fill(32);
      ends[i] = begins[i] + new TextEncoder().encodeInto(text.replace(NO_BREAK, " "), bytes).written;
      this.call.memory.data.setInt32(this.#state.ends + 4 * (this.field(row, "firstCell") + column), ends[i], true);
    }
  }

  #selected(count: number): Int32Array[] {
    const { begins, ends } = this.call.read(records.LabelBatch, this.#cells);
    return [begins, ends].map((bounds) => this.call.view(Int32Array, bounds, count));
  }

  #scanBatch(): boolean {
    this.call.kernels(ioKernels).scanRows(this.#address);
    this.#readState();
    return this.count > 0;
  }

  #readState(): void {
    this.#state = this.call.read(records.Scanner, this.#address);
    this.#decoded = this.#isUtf8 = undefined;
    this.count = this.#state.numRows;
  }

  #span(): [begin: number, end: number] {
    return [this.field(0, "begin"), this.field(this.count - 1, "end")];
  }

  #decode(): { begin: number; ascii: string | undefined } {
    if (!this.#decoded) {
      const [begin, end] = this.#span();
      const isAscii = this.call.kernels(ioKernels).isAscii(this.#text, begin, end);
      this.#decoded = { begin, ascii: isAscii ? decoder.decode(this.#bytes(begin, end)) : undefined };
    }
    return this.#decoded;
  }

  #boundsOf(row: number, column: number): [begin: number, end: number] {
    if (column >= this.field(row, "numCells")) return [0, 0];
    const { data } = this.call.memory;
    const offset = Int32Array.BYTES_PER_ELEMENT * (this.field(row, "firstCell") + column);
    return [data.getInt32(this.#state.begins + offset, true), data.getInt32(this.#state.ends + offset, true)];
  }

  #bytes(begin: number, end: number): Uint8Array {
    return this.call.view(Uint8Array, (this.#text + begin) as Address, end - begin);
  }

  #checkLength(line: number, begin: number, end: number): void {
    if (end - begin <= LONGEST_ROW || decoder.decode(this.#bytes(begin, end)).length <= LONGEST_ROW) return;
    const limit = `is longer than ${LONGEST_ROW} characters, which is the limit (is a quote left open?)`;
    throw new HopkitError("TOO_LARGE", `${this.input.name}: line ${line} ${limit}`);
  }

  #append(bytes: Uint8Array): void {
    const { call } = this;
    const length = this.#length + bytes.length;
    if (length + SCANNED_AT_ONCE > this.#capacity) {
      this.#capacity = 2 * length + SCANNED_AT_ONCE;
      const text = call.allocate(Uint8Array, this.#capacity);
      if (this.#length > 0) call.copyTo(text, this.#bytes(0, this.#length));
      for (const old of [this.#text, this.#bounds]) call.release(old);
      this.#text = text;
      this.#bounds = call.allocate(Int32Array, 2 * this.#capacity);
    }
    call.copyTo((this.#text + this.#length) as Address, bytes);
    this.#length = length;
  }
}
