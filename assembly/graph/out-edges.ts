// A lazy index of edges by source: those of one relation, or of all if `relation` is NONE. An edge's place in it is its slot.

import { lowerBound } from "../core/search";
import { absent, Ids, record, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { ColumnSort } from "./column-sort";
import { Graph, NONE, NodeType } from "./graph";

@unmanaged
export class OutEdges {
  /** Node v's slots are from `begins[v << boundsShift]` up to `ends[v << boundsShift]`. */
  begins: Ids;
  ends: Ids;
  boundsShift: i32;
  targets: Ids;
  /** Each slot's position in the graph. Absent if not asked for, or when slots are the positions of a mirror relation. */
  positions: Ids;
  relation: i32;
  numSlots: i32;
  /** Whether each node's targets ascend. Otherwise they are in the order they came. */
  isSorted: bool;

  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  @inline begin(node: i32): i32 {
    return this.begins[node << this.boundsShift];
  }

  @inline end(node: i32): i32 {
    return this.ends[node << this.boundsShift];
  }

  @inline positionOf(slot: i32): i32 {
    return this.positions.exists ? this.positions[slot] : slot;
  }

  /** The first slot in [begin, end) whose target is at least `target`. They must be sorted. */
  @inline lowerBound(begin: i32, end: i32, target: i32): i32 {
    return lowerBound(this.targets, begin, end, target);
  }

  connects(source: i32, target: i32): bool {
    const slot = this.lowerBound(this.begin(source), this.end(source), target);
    return slot < this.end(source) && this.targets[slot] === target;
  }
}

/** The global ids of all types, as one range. */
function allNodes(graph: Graph): NodeType {
  const range = record<NodeType>();
  range.count = graph.numNodes;
  return range;
}

/** The in-edges of a relation's mirror are its out-edges, so at most their bounds need storing. */
export function mirroredOutEdges(graph: Graph, relation: i32): OutEdges {
  const edges = record<OutEdges>();
  edges.relation = relation;
  edges.numSlots = graph.numEdges;
  edges.targets = graph.sources;
  edges.begins = graph.begins;
  edges.ends = graph.ends;
  if (relation === NONE) return edges;
  const sources = graph.sourcesOf(relation);
  if (graph.fillsColumns(graph.relations[relation].transposed)) return edges;

  edges.begins = uninitialized<i32>(2 * <f64>sources.room).from(-2 * sources.start);
  edges.ends = edges.begins.from(1);
  edges.boundsShift = 1;
  for (let node = sources.start; node < sources.end; node++) findBounds(graph, edges, node);
  return edges;
}

export function refreshOutEdges(graph: Graph, edges: OutEdges, nodes: Ids, count: i32): void {
  for (let i = 0; i < count; i++) if (graph.sourcesOf(edges.relation).has(nodes[i])) findBounds(graph, edges, nodes[i]);
}

function findBounds(graph: Graph, edges: OutEdges, node: i32): void {
  edges.begins[2 * node] = graph.runBegin(node, graph.relations[edges.relation].transposed);
  edges.ends[2 * node] = graph.runEnd(node, graph.relations[edges.relation].transposed);
}

export function allocateOutEdges(graph: Graph, relation: i32, withPositions: bool): OutEdges {
  const numEdges = relation === NONE ? graph.numEdges : graph.relations[relation].numEdges;
  const sources = relation === NONE ? allNodes(graph) : graph.sourcesOf(relation);
  const edges = record<OutEdges>();
  edges.relation = relation;
  edges.numSlots = numEdges;
  edges.isSorted = true;
  edges.begins = uninitialized<i32>(sources.count + 1).from(-sources.start);
  edges.ends = edges.begins.from(1);
  edges.targets = uninitialized<i32>(numEdges);
  if (withPositions || ColumnSort.needsPayloads(sources.count, graph.numNodes))
    edges.positions = uninitialized<i32>(numEdges);
  return edges;
}

/** Columns are visited in order and the sort is stable, so each node's targets come out ascending. */
export function transpose(graph: Graph, edges: OutEdges): void {
  const sources = edges.relation === NONE ? allNodes(graph) : graph.sourcesOf(edges.relation);
  const targets = edges.relation === NONE ? sources : graph.targetsOf(edges.relation);
  const sort = ColumnSort.create(sources.count, graph.numNodes, edges.positions.exists ? graph.numEdges : NONE);
  for (let first = targets.start; first < targets.end; first += STRETCH)
    transposeStretch(graph, edges, sort, false, first, min(first + STRETCH, targets.end));
  sort.startPlacing(edges.begins.from(sources.start), edges.targets, edges.positions, absent<u16>());
  for (let first = targets.start; first < targets.end; first += STRETCH)
    transposeStretch(graph, edges, sort, true, first, min(first + STRETCH, targets.end));
  sort.flush();
  sort.finish();
}

function transposeStretch(
  graph: Graph,
  edges: OutEdges,
  sort: ColumnSort,
  isPlacing: bool,
  first: i32,
  last: i32,
): void {
  const sources = graph.sources;
  const relation = edges.relation;
  const isAll = relation === NONE;
  const isWhole = isAll || graph.fillsColumns(relation);
  const start = isAll ? 0 : graph.sourcesOf(relation).start;
  for (let node = first; node < last; node++) {
    const begin = isWhole ? graph.begins[node] : graph.runBegin(node, relation);
    const degree = (isWhole ? graph.ends[node] : graph.runEnd(node, relation)) - begin;
    if (!isPlacing) sort.count(sources.from(begin), -start, degree);
    else if (!edges.positions.exists) sort.placeBare(sources.from(begin), -start, node, degree);
    else for (let at = begin; at < begin + degree; at++) sort.placeOne(sources[at] - start, node, at);
  }
}
