// Fills a graph's arrays. The host streams edge lists through in chunks, twice, so that they are never in
// linear memory whole.
import { Ids, Slice } from "../engine/slice";
import { ColumnSort } from "./column-sort";
import { Graph } from "./graph";

export function startBuild(graph: Graph): ColumnSort {
  return ColumnSort.create(graph.numNodes, graph.numNodes, graph.numEdges);
}

/** `src` is read only if the relation is undirected. */
export function countEdges(graph: Graph, sort: ColumnSort, relation: i32, src: Ids, dst: Ids, count: i32): void {
  const start = graph.targetsOf(relation).start;
  sort.count(dst, start, count);
  if (graph.relations[relation].mirror !== relation) return;
  for (let i = 0; i < count; i++) if (src[i] !== dst[i]) sort.countOne(start + src[i]);
}

export function startPlacing(graph: Graph, sort: ColumnSort): void {
  sort.startPlacing(graph.begins, graph.sources, graph.edgeIds, graph.relationOf);
}

export function placeEdges(
  graph: Graph,
  sort: ColumnSort,
  relation: i32,
  src: Ids,
  dst: Ids,
  count: i32,
  firstId: i32,
): void {
  const sourceStart = graph.sourcesOf(relation).start;
  const targetStart = graph.targetsOf(relation).start;
  if (sort.tag !== relation) sort.flush();
  sort.tag = relation;
  if (graph.relations[relation].mirror !== relation) {
    sort.place(dst, targetStart, src, sourceStart, count, firstId);
    return;
  }
  for (let i = 0; i < count; i++) {
    const source = sourceStart + src[i];
    const target = targetStart + dst[i];
    sort.placeOne(target, source, firstId + i);
    if (source !== target) sort.placeOne(source, target, firstId + i);
  }
}

export function finishBuild(sort: ColumnSort): void {
  sort.flush();
  sort.finish();
}

/**
 * Numbers the edges from `first` up to `last` of a graph whose relations were merged. `relations` has each edge's old
 * one, and `nextIds` the next id of each.
 */
export function numberByRelation(graph: Graph, relations: Slice<f32>, nextIds: Ids, first: i32, last: i32): void {
  for (let at = first; at < last; at++) {
    const next = nextIds.from(<i32>relations[at]);
    graph.edgeIds[at] = next[0];
    next[0] += 1;
  }
}
