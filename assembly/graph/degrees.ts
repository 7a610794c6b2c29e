import { Ids, uninitialized, zeros } from "../engine/slice";
import { Graph } from "./graph";

export function inDegrees(graph: Graph, relation: i32): Ids {
  const targets = graph.targetsOf(relation);
  const degrees = uninitialized<i32>(targets.count);
  for (let i = 0; i < targets.count; i++) {
    degrees[i] = graph.runEnd(targets.start + i, relation) - graph.runBegin(targets.start + i, relation);
  }
  return degrees;
}

export function outDegrees(graph: Graph, relation: i32): Ids {
  const sources = graph.sources;
  const targets = graph.targetsOf(relation);
  const degrees = zeros<i32>(graph.sourcesOf(relation).count);
  const byGlobalId = degrees.from(-graph.sourcesOf(relation).start);
  for (let node = targets.start; node < targets.end; node++) {
    for (let at = graph.runBegin(node, relation), end = graph.runEnd(node, relation); at < end; at++) {
      byGlobalId[sources[at]] += 1;
    }
  }
  return degrees;
}
