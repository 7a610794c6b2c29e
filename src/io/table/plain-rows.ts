// Reads the columns of a piece of text in which nothing needs judging, on whichever thread has it.
import * as records from "../../engine/boundary.js";
import type { Call } from "../../engine/call.js";
import type { Address } from "../../engine/records.js";
import { ioKernels } from "../../kernels.js";

export interface TextPiece {
  /** Taken to begin where a row does. */
  bytes: Uint8Array;
  /** Where its last whole line ends. */
  end: number;
  /** The delimiter is one byte. */
  format: { delimiter: number; width: number; decimal: string | undefined };
  idColumns: number[];
  numberColumns: number[];
  /** Gets the columns end to end, numbers first. It is used again and again, which spares the garbage collector. */
  room: Uint8Array;
  /** Set if every row was plain, with the largest id of each column. */
  plain?: { count: number; largests: number[] } | undefined;
}

/** Too long for the kernel, as most programs write a float. */
const FRACTION = /^-?\d{1,99}(\.\d{1,99}(e[-+]?\d{1,3})?|e[-+]?\d{1,3})$/i;
/** The kernels may read this many bytes from the text's end on. */
export const SCANNED_AT_ONCE = 64;

/** It hands the piece back, and leaves any fault to the reader, which knows the line. */
export function readPlainRows<Piece extends TextPiece>(call: Call, piece: Piece): Piece {
  const { bytes, end, format, idColumns, numberColumns } = piece;
  const kernels = call.kernels(ioKernels);
  const text = call.allocate(Uint8Array, end + SCANNED_AT_ONCE);
  call.copyTo(text, bytes.subarray(0, end));
  const rows = kernels.splitPlainRows(text, end, format.delimiter, format.width);
  const { count, cells } = call.read(records.PlainRows, rows);
  if (count === 0) return piece;
  const numbersLength = count * Float64Array.BYTES_PER_ELEMENT;
  const idsLength = count * Int32Array.BYTES_PER_ELEMENT;
  const length = numberColumns.length * numbersLength + idColumns.length * idsLength;
  const out = call.allocate(Uint8Array, length);
  const otherRows = call.allocate(Int32Array, count);

  const largests: number[] = [];
  for (const [i, column] of idColumns.entries()) {
    const ids = (out + length - (idColumns.length - i) * idsLength) as Address<Int32Array>;
    if (!kernels.takePlainColumn(rows, column) || kernels.parseIndexes(cells, text, count, ids, otherRows))
      return piece;
    largests.push(kernels.largestOf(ids, count));
  }
  let ascii: string | undefined;
  for (const [i, column] of numberColumns.entries()) {
    if (!kernels.takePlainColumn(rows, column)) return piece;
    const numbers = (out + i * numbersLength) as Address<Float64Array>;
    const numOthers = kernels.parseNumbers(cells, text, count, format.decimal?.charCodeAt(0) ?? -1, numbers, otherRows);
    if (numOthers === 0) continue;
    if (format.decimal !== "." || !kernels.isAscii(text, 0, end)) return piece;
    ascii ??= new TextDecoder().decode(bytes.subarray(0, end));
    const bounds = call.read(records.LabelBatch, cells);
    const [begins, ends] = [bounds.begins, bounds.ends].map((at) => call.view(Int32Array, at, count));
    const values = call.view(Float64Array, numbers, count);
    for (const row of call.view(Int32Array, otherRows, numOthers)) {
      const cell = ascii.slice(begins[row], ends[row]);
      values[row] = Number(cell);
      if (!FRACTION.test(cell)) return piece;
    }
  }
  for (let column = 0; column < format.width; column++) {
    const isRead = idColumns.includes(column) || numberColumns.includes(column);
    if (!isRead && !kernels.takePlainColumn(rows, column)) return piece;
  }

  if (piece.room.length < length) piece.room = new Uint8Array(2 * length);
  piece.room.set(call.view(Uint8Array, out, length));
  piece.plain = { count, largests };
  return piece;
}
