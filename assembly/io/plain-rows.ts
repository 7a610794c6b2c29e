// Splits text in which every row has the same shape. Most of a large file is like that, and needs none of the scanner's care.
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { LabelBatch } from "../graph/labels";
import { CR, isPlainByte, LF, listStops, MINUS, SPACE, TAB } from "./bytes";

@unmanaged
export class PlainRows {
  /** 0 if the rows are not all alike. */
  count: i32;
  /** The column last taken. */
  cells: LabelBatch;
  text: Slice<u8>;
  /** Where every delimiter and line end is. A row has `period` of them. */
  stops: Ids;
  period: i32;
  width: i32;
  delimiter: u8;
  lineEnd: u8;
}

/** `text` ends with a line end, and has room for 64 bytes more. */
export function splitPlainRows(text: Slice<u8>, end: i32, delimiter: u8, width: i32): PlainRows {
  const rows = record<PlainRows>();
  const stops = uninitialized<i32>(end + 64).from(1);
  stops[-1] = -1;
  text.from(end).clear(64);
  const numStops = listStops(text, end, delimiter, delimiter === SPACE ? TAB : delimiter, stops);
  if (numStops < width) return rows;
  const lineEnd = text[stops[width - 1]];
  const period = width + i32(lineEnd === CR && text[stops[width - 1] + 1] === LF);
  if (numStops % period !== 0 || (lineEnd !== LF && lineEnd !== CR)) return rows;
  for (let last = width - 1; period > width && last < numStops; last += period)
    if (text[stops[last] + 1] !== LF) return rows;
  rows.count = numStops / period;
  rows.cells = record<LabelBatch>();
  rows.cells.begins = uninitialized<i32>(rows.count);
  rows.cells.ends = uninitialized<i32>(rows.count);
  rows.text = text;
  rows.stops = stops;
  rows.period = period;
  rows.width = width;
  rows.delimiter = delimiter;
  rows.lineEnd = lineEnd;
  return rows;
}

/** Lists a column in `cells`. Returns false if a row is not of the shape after all, or a cell may be quoted, padded or a comment. */
export function takePlainColumn(rows: PlainRows, column: i32): bool {
  const text = rows.text;
  const begins = rows.cells.begins;
  const ends = rows.cells.ends;
  const period = rows.period;
  const expected = column < rows.width - 1 ? rows.delimiter : rows.lineEnd;
  for (let i = 0, count = rows.count, stops = rows.stops.from(column); i < count; i++, stops = stops.from(period)) {
    const begin = stops[-1] + 1;
    const end = stops[0];
    begins[i] = begin;
    ends[i] = end;
    if (text[end] !== expected) return false;
    if (isPlainByte(text[begin])) continue;
    // Between spaces, no cell is empty.
    if (begin === end ? rows.delimiter === SPACE : text[begin] !== MINUS) return false;
  }
  return true;
}
