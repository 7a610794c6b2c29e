// Splits UTF-8 text into rows and cells. It only marks where cells lie, and counts lines, which CSV libraries do not.
// It judges nothing: a row that is not plainly one of the table's is listed as odd, for the host to look at.
import { List, list, Table, table } from "../engine/list";
import { Ids, record, Slice } from "../engine/slice";
import { LabelBatch } from "../graph/labels";
import {
  BACKSLASH,
  CR,
  DOT,
  findByte,
  HASH,
  isPlainByte,
  isWhiteSpace,
  LEFT_BRACE,
  LEFT_PARENTHESIS,
  LF,
  matchBlock,
  PERCENT,
  QUOTE,
  RIGHT_PARENTHESIS,
  SLASH,
  SPACE,
  TAB,
} from "./bytes";
import { unescapeCopyText, unescapeQuoted } from "./escapes";

/** What `scanCell` gives in place of a position when the text ends within quotes. */
const CUT_SHORT: i32 = -1;

/** Most cells start and end with a byte that needs no thought. */
function isPlainCell(text: Slice<u8>, begin: i32, end: i32): bool {
  return end > begin && isPlainByte(text[begin]) && isPlainByte(text[end - 1]);
}

@unmanaged
export class Dialect {
  /** One space stands for any run of spaces and tabs. */
  delimiter: Slice<u8>;
  delimiterLength: i32;
  hasQuotes: bool;
  /** A quote within quotes follows a backslash, instead of being doubled. */
  escapesWithBackslash: bool;
  /** PostgreSQL's: a backslash escapes any byte, and cells are not trimmed. */
  isCopyText: bool;
  /** No row is marked as a comment, and an empty one is odd instead of being left out. */
  keepsEveryRow: bool;
  /** A cell that starts with "(" goes on to its ")", and one that starts with "{" to the end of the line. */
  groupsBrackets: bool;
  // A row is odd if it starts before this line, has fewer or more cells, or has more bytes.
  firstLine: i32;
  fewestCells: i32;
  mostCells: i32;
  mostBytes: i32;
}

@unmanaged
export class Row {
  line: i32;
  begin: i32;
  end: i32;
  firstCell: i32;
  numCells: i32;
  /** The cells up to the last that is not empty. */
  numFilled: i32;
  /** It starts with #, % or //, as a comment does. Such a row is odd. */
  isMarked: bool;
  startsQuoted: bool;
  /** A cell starts with a quote but does not end with its partner, and so is taken as it stands. Such a row is odd. */
  hasStrayQuote: bool;
  /** A stray quote's partner is on a later line. */
  hasOpenQuote: bool;

  @inline start(firstCell: i32): void {
    this.isMarked = false;
    this.startsQuoted = false;
    this.hasStrayQuote = false;
    this.hasOpenQuote = false;
    this.firstCell = firstCell;
  }
}

@unmanaged
export class Scanner {
  /** The number of rows in the latest batch, which as a rule leaves out empty ones. */
  numRows: i32;
  rows: Table<Row>;
  oddRows: List<i32>;
  begins: Ids;
  ends: Ids;
  /** Where the first row that has not been scanned begins. */
  at: i32;
  nextLine: i32;

  private dialect: Dialect;
  private mostRows: i32;
  private text: Slice<u8>;
  private end: i32;
  // Of the row being scanned.
  private escapedCells: List<i32>;
  private quotedLines: i32;
  private numCarefulCells: i32;

  static create(dialect: Dialect, mostRows: i32): Scanner {
    const scanner = record<Scanner>();
    scanner.dialect = dialect;
    scanner.mostRows = mostRows;
    scanner.rows = table<Row>(mostRows);
    scanner.oddRows = list<i32>();
    scanner.escapedCells = list<i32>();
    scanner.nextLine = 1;
    return scanner;
  }

  /** `text` has room for `end + 64` bytes, and `bounds` for `2 * (end + 1)` words. */
  feed(text: Slice<u8>, end: i32, bounds: Ids): void {
    this.text = text;
    this.end = end;
    this.at = 0;
    this.begins = bounds;
    this.ends = bounds.from(end + 1);
    // Every search stops at a line end, so none runs past the text.
    text[end] = LF;
  }

  /** Scans the next batch of whole rows. */
  scan(): void {
    const dialect = this.dialect;
    this.numRows = 0;
    this.oddRows.length = 0;
    for (let numCells = 0, isAfterPlainRow = false; ; ) {
      if (isAfterPlainRow) numCells = this.scanPlainRows(numCells);
      if (this.numRows === this.mostRows) return;
      const row = this.rows[this.numRows];
      if (!this.scanRow(row, numCells)) return;
      if (row.numFilled === 0 && !dialect.keepsEveryRow) continue;
      isAfterPlainRow = this.numCarefulCells === 0 && row.line >= dialect.firstLine;
      const fits = row.numCells >= dialect.fewestCells && row.numFilled <= dialect.mostCells;
      const isPlain = !row.isMarked && !row.hasStrayQuote && row.end - row.begin <= dialect.mostBytes;
      const isOneLine = row.numFilled > 0 && this.quotedLines === 0;
      if (!fits || !isPlain || !isOneLine || row.line < dialect.firstLine) this.oddRows.push(this.numRows);
      numCells += row.numCells;
      this.numRows++;
    }
  }

