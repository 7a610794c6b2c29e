// Writes and reads the header of a paged file.
import { INT32_MAX } from "../check/values.js";
import { withScratch } from "../engine/common.js";
import type { Address } from "../engine/records.js";
import { HopkitError } from "../errors.js";
import { checkSchema } from "../graph/check-schema.js";
import { hasMagic, MAGIC, PAGED_VERSION, SCHEMA_BYTES_AT, VERSION_AT } from "../graph/file.js";
import type { Schema } from "../graph/layout.js";
import { graphKernels } from "../kernels.js";
import { damaged } from "./faults.js";
import { CHECKSUM_BYTES, headerPages, NUM_RECORDS_AT, PAGE_BYTES, PagedLayout, SALT_AT, SCHEMA_AT } from "./format.js";
import type { RangeSource } from "./source.js";

/** Enough for the most relations, with long names. */
const MOST_SCHEMA_BYTES = 2 ** 25;
const NOT_JSON = "its schema is not JSON";

export interface PagedHeader {
  readonly layout: PagedLayout;
  /** Random, so that no page of one file passes for a page of another. */
  readonly salt: bigint;
  /** By relation, the two sums by which its reverses are known. */
  readonly pairSums: BigUint64Array;
}

/** A stream does not know its length. */
type HeaderSource = Pick<RangeSource, "name" | "read"> & { byteLength: number | undefined };

export function checkFileLength(source: Omit<HeaderSource, "read">, { numPages }: PagedLayout): void {
  const [found, needed] = [source.byteLength, numPages * PAGE_BYTES];
  if (found !== undefined && found !== needed)
    throw damaged(source, `it has ${found} bytes, but its header needs ${needed}`);
}

export const encodeSchema = (schema: Schema): Uint8Array => new TextEncoder().encode(JSON.stringify(schema));

function checksumOf(header: Uint8Array): bigint {
  const numWords = (header.length - CHECKSUM_BYTES) / 8;
  return withScratch((call) =>
    call.kernels(graphKernels).checksum(call.copyIn(header) as Address as Address<BigUint64Array>, numWords),
  );
}

export function encodePagedHeader({ layout, salt, pairSums }: PagedHeader): Uint8Array {
  const text = encodeSchema(layout.graph.schema);
  const header = new Uint8Array(layout.directory.firstPage * PAGE_BYTES);
  const fields = new DataView(header.buffer);
  header.set(MAGIC);
  fields.setUint32(VERSION_AT, PAGED_VERSION, true);
  fields.setUint32(SCHEMA_BYTES_AT, text.length, true);
  fields.setBigUint64(SALT_AT, salt, true);
  fields.setBigUint64(NUM_RECORDS_AT, BigInt(layout.columns.length), true);
  header.set(text, SCHEMA_AT);
  new BigUint64Array(header.buffer, layout.pairSumsAt, pairSums.length).set(pairSums);
  fields.setBigInt64(header.length - CHECKSUM_BYTES, checksumOf(header), true);
  return header;
}

function checkVersion({ name }: HeaderSource, head: Uint8Array): void {
  const version =
    head.length >= SCHEMA_AT && hasMagic(head) ? new DataView(head.buffer).getUint32(VERSION_AT, true) : 0;
  if (version === PAGED_VERSION) return;
  if (version > PAGED_VERSION)
    throw new HopkitError(
      "UNSUPPORTED",
      `upgrade hopkit to open ${name}, unless it is damaged: it has format version ${version}`,
    );
  const what = version > 0 ? "is a saved graph, but not a paged one" : "is not a paged graph";
  throw new HopkitError("INVALID_FILE", `${name} ${what}; importGraph makes one from it`);
}

/** It takes one read, unless the schema is long. */
export async function readPagedHeader(source: HeaderSource): Promise<PagedHeader> {
  const { byteLength = Number.POSITIVE_INFINITY } = source;
  let header = new Uint8Array(0);
  const readTo = async (end: number): Promise<void> => {
    if (end > byteLength) throw damaged(source, "it is cut short");
    if (end <= header.length) return;
    const [longer, start] = [new Uint8Array(end), header.length];
    longer.set(header);
    await source.read(start, longer.subarray(start));
    header = longer;
  };
  await readTo(Math.min(PAGE_BYTES, byteLength));
  checkVersion(source, header);
  const schemaBytes = new DataView(header.buffer).getUint32(SCHEMA_BYTES_AT, true);
  if (schemaBytes > MOST_SCHEMA_BYTES) throw damaged(source, `its schema would have ${schemaBytes} bytes`);
  // JSON has no zero byte, and the rest of a file has many. So a false length is found out before much of it is read.
  for (const end = headerPages(schemaBytes, 0) * PAGE_BYTES; ; await readTo(Math.min(8 * header.length, end))) {
    if (header.subarray(SCHEMA_AT, SCHEMA_AT + schemaBytes).includes(0)) throw damaged(source, NOT_JSON);
    if (header.length >= end) break;
  }

  let layout: PagedLayout;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(header.subarray(SCHEMA_AT, SCHEMA_AT + schemaBytes));
    const numRecords = Number(new DataView(header.buffer).getBigUint64(NUM_RECORDS_AT, true));
    layout = new PagedLayout(checkSchema(JSON.parse(text)), schemaBytes, numRecords);
  } catch (error) {
    throw damaged(source, error instanceof HopkitError ? error.message : NOT_JSON);
  }
  await readTo(layout.directory.firstPage * PAGE_BYTES);
  const fields = new DataView(header.buffer);
  if (fields.getBigInt64(header.length - CHECKSUM_BYTES, true) !== checksumOf(header))
    throw damaged(source, "the checksum of its header is wrong");
  checkFileLength(source, layout);
  const { numNodes, numEdges, relations } = layout.graph;
  if (numNodes > INT32_MAX) throw damaged(source, `it would have ${numNodes} nodes`);
  if (layout.columns.length < numEdges || layout.columns.length > 2 * numEdges)
    throw damaged(source, `its ${layout.columns.length} records cannot hold its ${numEdges} edges`);
  const pairSums = new BigUint64Array(header.buffer, layout.pairSumsAt, 2 * relations.length);
  return { layout, salt: fields.getBigUint64(SALT_AT, true), pairSums };
}
