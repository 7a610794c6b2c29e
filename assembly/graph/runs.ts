import { discard, prefetch } from "../core/staging";
import { List, list, Table, table } from "../engine/list";
import { Ids } from "../engine/slice";
import { Graph, Values } from "./graph";
import { TypeRuns } from "./run-index";

/** Nodes whose first cache lines fit the L1 cache together. */
const BLOCK: i32 = 128;
const WORDS_PER_RUN: i32 = 3;
/** Further into a run, the processor has noticed the scan and reads ahead by itself. */
const MOST_LINES: i32 = 16;

/** The in-edges of one node in one relation. Never empty when collected. */
@unmanaged
export class Run {
  /** The node's place in the list that it came from. */
  row: i32;
  begin: i32;
  end: i32;
}

/** A list of runs, laid over a list of words. */
@unmanaged
export class Runs {
  [key: number]: Run;

  static create(): Runs {
    return changetype<Runs>(list<i32>());
  }

  @inline @operator("[]") get(index: i32): Run {
    return changetype<Table<Run>>(this.words.data)[index];
  }

  @inline get length(): i32 {
    return this.words.length / WORDS_PER_RUN;
  }

  @inline set(index: i32, row: i32, begin: i32, end: i32): void {
    const run = this[index];
    run.row = row;
    run.begin = begin;
    run.end = end;
  }

  @inline push(row: i32, begin: i32, end: i32): void {
    this.words.reserve(WORDS_PER_RUN);
    this.set(this.length, row, begin, end);
    this.words.length += WORDS_PER_RUN;
  }

  /** Adds the runs that are not empty, of which node v's is [begins[v * stride], ends[v * stride]). */
  pushAll(begins: Ids, ends: Ids, stride: i32, nodes: Ids, first: i32, last: i32): void {
    const words = this.words;
    const data = words.reserve(WORDS_PER_RUN * (last - first));
    let length = words.length;
    for (let row = first; row < last; row++) {
      const run = changetype<Run>(data.address(length));
      const begin = begins[nodes[row] * stride];
      const end = ends[nodes[row] * stride];
      run.row = row;
      run.begin = begin;
      run.end = end;
      length += WORDS_PER_RUN * i32(begin < end);
    }
    words.length = length;
  }

  /** Becomes one node's runs, each with its relation as its row. */
  listColumn(graph: Graph, node: i32): void {
    this.clear();
    if (graph.isLive) {
      for (let i = 0; i < graph.numStoredRuns(node); i++) {
        const run = graph.storedRuns(node)[i];
        if (run.length > 0 && run.relation < graph.numRelations) this.push(run.relation, run.begin, run.end);
      }
      return;
    }
    for (let begin = graph.begins[node], end = begin; begin < graph.ends[node]; begin = end) {
      end = graph.endOfRun(begin, graph.ends[node]);
      this.push(graph.relationAt(begin), begin, end);
    }
  }

  /** Adds the runs that hold a live graph's edges out of a node, each with the edges' relation as its row. */
  pushOutRuns(graph: Graph, node: i32): void {
    for (let i = 0; i < graph.numStoredRuns(node); i++) {
      const run = graph.storedRuns(node)[i];
      const relation = graph.relations[run.relation].transposed;
      if (relation < graph.numRelations) this.push(relation, run.begin, run.end);
    }
  }

  /** Becomes the whole columns of a block of nodes, and brings their sources into the cache. */
  fetchColumns(graph: Graph, nodes: Ids, count: i32): void {
    prefetch(graph.begins, nodes, count);
    this.clear();
    this.pushAll(graph.begins, graph.ends, 1, nodes, 0, count);
    this.prefetch(graph.sources, 0, this.length);
  }

  @inline clear(): void {
    this.words.length = 0;
  }

  @inline truncate(length: i32): void {
    this.words.length = WORDS_PER_RUN * length;
  }

  /** How many edges the runs hold if each is cut to `most`. */
  countEdges(most: i32): f64 {
    let count: i64 = 0;
    for (let i = 0, length = this.length; i < length; i++) count += min(this[i].end - this[i].begin, most);
    return <f64>count;
  }

