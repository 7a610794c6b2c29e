// Where everything lies in a paged file, which docs/format.md describes.
import type { TypedArray } from "../check/arrays.js";
import { alignUp } from "../engine/pages.js";
import { HopkitError } from "../errors.js";
import { type EdgeAttribute, Layout, type NodeType, type Schema, type Section } from "../graph/layout.js";

export const PAGE_BYTES = 4096;
export const CHECKSUM_BYTES = 8;
/** The header's fields, after the magic number, the version and the schema's length that every format has. */
export const [SALT_AT, NUM_RECORDS_AT, SCHEMA_AT] = [16, 24, 32];
/** An edge's source and id, which its attributes follow. */
const EDGE_BYTES = 8;

/** Records of one size, from the start of a page. None lies across two pages. */
export interface PagedSection {
  readonly firstPage: number;
  readonly recordBytes: number;
  readonly recordsPerPage: number;
  readonly length: number;
}

export interface PagedLabels {
  readonly offsets: PagedSection;
  readonly text: PagedSection;
  /** A hash table with linear probing. A record is a label's `labelHash`, and its id plus one. */
  readonly table: PagedSection;
}

/** FNV-1a from a start that the file's salt gives, and then MurmurHash3's finalizer. */
export function labelHash(text: Uint8Array, begin: number, end: number, seed: number): number {
  let hash = seed;
  for (let at = begin; at < end; at++) hash = Math.imul(hash ^ text[at], 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** The pages that a header with this much schema takes: it ends with two sums for each relation, and a checksum. */
export const headerPages = (schemaBytes: number, numRelations: number): number =>
  Math.ceil((alignUp(SCHEMA_AT + schemaBytes, 8) + 16 * numRelations + CHECKSUM_BYTES) / PAGE_BYTES);

export class PagedLayout {
  /** The graph's names and counts. Its sections are of no block, but serve as keys of `nodeValues`. */
  readonly graph: Layout;
  readonly pairSumsAt: number;
  readonly directory: PagedSection;
  readonly nodeValues = new Map<Section<TypedArray>, PagedSection>();
  readonly labels = new Map<NodeType, PagedLabels>();
  /** A byte for each global id. */
  readonly removed: PagedSection | undefined;
  readonly columns: PagedSection;
  /** Where each attribute lies in an edge's record. */
  readonly offsetOf = new Map<EdgeAttribute, number>();
  readonly numPages: number;

  /** `numRecords` counts edges and run heads. Only the length of `columns`, which comes last, depends on it. */
  constructor(schema: Schema, schemaBytes: number, numRecords: number) {
    this.graph = new Layout(schema, schemaBytes);
    this.pairSumsAt = alignUp(SCHEMA_AT + schemaBytes, 8);
    let nextPage = headerPages(schemaBytes, schema.relations.length);
    const next = (recordBytes: number, length: number): PagedSection => {
      const section = { firstPage: nextPage, recordBytes, recordsPerPage: recordsPerPage(recordBytes), length };
      nextPage += Math.ceil(length / section.recordsPerPage);
      return section;
    };

    this.directory = next(8, this.graph.numNodes + 1);
    for (const type of this.graph.types) {
      const { attributes, labels, count } = type;
      for (const values of attributes.values()) this.nodeValues.set(values, next(values.Type.BYTES_PER_ELEMENT, count));
      if (!labels) continue;
      const [offsets, text] = [next(4, count + 1), next(1, labels.text.length)];
      this.labels.set(type, { offsets, text, table: next(8, 2 * count + 1) });
    }
    this.removed = schema.hasRemoved && next(1, this.graph.numNodes);
    let recordBytes = EDGE_BYTES;
    for (const attribute of this.graph.edgeAttributes.values()) {
      this.offsetOf.set(attribute, recordBytes);
      recordBytes += attribute.values.Type.BYTES_PER_ELEMENT;
    }
    this.columns = next(recordBytes, numRecords);
    this.numPages = nextPage;
  }
}

function recordsPerPage(recordBytes: number): number {
  const room = PAGE_BYTES - CHECKSUM_BYTES;
  if (recordBytes <= room) return Math.floor(room / recordBytes);
  throw new HopkitError(
    "TOO_LARGE",
    `an edge with its attributes takes ${recordBytes} bytes, but a page holds ${room}`,
  );
}
