// Finds the bounds of one cell that needs care: it may be quoted, escaped, padded, in brackets or a comment.
import { List, list } from "../engine/list";
import { Ids, record, Slice } from "../engine/slice";
import {
  BACKSLASH,
  CR,
  DOT,
  findByte,
  HASH,
  isWhiteSpace,
  LEFT_BRACE,
  LEFT_PARENTHESIS,
  LF,
  PERCENT,
  QUOTE,
  RIGHT_PARENTHESIS,
  SLASH,
  SPACE,
  TAB,
} from "./bytes";
import { unescapeCopyText, unescapeQuoted } from "./escapes";
import { Dialect, Row } from "./rows";

/** What `scan` gives in place of a position when the text ends within quotes. */
const CUT_SHORT: i32 = -1;

@unmanaged
export class CellScanner {
  /** The line ends within the row's cells so far. */
  quotedLines: i32;
  private escapedCells: List<i32>;
  private dialect: Dialect;
  private text: Slice<u8>;
  private end: i32;
  private begins: Ids;
  private ends: Ids;

  static create(dialect: Dialect): CellScanner {
    const scanner = record<CellScanner>();
    scanner.dialect = dialect;
    scanner.escapedCells = list<i32>();
    return scanner;
  }

  feed(text: Slice<u8>, end: i32, begins: Ids, ends: Ids): void {
    this.text = text;
    this.end = end;
    this.begins = begins;
    this.ends = ends;
  }

  @inline startRow(): void {
    this.escapedCells.length = 0;
    this.quotedLines = 0;
  }

  /** Notes a cell's bounds, and returns where the delimiter or line end after it is. */
  scan(row: Row, cell: i32, at: i32, isSpaces: bool): i32 {
    if (this.dialect.isCopyText) return this.scanCopyCell(cell, at);
    const text = this.text;
    const hasComments = !this.dialect.keepsEveryRow;
    while ((text[at] === SPACE || text[at] === TAB) && (isSpaces || !this.isDelimiterAt(at))) at++;
    const first = text[at];
    if (cell === row.firstCell) {
      row.isMarked =
        hasComments && (first === HASH || first === PERCENT || (first === SLASH && text[at + 1] === SLASH));
      row.startsQuoted = first === QUOTE;
    } else if (isSpaces && hasComments && !row.isMarked && first === HASH && text[at + 1] === SPACE) {
      // A remark after a row.
      this.setBounds(cell, at, at);
      return findByte(text, at, LF, LF);
    }
    if (first === QUOTE && this.dialect.hasQuotes) return this.scanQuotedCell(row, cell, at, isSpaces);

    let from = at;
    if (this.dialect.groupsBrackets && first === LEFT_BRACE) from = findByte(text, at, LF, LF);
    if (this.dialect.groupsBrackets && first === LEFT_PARENTHESIS) from = this.closingParenthesis(at);
    const stop = this.findStop(from, isSpaces);
    this.setTrimmedBounds(cell, at, stop);
    return stop;
  }

  private scanCopyCell(cell: i32, begin: i32): i32 {
    const text = this.text;
    const delimiter = this.dialect.delimiter[0];
    let hasEscapes = false;
    let stop = findByte(text, begin, delimiter, BACKSLASH);
    for (; ; stop = findByte(text, stop + 1, delimiter, BACKSLASH)) {
      if (text[stop] === BACKSLASH) {
        if (++stop + 1 >= this.end) return CUT_SHORT;
        hasEscapes = true;
        this.quotedLines += i32(text[stop] === LF);
      } else if (text[stop] !== delimiter || this.isDelimiterAt(stop)) break;
    }
    // pg_dump ends a table with the line \. which is no row.
    const isEnd = stop - begin === 2 && text[begin] === BACKSLASH && text[begin + 1] === DOT;
    this.setBounds(cell, begin, isEnd ? begin : stop);
    if (hasEscapes) this.escapedCells.push(cell);
    return stop;
  }

