// Checks a graph that came from a file, so that no kernel has to.

import { Ids, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE } from "./graph";

/** The host has a message for each. */
enum Fault {
  None = 0,
  Offsets = 1,
  Relations = 2,
  Sources = 3,
  EdgeIds = 4,
  Mirror = 5,
  Counts = 6,
}

/** Whether `count + 1` offsets rise from 0 to `total`. */
export function offsetsAreValid(offsets: Ids, count: i32, total: i32): bool {
  let falls = 0;
  for (let i = 0; i < count; i++) falls |= i32(offsets[i] > offsets[i + 1]);
  return falls === 0 && offsets[0] === 0 && offsets[count] === total;
}

/** Returns the first fault found. */
export function validateGraph(graph: Graph): Fault {
  if (!offsetsAreValid(graph.begins, graph.numNodes, graph.numEdges)) return Fault.Offsets;
  const counts = zeros<i32>(graph.numRelations);
  const imbalance = zeros<i32>(graph.numRelations);
  for (let type = 0; type < graph.numTypes; type++) {
    const end = graph.types[type].end;
    for (let first = graph.types[type].start; first < end; first += STRETCH) {
      const fault = validateStretch(graph, type, first, min(first + STRETCH, end), counts, imbalance);
      if (fault !== Fault.None) return fault;
    }
  }
  for (let relation = 0; relation < graph.numRelations; relation++) {
    if (imbalance[relation] !== 0) return Fault.Mirror;
    if (counts[relation] !== graph.relations[relation].numEdges) return Fault.Counts;
  }
  return Fault.None;
}

function validateStretch(graph: Graph, type: i32, first: i32, last: i32, counts: Ids, imbalance: Ids): Fault {
  const relationOf = graph.relationOf;
  for (let node = first; node < last; node++) {
    const columnEnd = graph.ends[node];
    let previous = NONE;
    for (let begin = graph.begins[node]; begin < columnEnd; ) {
      const relation = graph.relationAt(begin);
      if (relation <= previous || relation >= graph.numRelations) return Fault.Relations;
      if (graph.relations[relation].targetType !== type) return Fault.Relations;
      let end = relationOf.exists ? begin + 1 : columnEnd;
      while (end < columnEnd && <i32>relationOf[end] === relation) end++;

      const sources = graph.sourcesOf(relation);
      if (!allInRange(graph.sources.from(begin), end - begin, sources.start, sources.count)) return Fault.Sources;
      if (!allInRange(graph.edgeIds.from(begin), end - begin, 0, graph.relations[relation].idLimit))
        return Fault.EdgeIds;
      const mirror = graph.relations[relation].mirror;
      if (mirror !== NONE)
        imbalance[min(relation, mirror)] += signedFingerprint(graph, node, begin, end, mirror - relation);
      counts[relation] += end - begin;
      previous = relation;
      begin = end;
    }
  }
  return Fault.None;
}

/** Whether every id is one of the `size` from `first` on. */
export function allInRange(ids: Ids, count: i32, first: i32, size: i32): bool {
  const firsts = i32x4.splat(first);
  const whole = count & ~3;
  let most = v128.and(i32x4.sub(v128.load(ids.address(whole)), firsts), firstLanes(count - whole));
  for (let i = 0; i < whole; i += 4) most = i32x4.max_u(most, i32x4.sub(v128.load(ids.address(i)), firsts));
  return count === 0 || !v128.any_true(i32x4.ge_u(most, i32x4.splat(size)));
}

function firstLanes(count: i32): v128 {
  return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count));
}

/** A bijection, so that a change to any one field of an edge changes its hash. */
function stir(words: v128): v128 {
  const spread = i32x4.mul(words, i32x4.splat(0x9e3779b1));
  return v128.xor(spread, i32x4.shr_u(spread, 15));
}

/**
 * A sum of hashes in which an edge and its mirror image cancel out. `side` is positive for the first relation of a
 * pair and negative for the second. It is 0 for an undirected one, where the order of an edge's ends gives its side.
 */
function signedFingerprint(graph: Graph, node: i32, begin: i32, end: i32, side: i32): i32 {
  const sources = graph.sources;
  const edgeIds = graph.edgeIds;
  const target = i32x4.splat(node);
  const zero = i32x4.splat(0);
  let sums = zero;
  for (let at = begin; at < end; at += 4) {
    const source = v128.load(sources.address(at));
    const sides = side === 0 ? i32x4.sub(source, target) : i32x4.splat(side);
    const isFirst = i32x4.gt_s(sides, zero);
    const ends = stir(
      i32x4.add(stir(v128.bitselect(source, target, isFirst)), v128.bitselect(target, source, isFirst)),
    );
    const hash = v128.and(stir(i32x4.add(ends, v128.load(edgeIds.address(at)))), firstLanes(end - at));
    sums = i32x4.add(sums, i32x4.sub(v128.and(hash, isFirst), v128.and(hash, i32x4.lt_s(sides, zero))));
  }
  return (
    i32x4.extract_lane(sums, 0) +
    i32x4.extract_lane(sums, 1) +
    i32x4.extract_lane(sums, 2) +
    i32x4.extract_lane(sums, 3)
  );
}
