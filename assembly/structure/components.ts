// Connected components, by union and find with path halving: Tarjan and van Leeuwen, "Worst-Case Analysis of Set Union
// Algorithms" (1984). The lower id becomes the root, so the largest component soon has one that lasts.
import { Ids, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE } from "../graph/graph";
import { Runs } from "../graph/runs";
import { Groups, numberBySize } from "./groups";

export function rootOf(parents: Ids, node: i32): i32 {
  while (parents[node] !== node) {
    parents[node] = parents[parents[node]];
    node = parents[node];
  }
  return node;
}

export function findComponents(graph: Graph): Groups {
  const parents = uninitialized<i32>(graph.numNodes);
  for (let node = 0; node < graph.numNodes; node++) parents[node] = NONE;
  for (let type = 0; type < graph.numTypes; type++) {
    for (let node = graph.types[type].start; node < graph.types[type].end; node++)
      if (!graph.isRemoved(node)) parents[node] = node;
  }
  const runs = Runs.create();
  // A first pass over two edges of each run joins nearly all that will be joined, after which most edges take one read:
  // Sutton, Ben-Nun and Barak, "Optimizing Parallel Graph Connectivity Computation via Subgraph Sampling" (2018).
  for (let pass = 0; pass < 2; pass++) {
    for (let first = 0; first < graph.numNodes; first += STRETCH)
      joinStretch(graph, parents, runs, pass === 0 ? 2 : i32.MAX_VALUE, first, min(first + STRETCH, graph.numNodes));
    for (let node = 0; node < graph.numNodes; node++)
      if (parents[node] !== NONE) parents[node] = parents[parents[node]];
  }
  return numberBySize(parents, graph.numNodes);
}

function joinStretch(graph: Graph, parents: Ids, runs: Runs, most: i32, first: i32, last: i32): void {
  const sources = graph.sources;
  for (let node = first; node < last; node++) {
    if (parents[node] === NONE) continue;
    runs.listColumn(graph, node);
    let root = rootOf(parents, node);
    for (let i = 0; i < runs.length; i++) {
      if (graph.isGenerated(runs[i].row)) continue;
      for (let at = runs[i].begin, end = at + min(runs[i].end - at, most); at < end; at++) {
        if (parents[sources[at]] === root) continue;
        const other = rootOf(parents, sources[at]);
        parents[max(root, other)] = min(root, other);
        root = min(root, other);
      }
    }
  }
}