  /**
   * A quicker way through rows that are not odd and have only plain cells. It finds the stops of 64 bytes at once.
   * Returns the number of cells so far.
   */
  private scanPlainRows(firstCell: i32): i32 {
    const text = this.text;
    const dialect = this.dialect;
    const begins = this.begins;
    const ends = this.ends;
    const delimiters = i8x16.splat(dialect.delimiter[0]);
    const others = dialect.delimiter[0] === SPACE ? i8x16.splat(TAB) : delimiters;
    let block = this.at;
    let stops = inline.always(matchBlock(text, block, delimiters, others));
    for (let at = block, cell = firstCell; this.numRows < this.mostRows; ) {
      while (stops === 0) {
        block += 64;
        stops = inline.always(matchBlock(text, block, delimiters, others));
      }
      const stop = block + <i32>ctz(stops);
      stops &= stops - 1;
      // The LF of a CRLF.
      if (stop < at) continue;
      if (stop + 1 >= this.end || !inline.always(isPlainCell(text, at, stop))) break;
      begins[cell] = at;
      ends[cell++] = stop;
      at = stop + 1;
      if (text[stop] === CR) at += i32(text[at] === LF);
      else if (text[stop] !== LF) continue;

      const numCells = cell - firstCell;
      if (numCells < dialect.fewestCells || numCells > dialect.mostCells || at - this.at > dialect.mostBytes) break;
      const row = this.rows[this.numRows++];
      row.start(firstCell);
      this.finishRow(row, at, numCells, numCells, 1);
      firstCell = cell;
    }
    return firstCell;
  }

  @inline private finishRow(row: Row, end: i32, numCells: i32, numFilled: i32, numLines: i32): void {
    row.line = this.nextLine;
    row.begin = this.at;
    row.end = end;
    row.numCells = numCells;
    row.numFilled = numFilled;
    this.at = end;
    this.nextLine += numLines;
  }

  /** Returns false if the text ends before the row does. */
  @inline private scanRow(row: Row, firstCell: i32): bool {
    const text = this.text;
    const dialect = this.dialect;
    const delimiter = dialect.delimiter[0];
    const mayBePlain = dialect.delimiterLength === 1 && !dialect.isCopyText;
    const isSpaces = mayBePlain && delimiter === SPACE;
    const other = isSpaces ? TAB : delimiter;
    const begins = this.begins.from(firstCell);
    const ends = this.ends.from(firstCell);
    row.start(firstCell);
    this.numCarefulCells = 0;
    this.escapedCells.length = 0;
    this.quotedLines = 0;

    let at = this.at;
    let numCells = 0;
    let numFilled = 0;
    while (true) {
      let stop = inline.always(findByte(text, at, delimiter, other));
      if (mayBePlain && inline.always(isPlainCell(text, at, stop))) {
        begins[numCells] = at;
        ends[numCells] = stop;
      } else {
        this.numCarefulCells++;
        stop = this.scanCell(row, firstCell + numCells, at, isSpaces);
      }
      if (<u32>stop >= <u32>this.end) return false;
      if (ends[numCells] > begins[numCells]) numFilled = numCells + 1;
      numCells++;
      at = stop + 1;
      if (text[stop] === LF) break;
      if (text[stop] === CR) {
        if (at === this.end) return false;
        at += i32(text[at] === LF);
        break;
      }
      at = stop + dialect.delimiterLength;
    }

    for (let i = 0; i < this.escapedCells.length; i++) this.removeEscapes(this.escapedCells.data[i]);
    this.finishRow(row, at, isSpaces ? numFilled : numCells, numFilled, 1 + this.quotedLines);
    return true;
  }

  /** Notes a cell's bounds, and returns where the delimiter or line end after it is. */
  private scanCell(row: Row, cell: i32, at: i32, isSpaces: bool): i32 {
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

export function createScanner(dialect: Dialect, mostRows: i32): Scanner {
  return Scanner.create(dialect, mostRows);
}

export function feedScanner(scanner: Scanner, text: Slice<u8>, end: i32, bounds: Ids): void {
  scanner.feed(text, end, bounds);
}

export function scanRows(scanner: Scanner): void {
  scanner.scan();
}

/** Takes the rows of these numbers, which ascend, out of the batch. */
export function dropRows(scanner: Scanner, dropped: Ids, count: i32): void {
  let kept = 0;
  for (let row = 0, next = 0; row < scanner.numRows; row++) {
    if (next < count && dropped[next] === row) next++;
    else memory.copy(changetype<usize>(scanner.rows[kept++]), changetype<usize>(scanner.rows[row]), offsetof<Row>());
  }
  scanner.numRows = kept;
}

/** Lists one cell of each row, which is empty in a row that is too short. */
export function takeColumn(scanner: Scanner, column: i32, cells: LabelBatch): void {
  const begins = scanner.begins.from(column);
  const ends = scanner.ends.from(column);
  const cellBegins = cells.begins;
  const cellEnds = cells.ends;
  for (let i = 0, numRows = scanner.numRows, rows = scanner.rows; i < numRows; i++) {
    const firstCell = rows[i].firstCell;
    if (column < rows[i].numCells) {
      cellBegins[i] = begins[firstCell];
      cellEnds[i] = ends[firstCell];
    } else cellBegins[i] = cellEnds[i] = 0;
  }
}
