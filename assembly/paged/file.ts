// What kernels know of a paged graph's file, which docs/format.md describes.
import { Table } from "../engine/list";
import { NodeType, Relation } from "../graph/graph";
import { PagedSection } from "./reads";

/** A directory entry has its column's first record in this many low bits, and the number of its run heads above them. */
export const POSITION_BITS: i64 = 48;
export const POSITION_MASK: i64 = (i64(1) << POSITION_BITS) - 1;

/** Ways in which pages whose checksums are right can still describe no graph. */
export enum PagedFault {
  None = 0,
  Directory = 1,
  RunHeads = 2,
  Edge = 3,
  /** Not a fault of the file: a call's positions would pass 2^31. */
  TooManyEdges = 4,
}

/** The start of an edge's record. Its attributes follow. */
@unmanaged
export class EdgeRecord {
  source: i32;
  id: i32;
}

/** The start of a record at the head of a column, in a type that several relations point at. */
@unmanaged
export class RunHead {
  relation: i32;
  length: i32;
}

@unmanaged
export class PagedFile {
  numTypes: i32;
  numRelations: i32;
  types: Table<NodeType>;
  relations: Table<Relation>;
  directory: PagedSection;
  columns: PagedSection;
  /** In `columns`. */
  numRecords: i64;

  typeOf(node: i32): i32 {
    let type = 0;
    for (let size = this.numTypes; size > 1; size -= size >> 1)
      if (this.types[type + (size >> 1)].start <= node) type += size >> 1;
    return type;
  }

  /** Whether an edge of the relation can have this source and id. */
  @inline allows(relation: i32, edge: EdgeRecord): bool {
    const ends = this.relations[relation];
    return this.types[ends.sourceType].has(edge.source) && <u32>edge.id < <u32>ends.idLimit;
  }
}
