// The saved format, which docs/format.md describes.
import { typedArrayName } from "../check/arrays.js";
import { checkInteger, checkOptions, isRecord } from "../check/values.js";
import { Fault } from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import type { Address } from "../engine/records.js";
import { badValue, HopkitError, invalid, show } from "../errors.js";
import { graphKernels } from "../kernels.js";
import { checkSchema } from "./check-schema.js";
import type { GraphCall } from "./graph-call.js";
import { CHECKSUM_BYTES, HEADER_BYTES, Layout, type Schema } from "./layout.js";
import { hasEdgeAtRemovedNode } from "./removed.js";
import { checkFits, Store } from "./store.js";

/** As in PNG, the first byte is not ASCII and the last shows up any translation of line ends. */
export const MAGIC = [0x89, ...[..."HOPKIT\n"].map((letter) => letter.charCodeAt(0))];
const NEWEST_VERSION = 3;
export const PAGED_VERSION = 4;
export const VERSION_AT = 8;
export const SCHEMA_BYTES_AT = 12;

const FAULTS: Readonly<Record<(typeof Fault)[keyof typeof Fault], string | undefined>> = {
  [Fault.None]: undefined,
  [Fault.Offsets]: "its column offsets do not rise from 0 to the number of edges",
  [Fault.Relations]: "a column has a relation that is unknown, out of order or of another node type",
  [Fault.Sources]: "an edge's source is not a node of its relation's source type",
  [Fault.EdgeIds]: "an edge id is out of range",
  [Fault.Mirror]: "a relation's edges differ from those of its mirror",
  [Fault.Counts]: "a relation does not have the number of edges that its schema says",
};

/** The oldest that can hold the graph, so that as many releases as possible open it. */
function versionOf({ nodeTypes, edgeAttributes, hasRemoved }: Schema): number {
  const hasNodeDates = nodeTypes.some(({ attributes }) => attributes.some(({ date }) => date));
  if (hasNodeDates || edgeAttributes.some(({ dates }) => dates)) return 3;
  return hasRemoved ? 2 : 1;
}

function damaged(reason: string): HopkitError {
  return new HopkitError("INVALID_FILE", `the saved graph is damaged: ${reason}`);
}

export function encodeHeader(schema: Schema): Uint8Array {
  const text = new TextEncoder().encode(JSON.stringify(schema));
  const header = new Uint8Array(HEADER_BYTES + text.length);
  const fields = new DataView(header.buffer);
  header.set(MAGIC);
  fields.setUint32(VERSION_AT, versionOf(schema), true);
  fields.setUint32(SCHEMA_BYTES_AT, text.length, true);
  header.set(text, HEADER_BYTES);
  return header;
}

function checksumOf(call: Call, block: Address, byteLength: number): bigint {
  return call.kernels(graphKernels).checksum(block as Address<BigUint64Array>, (byteLength - CHECKSUM_BYTES) / 8);
}

export function saveBlock(store: Store): Uint8Array {
  const { length } = store.layout.bytes;
  return store.use((call) => {
    const bytes = call.copyOut(Uint8Array, call.block, length);
    new DataView(bytes.buffer).setBigInt64(length - CHECKSUM_BYTES, checksumOf(call, call.block, length), true);
    return bytes;
  });
}

/** A saved graph in pieces, so that a large file need not be in memory twice. */
export interface ByteChunks {
  byteLength: number;
  /** Each is copied before the next is asked for, so they may share a buffer. */
  chunks: Iterable<Uint8Array>;
}

function checkChunks(given: unknown): ByteChunks {
  if (isRecord(given)) {
    const { byteLength, chunks } = checkOptions(given, "bytes", ["byteLength", "chunks"]);
    if (!(Symbol.iterator in Object(chunks)) || ArrayBuffer.isView(chunks))
      throw badValue("bytes.chunks", chunks, "must be iterable, and give Uint8Arrays");
    return { byteLength: checkInteger(byteLength, "bytes.byteLength"), chunks: chunks as Iterable<Uint8Array> };
  }
  const isBuffer = /ArrayBuffer\]$/.test(Object.prototype.toString.call(given));
  if (!isBuffer && typedArrayName(given) !== "Uint8Array")
    throw badValue("bytes", given, "must be a Uint8Array or an ArrayBuffer");
  const { byteLength } = given as Uint8Array | ArrayBuffer;
  if (byteLength === 0) return { byteLength, chunks: [] };
  return { byteLength, chunks: [isBuffer ? new Uint8Array(given as ArrayBuffer) : (given as Uint8Array)] };
}

