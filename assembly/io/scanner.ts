// Splits UTF-8 text into rows and cells. It only marks where cells lie, and counts lines, which CSV libraries do not.
// It judges nothing: a row that is not plainly one of the table's is listed as odd, for the host to look at.
import { List, list, Table, table } from "../engine/list";
import { Ids, record, Slice } from "../engine/slice";
import { LabelBatch } from "../graph/labels";
import { CR, findByte, isPlainByte, LF, matchBlock, SPACE, TAB } from "./bytes";
import { CellScanner } from "./cell-scanner";
import { Dialect, Row } from "./rows";

/** Most cells start and end with a byte that needs no thought. */
function isPlainCell(text: Slice<u8>, begin: i32, end: i32): bool {
  return end > begin && isPlainByte(text[begin]) && isPlainByte(text[end - 1]);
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
  private careful: CellScanner;
  /** Of the row being scanned. */
  private numCarefulCells: i32;

  static create(dialect: Dialect, mostRows: i32): Scanner {
    const scanner = record<Scanner>();
    scanner.dialect = dialect;
    scanner.mostRows = mostRows;
    scanner.rows = table<Row>(mostRows);
    scanner.oddRows = list<i32>();
    scanner.careful = CellScanner.create(dialect);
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
    this.careful.feed(text, end, this.begins, this.ends);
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
      const isOneLine = row.numFilled > 0 && this.careful.quotedLines === 0;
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
    this.careful.startRow();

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
        stop = this.careful.scan(row, firstCell + numCells, at, isSpaces);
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

    this.careful.endRow();
    this.finishRow(row, at, isSpaces ? numFilled : numCells, numFilled, 1 + this.careful.quotedLines);
    return true;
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
