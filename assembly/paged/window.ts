// The part of a paged graph that one step of a call needs, as a `Graph` on which the samplers' own kernels run. It holds
// its runs as a live graph does. Its nodes are those that the call has met, and every type's range is all of them.

import { Bitset } from "../core/bitset";
import { PairSet } from "../core/pair-set";
import { addToAll } from "../core/staging";
import { List, list, Table, table } from "../engine/list";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { Graph, NONE, NodeType, Relation, StoredRun, WORDS_PER_STORED_RUN } from "../graph/graph";
import { ColumnSearch, FileRun } from "./columns";
import { EdgeRecord, PagedFault, PagedFile } from "./file";
import { MetNodes } from "./numbering";
import { PagedSection, Reads } from "./reads";

/** The records that are read before those that are not kept are dropped. */
const CHUNK_BYTES: i32 = 1 << 23;

/** What a step needs of a relation's runs. */
export enum Need {
  Nothing = 0,
  /** Where they lie, so that only the edges that are picked are read. */
  Bounds = 1,
  /** Their edges if they end at a link's node, and otherwise their bounds. */
  EdgesAtLinks = 2,
  Edges = 3,
}

export enum Keep {
  Allowed = 0,
  /** Those allowed edges whose sources the call has met. */
  AllowedAmongMet = 1,
  Excluded = 2,
}

/** An edge attribute that is wanted, by position. */
@unmanaged
export class EdgeColumn {
  /** Within an edge's record. */
  offset: i32;
  numWords: i32;
  words: List<i32>;
}

/** A section of values by node that is wanted, by the nodes' numbers. */
@unmanaged
export class NodeColumn {
  section: PagedSection;
  firstNode: i32;
  numNodes: i32;
  bytes: List<u8>;
}

@unmanaged
export class WindowPlan {
  /** By relation. */
  needs: Slice<u8>;
  keep: Keep;
  /** Pairs of a relation and an edge id. Absent if there are none. */
  excluded: PairSet;
  /** Pairs of global ids, between which the relations of `isHiding` keep no edge. Absent if there are none. */
  hidden: PairSet;
  isHiding: Slice<u8>;
  /** The links' nodes were met first, and are this many. */
  numLinkNodes: i32;
  attributes: Table<EdgeColumn>;
  numAttributes: i32;
}

@unmanaged
export class Window {
  graph: Graph;
  file: PagedFile;
  reads: Reads;
  met: MetNodes;
  /** The nodes whose runs the next step needs. */
  wanted: List<i32>;
  search: ColumnSearch;
  /** By position. Runs whose edges were not read all begin where these end. */
  globalSources: List<i32>;
  private ids: List<i32>;
  private table: List<i32>;
  private plan: WindowPlan;
  private chunk: List<u8>;
  /** The run at which the chunk begins, and how many of its edges lie in earlier chunks. */
  private run: i32;
  private numDone: i32;

  /** `marks` has a bit for each node and each edge of the file, and is shared by all calls. */
  static create(file: PagedFile, reads: Reads, marks: Bitset): Window {
    const window = record<Window>();
    const graph = record<Graph>();
    graph.numTypes = file.numTypes;
    graph.numRelations = file.numRelations;
    graph.types = table<NodeType>(file.numTypes);
    graph.relations = table<Relation>(file.numRelations);
    memory.copy(
      changetype<usize>(graph.relations),
      changetype<usize>(file.relations),
      file.numRelations * offsetof<Relation>(),
    );
    graph.marks = marks;
    window.graph = graph;
    window.file = file;
    window.reads = reads;
    window.met = MetNodes.create();
    window.wanted = list<i32>();
    window.globalSources = list<i32>();
    window.ids = list<i32>();
    window.table = list<i32>();
    window.chunk = list<u8>();
    return window;
  }

  /** Turns global ids into the window's numbers. The runs are then valid only for the nodes that had been met before. */
  meet(nodes: Ids, count: i32): void {
    const graph = this.graph;
    this.met.number(nodes, count);
    graph.numNodes = this.met.globals.length;
    graph.nodeTable = this.table.extendTo(graph.numNodes);
    for (let type = 0; type < graph.numTypes; type++) graph.types[type].count = graph.numNodes;
  }

