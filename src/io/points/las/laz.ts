// The chunks of a LAZ file: Isenburg, "LASzip: lossless compression of LiDAR data" (2013). The decoder trusts whatever
// it is given, so the chunks are found here, and held against the header.

import { HopkitError, plural } from "../../../errors.js";
import { viewOf } from "../../bytes.js";
import { join } from "../../chunks.js";
import { badFile } from "../../errors.js";
import { WITHOUT_WAVEFORM } from "./fields.js";
import { cutShort, type LasFile, POINT_BYTES, uint64At } from "./header.js";
import type { Decode } from "./laz-decoder.js";

const [UNCHUNKED, CHUNKED, LAYERED] = [1, 2, 3];
const VARIABLE_SIZE = 2 ** 32 - 1;
/** The coder's models never become certain, so even equal points take more room than this allows. */
const MOST_POINTS_PER_BYTE = 2048;
/** A layered chunk has a layer for each group of fields, then one for any waveform, and one for each extra byte. */
const LAYERS_BY_FORMAT: Record<number, number> = { 6: 9, 7: 10, 8: 11 };

interface Chunks {
  /** They lie between these bytes. */
  start: number;
  end: number;
  /** The points in each but the last. */
  size: number;
}

function unsupported({ input }: LasFile, what: string): HopkitError {
  const advice = "unpack it to LAS, as with laszip";
  return new HopkitError("UNSUPPORTED", `${input.name} is LAZ ${what}, which is not read; ${advice}`);
}

const miscounted = ({ input, count }: LasFile, found: string): HopkitError =>
  badFile(input, `its header claims ${plural(count, "point")}, but ${found}`);

/** Reads the record that says how the points are compressed. */
function readScheme(file: LasFile): { compressor: number; size: number } {
  const record = file.records.get("laszip encoded 22204")?.at(-1);
  const view = record && record.length >= 34 && viewOf(record);
  if (!view || view.byteLength < 34 + 6 * view.getUint16(32, true))
    throw badFile(file.input, "it is marked as compressed, but has no whole LASzip record");
  const [compressor, size] = [view.getUint16(0, true), view.getUint32(12, true)];
  const items = Array.from({ length: view.getUint16(32, true) }, (_, i) => ({
    bytes: view.getUint16(36 + 6 * i, true),
    version: view.getUint16(38 + 6 * i, true),
  }));
  const isLayered = file.format >= 6;
  const fits = (isLayered ? [LAYERED] : [UNCHUNKED, CHUNKED]).includes(compressor);
  if (!fits || items.reduce((sum, { bytes }) => sum + bytes, 0) !== file.pointBytes)
    throw badFile(file.input, `its LASzip record does not fit point format ${file.format} of ${file.pointBytes} bytes`);
  if (file.format === 4 || file.format === 5) throw unsupported(file, `of point format ${file.format}`);
  const odd = items.find(({ version }) => version !== (isLayered ? 3 : 2));
  if (odd) throw unsupported(file, `in version ${odd.version} of its coding`);
  if (compressor === CHUNKED && size === VARIABLE_SIZE)
    throw unsupported(file, `of point format ${file.format} in chunks of varying size`);
  return { compressor, size };
}

/** The chunks follow the address of their table, and end at that table. */
function locateChunks(file: LasFile, size: number): Chunks {
  const { bytes, count } = file;
  const view = viewOf(bytes);
  const start = file.start + 8;
  if (start > file.end) throw cutShort(file, `its points start at byte ${file.start}`);
  // A writer that cannot seek gives -1, and puts the address last.
  const end = uint64At(view, view.getBigInt64(file.start, true) === -1n ? bytes.length - 8 : file.start);
  if (end < start || end + 8 > file.end || view.getUint32(end, true) !== 0)
    throw cutShort(file, `its table of chunks should be at byte ${end}`);
  const numChunks = view.getUint32(end + 4, true);
  // What the coder writes ends in two zeros.
  const isWhole = bytes.subarray(end + 10, file.end).some((byte, at, table) => byte === 0 && table[at + 1] === 0);
  if (numChunks > 0 && !isWhole) throw cutShort(file, `its table of chunks starts at byte ${end}`);
  if (size !== VARIABLE_SIZE && !(count <= numChunks * size))
    throw miscounted(file, `it has ${plural(numChunks, "chunk")} of ${size}`);
  return { start, end, size };
}

