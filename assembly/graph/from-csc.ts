// Takes over ready-made columns, in which each edge has one of the caller's edge types.
import { Ranking } from "../core/ranking";
import { fillAscending } from "../core/staging";
import { List, list, Table } from "../engine/list";
import { Ids, Slice } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, Values } from "./graph";

/** The edges of one edge type that join one pair of node types. */
@unmanaged
export class CscRelation {
  index: i32;
  sourceStart: i32;
  numSources: i32;
  targetType: i32;
  /** Another relation of the same edge type, or absent. */
  next: CscRelation;
  numEdges: i32;
  idLimit: i32;
}

/** Consecutive edges whose targets are of one type. */
@unmanaged
export class CscChunk {
  /** By edge type: the first of its relations, or absent. */
  relations: Slice<CscRelation>;
  numEdgeTypes: i32;
  sources: Ids;
  /** Absent if all are 0. */
  edgeTypes: Ids;
  /** May be absent. */
  edgeIds: Ids;
  /** The result: each edge's relation. */
  relationOf: Slice<u16>;
}

/** Finds and counts the relation of each edge in [first, last). Returns the first edge that has none, or `last`. */
export function classifyEdges(chunk: CscChunk, targetType: i32, first: i32, last: i32): i32 {
  for (let edge = first; edge < last; edge++) {
    const edgeType = chunk.edgeTypes.exists ? chunk.edgeTypes[edge] : 0;
    if (<u32>edgeType >= <u32>chunk.numEdgeTypes) return edge;
    const source = chunk.sources[edge];
    let relation = chunk.relations[edgeType];
    for (; changetype<usize>(relation); relation = relation.next) {
      if (relation.targetType === targetType && <u32>(source - relation.sourceStart) < <u32>relation.numSources) break;
    }
    if (!changetype<usize>(relation)) return edge;
    relation.numEdges++;
    if (chunk.edgeIds.exists) relation.idLimit = max(relation.idLimit, chunk.edgeIds[edge] + 1);
    chunk.relationOf[edge] = <u16>relation.index;
  }
  return last;
}

/** Sets `hasValue` for the relation of each of the chunk's edges whose value is not NaN. */
export function markValued(chunk: CscChunk, values: Values, count: i32, hasValue: Slice<u8>): void {
  for (let edge = 0; edge < count; edge++) if (!isNaN(values.at(edge))) hasValue[chunk.relationOf[edge]] = 1;
}

export function numberEdgesByPosition(graph: Graph): void {
  fillAscending(graph.edgeIds, graph.numEdges & ~3, 0);
  for (let at = graph.numEdges & ~3; at < graph.numEdges; at++) graph.edgeIds[at] = at;
}

/** Sorts each column by relation, stably, together with its attributes. */
export function groupColumns(graph: Graph, attributes: Table<Values>, numAttributes: i32): void {
  const order = Ranking.create();
  const spare = list<f64>();
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    groupStretch(graph, attributes, numAttributes, order, spare, first, min(first + STRETCH, graph.numNodes));
}

function groupStretch(
  graph: Graph,
  attributes: Table<Values>,
  numAttributes: i32,
  order: Ranking,
  spare: List<f64>,
  first: i32,
  last: i32,
): void {
  const relationOf = graph.relationOf;
  for (let node = first; node < last; node++) {
    const begin = graph.begins[node];
    const end = graph.ends[node];
    let sortedEnd = begin + 1;
    while (sortedEnd < end && relationOf[sortedEnd - 1] <= relationOf[sortedEnd]) sortedEnd++;
    if (sortedEnd >= end) continue;

    order.reset(end - begin);
    for (let at = begin; at < end; at++) order.offer(relationOf[at], at);
    order.sort();
    const room = spare.reserve(end - begin).address(0);
    rearrange(relationOf, begin, order, room);
    rearrange(graph.sources, begin, order, room);
    rearrange(graph.edgeIds, begin, order, room);
    for (let i = 0; i < numAttributes; i++) {
      if (attributes[i].isFloat64) rearrange(changetype<Slice<f64>>(attributes[i].address), begin, order, room);
      else rearrange(changetype<Ids>(attributes[i].address), begin, order, room);
    }
  }
}

/** Moves the items at the positions that `order` ranks to those from `begin` on. */
function rearrange<T>(items: Slice<T>, begin: i32, order: Ranking, room: usize): void {
  const moved = changetype<Slice<T>>(room);
  for (let rank = 0; rank < order.length; rank++) moved[rank] = items[<i32>order.tieAt(rank)];
  items.from(begin).copyFrom(moved, order.length);
}