  startReading(plan: WindowPlan): void {
    this.plan = plan;
    this.run = this.numDone = this.globalSources.length = this.ids.length = 0;
    for (let i = 0; i < plan.numAttributes; i++) plan.attributes[i].words = list<i32>();
    for (let i = 0; i < this.search.numRuns; i++) {
      const run = this.search.runs[i];
      const need = plan.needs[run.relation];
      if (need === Need.Edges || (need === Need.EdgesAtLinks && run.node < plan.numLinkNodes)) run.numKept = 0;
    }
  }

  /** Asks for the next chunk of edges, and returns whether there is one. */
  wantChunk(): bool {
    const columns = this.file.columns;
    const most = CHUNK_BYTES / columns.recordBytes;
    let count = 0;
    for (let i = this.run, done = this.numDone; i < this.search.numRuns && count < most; i++, done = 0)
      if (this.search.runs[i].numKept !== NONE) count += min(this.search.runs[i].length - done, most - count);
    this.chunk.length = 0;
    const bytes = this.chunk.reserve(count * columns.recordBytes);
    for (let i = this.run, done = this.numDone, filled = 0; filled < count; i++, done = 0) {
      const run = this.search.runs[i];
      const size = run.numKept === NONE ? 0 : min(run.length - done, count - filled);
      this.reads.want(columns, run.first + done, size, bytes.address(filled * columns.recordBytes));
      filled += size;
    }
    this.chunk.length = count * columns.recordBytes;
    return count > 0;
  }

  takeChunk(): PagedFault {
    const recordBytes = this.file.columns.recordBytes;
    for (let at = 0; at < this.chunk.length; ) {
      const run = this.search.runs[this.run];
      const size = run.numKept === NONE ? 0 : min(run.length - this.numDone, (this.chunk.length - at) / recordBytes);
      if (!this.takeEdges(run, this.chunk.data.from(at), size)) return PagedFault.Edge;
      at += size * recordBytes;
      this.numDone += size;
      if (size > 0 && this.numDone < run.length) continue;
      this.run++;
      this.numDone = 0;
    }
    return PagedFault.None;
  }

  private takeEdges(run: FileRun, records: Slice<u8>, count: i32): bool {
    const plan = this.plan;
    for (let i = 0; i < count; i++, records = records.from(this.file.columns.recordBytes)) {
      const edge = changetype<EdgeRecord>(records);
      if (!this.file.allows(run.relation, edge)) return false;
      if (!this.keeps(run, edge)) continue;
      run.numKept++;
      this.globalSources.push(edge.source);
      this.ids.push(edge.id);
      for (let k = 0; k < plan.numAttributes; k++) {
        const attribute = plan.attributes[k];
        for (let word = 0; word < attribute.numWords; word++)
          attribute.words.push(load<i32>(records.address(attribute.offset + 4 * word)));
      }
    }
    return true;
  }

  @inline private keeps(run: FileRun, edge: EdgeRecord): bool {
    const plan = this.plan;
    if (plan.keep === Keep.AllowedAmongMet && this.met.find(edge.source) === NONE) return false;
    if (plan.excluded.has(run.relation, edge.id)) return plan.keep === Keep.Excluded;
    if (plan.keep === Keep.Excluded) return false;
    return !(
      run.node < plan.numLinkNodes &&
      plan.isHiding[run.relation] &&
      plan.hidden.has(edge.source, this.met.globals.data[run.node])
    );
  }

