// How text is cut into rows, and what the scanner says of each. The host shares both records.
import { Slice } from "../engine/slice";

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
