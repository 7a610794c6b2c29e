// Finds where some nodes' runs lie in a paged file: first from the directory, and then from the heads of their columns.
import { RadixOrder } from "../core/radix-order";
import { gather } from "../core/staging";
import { List, list, Table } from "../engine/list";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { NONE } from "../graph/graph";
import { PagedFault, PagedFile, POSITION_BITS, POSITION_MASK, RunHead } from "./file";
import { MetNodes } from "./numbering";
import { Reads } from "./reads";

const WORDS_PER_RUN: i32 = 6;

@unmanaged
export class FileRun {
  /** The number of its first record. */
  first: i64;
  length: i32;
  relation: i32;
  /** As a number of `MetNodes`. */
  node: i32;
  /** How many of its edges the window keeps, or NONE if it does not read them. */
  numKept: i32;
}

@unmanaged
export class ColumnSearch {
  /** By relation: the edges that these nodes have. */
  totals: Slice<f64>;
  private file: PagedFile;
  private reads: Reads;
  private met: MetNodes;
  /** Distinct, and in the file's order. */
  private nodes: Ids;
  private count: i32;
  /** Each node's entry, and the next one. */
  private entries: Slice<i64>;
  private heads: Slice<u8>;
  private runWords: List<i32>;

  /** Asks for the directory entries of `nodes`, which may repeat. */
  static start(file: PagedFile, reads: Reads, met: MetNodes, nodes: List<i32>): ColumnSearch {
    const search = record<ColumnSearch>();
    search.file = file;
    search.reads = reads;
    search.met = met;
    search.totals = zeros<f64>(file.numRelations);
    search.runWords = list<i32>();
    const globals = uninitialized<i32>(nodes.length);
    gather(met.globals.data, nodes.data, nodes.length, globals);
    const order = RadixOrder.create(nodes.length);
    order.sortBy(globals);
    const sorted = order.sortedKeys;
    search.nodes = globals;
    search.entries = uninitialized<i64>(2 * <f64>nodes.length);
    for (let i = 0; i < nodes.length; i++) {
      if (i > 0 && sorted[i] === sorted[i - 1]) continue;
      reads.want(file.directory, sorted[i], 2, search.entries.address(2 * search.count));
      search.nodes[search.count++] = nodes.data[order.items[i]];
    }
    return search;
  }

  /** In the file's order. */
  @inline get runs(): Table<FileRun> {
    return changetype<Table<FileRun>>(this.runWords.data);
  }

  @inline get numRuns(): i32 {
    return this.runWords.length / WORDS_PER_RUN;
  }

  wantHeads(): PagedFault {
    const columns = this.file.columns;
    let total: f64 = 0;
    for (let i = 0; i < this.count; i++) {
      const numHeads = this.numHeads(i);
      if (this.end(i) > this.file.numRecords || this.begin(i) + numHeads > this.end(i)) return PagedFault.Directory;
      // Columns that overlapped could give a window more positions than the marks have bits.
      if (i > 0 && this.begin(i) < this.end(i - 1)) return PagedFault.Directory;
      if (numHeads > this.file.numRelations) return PagedFault.Directory;
      total += numHeads;
    }
    this.heads = uninitialized<u8>(total * columns.recordBytes);
    for (let i = 0, to = this.heads; i < this.count && total > 0; i++) {
      this.reads.want(columns, this.begin(i), this.numHeads(i), to.address(0));
      to = to.from(this.numHeads(i) * columns.recordBytes);
    }
    return PagedFault.None;
  }

  listRuns(): PagedFault {
    const file = this.file;
    let heads = this.heads;
    this.runWords.reserve(<f64>WORDS_PER_RUN * this.count);
    for (let i = 0; i < this.count; i++) {
      const node = this.nodes[i];
      const type = file.numTypes > 1 ? file.typeOf(this.met.globals.data[node]) : 0;
      const sole = file.types[type].soleRelation;
      let first = this.begin(i) + this.numHeads(i);
      if (sole !== NONE) {
        if (this.numHeads(i) > 0 || this.end(i) - first > i32.MAX_VALUE) return PagedFault.Directory;
        if (first < this.end(i)) this.addRun(node, sole, first, <i32>(this.end(i) - first));
        continue;
      }
      for (let k = 0, previous = NONE; k < this.numHeads(i); k++) {
        const head = changetype<RunHead>(heads);
        if (head.relation <= previous || head.relation >= file.numRelations || head.length <= 0)
          return PagedFault.RunHeads;
        if (file.relations[head.relation].targetType !== type) return PagedFault.RunHeads;
        this.addRun(node, head.relation, first, head.length);
        first += head.length;
        previous = head.relation;
        heads = heads.from(file.columns.recordBytes);
      }
      if (first !== this.end(i)) return PagedFault.RunHeads;
    }
    return PagedFault.None;
  }

  private addRun(node: i32, relation: i32, first: i64, length: i32): void {
    const words = this.runWords;
    const run = changetype<FileRun>(words.reserve(WORDS_PER_RUN).address(words.length));
    words.length += WORDS_PER_RUN;
    run.first = first;
    run.length = length;
    run.relation = relation;
    run.node = node;
    run.numKept = NONE;
    this.totals[relation] += length;
  }

  @inline private begin(i: i32): i64 {
    return this.entries[2 * i] & POSITION_MASK;
  }

  @inline private end(i: i32): i64 {
    return this.entries[2 * i + 1] & POSITION_MASK;
  }

  @inline private numHeads(i: i32): i32 {
    return <i32>(this.entries[2 * i] >>> POSITION_BITS);
  }
}
