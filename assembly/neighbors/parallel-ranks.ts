// A lazy index that tells parallel edges apart, so that LABOR can give each a key of its own.

import { prefetch } from "../core/staging";
import { Ids } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "../graph/graph";

/**
 * Writes, if `ranks` is given, how many earlier edges in its run each edge shares its source with. Returns
 * whether any does.
 */
export function rankParallelEdges(graph: Graph, ranks: Ids): bool {
  let anyRank = 0;
  for (let first = 0; first < graph.numNodes && (ranks.exists || anyRank === 0); first += STRETCH)
    anyRank |= rankStretch(graph, ranks, first, min(first + STRETCH, graph.numNodes));
  return anyRank !== 0;
}

export function rankStretch(graph: Graph, ranks: Ids, first: i32, last: i32): i32 {
  const sources = graph.sources;
  const nodeTable = graph.nodeTable;
  for (let node = first; node < last; node++)
    prefetch(nodeTable, sources.from(graph.begins[node]), graph.ends[node] - graph.begins[node]);
  let anyRank = 0;
  for (let node = first; node < last; node++) {
    for (let begin = graph.begins[node], end = begin; begin < graph.ends[node]; begin = end) {
      end = graph.endOfRun(begin, graph.ends[node]);
      for (let at = begin; at < end; at++) {
        const rank = nodeTable[sources[at]];
        nodeTable[sources[at]] = rank + 1;
        anyRank |= rank;
        if (ranks.exists) ranks[at] = rank;
      }
      for (let at = begin; at < end; at++) nodeTable[sources[at]] = 0;
    }
  }
  return anyRank;
}
