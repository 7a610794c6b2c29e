// Decodes one row group of a flat column, page by page, checking each claim before the library acts on it.

import type { ColumnMetaData, DecodedArray, Encoding, PageHeader, SchemaElement } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { show } from "../../errors.js";
import { crcOf } from "../arrays/npz.js";
import { viewOf } from "../bytes.js";
import { checkDeltaHeader, checkRuns, type Limits, mostZstdBytes, readerOf, skipThrift } from "./claims.js";
import * as library from "./internals.js";

export interface Chunk {
  file: Uint8Array;
  limits: Limits;
  element: SchemaElement;
  metadata: ColumnMetaData;
  rows: number;
  /** Gives stored values their meaning. */
  convert(values: DecodedArray): ArrayLike<unknown>;
}

interface Page {
  rows: number;
  /** Left out if no row can be null. */
  isPresent: Uint8Array | undefined;
  values: ArrayLike<unknown>;
  /** Positions in `values`, if those are a dictionary. */
  indices?: Uint32Array;
}

const BATCH_ROWS = 2 ** 16;
const BOOLEANS = [false, true];
/** Roughly what the library takes for a value that it makes an object of. */
const OBJECT_BYTES = 128;

function expand({ metadata: { codec }, limits }: Chunk, stored: Uint8Array, size: number): Uint8Array {
  limits.checkPageBytes(size);
  if (codec === "ZSTD") limits.checkPageBytes(mostZstdBytes(stored));
  return size === 0 ? new Uint8Array(0) : library.decompressPage(stored, size, codec, compressors);
}

function readRuns<Output extends Uint8Array | Uint32Array>(bytes: Uint8Array, width: number, output: Output): Output {
  if (width === 0) return output;
  checkRuns(bytes, width, output.length);
  library.readRleBitPackedHybrid(readerOf(bytes), width, output, bytes.length);
  return output;
}

/** Text may be stored as the lengths that it shares with the value before, and then the lengths of the rest. */
function checkDeltas({ limits }: Chunk, bytes: Uint8Array, encoding: Encoding, count: number): void {
  const reader = readerOf(bytes);
  checkDeltaHeader(reader, count);
  if (encoding !== "DELTA_BYTE_ARRAY") return;
  for (let list = 0; list < 2; list++) {
    checkDeltaHeader(reader, count);
    const lengths = new Int32Array(count);
    library.deltaBinaryUnpack(reader, count, lengths);
    limits.checkPageBytes(lengths.reduce((sum, length) => sum + Math.abs(length), 0));
  }
}

function readValues(chunk: Chunk, bytes: Uint8Array, encoding: Encoding, count: number): ArrayLike<unknown> {
  if (count === 0) return [];
  const { element, metadata, limits } = chunk;
  const isObject = /BYTE_ARRAY|INT96/.test(metadata.type);
  limits.checkPageBytes(count * (isObject ? OBJECT_BYTES + Math.abs(element.type_length ?? 0) : 8));
  if (encoding.startsWith("DELTA")) checkDeltas(chunk, bytes, encoding, count);
  // With no path in the schema, the library expects values alone, without the marks for nulls.
  const decoder = { type: metadata.type, element, schemaPath: [] } as unknown as library.ColumnDecoder;
  const header = { num_values: count, encoding } as Parameters<typeof library.readDataPage>[1];
  return chunk.convert(library.readDataPage(bytes, header, decoder).dataPage);
}

/** The marks that tell nulls from values, and the values. The two versions of a page lay them out differently. */
function splitPage(chunk: Chunk, header: PageHeader, stored: Uint8Array): [marks: Uint8Array, body: Uint8Array] {
  const { data_page_header_v2: second, uncompressed_page_size: size } = header;
  if (second) {
    const start = second.repetition_levels_byte_length;
    const end = start + second.definition_levels_byte_length;
    const body = stored.subarray(end);
    return [stored.subarray(start, end), second.is_compressed === false ? body : expand(chunk, body, size - end)];
  }
  const page = expand(chunk, stored, size);
  const end = chunk.element.repetition_type === "REQUIRED" ? 0 : 4 + viewOf(page).getUint32(0, true);
  return [page.subarray(4, end), page.subarray(end)];
}

function* readPages(chunk: Chunk): Generator<Page> {
  const { file, limits, element, metadata } = chunk;
  const start = Number(metadata.dictionary_page_offset || metadata.data_page_offset);
  const bytes = file.subarray(start, start + Number(metadata.total_compressed_size));
  const reader = readerOf(bytes);
  let dictionary: ArrayLike<unknown> = [];
  for (let left = chunk.rows; left > 0; ) {
    if (reader.offset >= bytes.length) throw new Error("a row group has fewer rows than it claims");
    skipThrift({ ...reader });
    const header = library.parquetHeader(reader);
    // A copy, since the library reads past the end of a view.
    const stored = new Uint8Array(bytes.subarray(reader.offset, reader.offset + header.compressed_page_size));
    if (stored.length !== header.compressed_page_size) throw new Error("a page runs past the end of its column");
    if (header.crc !== undefined && header.crc >>> 0 !== crcOf(stored))
      throw new Error(`a page of column ${show(element.name)} does not match its checksum`);
    reader.offset += stored.length;
    if (header.dictionary_page_header) {
      const page = expand(chunk, stored, header.uncompressed_page_size);
      dictionary = readValues(chunk, page, "PLAIN", header.dictionary_page_header.num_values);
      continue;
    }

    const described = header.data_page_header_v2 ?? header.data_page_header;
    if (!described) throw new Error(`a page has the type ${header.type}`);
    const { num_values: rows, encoding } = described;
    if (!(rows >= 0 && rows <= left))
      throw new Error(`a page claims ${rows} values, but ${left} are left in its group`);
    left -= rows;
    limits.checkPageBytes(Uint32Array.BYTES_PER_ELEMENT * rows);
    const [marks, body] = splitPage(chunk, header, stored);
    const isPresent = element.repetition_type === "REQUIRED" ? undefined : readRuns(marks, 1, new Uint8Array(rows));
    const count = isPresent?.reduce((sum, mark) => sum + Number(mark > 0), 0) ?? rows;
    if (encoding === "RLE") {
      if (metadata.type !== "BOOLEAN") throw new Error("a page of other values is encoded as booleans");
      yield { rows, isPresent, values: BOOLEANS, indices: readRuns(body.subarray(4), 1, new Uint32Array(count)) };
    } else if (encoding.endsWith("_DICTIONARY")) {
      const indices = readRuns(body.subarray(1), body[0], new Uint32Array(count));
      yield { rows, isPresent, values: dictionary, indices };
    } else {
      yield { rows, isPresent, values: readValues(chunk, body, encoding, count) };
    }
  }
}

/** The cells in batches of one size, so that those of several columns line up. */
export function* readCells(chunk: Chunk): Generator<unknown[]> {
  let cells: unknown[] = [];
  for (const { rows, isPresent, values, indices } of readPages(chunk)) {
    for (let row = 0, next = 0; row < rows; row++) {
      if (isPresent?.[row] === 0) {
        cells.push(null);
      } else {
        const at = indices ? indices[next++] : next++;
        if (at >= values.length) throw new Error("a page refers to a value that it lacks");
        cells.push(values[at]);
      }
      if (cells.length < BATCH_ROWS) continue;
      yield cells;
      cells = [];
    }
  }
  if (cells.length > 0) yield cells;
}
