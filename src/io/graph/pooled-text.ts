// Reads an edge list on a pool. Workers scan pieces on the guess that each begins where a row does. Where that was wrong,
// or a piece has anything to judge, the reader scans the very batches that it would have alone, so its errors are the same.
import type { Session } from "../../loader/session.js";
import type { TextPiece } from "../../loader/text.js";
import type { Input } from "../source.js";
import type { Rows } from "../table/rows.js";
import { FEWEST_NEW_BYTES } from "../table/scanner.js";
import type { Bypass, Table } from "../table/table.js";
import type { EdgeList } from "./edge-list.js";
import { NodeIds } from "./node-ids.js";
import type { Picked } from "./pick-columns.js";

/** Less than this is scanned sooner than a worker starts. */
const FEWEST_SHARED_BYTES = 2 ** 22;
const [LF, CR] = [10, 13];

interface Piece extends Partial<TextPiece> {
  bytes: Uint8Array;
  /** It begins with the last line of the piece before, which had not ended there. */
  numRepeated: number;
}

/** Copies chunks into pieces that end where the scanner's feeds would. */
class Cutter {
  /** What the source threw, which must wait until the text before it has been read. */
  failure: { error: unknown } | undefined;
  /** After the last piece, this holds too few new bytes for another. */
  #buffer: Uint8Array = new Uint8Array(0);
  #length = 0;
  #numRepeated = 0;
  readonly #spares: Uint8Array[] = [];

  async *cut(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Piece, void> {
    try {
      for await (const chunk of chunks) {
        this.#append(chunk);
        if (this.#length - this.#numRepeated < FEWEST_NEW_BYTES) continue;
        const piece = { bytes: this.#buffer.subarray(0, this.#length), numRepeated: this.#numRepeated };
        // A CR at the very end may be half of a CRLF.
        const end = piece.bytes.findLastIndex((byte, at) => byte === LF || (byte === CR && at + 1 < this.#length));
        this.#buffer = this.#spares.pop() ?? new Uint8Array(0);
        this.#length = 0;
        // A line that spans whole pieces is left to the reader, and not copied on and on.
        if (end >= 0) this.#append(piece.bytes.subarray(end + 1));
        this.#numRepeated = this.#length;
        yield piece;
      }
    } catch (error) {
      this.failure = { error };
    }
  }

  get rest(): Uint8Array {
    return this.#buffer.subarray(this.#numRepeated, this.#length);
  }

  reuse({ buffer }: Uint8Array): void {
    this.#spares.push(new Uint8Array(buffer));
  }

  #append(bytes: Uint8Array): void {
    const length = this.#length + bytes.length;
    if (length > this.#buffer.length) {
      const larger = new Uint8Array(length + FEWEST_NEW_BYTES);
      larger.set(this.#buffer.subarray(0, this.#length));
      this.#buffer = larger;
    }
    this.#buffer.set(bytes, this.#length);
    this.#length = length;
  }
}

/** Undefined without a pool. */
export function bypassOnPool(input: Input, table: Table, edges: EdgeList, picked: Picked): Bypass | undefined {
  const { onPool, signal } = input.reading;
  if (!onPool) return undefined;
  const { delimiter, quoting, groupsBrackets = false, width, decimal } = table;
  const format = { delimiter, quoting, groupsBrackets, width, decimal };
  const attributes = (): Picked["attributes"] => picked.attributes.filter(({ name }) => edges.attributes.has(name));
  const isWorthSharing = (rows: Rows): boolean =>
    rows.scanner.nextLine >= table.firstLine &&
    edges.source.hasOnlyIndexes &&
    edges.target.hasOnlyIndexes &&
    attributes().every(({ column }) => rows.isSettled(column));

  /** Appends a worker's rows, if they are what the reader would have found. */
  function accept({ bytes, numRepeated, plain, room, numberColumns = [] }: Piece, rows: Rows): boolean {
    if (!plain || !room || rows.scanner.numUnfinished !== numRepeated || !isWorthSharing(rows)) return false;
    const { count } = plain;
    const numbers = numberColumns.map((_, i) => new Float64Array(room.buffer, 8 * count * i, count));
    const [src, dst] = [0, 1].map((end) => new Int32Array(room.buffer, count * (8 * numbers.length + 4 * end), count));
    if (
      !NodeIds.admitIndexes([
        [edges.source, src],
        [edges.target, dst],
      ])
    )
      return false;
    edges.src.append(src);
    edges.dst.append(dst);
    for (const { column, name } of attributes())
      edges.attributes.get(name)?.append(numbers[numberColumns.indexOf(column)]);
    rows.scanner.skip(plain.numLines, bytes.subarray(bytes.length - plain.numUnfinished));
    return true;
  }

  return (rows, onTaken) => async (chunks, scan) => {
    const cutter = new Cutter();
    const rooms: Uint8Array[] = [];
    const pieces = cutter.cut(chunks);
    const take = (piece: Piece): void => {
      if (accept(piece, rows)) onTaken(piece.plain?.count ?? 0);
      else scan(piece.bytes.subarray(piece.numRepeated));
      cutter.reuse(piece.bytes);
      if (piece.room) rooms.push(piece.room);
    };
    const shareTheRest = async (session: Session): Promise<void> => {
      await session.prepare({});
      const start = async (piece: Piece): Promise<Piece> => {
        if (!isWorthSharing(rows)) return piece;
        const [bytes, room] = [piece.bytes, rooms.pop() ?? new Uint8Array(0)];
        const numberColumns = attributes().map(({ column }) => column);
        const job = { bytes, room, format, idColumns: [picked.src, picked.dst], numberColumns };
        return { ...piece, ...(await session.run("text", job, [bytes.buffer, room.buffer] as ArrayBuffer[])) };
      };
      await session.inOrder(pieces, start, (piece) => {
        session.check();
        take(piece);
      });
    };

    let numBytes = 0;
    // Leaving a `for await` would wait for a stalled source, once the pool has been closed.
    for (let next = await pieces.next(); !next.done; next = await pieces.next()) {
      numBytes += next.value.bytes.length;
      take(next.value);
      if (Math.max(numBytes, input.size ?? 0) >= FEWEST_SHARED_BYTES && isWorthSharing(rows))
        await onPool({ signal }, shareTheRest);
    }
    if (cutter.failure) throw cutter.failure.error;
    scan(cutter.rest);
  };
}