  private scanQuotedCell(row: Row, cell: i32, open: i32, isSpaces: bool): i32 {
    const text = this.text;
    const escaper = this.dialect.escapesWithBackslash ? BACKSLASH : QUOTE;
    let numLines = 0;
    let hasEscapes = false;
    let close = findByte(text, open + 1, QUOTE, escaper);
    for (; ; close = findByte(text, close + 1, QUOTE, escaper)) {
      if (close + 1 >= this.end && !(row.isMarked && close < this.end)) return CUT_SHORT;
      const byte = text[close];
      if (byte === escaper && (text[close + 1] === QUOTE || text[close + 1] === escaper)) {
        hasEscapes = true;
        close++;
      } else if (byte === QUOTE) {
        break;
      } else if (byte !== BACKSLASH) {
        // A comment's quote need not close.
        if (row.isMarked) return this.scanStrayCell(cell, open, open, isSpaces);
        numLines += i32(byte === LF);
      }
    }

    const stop = this.findStop(close + 1, isSpaces);
    this.setTrimmedBounds(cell, close + 1, stop);
    if (this.ends[cell] > this.begins[cell]) {
      row.hasStrayQuote = true;
      if (numLines > 0) row.hasOpenQuote = true;
      return this.scanStrayCell(cell, open, close, isSpaces);
    }
    this.setBounds(cell, open + 1, close);
    if (hasEscapes) this.escapedCells.push(cell);
    this.quotedLines += numLines;
    return stop;
  }

  private scanStrayCell(cell: i32, begin: i32, from: i32, isSpaces: bool): i32 {
    const stop = this.findStop(from, isSpaces);
    this.setTrimmedBounds(cell, begin, stop);
    return stop;
  }

  /** Where the parenthesis at `at` closes, or the end of the line if it does not. */
  private closingParenthesis(at: i32): i32 {
    for (let depth = 1; depth > 0 && this.text[at] !== LF && this.text[at] !== CR; ) {
      at = findByte(this.text, at + 1, LEFT_PARENTHESIS, RIGHT_PARENTHESIS);
      depth += this.text[at] === LEFT_PARENTHESIS ? 1 : -1;
    }
    return at;
  }

  private findStop(at: i32, isSpaces: bool): i32 {
    const delimiter = this.dialect.delimiter[0];
    while (true) {
      at = findByte(this.text, at, delimiter, isSpaces ? TAB : delimiter);
      if (isSpaces || this.text[at] !== delimiter || this.isDelimiterAt(at)) return at;
      at++;
    }
  }

  private isDelimiterAt(at: i32): bool {
    let matched = 0;
    const dialect = this.dialect;
    while (matched < dialect.delimiterLength && this.text[at + matched] === dialect.delimiter[matched]) matched++;
    return matched === dialect.delimiterLength;
  }

  @inline private setBounds(cell: i32, begin: i32, end: i32): void {
    this.begins[cell] = begin;
    this.ends[cell] = end;
  }

  private setTrimmedBounds(cell: i32, begin: i32, end: i32): void {
    for (let length = 1; length <= min(3, end - begin); length++) {
      if (isWhiteSpace(this.text, begin, length)) begin += length;
      else if (isWhiteSpace(this.text, end - length, length)) end -= length;
      else continue;
      length = 0;
    }
    this.setBounds(cell, begin, end);
  }

  /** Waits for the row to be whole, since an unfinished one is scanned again. */
  @inline endRow(): void {
    for (let i = 0; i < this.escapedCells.length; i++) this.removeEscapes(this.escapedCells.data[i]);
  }

  /** Unescapes a cell in place, and pads it with spaces so that the text stays valid. */
  private removeEscapes(cell: i32): void {
    const text = this.text;
    const escaper = this.dialect.escapesWithBackslash ? BACKSLASH : QUOTE;
    const end = this.ends[cell];
    const begin = this.begins[cell];
    const to = this.dialect.isCopyText ? unescapeCopyText(text, begin, end) : unescapeQuoted(text, begin, end, escaper);
    this.ends[cell] = to;
    memory.fill(text.address(to), SPACE, end - to);
  }
}
