// Adds edges to one relation of a live graph in two steps: a plan, which changes nothing and says how much room is
// needed, and then the writing, which cannot fail.
import { gather, prefetch } from "../core/staging";
import { list, Table } from "../engine/list";
import { Ids, record, uninitialized } from "../engine/slice";
import { Graph, Values, WORDS_PER_STORED_RUN } from "../graph/graph";
import { clearEntries, relabel } from "../graph/node-table";
import { Change, RUNS_PER_BLOCK } from "./change";
import { Columns, roomForDirectory, roomForRun } from "./columns";

/** An edge is stored in at most this many relations, so one change adds no more runs to a node. */
const MOST_COPIES: i32 = 4;

@unmanaged
class Arrivals {
  relation: i32;
  count: i32;
  // By arrival, of which an undirected edge makes two.
  sources: Ids;
  /** Its edge's place in the batch. */
  edges: Ids;
  /** Its target's place among `numRuns` of the change's runs, from `firstRun` on. */
  rows: Ids;
  firstRun: i32;
  numRuns: i32;
  /** By row: where its next edge goes. */
  cursors: Ids;

  @inline push(edge: i32, source: i32, target: i32): void {
    this.edges[this.count] = edge;
    this.sources[this.count] = source;
    this.rows[this.count] = target;
    this.count++;
  }
}

export function planArrivals(graph: Graph, change: Change, relation: i32, src: Ids, dst: Ids, count: i32): Arrivals {
  const isUndirected = graph.relations[relation].mirror === relation;
  const arrivals = record<Arrivals>();
  const most = <f64>count * (isUndirected ? 2 : 1);
  arrivals.relation = relation;
  arrivals.sources = uninitialized<i32>(most);
  arrivals.edges = uninitialized<i32>(most);
  arrivals.rows = uninitialized<i32>(most);
  for (let edge = 0; edge < count; edge++) {
    const source = graph.sourcesOf(relation).start + src[edge];
    const target = graph.targetsOf(relation).start + dst[edge];
    arrivals.push(edge, source, target);
    if (isUndirected && source !== target) arrivals.push(edge, target, source);
  }

  const targets = list<i32>();
  relabel(graph.nodeTable, targets, arrivals.rows, arrivals.count);
  clearEntries(graph.nodeTable, targets);
  arrivals.firstRun = change.numRuns;
  arrivals.numRuns = targets.length;
  arrivals.cursors = uninitialized<i32>(targets.length);
  gather(graph.directories, targets.data, targets.length, arrivals.cursors);
  // A directory's first run may reach into a second cache line.
  prefetch(graph.runWords, arrivals.cursors, targets.length);
  prefetch(graph.runWords.from(WORDS_PER_STORED_RUN), arrivals.cursors, targets.length);
  for (let row = 0; row < targets.length; row++)
    change.addRun(relation, targets.data[row], graph.storedRun(targets.data[row], relation));

  const runs = change.runs.from(arrivals.firstRun);
  for (let i = 0; i < arrivals.count; i++) runs[arrivals.rows[i]].numAdded++;
  for (let row = 0; row < targets.length; row++) {
    const run = graph.storedRun(runs[row].node, relation);
    if (runs[row].numAdded > run.roomEnd - run.end)
      change.positionsNeeded += roomForRun(run.length + runs[row].numAdded);
    if (run === graph.noRun)
      change.directoryWordsNeeded += roomForDirectory(graph.numStoredRuns(runs[row].node) + MOST_COPIES);
  }
  return arrivals;
}

/** Lengthens the change's runs [first, last), and writes where each one's new edges go. */
function lengthen(columns: Columns, change: Change, first: i32, last: i32, cursors: Ids): void {
  const graph = columns.graph;
  for (let i = first; i < last; i++) cursors[i - first] = graph.directories[change.runs[i].node];
  prefetch(graph.runWords, cursors, last - first);
  for (let i = first; i < last; i++) {
    const changed = change.runs[i];
    const run = columns.ensureRun(changed.node, changed.relation);
    if (changed.numAdded > run.roomEnd - run.end) {
      const room = roomForRun(run.length + changed.numAdded);
      changed.begin = columns.positions.take(room);
      changed.move(run, changed.begin, room);
    }
    cursors[i - first] = run.end;
    run.end += changed.numAdded;
  }
  change.fetch(first, last, graph.sources.address(0), false);
  change.fetch(first, last, graph.edgeIds.address(0), false);
  for (let k = 0; k < columns.numAttributes; k++)
    change.fetch(first, last, columns.attributes[k].address, columns.attributes[k].isFloat64);
  for (let i = first; i < last; i++) {
    const changed = change.runs[i];
    columns.copyEdges(changed.begin, changed.oldBegin, changed.oldEnd - changed.oldBegin);
  }
}

/** `values` has the batch's values of each of the graph's attributes. One that is absent is NaN. */
export function writeArrivals(
  columns: Columns,
  change: Change,
  arrivals: Arrivals,
  values: Table<Values>,
  idLimit: i32,
): void {
  const graph = columns.graph;
  const count = arrivals.count;
  const cursors = arrivals.cursors;
  for (let row = 0; row < arrivals.numRuns; row += RUNS_PER_BLOCK) {
    const first = arrivals.firstRun + row;
    lengthen(columns, change, first, first + min(RUNS_PER_BLOCK, arrivals.numRuns - row), cursors.from(row));
  }

  const positions = arrivals.rows;
  for (let i = 0; i < count; i++) {
    const row = arrivals.rows[i];
    positions[i] = cursors[row];
    cursors[row] += 1;
  }
  const relation = graph.relations[arrivals.relation];
  const firstId = relation.idLimit;
  for (let i = 0; i < count; i++) {
    graph.sources[positions[i]] = arrivals.sources[i];
    graph.edgeIds[positions[i]] = firstId + arrivals.edges[i];
  }
  for (let k = 0; k < columns.numAttributes; k++)
    for (let i = 0; i < count; i++) columns.attributes[k].set(positions[i], values[k].atOrNaN(arrivals.edges[i]));
  relation.numEdges += count;
  relation.idLimit = idLimit;
}
