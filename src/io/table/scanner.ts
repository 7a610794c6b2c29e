// Splits text into rows and cells. It marks where cells lie instead of making strings of them, and counts lines,
// which CSV libraries do not.
import { HopkitError } from "../../index.js";
import { badFile } from "../errors.js";

/** In characters, for a line or for a row whose quotes span several. */
export const LONGEST_ROW = 2 ** 20;
/** The delimiter that stands for any run of spaces and tabs. */
export const SPACES = " ";

const [TAB, LF, CR, SPACE, QUOTE, HASH, PERCENT, SLASH] = [...'\t\n\r "#%/'].map((sign) => sign.charCodeAt(0));
const INCOMPLETE = -1;
/** A row that starts with one of these is bad data, not a comment. */
const SPREADSHEET_ERROR = /^#(N\/A\b|NAME\?|(DIV\/0|NULL|NUM|REF|VALUE|SPILL)!)/;

/** Holds the row that was scanned last. */
export class Scanner {
  text = "";
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  count = 0;
  /** The cells up to the last that is not empty, so 0 for a blank row. */
  filled = 0;
  /** Whether the row begins with "#", "%" or "//". */
  isMarked = false;
  line = 0;
  #nextLine = 1;
  #rest = "";
  readonly #delimiter: number;

  constructor(
    private readonly input: { name: string },
    delimiter: string,
  ) {
    this.#delimiter = delimiter.charCodeAt(0);
  }

  /** Calls `onRow` for each row that is not blank. An unfinished row waits for the next text. */
  scan(more: string, isLast: boolean, onRow: () => void): void {
    // Joined, since the engine reads a string made with + more slowly.
    const text = [this.#rest, more, isLast ? "\n\n" : ""].join("");
    this.text = text;
    let at = 0;
    while (at < text.length) {
      const end = this.#scanPlainRow(text, at) || this.#scanRow(text, at);
      if ((end === INCOMPLETE ? text.length : end) - at > LONGEST_ROW) {
        const limit = `is longer than ${LONGEST_ROW} characters, which is the limit (is a quote left open?)`;
        throw new HopkitError("TOO_LARGE", `${this.input.name}: line ${this.line} ${limit}`);
      }
      if (end === INCOMPLETE) break;
      if (this.filled > 0) onRow();
      at = end;
    }
    this.#rest = text.slice(at);
    if (isLast && this.#rest) throw badFile(this.input, `line ${this.line} opens a quote that is never closed`);
  }

  cell(column: number): string {
    if (column >= this.count) return "";
    const cell = this.text.slice(this.starts[column], this.ends[column]);
    return this.text.charCodeAt(this.starts[column] - 1) === QUOTE ? cell.replaceAll('""', '"') : cell.trim();
  }

  cells(): string[] {
    return Array.from({ length: this.count }, (_, column) => this.cell(column));
  }

  /** The quick way through a row with no quote, comment, padding or empty cell. Gives 0 for any other row. */
  #scanPlainRow(text: string, from: number): number {
    const { starts, ends } = this;
    const delimiter = this.#delimiter;
    const last = text.length - 1;
    let start = from;
    let count = 0;
    for (let at = from; at < last; at++) {
      const code = text.charCodeAt(at);
      if (code > PERCENT && code !== delimiter) continue;
      if (at === start || (code !== delimiter && code !== LF && code !== CR)) return 0;
      starts[count] = start;
      ends[count++] = at;
      start = at + 1;
      if (code === delimiter) continue;
      if (text.charCodeAt(from) === SLASH) return 0;
      this.count = this.filled = count;
      this.isMarked = false;
      this.line = this.#nextLine++;
      return code === CR && text.charCodeAt(start) === LF ? start + 1 : start;
    }
    return 0;
  }

  /** Gives where the next row begins. */
  #scanRow(text: string, from: number): number {
    const { starts, ends } = this;
    const delimiter = this.#delimiter;
    const other = delimiter === SPACE ? TAB : delimiter;
    const padding = delimiter === TAB ? SPACE : TAB;
    const length = text.length;
    let at = from;
    let count = 0;
    let filled = 0;
    let lines = 1;
    let code = 0;
    this.line = this.#nextLine;
    do {
      while (at < length && (text.charCodeAt(at) === SPACE || text.charCodeAt(at) === padding)) at++;
      if (at + 1 >= length && text.charCodeAt(at) !== LF) return INCOMPLETE;
      code = text.charCodeAt(at);
      if (count === 0) {
        this.isMarked = code === HASH || code === PERCENT || (code === SLASH && text.charCodeAt(at + 1) === SLASH);
        if (code === HASH && SPREADSHEET_ERROR.test(text.slice(at, at + 9))) this.isMarked = false;
      }
      const isRemark = code === HASH && delimiter === SPACE && !this.isMarked && text.charCodeAt(at + 1) === SPACE;
      const close = code === QUOTE && !this.isMarked ? closingQuote(text, at) : 0;
      if (close === INCOMPLETE) return INCOMPLETE;
      let start = at;
      if (close > 0) {
        for (; at < close; at++) if (text.charCodeAt(at) === LF) lines++;
      }
      for (; at < length; at++) {
        code = text.charCodeAt(at);
        if (code === LF || code === CR || ((code === delimiter || code === other) && !isRemark)) break;
      }
      if (at === length) return INCOMPLETE;
      let end = isRemark ? start : at;
      while (end > start && (text.charCodeAt(end - 1) === SPACE || text.charCodeAt(end - 1) === TAB)) end--;
      if (close > 0 && end === close + 1) [start, end] = [start + 1, close];
      else if (close > 0 && lines > 1)
        throw badFile(this.input, `line ${this.line} opens a quote that it does not close`);
      starts[count] = start;
      ends[count++] = end;
      if (end > start) filled = count;
      at++;
    } while (code !== LF && code !== CR);
    if (code === CR && at === length) return INCOMPLETE;
    this.count = delimiter === SPACE ? filled : count;
    this.filled = filled;
    this.#nextLine += lines;
    return code === CR && text.charCodeAt(at) === LF ? at + 1 : at;
  }
}

function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}
