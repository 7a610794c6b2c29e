// Finds the edges between two nodes: by a search where out-edges are sorted, and otherwise by scanning the shorter of the
// source's out-edges and the target's run.
import { Random } from "../core/random";
import { indexOf, lowerBound } from "../core/search";
import { Ids, Slice } from "../engine/slice";
import { Graph, NONE } from "./graph";
import { FoundEdges } from "./id-index";
import { OutEdges } from "./out-edges";

/** Lists the edges from `source` to `target`, in place of what `found` held. */
export function findBetween(graph: Graph, edges: OutEdges, source: i32, target: i32, found: FoundEdges): void {
  found.clear();
  const end = edges.end(source);
  if (edges.isSorted) {
    for (
      let slot = edges.lowerBound(edges.begin(source), end, target);
      slot < end && edges.targets[slot] === target;
      slot++
    )
      found.push(target, edges.positions[slot]);
    return;
  }

  const runBegin = graph.runBegin(target, edges.relation);
  const runEnd = graph.runEnd(target, edges.relation);
  if (end - edges.begin(source) < runEnd - runBegin) {
    let slot = indexOf(edges.targets, edges.begin(source), end, target);
    for (let first = runBegin; slot < end; slot = indexOf(edges.targets, slot + 1, end, target)) {
      const at = lowerBound(graph.edgeIds, first, runEnd, graph.edgeIds[slot]);
      // Only ids from `fromCSC` can be out of order.
      if (at === runEnd || graph.sources[at] !== source) break;
      found.push(target, at);
      first = at + 1;
    }
    if (slot === end) return;
    found.clear();
  }
  for (
    let at = indexOf(graph.sources, runBegin, runEnd, source);
    at < runEnd;
    at = indexOf(graph.sources, at + 1, runEnd, source)
  )
    found.push(target, at);
}

/** How many edges `findBetween` reads. It is 0 only if there are none to find. */
export function costOfFinding(graph: Graph, edges: OutEdges, source: i32, target: i32): i32 {
  const begin = edges.begin(source);
  const end = edges.end(source);
  if (!edges.isSorted)
    return min(end - begin, graph.runEnd(target, edges.relation) - graph.runBegin(target, edges.relation));
  return edges.lowerBound(begin, end, target + 1) - edges.lowerBound(begin, end, target);
}

export function areJoined(graph: Graph, edges: OutEdges, source: i32, target: i32): bool {
  if (edges.isSorted) return edges.connects(source, target);
  const runBegin = graph.runBegin(target, edges.relation);
  const runEnd = graph.runEnd(target, edges.relation);
  const end = edges.end(source);
  if (runEnd - runBegin < end - edges.begin(source)) return indexOf(graph.sources, runBegin, runEnd, source) < runEnd;
  return indexOf(edges.targets, edges.begin(source), end, target) < end;
}

export function hasEdges(graph: Graph, edges: OutEdges, src: Ids, dst: Ids, count: i32, out: Slice<u8>): void {
  const firstSource = graph.sourcesOf(edges.relation).start;
  const firstTarget = graph.targetsOf(edges.relation).start;
  for (let i = 0; i < count; i++) out[i] = u8(areJoined(graph, edges, firstSource + src[i], firstTarget + dst[i]));
}

/** The lowest id of each pair's edges, or NONE. */
export function findEdges(graph: Graph, edges: OutEdges, src: Ids, dst: Ids, count: i32, out: Ids): void {
  const firstSource = graph.sourcesOf(edges.relation).start;
  const firstTarget = graph.targetsOf(edges.relation).start;
  const found = FoundEdges.create();
  for (let i = 0; i < count; i++) {
    findBetween(graph, edges, firstSource + src[i], firstTarget + dst[i], found);
    let lowest = <u32>NONE;
    for (let k = 0; k < found.positions.length; k++) lowest = min(lowest, <u32>graph.edgeIds[found.positions.data[k]]);
    out[i] = lowest;
  }
}

/** Undirected edges are found with their lower node first, which a model could learn. This turns half, by a hash of their ids. */
export function turnByIds(ids: Ids, count: i32, src: Ids, dst: Ids): void {
  for (let i = 0; i < count; i++) {
    if (<i64>Random.mix(<u64>ids[i]) >= 0) continue;
    const source = src[i];
    src[i] = dst[i];
    dst[i] = source;
  }
}
