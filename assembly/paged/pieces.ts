// Reads the columns of a paged file that is one piece of a larger graph, and packs their edges as that graph has them.
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { NONE } from "../graph/graph";
import { edgeWords, KEY_WORDS } from "./build";
import { EdgeRecord, PagedFault, PagedFile, POSITION_BITS, POSITION_MASK } from "./file";

/** What a piece's numbers become in the whole. */
@unmanaged
export class Renumbering {
  piece: PagedFile;
  whole: PagedFile;
  /** These two go by the piece's relations. */
  relations: Ids;
  firstIds: Ids;
  /** By the piece's node types, what to add to a global id. */
  nodeShifts: Ids;
  /** For each word of the whole's record, its place in the piece's. With NONE, it comes from `blank`. */
  places: Ids;
  blank: Ids;
}

/** Goes through the columns of consecutive nodes of one type, whose records may come in any batches. */
@unmanaged
export class PieceReader {
  private numbers: Renumbering;
  private type: i32;
  /** One for each node, and one more. */
  private entries: Slice<i64>;
  private nextNode: i32;
  private position: i64;
  private end: i64;
  /** The column's runs, each a relation and how many of its edges are still to come. */
  private runs: Ids;
  private numRuns: i32;
  private headsLeft: i32;
  private run: i32;

  static create(numbers: Renumbering, entries: Slice<i64>, firstNode: i32): PieceReader {
    const reader = record<PieceReader>();
    reader.numbers = numbers;
    reader.type = numbers.piece.typeOf(firstNode);
    reader.entries = entries;
    reader.nextNode = firstNode;
    reader.position = reader.end = entries[0] & POSITION_MASK;
    reader.runs = uninitialized<i32>(2 * numbers.piece.numRelations + 2);
    return reader;
  }

  /** Returns how many edges it wrote to `out`, or minus a `PagedFault`. The records must end by the last entry. */
  read(records: Ids, count: i32, out: Ids): i32 {
    const piece = this.numbers.piece;
    const runs = this.runs;
    let numEdges = 0;
    for (let i = 0; i < count; i++, records = records.from(piece.columns.recordBytes >> 2)) {
      while (this.position === this.end) if (!this.startColumn()) return -PagedFault.Directory;
      this.position++;
      if (this.headsLeft > 0) {
        this.headsLeft--;
        runs.from(2 * this.numRuns++).copyFrom(records, 2);
        continue;
      }
      if (runs[2 * this.run + 1] === 0) this.run++;
      const relation = runs[2 * this.run];
      if (this.run >= this.numRuns || runs[2 * this.run + 1] <= 0 || <u32>relation >= <u32>piece.numRelations)
        return -PagedFault.RunHeads;
      runs[2 * this.run + 1] -= 1;
      if (piece.relations[relation].targetType !== this.type) return -PagedFault.RunHeads;
      if (!piece.allows(relation, changetype<EdgeRecord>(records))) return -PagedFault.Edge;
      this.pack(relation, records, out.from(numEdges++ * edgeWords(this.numbers.whole)));
    }
    return numEdges;
  }

  private startColumn(): bool {
    const piece = this.numbers.piece;
    this.headsLeft = <i32>(this.entries[0] >>> POSITION_BITS);
    this.entries = this.entries.from(1);
    this.end = this.entries[0] & POSITION_MASK;
    this.nextNode++;
    this.run = 0;
    this.numRuns = i32(this.headsLeft === 0);
    // A column with no heads is one run.
    this.runs[0] = piece.types[this.type].soleRelation;
    this.runs[1] = <i32>(this.end - this.position);
    return this.end >= this.position && this.headsLeft <= piece.numRelations;
  }

  private pack(relation: i32, from: Ids, edge: Ids): void {
    const numbers = this.numbers;
    edge[0] = this.nextNode - 1 + numbers.nodeShifts[this.type];
    edge[1] = numbers.relations[relation];
    const to = edge.from(KEY_WORDS);
    to[0] = from[0] + numbers.nodeShifts[numbers.piece.relations[relation].sourceType];
    to[1] = from[1] + numbers.firstIds[relation];
    for (let word = 2; word < numbers.whole.columns.recordBytes >> 2; word++)
      to[word] = numbers.places[word] === NONE ? numbers.blank[word] : from[numbers.places[word]];
  }
}

export function createPieceReader(numbers: Renumbering, entries: Slice<i64>, firstNode: i32): PieceReader {
  return PieceReader.create(numbers, entries, firstNode);
}

export function readPiece(reader: PieceReader, records: Ids, count: i32, out: Ids): i32 {
  return reader.read(records, count, out);
}

/** Moves directory entries on by some records. */
export function shiftEntries(entries: Slice<i64>, count: i32, numRecords: f64): void {
  for (let i = 0; i < count; i++) entries[i] += <i64>numRecords;
}
