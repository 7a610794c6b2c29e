// Checks a graph that came from a file, so that no kernel has to.
import { Random } from "../core/random";
import { Ids, zeros } from "../core/slice";
import { Graph, NONE } from "./graph";

/** The host has a message for each. */
enum Fault {
  None = 0,
  Offsets = 1,
  Relations = 2,
  Sources = 3,
  EdgeIds = 4,
  Mirror = 5,
}

/** Whether `count + 1` offsets rise from 0 to `total`. */
export function offsetsAreValid(offsets: Ids, count: i32, total: i32): bool {
  let falls = 0;
  for (let i = 0; i < count; i++) falls |= i32(offsets[i] > offsets[i + 1]);
  return falls === 0 && offsets[0] === 0 && offsets[count] === total;
}

/** Writes each relation's number of edges to `counts`, and returns the first fault found. */
export function validateGraph(graph: Graph, idLimits: Ids, counts: Ids): Fault {
  const offsets = graph.offsets;
  const relationOf = graph.relationOf;
  if (!offsetsAreValid(offsets, graph.numNodes, graph.numEdges)) return Fault.Offsets;
  counts.clear(graph.numRelations);
  const imbalance = zeros<u64>(graph.numRelations);

  for (let type = 0; type < graph.numTypes; type++) {
    const firstNode = graph.types[type].start;
    for (let node = firstNode, lastNode = firstNode + graph.types[type].count; node < lastNode; node++) {
      const columnEnd = offsets[node + 1];
      let previous = NONE;
      for (let begin = offsets[node]; begin < columnEnd; ) {
        const relation = relationOf.exists ? <i32>relationOf[begin] : 0;
        if (relation <= previous || relation >= graph.numRelations) return Fault.Relations;
        if (graph.relations[relation].targetType !== type) return Fault.Relations;
        let end = relationOf.exists ? begin + 1 : columnEnd;
        while (end < columnEnd && <i32>relationOf[end] === relation) end++;

        const fault = validateRun(graph, relation, idLimits[relation], begin, end);
        if (fault !== Fault.None) return fault;
        const mirror = graph.relations[relation].mirror;
        if (mirror !== NONE) imbalance[min(relation, mirror)] += signedFingerprint(graph, node, begin, end);
        counts[relation] += end - begin;
        previous = relation;
        begin = end;
      }
    }
  }
  for (let relation = 0; relation < graph.numRelations; relation++) if (imbalance[relation] !== 0) return Fault.Mirror;
  return Fault.None;
}

function validateRun(graph: Graph, relation: i32, idLimit: u32, begin: i32, end: i32): Fault {
  const sources = graph.sources;
  const edgeIds = graph.edgeIds;
  const firstSource = graph.sourcesOf(relation).start;
  const numSources = <u32>graph.sourcesOf(relation).count;
  for (let at = begin; at < end; at++) {
    if (<u32>(sources[at] - firstSource) >= numSources) return Fault.Sources;
    if (<u32>edgeIds[at] >= idLimit) return Fault.EdgeIds;
  }
  return Fault.None;
}

/** A sum of hashes in which an edge and its mirror image cancel out. */
function signedFingerprint(graph: Graph, node: i32, begin: i32, end: i32): u64 {
  const sources = graph.sources;
  const edgeIds = graph.edgeIds;
  let sum: u64 = 0;
  for (let at = begin; at < end; at++) {
    const source = sources[at];
    const ends = ((<u64>max(source, node)) << 32) | <u64>min(source, node);
    const direction = <i64>(i32(source > node) - i32(source < node));
    sum += Random.mix(Random.mix(ends) + <u64>edgeIds[at]) * <u64>direction;
  }
  return sum;
}
