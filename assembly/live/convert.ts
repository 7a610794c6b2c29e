// Between packed columns and a live graph's.
import { Random } from "../core/random";
import { addToAll, fillAscending } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, record, Slice, zeros } from "../engine/slice";
import { Graph, Values } from "../graph/graph";
import { Runs } from "../graph/runs";
import { Columns, roomForDirectory } from "./columns";

/** By relation, a sum of hashes of each edge's id and value: equal for two that have the same values. */
export function fingerprintValues(graph: Graph, values: Values): Slice<u64> {
  const sums = zeros<u64>(graph.numRelations);
  for (let at = 0; at < graph.numEdges; at++) {
    const value = values.at(at);
    if (isNaN(value)) continue;
    sums[graph.relationAt(at)] += Random.mix(Random.mix(graph.edgeIds[at] + 1) ^ reinterpret<u64>(value));
  }
  return sums;
}

/**
 * Gives a packed column, whose edges already lie at the same positions here, to `node`. Sources move by `shifts`, which
 * goes by type. Returns false, having done nothing, if the directories have no room.
 */
function adoptColumn(columns: Columns, node: i32, runs: Runs, shifts: Ids): bool {
  const graph = columns.graph;
  // A directory that grows run by run takes less than four times its last size in all.
  if (4 * roomForDirectory(runs.length) > columns.directories.capacity - columns.directories.top) return false;
  for (let i = 0; i < runs.length; i++) {
    const length = runs[i].end - runs[i].begin;
    columns.ensureRun(node, runs[i].row).settle(runs[i].begin, length, length);
    addToAll(graph.sources.from(runs[i].begin), length, shifts[graph.relations[runs[i].row].sourceType]);
  }
  return true;
}

/** The same for the packed nodes [first, last), which are of one type. Returns the first that is left to do. */
export function adoptColumns(columns: Columns, packed: Graph, type: i32, first: i32, last: i32, shifts: Ids): i32 {
  const runs = Runs.create();
  for (; first < last; first++) {
    runs.listColumn(packed, first);
    if (!adoptColumn(columns, first + shifts[type], runs, shifts)) break;
  }
  return first;
}

/** The most directory words that `storeOutEdges` can take. */
export function wordsForOutEdges(graph: Graph, relation: i32, degrees: Ids): f64 {
  const sources = graph.sourcesOf(relation);
  let words: f64 = 0;
  for (let id = 0; id < sources.count; id++)
    if (degrees[id] > 0) words += roomForDirectory(graph.numStoredRuns(sources.start + id) + 1);
  return words;
}

/** Copies a relation's edges, turned round, to the hidden one that serves as its out-edges. */
export function storeOutEdges(columns: Columns, relation: i32, degrees: Ids): void {
  const graph = columns.graph;
  const hidden = graph.relations[relation].transposed;
  const sources = graph.sourcesOf(relation);
  const targets = graph.targetsOf(relation);
  for (let id = 0; id < sources.count; id++) {
    if (degrees[id] === 0) continue;
    const begin = columns.positions.top;
    columns.ensureRun(sources.start + id, hidden).settle(begin, degrees[id], degrees[id]);
    columns.positions.top += degrees[id];
    degrees[id] = begin;
  }
  for (let node = targets.start; node < targets.end; node++)
    turnRun(columns, relation, node, degrees.from(-sources.start));
}

function turnRun(columns: Columns, relation: i32, node: i32, cursors: Ids): void {
  const graph = columns.graph;
  const run = graph.storedRun(node, relation);
  for (let at = run.begin; at < run.end; at++) {
    const to = cursors[graph.sources[at]];
    cursors[graph.sources[at]] = to + 1;
    graph.sources[to] = node;
    graph.edgeIds[to] = graph.edgeIds[at];
    for (let k = 0; k < columns.numAttributes; k++) columns.attributes[k].set(to, columns.attributes[k].at(at));
  }
}

/** For when the types' global ids have moved by `shifts`. */
export function shiftSources(graph: Graph, shifts: Ids): void {
  for (let node = 0; node < graph.numNodes; node++) {
    for (let i = 0; i < graph.numStoredRuns(node); i++) {
      const run = graph.storedRuns(node)[i];
      addToAll(graph.sources.from(run.begin), run.length, shifts[graph.relations[run.relation].sourceType]);
    }
  }
}

/** Some consecutive columns, packed. */
@unmanaged
class PackedColumns {
  /** By node: where its column ends. */
  ends: List<i32>;
  // By edge.
  positions: List<i32>;
  sources: List<i32>;
  edgeIds: List<i32>;
  relations: List<u16>;
  values: List<f64>;
  runs: Runs;

  setLength(count: i32): void {
    this.positions.length = count;
    this.sources.length = count;
    this.edgeIds.length = count;
    this.relations.length = count;
  }
}

export function createPackedColumns(): PackedColumns {
  const packed = record<PackedColumns>();
  packed.ends = list<i32>();
  packed.positions = list<i32>();
  packed.sources = list<i32>();
  packed.edgeIds = list<i32>();
  packed.relations = list<u16>();
  packed.values = list<f64>();
  packed.runs = Runs.create();
  return packed;
}

/** Packs the columns of the nodes [first, last), which are to start at `offset`. */
export function packColumns(graph: Graph, first: i32, last: i32, offset: i32, shifts: Ids, out: PackedColumns): void {
  const runs = out.runs;
  out.ends.length = 0;
  let count = 0;
  for (let node = first; node < last; node++) {
    runs.listColumn(graph, node);
    for (let i = 0; i < runs.length; i++) {
      const length = runs[i].end - runs[i].begin;
      out.setLength(count);
      fillAscending(out.positions.reserve(length).from(count), length, runs[i].begin);
      const sources = out.sources.reserve(length).from(count);
      out.edgeIds.reserve(length).from(count).copyFrom(graph.edgeIds.from(runs[i].begin), length);
      const relations = out.relations.reserve(length).from(count);
      const shift = shifts[graph.relations[runs[i].row].sourceType];
      for (let k = 0; k < length; k++) {
        sources[k] = graph.sources[runs[i].begin + k] - shift;
        relations[k] = <u16>runs[i].row;
      }
      count += length;
    }
    out.ends.push(offset + count);
  }
  out.setLength(count);
}

/** An attribute's values for the packed edges, in its own precision. */
export function gatherValues(values: Values, packed: PackedColumns): usize {
  const count = packed.positions.length;
  const out = record<Values>();
  out.isFloat64 = values.isFloat64;
  out.address = packed.values.reserve(count).address(0);
  for (let i = 0; i < count; i++) out.set(i, values.at(packed.positions.data[i]));
  return out.address;
}
