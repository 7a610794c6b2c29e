// A lazy index of one relation's edges by source. An edge's place in it is its slot.

import { lowerBound } from "../core/search";
import { absent, Ids, record, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { ColumnSort } from "./column-sort";
import { Graph } from "./graph";

@unmanaged
export class OutEdges {
  /** Node v's slots are from `begins[v << boundsShift]` up to `ends[v << boundsShift]`. */
  begins: Ids;
  ends: Ids;
  boundsShift: i32;
  targets: Ids;
  /** Each slot's position in the graph. Absent when slots are the positions of a mirror relation. */
  positions: Ids;
  relation: i32;
  numSlots: i32;
  /** The most edges between any one source and target. */
  mostParallel: i32;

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

  /** The first slot in [begin, end) whose target is at least `target`. For a transposed index only. */
  @inline lowerBound(begin: i32, end: i32, target: i32): i32 {
    return lowerBound(this.targets, begin, end, target);
  }

  connects(source: i32, target: i32): bool {
    const slot = this.lowerBound(this.begin(source), this.end(source), target);
    return slot < this.end(source) && this.targets[slot] === target;
  }
}

/** The in-edges of a relation's mirror are its out-edges, so at most their bounds need storing. */
export function mirroredOutEdges(graph: Graph, relation: i32): OutEdges {
  const mirror = graph.relations[relation].mirror;
  const sources = graph.sourcesOf(relation);
  const edges = record<OutEdges>();
  edges.relation = relation;
  edges.targets = graph.sources;
  edges.begins = graph.begins;
  edges.ends = graph.ends;
  if (sources.soleRelation === mirror) return edges;

  const bounds = uninitialized<i32>(2 * <f64>sources.count).from(-2 * sources.start);
  for (let node = sources.start; node < sources.end; node++) {
    bounds[2 * node] = graph.runBegin(node, mirror);
    bounds[2 * node + 1] = graph.runEnd(node, mirror);
  }
  edges.begins = bounds;
  edges.ends = bounds.from(1);
  edges.boundsShift = 1;
  return edges;
}

export function allocateOutEdges(graph: Graph, relation: i32): OutEdges {
  const numEdges = graph.relations[relation].numEdges;
  const sources = graph.sourcesOf(relation);
  const edges = record<OutEdges>();
  edges.relation = relation;
  edges.numSlots = numEdges;
  edges.begins = uninitialized<i32>(sources.count + 1).from(-sources.start);
  edges.ends = edges.begins.from(1);
  edges.targets = uninitialized<i32>(numEdges);
  edges.positions = uninitialized<i32>(numEdges);
  return edges;
}

/** Columns are visited in order and the sort is stable, so each node's targets come out ascending. */
export function transpose(graph: Graph, edges: OutEdges): void {
  const sources = graph.sourcesOf(edges.relation);
  const targets = graph.targetsOf(edges.relation);
  const sort = ColumnSort.create(sources.count, graph.numNodes, graph.numEdges);
  for (let first = targets.start; first < targets.end; first += STRETCH)
    transposeStretch(graph, edges.relation, sort, false, first, min(first + STRETCH, targets.end));
  sort.startPlacing(edges.begins.from(sources.start), edges.targets, edges.positions, absent<u16>());
  for (let first = targets.start; first < targets.end; first += STRETCH)
    transposeStretch(graph, edges.relation, sort, true, first, min(first + STRETCH, targets.end));
  sort.flush();
  sort.finish();
  edges.mostParallel = 1;
  for (let first = sources.start; first < sources.end; first += STRETCH)
    countParallelStretch(edges, first, min(first + STRETCH, sources.end));
}

export function transposeStretch(
  graph: Graph,
  relation: i32,
  sort: ColumnSort,
  isPlacing: bool,
  first: i32,
  last: i32,
): void {
  const sources = graph.sources;
  const start = graph.sourcesOf(relation).start;
  for (let node = first; node < last; node++) {
    for (let at = graph.runBegin(node, relation), end = graph.runEnd(node, relation); at < end; at++) {
      if (isPlacing) sort.placeOne(sources[at] - start, node, at);
      else sort.count(sources[at] - start);
    }
  }
}

export function countParallelStretch(edges: OutEdges, first: i32, last: i32): void {
  const sorted = edges.targets;
  let most = edges.mostParallel;
  for (let node = first; node < last; node++) {
    for (let slot = edges.begin(node), end = edges.end(node); slot + most < end; ) {
      if (sorted[slot] === sorted[slot + most]) most++;
      else slot++;
    }
  }
  edges.mostParallel = most;
}
