// Removes edges from a live graph, in every relation that stores them. They are listed first, and marked by position so
// that none is listed twice. Only the listing can fail.
import { RadixOrder } from "../core/radix-order";
import { Ids, record, uninitialized } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { IdIndex } from "../graph/id-index";
import { IdSearch } from "../graph/id-search";
import { Exclusion } from "../subgraphs/exclusion";
import { Change, ChangedRun } from "./change";
import { Columns, roomForRun } from "./columns";

/** A run moves to smaller room once it has this many times what it needs. */
const MOST_SPARE: i32 = 3;

@unmanaged
class Doomed {
  private edges: Exclusion;
  private graph: Graph;
  private copies: IdSearch;

  static create(graph: Graph): Doomed {
    const doomed = record<Doomed>();
    doomed.edges = Exclusion.create();
    doomed.graph = graph;
    doomed.copies = IdSearch.create(graph, true);
    return doomed;
  }

  /** Lists an edge, and its copy among its source's out-edges. Returns false if it was listed before. */
  add(relation: i32, target: i32, position: i32): bool {
    const graph = this.graph;
    if (graph.marks.at(position)) return false;
    this.list(relation, target, position);
    const transposed = graph.relations[relation].transposed;
    const source = graph.sources[position];
    if (transposed !== relation || source !== target) this.addCopy(transposed, source, graph.edgeIds[position], target);
    return true;
  }

  /** It goes by source too, since ids may repeat if they came from `fromCSC`. */
  addCopy(relation: i32, target: i32, id: i32, source: i32): void {
    const position = this.copies.find(relation, target, id, source);
    if (position !== NONE) this.list(relation, target, position);
  }

  /** Lists the copies whose search was put off, and gives all the edges. */
  finish(): Exclusion {
    const copies = this.copies;
    copies.finish();
    for (let i = 0; i < copies.positions.length; i++) {
      const query = copies.queries[copies.askers.data[i]];
      this.list(query.relation, query.target, copies.positions.data[i]);
    }
    return this.edges;
  }

  private list(relation: i32, target: i32, position: i32): void {
    this.edges.push(relation, target, position);
    this.graph.marks.add(position);
  }
}

export function removeEdges(columns: Columns, index: IdIndex, ids: Ids, count: i32): Change {
  const graph = columns.graph;
  const mirror = graph.relations[index.relation].mirror;
  const hasOwnMirror = mirror !== NONE && mirror !== graph.relations[index.relation].transposed;
  const doomed = Doomed.create(graph);
  const found = index.findAll(graph, ids, count);
  for (let i = 0; i < found.length; i++) {
    const target = found.targets.data[i];
    const position = found.positions.data[i];
    if (!doomed.add(index.relation, target, position) || !hasOwnMirror) continue;
    doomed.addCopy(mirror, graph.sources[position], graph.edgeIds[position], target);
    doomed.addCopy(graph.relations[mirror].transposed, target, graph.edgeIds[position], graph.sources[position]);
  }
  return remove(columns, doomed.finish());
}

/** Removes the edges of the nodes, which are global ids. */
export function isolateNodes(columns: Columns, nodes: Ids, count: i32): Change {
  const graph = columns.graph;
  const doomed = Doomed.create(graph);
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < graph.numStoredRuns(nodes[i]); k++) {
      const run = graph.storedRuns(nodes[i])[k];
      for (let at = run.begin; at < run.end; at++) doomed.add(run.relation, nodes[i], at);
    }
  }
  return remove(columns, doomed.finish());
}

function remove(columns: Columns, doomed: Exclusion): Change {
  const graph = columns.graph;
  const count = doomed.length;
  const positions = uninitialized<i32>(count);
  for (let i = 0; i < count; i++) {
    positions[i] = doomed.edges[i].position;
    graph.marks.clearAround(positions[i]);
  }
  const order = RadixOrder.create(count);
  order.sortBy(positions);

  const change = Change.create();
  change.removed = uninitialized<i32>(count);
  change.removedIds = uninitialized<i32>(count);
  change.removedSources = uninitialized<i32>(count);
  for (let i = 0, changed = changetype<ChangedRun>(0); i < count; i++) {
    const edge = doomed.edges[order.items[i]];
    change.removed[i] = edge.position;
    change.removedIds[i] = graph.edgeIds[edge.position];
    change.removedSources[i] = graph.sources[edge.position];
    if (i === 0 || edge.position >= changed.oldEnd) {
      changed = change.addRun(edge.relation, edge.target, graph.storedRun(edge.target, edge.relation));
      changed.firstRemoved = i;
    }
    changed.numRemoved++;
  }
  for (let i = 0; i < change.numRuns; i++)
    closeUp(columns, change.runs[i], change.removed.from(change.runs[i].firstRemoved));
  return change;
}

function closeUp(columns: Columns, changed: ChangedRun, removed: Ids): void {
  const run = columns.graph.storedRun(changed.node, changed.relation);
  const numRemoved = changed.numRemoved;
  const length = run.length - numRemoved;
  const room = length > 0 ? roomForRun(length) : 0;
  let begin = NONE;
  if (<f64>room * MOST_SPARE < run.roomEnd - run.roomBegin) begin = length > 0 ? columns.positions.take(room) : 0;
  if (begin !== NONE) changed.move(run, begin, room);
  // When the oldest edges go, as from a sliding window, the others stay where they are.
  else if (removed[numRemoved - 1] === run.begin + numRemoved - 1) run.begin += numRemoved;
  run.end = run.begin + length;
  changed.begin = run.begin;

  for (let i = 0, from = changed.oldBegin, to = run.begin; i <= numRemoved; i++) {
    const end = i < numRemoved ? removed[i] : changed.oldEnd;
    columns.copyEdges(to, from, end - from);
    to += end - from;
    from = end + 1;
  }
  columns.graph.relations[changed.relation].numEdges -= numRemoved;
}
