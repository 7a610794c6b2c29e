// A worker's part in reading text: the columns of a piece in which nothing needs judging.
import type { Call } from "../engine/call.js";
import type { Address } from "../engine/records.js";
import { HopkitError } from "../errors.js";
import { type Dialect, ROWS_PER_BATCH, Scanner } from "../io/table/scanner.js";
import { ioKernels } from "../kernels.js";

export interface TextPiece {
  /** Taken to begin where a row does. */
  bytes: Uint8Array;
  format: Dialect & { width: number; decimal: string | undefined };
  idColumns: number[];
  numberColumns: number[];
  /** Gets the columns end to end, numbers first. It is used again and again, which spares the garbage collector. */
  room: Uint8Array;
  /** Set if it did. */
  plain?: PlainRows | undefined;
}

export interface PlainRows {
  count: number;
  numLines: number;
  /** The bytes at the end that make no whole row. */
  numUnfinished: number;
}

/** Too long for the kernel, as most programs write a float. */
const FRACTION = /^-?\d+(\.\d+(e[-+]?\d+)?|e[-+]?\d+)$/i;

function scanPlain(call: Call, piece: TextPiece): PlainRows | undefined {
  const { bytes, format, idColumns, numberColumns } = piece;
  const kernels = call.kernels(ioKernels);
  const scanner = new Scanner(call, { name: "" }, format, { firstLine: 0, width: format.width });
  const mostRows = Math.ceil(bytes.length / format.width);
  const ids = idColumns.map(() => call.allocate(Int32Array, mostRows));
  const numbers = numberColumns.map(() => call.allocate(Float64Array, mostRows));
  const otherRows = call.allocate(Int32Array, ROWS_PER_BATCH);
  const mark = format.decimal?.charCodeAt(0) ?? -1;
  let count = 0;

  const readIds = (column: number, i: number): boolean => {
    const { batch, text } = scanner.column(column);
    const out = (ids[i] + count * Int32Array.BYTES_PER_ELEMENT) as Address<Int32Array>;
    return kernels.parseIndexes(batch, text, scanner.count, out, otherRows) === 0;
  };
  const readNumbers = (column: number, i: number): boolean => {
    const { batch, text } = scanner.column(column);
    const out = (numbers[i] + count * Float64Array.BYTES_PER_ELEMENT) as Address<Float64Array>;
    const numOthers = kernels.parseNumbers(batch, text, scanner.count, mark, out, otherRows);
    const values = call.view(Float64Array, out, scanner.count);
    return call.view(Int32Array, otherRows, numOthers).every((row) => {
      const cell = scanner.cell(row, column);
      values[row] = Number(cell);
      return format.decimal === "." && FRACTION.test(cell);
    });
  };
  let isPlain = true;
  scanner.scan(bytes, "cut", () => {
    isPlain &&= !scanner.hasOddRows && idColumns.every(readIds) && numberColumns.every(readNumbers);
    count += scanner.count;
  });
  if (!isPlain) return undefined;
  const parts = [
    ...numbers.map((at) => call.view(Uint8Array, at, count * Float64Array.BYTES_PER_ELEMENT)),
    ...ids.map((at) => call.view(Uint8Array, at, count * Int32Array.BYTES_PER_ELEMENT)),
  ];
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  if (piece.room.length < length) piece.room = new Uint8Array(2 * length);
  let at = 0;
  for (const part of parts) {
    piece.room.set(part, at);
    at += part.length;
  }
  return { count, numLines: scanner.nextLine - 1, numUnfinished: scanner.numUnfinished };
}

/** It hands the piece back, and leaves any error to the reader, which knows the line. */
export function scanPiece(call: Call, piece: TextPiece): TextPiece {
  try {
    piece.plain = scanPlain(call, piece);
  } catch (error) {
    if (!(error instanceof HopkitError)) throw error;
  }
  return piece;
}
