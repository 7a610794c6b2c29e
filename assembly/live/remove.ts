// Removes edges from a live graph, in every relation that stores them. They are listed first, and marked by position so
// that none is listed twice. Only the listing can fail.
import { RadixOrder } from "../core/radix-order";
import { indexOf, lowerBound } from "../core/search";
import { Ids, uninitialized } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { FoundEdges, IdIndex } from "../graph/id-index";
import { Exclusion } from "../subgraphs/exclusion";
import { Change, ChangedRun } from "./change";
import { Columns, roomForRun } from "./columns";

/** A run moves to smaller room once it has this many times what it needs. */
const MOST_SPARE: i32 = 3;

export function removeEdges(columns: Columns, index: IdIndex, ids: Ids, count: i32): Change {
  const graph = columns.graph;
  const relation = graph.relations[index.relation];
  const doomed = Exclusion.create();
  const found = FoundEdges.create();
  for (let i = 0; i < count; i++) {
    index.find(graph, ids[i], found);
    for (let k = 0; k < found.length; k++) {
      const target = found.targets.data[k];
      const position = found.positions.data[k];
      if (!doom(graph, doomed, index.relation, target, position)) continue;
      if (relation.mirror !== NONE && relation.mirror !== relation.transposed)
        doom(
          graph,
          doomed,
          relation.mirror,
          graph.sources[position],
          findTurned(graph, relation.mirror, target, position),
        );
    }
  }
  return remove(columns, doomed);
}

/** Removes the edges of the nodes, which are global ids. */
export function isolateNodes(columns: Columns, nodes: Ids, count: i32): Change {
  const graph = columns.graph;
  const doomed = Exclusion.create();
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < graph.numStoredRuns(nodes[i]); k++) {
      const run = graph.storedRuns(nodes[i])[k];
      for (let at = run.begin; at < run.end; at++) doom(graph, doomed, run.relation, nodes[i], at);
    }
  }
  return remove(columns, doomed);
}

/** Lists an edge and its copy among its source's out-edges. Returns false if it was listed before. */
function doom(graph: Graph, doomed: Exclusion, relation: i32, target: i32, position: i32): bool {
  if (graph.marks.at(position)) return false;
  const transposed = graph.relations[relation].transposed;
  const turned = findTurned(graph, transposed, target, position);
  doomed.push(relation, target, position);
  if (turned !== position) doomed.push(transposed, graph.sources[position], turned);
  graph.marks.add(position);
  graph.marks.add(turned);
  return true;
}

/** The edge's unmarked copy in a relation that has it turned round. Ids may repeat, if they came from `fromCSC`. */
function findTurned(graph: Graph, relation: i32, target: i32, position: i32): i32 {
  const run = graph.storedRun(graph.sources[position], relation);
  const ids = graph.edgeIds;
  let at = lowerBound(ids, run.begin, run.end - 1, ids[position]);
  for (
    let next = run.begin;
    ids[at] !== ids[position] || graph.sources[at] !== target || graph.marks.at(at);
    next = at + 1
  )
    at = indexOf(ids, next, run.end, ids[position]);
  return at;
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