/** A chunk of formats 0 to 3 states neither its points nor its length, which shows only as it is decoded. */
function* decodeInTurn(file: LasFile, { start, end, size }: Chunks, decode: Decode): Generator<Uint8Array> {
  let at = start;
  for (let left = file.count; left > 0; left -= size) {
    const count = Math.min(left, size);
    // Noise grows a little when it is compressed, but never this much.
    const mostBytes = 2 * count * file.pointBytes + 1024;
    at += yield* decode(file.bytes.subarray(at, Math.min(at + mostBytes, end)), count);
  }
  // An empty chunk may come last, and is shorter than a point.
  if (at < end && (file.count % size !== 0 || end - at >= file.pointBytes))
    throw miscounted(file, "it holds more, or is damaged");
}

interface LayeredChunk {
  count: number;
  /** Its bytes, without what belongs to waveforms. */
  parts: Uint8Array[];
}

/** A chunk of formats 6 to 10 is its first point, its count, the sizes of its layers, and the layers. */
function listLayeredChunks(file: LasFile, { start, end, size }: Chunks): LayeredChunk[] {
  const { bytes, format, pointBytes } = file;
  const view = viewOf(bytes);
  const plainFormat = WITHOUT_WAVEFORM[format];
  const [numPlain, numWaveform] = [LAYERS_BY_FORMAT[plainFormat], Number(plainFormat !== format)];
  const numLayers = numPlain + numWaveform + pointBytes - POINT_BYTES[format];
  const chunks: LayeredChunk[] = [];
  for (let at = start; at + pointBytes + 4 + 4 * numLayers <= end; ) {
    const count = view.getUint32(at + pointBytes, true);
    const sizesAt = at + pointBytes + 4;
    const layers = [sizesAt + 4 * numLayers];
    for (let i = 0; i < numLayers; i++) layers.push(layers[i] + view.getUint32(sizesAt + 4 * i, true));
    const next = layers[numLayers];
    if (next > end || count === 0 || count > Math.min(size, 1 + MOST_POINTS_PER_BYTE * (layers[1] - layers[0])))
      throw badFile(file.input, `the chunk at byte ${at} is damaged: it claims ${count} points in ${next - at} bytes`);
    const parts = [
      bytes.subarray(at, at + POINT_BYTES[plainFormat]),
      bytes.subarray(at + POINT_BYTES[format], sizesAt + 4 * numPlain),
      bytes.subarray(sizesAt + 4 * (numPlain + numWaveform), layers[numPlain]),
      bytes.subarray(layers[numPlain + numWaveform], next),
    ];
    chunks.push({ count, parts });
    at = next;
  }
  const total = chunks.reduce((sum, { count }) => sum + count, 0);
  if (total !== file.count) throw miscounted(file, `its chunks hold ${total}`);
  return chunks;
}

function* decodeEach(chunks: LayeredChunk[], decode: Decode, name: string): Generator<Uint8Array> {
  for (const { parts, count } of chunks) yield* decode(join(parts, name), count);
}

/** Gives blocks of points as LAS stores them, but with no references to waveforms. Each is valid until the next. */
export async function openLaz(file: LasFile): Promise<Iterable<Uint8Array>> {
  const { input, start, end, count } = file;
  const { compressor, size } = readScheme(file);
  const chunks = compressor === UNCHUNKED ? { start, end, size: count } : locateChunks(file, size);
  const numBytes = chunks.end - chunks.start;
  if (count > MOST_POINTS_PER_BYTE * numBytes)
    throw miscounted(file, `it has only ${plural(numBytes, "byte")} of them`);
  const layered = compressor === LAYERED && listLayeredChunks(file, chunks);
  const format = WITHOUT_WAVEFORM[file.format];
  const { createLazDecoder } = await import("./laz-decoder.js");
  const plainBytes = file.pointBytes - POINT_BYTES[file.format] + POINT_BYTES[format];
  const decode = await createLazDecoder(input, format, plainBytes);
  return layered ? decodeEach(layered, decode, input.name) : decodeInTurn(file, chunks, decode);
}