export const hasMagic = (bytes: Uint8Array): boolean => MAGIC.every((byte, i) => bytes[i] === byte);

export const isPagedFile = (bytes: Uint8Array): boolean =>
  hasMagic(bytes) && [PAGED_VERSION, 0, 0, 0].every((byte, i) => bytes[VERSION_AT + i] === byte);

function checkMagic(bytes: Uint8Array): void {
  if (isPagedFile(bytes))
    throw new HopkitError("INVALID_FILE", "this is a paged graph; read it with loadGraph or openGraph");
  if (hasMagic(bytes)) return;
  throw new HopkitError("INVALID_FILE", "this is not a saved hopkit graph: it does not start with the magic number");
}

/** The view is taken anew for each chunk, since the caller's iterator may use hopkit and so move the memory. */
function copyChunks({ byteLength, chunks }: ByteChunks, view: () => Uint8Array): void {
  let filled = 0;
  for (const chunk of chunks) {
    if (typedArrayName(chunk) !== "Uint8Array")
      throw invalid("bytes", `has a chunk that is ${show(chunk)}, but each must be a Uint8Array`);
    if (filled + chunk.length > byteLength) throw damaged(`it has more than the ${byteLength} bytes stated`);
    // As early as can be, so that a large file of another kind is not read to its end.
    if (filled === 0 && chunk.length >= MAGIC.length) checkMagic(chunk);
    if (chunk.length > 0) view().set(chunk, filled);
    filled += chunk.length;
  }
  checkMagic(view());
  if (filled < Math.max(byteLength, HEADER_BYTES + CHECKSUM_BYTES) || filled % 8 !== 0) {
    throw damaged(`it is cut short or has bytes added, at ${filled} bytes`);
  }
}

export function loadBlock(given: unknown): Store {
  const source = checkChunks(given);
  const { byteLength } = source;
  return Store.create(
    byteLength,
    (call, block) => {
      const view = (): Uint8Array => call.view(Uint8Array, block, byteLength);
      copyChunks(source, view);
      const checksum = checksumOf(call, block, byteLength);
      return readLayout(view(), checksum);
    },
    validateBlock,
  );
}

function readLayout(bytes: Uint8Array, checksum: bigint): Layout {
  const fields = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = fields.getUint32(VERSION_AT, true);
  const isIntact = fields.getBigInt64(bytes.length - CHECKSUM_BYTES, true) === checksum;
  const isNewer = `it has format version ${version}, which is newer than this hopkit reads (${PAGED_VERSION})`;
  if (!isIntact)
    throw damaged(
      `its checksum is wrong, so it was cut short or changed${version > NEWEST_VERSION ? `, and ${isNewer}` : ""}`,
    );
  if (version > NEWEST_VERSION) throw new HopkitError("UNSUPPORTED", `upgrade hopkit to open this graph: ${isNewer}`);
  if (version < 1) throw damaged(`there is no format version ${version}`);

  const schemaBytes = fields.getUint32(SCHEMA_BYTES_AT, true);
  let layout: Layout;
  try {
    const text = new Uint8Array(bytes.subarray(HEADER_BYTES, HEADER_BYTES + schemaBytes));
    layout = new Layout(checkSchema(JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(text))), schemaBytes);
  } catch (error) {
    throw damaged(error instanceof HopkitError ? error.message : "its schema is not JSON");
  }
  // No release writes a higher version than its graph needs, so the file may hold something that this one would miss.
  if (version > versionOf(layout.schema))
    throw new HopkitError(
      "UNSUPPORTED",
      `upgrade hopkit to open this graph: it is of an unknown kind of format version ${version}`,
    );
  if (version < versionOf(layout.schema)) throw damaged(`its schema is not one of format version ${version}`);
  if (layout.bytes.length !== bytes.length)
    throw damaged(`it has ${bytes.length} bytes, but its schema needs ${layout.bytes.length}`);
  checkFits(layout);
  return layout;
}

export function validateBlock(call: GraphCall, fail = damaged): void {
  const { layout } = call;
  const kernels = call.kernels(graphKernels);
  const fault = FAULTS[kernels.validateGraph(call.graph) as keyof typeof FAULTS];
  if (fault) throw fail(fault);
  if (hasEdgeAtRemovedNode(call)) throw fail("a removed node has an edge");
  for (const { name, count, labels } of layout.types) {
    if (labels && !kernels.offsetsAreValid(call.addressOf(labels.offsets), count, labels.text.length)) {
      throw fail(`the label offsets of ${name} are out of order`);
    }
  }
}
