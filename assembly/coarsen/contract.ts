// Merges each matched pair into one node, and the edges between two pairs into one edge.
import { List, list } from "../core/list";
import { Ids, record, uninitialized } from "../core/slice";
import { Graph, NONE } from "../graph/graph";
import { Weights } from "../graph/weights";

/** The host reads these words in this order. */
@unmanaged
class CoarseGraph {
  offsets: List<i32>;
  sources: List<i32>;
  weights: List<f64>;
  parents: Ids;

  /** Adds a fine node's in-edges to the column being built. The node table holds each coarse source's edge plus one. */
  mergeEdges(graph: Graph, weights: Weights, node: i32): void {
    const parents = this.parents;
    const nodeTable = graph.nodeTable;
    for (let at = graph.offsets[node]; at < graph.offsets[node + 1]; at++) {
      const source = parents[graph.sources[at]];
      if (source === parents[node]) continue;
      if (nodeTable[source] === 0) {
        this.sources.push(source);
        this.weights.push(0);
        nodeTable[source] = this.sources.length;
      }
      this.weights.data[nodeTable[source] - 1] += weights.exists ? weights.values.at(at) : 1;
    }
  }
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
  coarse.sources.reserve(graph.numEdges);
  coarse.weights.reserve(graph.numEdges);
  for (let node = 0, numCoarse = 0; node < graph.numNodes; node++) {
    const isLeader = leaders[node] === node;
    parents[node] = isLeader ? numCoarse++ : parents[leaders[node]];
    followers[leaders[node]] = isLeader ? NONE : node;
  }

  coarse.offsets.push(0);
  for (let node = 0; node < graph.numNodes; node++) {
    if (leaders[node] !== node) continue;
    const begin = coarse.sources.length;
    coarse.mergeEdges(graph, weights, node);
    if (followers[node] !== NONE) coarse.mergeEdges(graph, weights, followers[node]);
    for (let edge = begin; edge < coarse.sources.length; edge++) graph.nodeTable[coarse.sources.data[edge]] = 0;
    coarse.offsets.push(coarse.sources.length);
  }
  return coarse;
}