  /** Makes `graph` hold the runs that the plan needs. */
  finishReading(): PagedFault {
    const graph = this.graph;
    const numRead = this.ids.length;
    graph.sources = uninitialized<i32>(numRead);
    graph.sources.copyFrom(this.globalSources.data, numRead);
    graph.edgeIds = this.ids.reserve(1);
    this.meet(graph.sources, numRead);
    graph.numEdges = numRead;
    graph.directories = zeros<i32>(graph.numNodes + 1);
    graph.runWords = uninitialized<i32>((<f64>this.search.numRuns + 1) * (WORDS_PER_STORED_RUN + 1));
    graph.runWords.clear(WORDS_PER_STORED_RUN + 1);
    for (let relation = 0; relation < graph.numRelations; relation++) graph.relations[relation].numEdges = 0;

    for (let i = 0, free = WORDS_PER_STORED_RUN + 1, position = 0; i < this.search.numRuns; i++) {
      const run = this.search.runs[i];
      if (this.plan.needs[run.relation] === Need.Nothing) continue;
      if (graph.directories[run.node] === 0) {
        graph.directories[run.node] = free;
        graph.runWords[free++] = 0;
      }
      graph.runWords[graph.directories[run.node]] += 1;
      const stored = changetype<StoredRun>(graph.runWords.from(free));
      free += WORDS_PER_STORED_RUN;
      stored.relation = run.relation;
      if (run.numKept === NONE) {
        if (run.length > i32.MAX_VALUE - numRead) return PagedFault.TooManyEdges;
        stored.settle(numRead, run.length, 0);
      } else {
        stored.settle(position, run.numKept, 0);
        position += run.numKept;
        graph.relations[run.relation].numEdges += run.numKept;
      }
      // A window's runs never grow, so the two words of their room can say where they lie in the file.
      store<f64>(changetype<usize>(stored), <f64>run.first, offsetof<StoredRun>("roomBegin"));
    }
    return PagedFault.None;
  }

  @inline firstRecordOf(node: i32, relation: i32): f64 {
    return load<f64>(changetype<usize>(this.graph.storedRun(node, relation)), offsetof<StoredRun>("roomBegin"));
  }
}

export function createWindow(file: PagedFile, reads: Reads, marks: Bitset): Window {
  return Window.create(file, reads, marks);
}

/** Turns ids that count from the global id `start` into the window's numbers. */
export function meetNodes(window: Window, ids: Ids, count: i32, start: i32): void {
  addToAll(ids, count, start);
  window.meet(ids, count);
}

export function wantNodes(window: Window, nodes: Ids, count: i32): void {
  const wanted = window.wanted;
  wanted.reserve(count).from(wanted.length).copyFrom(nodes, count);
  wanted.length += count;
}

// The steps of filling a window, in order. The host delivers pages after each that asks for some.

export function wantDirectory(window: Window): void {
  window.search = ColumnSearch.start(window.file, window.reads, window.met, window.wanted);
  window.wanted.length = 0;
}

export function wantRunHeads(window: Window): PagedFault {
  return window.search.wantHeads();
}

export function listFileRuns(window: Window): PagedFault {
  return window.search.listRuns();
}

export function startReading(window: Window, plan: WindowPlan): void {
  window.startReading(plan);
}

export function wantEdgeChunk(window: Window): bool {
  return window.wantChunk();
}

export function takeEdgeChunk(window: Window): PagedFault {
  return window.takeChunk();
}

export function finishReading(window: Window): PagedFault {
  return window.finishReading();
}

export function createNodeColumn(section: PagedSection, firstNode: i32, numNodes: i32): NodeColumn {
  const column = record<NodeColumn>();
  column.section = section;
  column.firstNode = firstNode;
  column.numNodes = numNodes;
  column.bytes = list<u8>();
  return column;
}

/** Asks for the values of the nodes that have been met since it last did. */
export function wantNodeValues(window: Window, column: NodeColumn): void {
  const globals = window.met.globals;
  const size = column.section.recordBytes;
  const first = column.bytes.length / size;
  column.bytes.reserve(<f64>(globals.length - first) * size + 1);
  const bytes = column.bytes.extendTo(globals.length * size);
  for (let node = first; node < globals.length; node++) {
    const id = globals.data[node] - column.firstNode;
    if (<u32>id < <u32>column.numNodes) window.reads.want(column.section, id, 1, bytes.address(node * size));
  }
}
