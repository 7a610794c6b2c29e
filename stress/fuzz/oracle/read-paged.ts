// Finds the parts of a paged file, and works out its checksums, from docs/format.md alone.
import { createXXHash64 } from "hash-wasm";
import type { Schema } from "../../../src/graph/layout.js";

export const PAGE = 4096;
const hasher = await createXXHash64();

export interface Records {
  length: number;
  /** The bytes of one, in place. */
  at(index: number): DataView;
}

export interface PagedFile {
  schema: Schema;
  salt: bigint;
  headerBytes: number;
  sums: DataView;
  directory: Records;
  nodeTypes: { attributes: Records[]; labels?: { offsets: Records; text: Records; table: Records } | undefined }[];
  removed: Records | undefined;
  columns: Records;
  numPages: number;
}

export const sumsAt = (schemaBytes: number): number => 8 * Math.ceil((32 + schemaBytes) / 8);

/** `bytes` must start its buffer. */
export function splitPaged({ buffer }: Uint8Array): PagedFile {
  const fields = new DataView(buffer);
  const schemaBytes = fields.getUint32(12, true);
  const schema: Schema = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 32, schemaBytes)));
  const sums = new DataView(buffer, sumsAt(schemaBytes), 16 * schema.relations.length);
  let numPages = Math.ceil((sums.byteOffset + sums.byteLength + 8) / PAGE);
  const headerBytes = numPages * PAGE;
  const next = (size: number, length: number): Records => {
    const [first, perPage] = [numPages, Math.floor((PAGE - 8) / size)];
    numPages += Math.ceil(length / perPage);
    return {
      length,
      at: (i) => new DataView(buffer, (first + Math.floor(i / perPage)) * PAGE + (i % perPage) * size, size),
    };
  };
  const sizeOf = ({ kind }: { kind: string }): number => (kind === "float32" ? 4 : 8);
  const numNodes = schema.nodeTypes.reduce((sum, { count }) => sum + count, 0);
  const directory = next(8, numNodes + 1);
  const nodeTypes = schema.nodeTypes.map(({ count, attributes, labelBytes }) => ({
    attributes: attributes.map((attribute) => next(sizeOf(attribute), count)),
    labels:
      labelBytes === null
        ? undefined
        : { offsets: next(4, count + 1), text: next(1, labelBytes), table: next(8, 2 * count + 1) },
  }));
  const removed = schema.hasRemoved && next(1, numNodes);
  const edgeBytes = schema.edgeAttributes.reduce((sum, attribute) => sum + sizeOf(attribute), 8);
  const columns = next(edgeBytes, Number(fields.getBigUint64(24, true)));
  const salt = fields.getBigUint64(16, true);
  return { schema, salt, headerBytes, sums, directory, nodeTypes, removed, columns, numPages };
}

/** Gives the header and every page the checksum that it should have. */
export function seal(bytes: Uint8Array, headerBytes: number): Uint8Array {
  const fields = new DataView(bytes.buffer);
  const hashOf = (start: number, end: number): bigint =>
    BigInt(`0x${hasher.init().update(bytes.subarray(start, end)).digest()}`);
  fields.setBigUint64(headerBytes - 8, hashOf(0, headerBytes - 8), true);
  for (let start = headerBytes; start + PAGE <= bytes.length; start += PAGE) {
    const place = fields.getBigUint64(16, true) + BigInt(start / PAGE);
    fields.setBigUint64(start + PAGE - 8, hashOf(start, start + PAGE - 8) ^ place, true);
  }
  return bytes;
}
