// Merges each matched pair into one node, and the edges between two pairs into one edge.

import { gather, prefetch } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, record, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE } from "../graph/graph";
import { Runs } from "../graph/runs";
import { Weights } from "../graph/weights";

@unmanaged
class CoarseGraph {
  offsets: List<i32>;
  sources: List<i32>;
  weights: List<f64>;
  parents: Ids;
  /** Whether any weight was summed past the largest float. */
  hasOverflowed: bool;

  /** By leader: the other node of its pair, or NONE. */
  followers: Ids;
  // Of one stretch: its pairs' nodes, their columns, and the parents of the sources in those.
  members: Ids;
  columns: Runs;
  neighbors: List<i32>;
}

/** Coarse nodes are numbered in order of their smaller members. */
export function contract(graph: Graph, leaders: Ids, weights: Weights): CoarseGraph {
  const coarse = record<CoarseGraph>();
  const parents = uninitialized<i32>(graph.numNodes);
  const followers = uninitialized<i32>(graph.numNodes);
  coarse.offsets = list<i32>();
  coarse.sources = list<i32>();
  coarse.weights = list<f64>();
  coarse.parents = parents;
  coarse.followers = followers;
  coarse.members = uninitialized<i32>(2 * STRETCH);
  coarse.columns = Runs.create();
  coarse.neighbors = list<i32>();
  coarse.sources.reserve(graph.numEdges);
  coarse.weights.reserve(graph.numEdges);
  for (let node = 0, numCoarse = 0; node < graph.numNodes; node++) {
    const isLeader = leaders[node] === node;
    parents[node] = isLeader ? numCoarse++ : parents[leaders[node]];
    followers[leaders[node]] = isLeader ? NONE : node;
  }

  coarse.offsets.push(0);
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    contractStretch(graph, leaders, weights, coarse, first, min(first + STRETCH, graph.numNodes));
  return coarse;
}

/** Adds a column for each leader in [first, last). The node table holds each coarse source's edge plus one. */
function contractStretch(
  graph: Graph,
  leaders: Ids,
  weights: Weights,
  coarse: CoarseGraph,
  first: i32,
  last: i32,
): void {
  const members = coarse.members;
  let numMembers = 0;
  for (let node = first; node < last; node++) {
    if (leaders[node] !== node) continue;
    members[numMembers++] = node;
    if (coarse.followers[node] !== NONE) members[numMembers++] = coarse.followers[node];
  }
  let neighbors = fetchNeighbors(graph, weights, coarse, numMembers);

  const nodeTable = graph.nodeTable;
  const sources = coarse.sources.data;
  const sums = coarse.weights.data;
  let numEdges = coarse.sources.length;
  for (let i = 0, columnStart = numEdges; i < numMembers; i++) {
    const node = members[i];
    const parent = coarse.parents[node];
    for (let at = graph.begins[node], end = graph.ends[node]; at < end; at++, neighbors = neighbors.from(1)) {
      const source = neighbors[0];
      if (source === parent) continue;
      if (nodeTable[source] === 0) {
        sources[numEdges] = source;
        sums[numEdges] = 0;
        numEdges++;
        nodeTable[source] = numEdges;
      }
      sums[nodeTable[source] - 1] += weights.exists ? weights.values.at(at) : 1;
    }
    if (leaders[node] === node && coarse.followers[node] !== NONE) continue;
    for (; columnStart < numEdges; columnStart++) {
      nodeTable[sources[columnStart]] = 0;
      if (sums[columnStart] === Infinity) coarse.hasOverflowed = true;
    }
    coarse.offsets.push(numEdges);
  }
  coarse.sources.length = numEdges;
  coarse.weights.length = numEdges;
}

/** Lists the parents of the members' sources, and brings all that merging them reads into the cache. */
function fetchNeighbors(graph: Graph, weights: Weights, coarse: CoarseGraph, numMembers: i32): Ids {
  const columns = coarse.columns;
  columns.fetchColumns(graph, coarse.members, numMembers);
  if (weights.exists) columns.prefetchValues(weights.values, 0, columns.length);
  const neighbors = coarse.neighbors.reserve(columns.countEdges(i32.MAX_VALUE));
  let count = 0;
  for (let i = 0; i < columns.length; i++) {
    const size = columns[i].end - columns[i].begin;
    neighbors.from(count).copyFrom(graph.sources.from(columns[i].begin), size);
    count += size;
  }
  gather(coarse.parents, neighbors, count, neighbors);
  prefetch(graph.nodeTable, neighbors, count);
  return neighbors;
}
