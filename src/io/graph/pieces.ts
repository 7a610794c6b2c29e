// Reads an edge list in pieces, here or on a pool, on the guess that each begins where a row does and has only plain rows.
// Where that was wrong, the scanner reads the piece. Pieces are the same with or without a pool, and so are the errors.
import { Call } from "../../engine/call.js";
import type { Session } from "../../loader/session.js";
import type { Input } from "../source.js";
import { readPlainRows, type TextPiece } from "../table/plain-rows.js";
import type { Rows } from "../table/rows.js";
import { LONGEST_ROW } from "../table/scanner.js";
import type { Bypass, Table } from "../table/table.js";
import type { EdgeList } from "./edge-list.js";
import { NodeIds } from "./node-ids.js";
import type { Picked } from "./pick-columns.js";

/** Less than this is scanned sooner than a worker starts. */
const FEWEST_SHARED_BYTES = 2 ** 22;
/** Enough that messages cost little. */
const PIECE_BYTES = 3 * 2 ** 18;
const [LF, CR] = [10, 13];

interface Piece extends Partial<TextPiece> {
  bytes: Uint8Array;
  end: number;
  /** It begins with the last line of the piece before, which had not ended there. */
  numRepeated: number;
}

/** Copies chunks into pieces, each of which starts with a whole line. */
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
        if (this.#length - this.#numRepeated < PIECE_BYTES) continue;
        const bytes = this.#buffer.subarray(0, this.#length);
        // A CR at the very end may be half of a CRLF.
        const end = 1 + bytes.findLastIndex((byte, at) => byte === LF || (byte === CR && at + 1 < bytes.length));
        const piece = { bytes, end, numRepeated: this.#numRepeated };
        this.#buffer = this.#spares.pop() ?? new Uint8Array(0);
        this.#length = 0;
        // A line that spans whole pieces is left to the scanner, and not copied on and on.
        if (end > 0) this.#append(bytes.subarray(end));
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
      const larger = new Uint8Array(length + PIECE_BYTES);
      larger.set(this.#buffer.subarray(0, this.#length));
      this.#buffer = larger;
    }
    this.#buffer.set(bytes, this.#length);
    this.#length = length;
  }
}

/** Undefined for a table whose every row needs the scanner. */
export function bypassByPieces(input: Input, table: Table, edges: EdgeList, picked: Picked): Bypass | undefined {
  const { onPool, signal } = input.reading;
  if (!/^[\t ,;|]$/.test(table.delimiter) || table.quoting === "postgres") return undefined;
  const format = { delimiter: table.delimiter.charCodeAt(0), width: table.width, decimal: table.decimal };
  const attributes = (): Picked["attributes"] => picked.attributes.filter(({ name }) => edges.attributes.has(name));
  const mayBePlain = (rows: Rows): boolean =>
    rows.scanner.nextLine >= table.firstLine &&
    edges.source.hasOnlyIndexes &&
    edges.target.hasOnlyIndexes &&
    attributes().every(({ column }) => rows.isSettled(column));

  /** Appends a piece's rows, if they are what the scanner would have found. */
  function accept({ bytes, end, numRepeated, plain, room, numberColumns = [] }: Piece, rows: Rows): boolean {
    if (!plain || !room || rows.scanner.numUnfinished !== numRepeated || !mayBePlain(rows)) return false;
    // Only the scanner holds a line to its limit.
    if (end > LONGEST_ROW || !NodeIds.admitIndexes([edges.source, edges.target], plain)) return false;
    const { count } = plain;
    for (const [i, ids] of [edges.src, edges.dst].entries())
      ids.append(new Int32Array(room.buffer, count * (8 * numberColumns.length + 4 * i), count));
    for (const { column, name } of attributes())
      edges.attributes
        .get(name)
        ?.append(new Float64Array(room.buffer, 8 * count * numberColumns.indexOf(column), count));
    rows.scanner.skip(count, bytes.subarray(end));
    return true;
  }

  return (rows, onTaken) => async (chunks, scan) => {
    const cutter = new Cutter();
    const rooms: Uint8Array[] = [];
    const pieces = cutter.cut(chunks);
    const jobOf = (piece: Piece): Piece & TextPiece => ({
      ...piece,
      format,
      idColumns: [picked.src, picked.dst],
      numberColumns: attributes().map(({ column }) => column),
      room: rooms.pop() ?? new Uint8Array(0),
    });
    const take = (piece: Piece): void => {
      if (accept(piece, rows)) onTaken(piece.plain?.count ?? 0);
      else scan(piece.bytes.subarray(piece.numRepeated));
      cutter.reuse(piece.bytes);
      if (piece.room) rooms.push(piece.room);
    };
    const readHere = (piece: Piece): Piece =>
      mayBePlain(rows) ? new Call(edges.call.memory).run((call) => readPlainRows(call, jobOf(piece))) : piece;
    const shareTheRest = async (session: Session): Promise<void> => {
      await session.prepare({});
      const start = async (piece: Piece): Promise<Piece> => {
        if (!mayBePlain(rows)) return piece;
        const job = jobOf(piece);
        return { ...piece, ...(await session.run("text", job, [job.bytes.buffer, job.room.buffer] as ArrayBuffer[])) };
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
      take(readHere(next.value));
      if (onPool && Math.max(numBytes, input.size ?? 0) >= FEWEST_SHARED_BYTES && mayBePlain(rows))
        await onPool({ signal }, shareTheRest);
    }
    scan(cutter.rest);
    if (cutter.failure) throw cutter.failure.error;
  };
}
