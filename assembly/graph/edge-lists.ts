// A lazy index that lists the edges of each rare relation, which are otherwise found only by searching every column.
import { Table } from "../engine/list";
import { Slice, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "./graph";

@unmanaged
export class ListedEdge {
  position: i32;
  source: i32;
  target: i32;
  id: i32;
}

/** By relation: its edges in order of position, or absent if it is not rare. */
export type EdgeLists = Slice<Table<ListedEdge>>;

/** Whether searching the columns of a relation's targets would cost more than reading its edges. */
export function isRare(graph: Graph, relation: i32): bool {
  const ends = graph.relations[relation];
  return graph.searchesColumns(ends.targetType) && ends.numEdges >> 1 < graph.targetsOf(relation).count;
}

export function allocateEdgeLists(graph: Graph): EdgeLists {
  let total: f64 = 0;
  for (let relation = 0; relation < graph.numRelations; relation++)
    if (isRare(graph, relation)) total += graph.relations[relation].numEdges;
  let free = changetype<Table<ListedEdge>>(uninitialized<u8>(total * offsetof<ListedEdge>()));
  const lists = uninitialized<Table<ListedEdge>>(graph.numRelations);
  for (let relation = 0; relation < graph.numRelations; relation++) {
    lists[relation] = isRare(graph, relation) ? free : changetype<Table<ListedEdge>>(0);
    if (isRare(graph, relation)) free = free.from(graph.relations[relation].numEdges);
  }
  return lists;
}

export function fillEdgeLists(graph: Graph, lists: EdgeLists): void {
  const tails = uninitialized<Table<ListedEdge>>(graph.numRelations);
  tails.copyFrom(lists, graph.numRelations);
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    listEdgesStretch(graph, tails, first, min(first + STRETCH, graph.numNodes));
}

function listEdgesStretch(graph: Graph, tails: EdgeLists, first: i32, last: i32): void {
  const relationOf = graph.relationOf;
  const sources = graph.sources;
  const edgeIds = graph.edgeIds;
  for (let node = first; node < last; node++) {
    for (let at = graph.begins[node], end = graph.ends[node]; at < end; at++) {
      const tail = tails[relationOf[at]];
      if (!tail.exists) continue;
      tails[relationOf[at]] = tail.from(1);
      const edge = tail[0];
      edge.position = at;
      edge.source = sources[at];
      edge.target = node;
      edge.id = edgeIds[at];
    }
  }
}
