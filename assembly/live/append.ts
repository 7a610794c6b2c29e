// Adds edges to one relation of a live graph in two steps: a plan, which changes nothing and says how much room is
// needed, and then the writing, which cannot fail.
import { gather, prefetch } from "../core/staging";
import { list, Table } from "../engine/list";
import { Ids, record, uninitialized } from "../engine/slice";
import { Graph, Values } from "../graph/graph";
import { clearEntries, relabel } from "../graph/node-table";
import { Change } from "./change";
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
  prefetch(graph.runWords, arrivals.cursors, targets.length);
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
  for (let row = 0; row < arrivals.numRuns; row++) {
    const changed = change.runs[arrivals.firstRun + row];
    const run = columns.ensureRun(changed.node, arrivals.relation);
    if (changed.numAdded > run.roomEnd - run.end) {
      const room = roomForRun(run.length + changed.numAdded);
      changed.begin = columns.positions.take(room);
      columns.copyEdges(changed.begin, run.begin, run.length);
      changed.move(run, changed.begin, room);
    }
    cursors[row] = run.end;
    run.end += changed.numAdded;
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