  /** Brings runs [first, last) into the cache, in an array of 2^shift words an edge. */
  prefetch(words: Ids, first: i32, last: i32, shift: i32 = 0): void {
    // One word of each cache line is listed first, behind the runs, so that the reads can have a tight loop.
    const lines = this.words.reserve((last - first) * (MOST_LINES + 4)).from(this.words.length);
    const runs = changetype<Table<Run>>(this.words.data);
    let count = 0;
    for (let i = first; i < last; i++) {
      const firstWord = runs[i].begin << shift;
      const lastWord = (runs[i].end << shift) - 1;
      const numLines = min(<i32>((words.address(lastWord) >> 6) - (words.address(firstWord) >> 6)) + 1, MOST_LINES);
      let four = i32x4.add(i32x4.splat(firstWord), i32x4(0, 16, 32, 48));
      let line = 0;
      do {
        v128.store(lines.address(count + line), i32x4.min_s(four, i32x4.splat(lastWord)));
        four = i32x4.add(four, i32x4.splat(64));
        line += 4;
      } while (line < numLines);
      count += numLines;
    }
    prefetch(words, lines, count);
  }

  @inline prefetchValues(values: Values, first: i32, last: i32): void {
    this.prefetch(changetype<Ids>(values.address), first, last, i32(values.isFloat64));
  }

  @inline private get words(): List<i32> {
    return changetype<List<i32>>(this);
  }
}

/** Splits nodes' columns by relation, so that kernels can then work on one relation at a time. */
@unmanaged
export class RunsByRelation {
  [key: number]: Runs;

  static create(graph: Graph): RunsByRelation {
    return changetype<RunsByRelation>(table<List<i32>>(graph.numRelations));
  }

  @inline @operator("[]") get(relation: i32): Runs {
    return changetype<Runs>(changetype<Table<List<i32>>>(this)[relation]);
  }

  /** Adds the runs of `nodes[first]` to `nodes[last - 1]`, which are of the type that `index` covers. */
  collect(graph: Graph, index: TypeRuns, nodes: Ids, first: i32, last: i32): void {
    for (; first < last; first += BLOCK) {
      if (graph.isLive) this.readDirectories(graph, nodes, first, min(first + BLOCK, last));
      else if (index.begins.exists) this.lookUp(index, nodes, first, min(first + BLOCK, last));
      else this.search(graph, nodes, first, min(first + BLOCK, last));
    }
  }

  private lookUp(index: TypeRuns, nodes: Ids, first: i32, last: i32): void {
    const begins = index.begins;
    const lastEnds = index.ends.from(index.numRelations - 1);
    const stride = index.stride;
    let sum = 0;
    for (let row = first; row < last; row++) sum += begins[nodes[row] * stride] + lastEnds[nodes[row] * stride];
    discard(sum);
    for (let j = 0; j < index.numRelations; j++)
      this[index.relations[j]].pushAll(begins.from(j), index.ends.from(j), stride, nodes, first, last);
  }

  private readDirectories(graph: Graph, nodes: Ids, first: i32, last: i32): void {
    prefetch(graph.directories, nodes.from(first), last - first);
    let sum = 0;
    for (let row = first; row < last; row++) sum += graph.numStoredRuns(nodes[row]);
    discard(sum);
    for (let row = first; row < last; row++) {
      const runs = graph.storedRuns(nodes[row]);
      for (let i = 0, count = graph.numStoredRuns(nodes[row]); i < count; i++) {
        const run = runs[i];
        if (run.length > 0 && run.relation < graph.numRelations) this[run.relation].push(row, run.begin, run.end);
      }
    }
  }

  private search(graph: Graph, nodes: Ids, first: i32, last: i32): void {
    const begins = graph.begins;
    const ends = graph.ends;
    const relationOf = graph.relationOf;
    prefetch(begins, nodes.from(first), last - first);
    let sum = 0;
    for (let row = first; row < last; row++) {
      sum += <i32>relationOf[begins[nodes[row]]] + <i32>relationOf[ends[nodes[row]] - 1];
    }
    discard(sum);
    for (let row = first; row < last; row++) {
      const end = ends[nodes[row]];
      for (let begin = begins[nodes[row]]; begin < end; ) {
        const runEnd = graph.endOfRun(begin, end);
        this[relationOf[begin]].push(row, begin, runEnd);
        begin = runEnd;
      }
    }
  }
}
