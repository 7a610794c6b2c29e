// A lazy index that lists the edges of each rare relation, which are otherwise found only by searching every column.
import { Table, table } from "../engine/list";
import { Ids, uninitialized, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE } from "./graph";

/** A relation's edges in order of position. Both arrays are absent unless the relation is rare. */
@unmanaged
export class EdgeList {
  positions: Ids;
  targets: Ids;
}

/** Whether searching the columns of a relation's targets would cost more than reading its edges. */
export function isRare(graph: Graph, relation: i32): bool {
  const targets = graph.targetsOf(relation);
  return targets.soleRelation === NONE && graph.relations[relation].numEdges >> 1 < targets.count;
}

/** By relation. */
export function allocateEdgeLists(graph: Graph): Table<EdgeList> {
  let total: f64 = 0;
  for (let relation = 0; relation < graph.numRelations; relation++)
    if (isRare(graph, relation)) total += graph.relations[relation].numEdges;
  let free = uninitialized<i32>(2 * total);
  const lists = table<EdgeList>(graph.numRelations);
  for (let relation = 0; relation < graph.numRelations; relation++) {
    if (!isRare(graph, relation)) continue;
    const numEdges = graph.relations[relation].numEdges;
    lists[relation].positions = free;
    lists[relation].targets = free.from(numEdges);
    free = free.from(2 * numEdges);
  }
  return lists;
}

export function fillEdgeLists(graph: Graph, lists: Table<EdgeList>): void {
  const lengths = zeros<i32>(graph.numRelations);
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    listEdgesStretch(graph, lists, lengths, first, min(first + STRETCH, graph.numNodes));
}

export function listEdgesStretch(graph: Graph, lists: Table<EdgeList>, lengths: Ids, first: i32, last: i32): void {
  const relationOf = graph.relationOf;
  for (let node = first; node < last; node++) {
    for (let at = graph.begins[node], end = graph.ends[node]; at < end; at++) {
      const relation = <i32>relationOf[at];
      const edges = lists[relation];
      if (!edges.positions.exists) continue;
      const length = lengths[relation];
      lengths[relation] = length + 1;
      edges.positions[length] = at;
      edges.targets[length] = node;
    }
  }
}
