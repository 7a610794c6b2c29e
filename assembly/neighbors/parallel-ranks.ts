// A lazy index that tells parallel edges apart, so that LABOR can give each a key of its own.

import { Ranking } from "../core/ranking";
import { Ids } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "../graph/graph";
import { Runs } from "../graph/runs";
import { Exclusion } from "../subgraphs/exclusion";

/**
 * Writes, if `ranks` is given, how many earlier edges in its run each edge shares its source with. Returns
 * whether any does.
 */
export function rankParallelEdges(graph: Graph, ranks: Ids): bool {
  const runs = Runs.create();
  let anyRank = 0;
  for (let first = 0; first < graph.numNodes && (ranks.exists || anyRank === 0); first += STRETCH)
    anyRank |= rankStretch(graph, ranks, runs, first, min(first + STRETCH, graph.numNodes));
  return anyRank !== 0;
}

export function refreshParallelRanks(graph: Graph, ranks: Ids, nodes: Ids, count: i32): void {
  const runs = Runs.create();
  for (let i = 0; i < count; i++) rankStretch(graph, ranks, runs, nodes[i], nodes[i] + 1);
}

function rankStretch(graph: Graph, ranks: Ids, runs: Runs, first: i32, last: i32): i32 {
  const sources = graph.sources;
  const nodeTable = graph.nodeTable;
  graph.prefetchBySource(nodeTable, first, last);
  let anyRank = 0;
  for (let node = first; node < last; node++) {
    runs.listColumn(graph, node);
    for (let i = 0; i < runs.length; i++) {
      const end = runs[i].end;
      for (let at = runs[i].begin; at < end; at++) {
        const rank = nodeTable[sources[at]];
        nodeTable[sources[at]] = rank + 1;
        anyRank |= rank;
        if (ranks.exists) ranks[at] = rank;
      }
      for (let at = runs[i].begin; at < end; at++) nodeTable[sources[at]] = 0;
    }
  }
  return anyRank;
}

/** The excluded edges by source, run and position, since an edge's rank must not count those before it. */
@unmanaged
export class ExcludedParallels {
  static create(graph: Graph, exclusion: Exclusion): ExcludedParallels {
    if (exclusion.length === 0) return changetype<ExcludedParallels>(0);
    const edges = Ranking.create();
    edges.reset(exclusion.length);
    for (let i = 0; i < exclusion.length; i++) {
      const edge = exclusion.edges[i];
      if (graph.marks.at(edge.position)) continue;
      graph.marks.add(edge.position);
      edges.offer(graph.sources[edge.position], (i64(graph.runEnd(edge.target, edge.relation)) << 32) | edge.position);
    }
    for (let i = 0; i < exclusion.length; i++) graph.marks.clearAround(exclusion.edges[i].position);
    edges.sort();
    return changetype<ExcludedParallels>(edges);
  }

  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  /** How many are from `source`, and earlier in the run of `position`. */
  countBefore(source: i32, position: i32): i32 {
    const edges = changetype<Ranking>(this);
    const first = edges.countBefore(source, i64(position + 1) << 32);
    // This is the first in the next run to end. If that is a later run, none of its edges lies before `position`.
    if (first === edges.length || edges.keyAt(first) !== source) return 0;
    return edges.countBefore(source, (edges.tieAt(first) & (i64(-1) << 32)) | position) - first;
  }
}

export function createExcludedParallels(graph: Graph, exclusion: Exclusion): ExcludedParallels {
  return ExcludedParallels.create(graph, exclusion);
}
