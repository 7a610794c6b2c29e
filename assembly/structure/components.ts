// Connected components, by union and find with path halving: Tarjan and van Leeuwen, "Worst-Case Analysis of Set Union
// Algorithms" (1984). Most graphs have one giant component, whose nodes are only marked, since a bit for each fits the cache.
import { Bitset } from "../core/bitset";
import { Ids, uninitialized, zeros } from "../engine/slice";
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

/** The lower id becomes the root, so every parent comes before its children. */
function join(parents: Ids, one: i32, other: i32): void {
  const first = rootOf(parents, one);
  const second = rootOf(parents, other);
  parents[max(first, second)] = min(first, second);
}

export function findComponents(graph: Graph): Groups {
  const parents = uninitialized<i32>(graph.numNodes);
  for (let node = 0; node < graph.numNodes; node++) parents[node] = NONE;
  for (let type = 0; type < graph.numTypes; type++) {
    for (let node = graph.types[type].start; node < graph.types[type].end; node++)
      if (!graph.isRemoved(node)) parents[node] = node;
  }
  const runs = Runs.create();
  const hub = findHub(graph, runs);
  const reachesHub = changetype<Bitset>(zeros<u64>((graph.numNodes >> 6) + 1));
  if (hub !== NONE) reachesHub.add(hub);
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    joinStretch(graph, parents, reachesHub, runs, first, min(first + STRETCH, graph.numNodes));
  for (let node = 0; node < graph.numNodes; node++) if (reachesHub.at(node)) join(parents, node, hub);
  for (let node = 0; node < graph.numNodes; node++) if (parents[node] !== NONE) parents[node] = parents[parents[node]];
  return numberBySize(parents, graph.numNodes);
}

/** The node with the longest run among a few, or NONE if they have none. */
function findHub(graph: Graph, runs: Runs): i32 {
  let hub = NONE;
  for (let node = 0, longest = 0; node < graph.numNodes; node += STRETCH) {
    runs.listColumn(graph, node);
    if (runs.length === 0 || runs[0].end - runs[0].begin <= longest) continue;
    longest = runs[0].end - runs[0].begin;
    hub = node;
  }
  return hub;
}

function joinStretch(graph: Graph, parents: Ids, reachesHub: Bitset, runs: Runs, first: i32, last: i32): void {
  for (let node = first; node < last; node++) {
    if (parents[node] === NONE) continue;
    runs.listColumn(graph, node);
    for (let i = 0; i < runs.length; i++) {
      if (graph.isGenerated(runs[i].row)) continue;
      const sources = graph.sources.from(runs[i].begin);
      const count = runs[i].end - runs[i].begin;
      let numMarked = 0;
      for (let k = 0; k < count; k++) numMarked += reachesHub.at(sources[k]);
      if (numMarked + reachesHub.at(node) === 0) {
        for (let k = 0; k < count; k++) join(parents, node, sources[k]);
        continue;
      }
      reachesHub.add(node);
      if (numMarked < count) for (let k = 0; k < count; k++) reachesHub.add(sources[k]);
    }
  }
}
