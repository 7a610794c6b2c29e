// Turns a paged file's directory and columns, as their pages go by, into the arrays of a graph in memory. The edges
// themselves are left for `validateGraph` to check.
import { Table } from "../engine/list";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { NONE } from "../graph/graph";
import { PAGE_BYTES, pageChecksum } from "./cache";
import { EdgeRecord, PagedFault, PagedFile, POSITION_BITS, POSITION_MASK, RunHead } from "./file";

@unmanaged
export class UnpackedValues {
  words: Ids;
  numWords: i32;
}

@unmanaged
export class UnpackedGraph {
  numNodes: i32;
  numEdges: i32;
  offsets: Ids;
  sources: Ids;
  edgeIds: Ids;
  /** Absent with fewer than two relations, and then no column has heads. */
  relationOf: Slice<u16>;
  attributes: Table<UnpackedValues>;
  numAttributes: i32;
}

@unmanaged
export class Unpacker {
  private file: PagedFile;
  private graph: UnpackedGraph;
  /** By node, if the graph has `relationOf`. */
  private numHeads: Slice<u16>;
  private numEntries: i32;
  private headsSoFar: i64;
  /** The column at hand is that of the node before this one. */
  private nextNode: i32;
  private headsLeft: i32;
  /** The column's next edge, the end of the runs that its heads have told of, and its own end. */
  private position: i32;
  private runsEnd: i32;
  private end: i32;

  static create(file: PagedFile, graph: UnpackedGraph): Unpacker {
    const unpacker = record<Unpacker>();
    unpacker.file = file;
    unpacker.graph = graph;
    if (graph.relationOf.exists) unpacker.numHeads = uninitialized<u16>(graph.numNodes);
    return unpacker;
  }

  takeEntries(entries: Slice<i64>, count: i32): PagedFault {
    const graph = this.graph;
    for (let i = 0; i < count; i++) {
      const node = this.numEntries++;
      const first = entries[i] & POSITION_MASK;
      const numHeads = entries[i] >>> POSITION_BITS;
      const offset = first - this.headsSoFar;
      if (offset > graph.numEdges || (node === 0 ? offset !== 0 : offset < graph.offsets[node - 1]))
        return PagedFault.Directory;
      if (node === graph.numNodes && (offset !== graph.numEdges || first !== this.file.numRecords))
        return PagedFault.Directory;
      graph.offsets[node] = <i32>offset;
      this.headsSoFar += numHeads;
      if (node < graph.numNodes && this.numHeads.exists) this.numHeads[node] = <u16>numHeads;
      else if (numHeads > 0) return PagedFault.Directory;
    }
    return PagedFault.None;
  }

  /** The entries have accounted for every record, so each belongs to some node. */
  takeRecords(records: Slice<u8>, count: i32): PagedFault {
    for (let i = 0; i < count; i++, records = records.from(this.file.columns.recordBytes)) {
      while (this.headsLeft === 0 && this.position === this.end) if (!this.startColumn()) return PagedFault.Directory;
      if (this.headsLeft > 0) {
        this.headsLeft--;
        const head = changetype<RunHead>(records);
        if (<u32>head.relation >= <u32>this.file.numRelations) return PagedFault.RunHeads;
        if (head.length <= 0 || head.length > this.end - this.runsEnd) return PagedFault.RunHeads;
        this.addRun(head.relation, head.length);
      } else if (this.runsEnd === this.end) this.addEdge(records);
      else return PagedFault.RunHeads;
    }
    return PagedFault.None;
  }

  private startColumn(): bool {
    const node = this.nextNode++;
    this.end = this.graph.offsets[node + 1];
    this.headsLeft = this.numHeads.exists ? <i32>this.numHeads[node] : 0;
    const sole = this.file.types[this.file.typeOf(node)].soleRelation;
    if (sole !== NONE) this.addRun(sole, this.end - this.runsEnd);
    return sole === NONE || this.headsLeft === 0;
  }

  private addRun(relation: i32, length: i32): void {
    const relationOf = this.graph.relationOf;
    if (relationOf.exists) for (let i = 0; i < length; i++) relationOf[this.runsEnd + i] = <u16>relation;
    this.runsEnd += length;
  }

  @inline private addEdge(record: Slice<u8>): void {
    const graph = this.graph;
    const at = this.position++;
    graph.sources[at] = changetype<EdgeRecord>(record).source;
    graph.edgeIds[at] = changetype<EdgeRecord>(record).id;
    for (let k = 0, from = record.address(offsetof<EdgeRecord>()); k < graph.numAttributes; k++) {
      const values = graph.attributes[k];
      for (let word = 0; word < values.numWords; word++, from += 4)
        values.words[at * values.numWords + word] = load<i32>(from);
    }
  }
}

export function createUnpacker(file: PagedFile, graph: UnpackedGraph): Unpacker {
  return Unpacker.create(file, graph);
}

/** The whole directory comes before the first record. */
export function unpackEntries(unpacker: Unpacker, entries: Slice<u8>, count: i32): PagedFault {
  return unpacker.takeEntries(changetype<Slice<i64>>(entries), count);
}

export function unpackRecords(unpacker: Unpacker, records: Slice<u8>, count: i32): PagedFault {
  return unpacker.takeRecords(records, count);
}

/** Sets bit `first + i` for each byte `i` that is not zero. */
export function unpackFlags(flags: Slice<u8>, count: i32, first: i32, bits: Slice<u8>): void {
  for (let i = 0, node = first; i < count; i++, node++) if (flags[i] !== 0) bits[node >> 3] |= u8(1) << u8(node & 7);
}

/** `lanes` is room for four words. */
export function isPageIntact(page: Slice<u8>, pageNumber: i32, salt: u64, lanes: Slice<u64>): bool {
  const words = changetype<Slice<u64>>(page);
  return words[(PAGE_BYTES >> 3) - 1] === pageChecksum(words, pageNumber, salt, lanes);
}
