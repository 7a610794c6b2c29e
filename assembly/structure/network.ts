// An undirected graph with positive weights, in the plain form that finding communities works on.
import { countsToStarts } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "../graph/graph";
import { Runs } from "../graph/runs";
import { Weights } from "../graph/weights";

@unmanaged
export class Network {
  numNodes: i32;
  /** Node v's neighbours are at `offsets[v]` up to `offsets[v + 1]`. Self-loops are not among them. */
  offsets: Ids;
  neighbors: List<i32>;
  /** Empty if all are 1. */
  weights: List<f64>;
  /** The weight of each node's edges, with that of its self-loops twice. */
  degrees: Slice<f64>;

  static create(mostNodes: i32): Network {
    const network = record<Network>();
    network.offsets = zeros<i32>(mostNodes + 1);
    network.neighbors = list<i32>();
    network.weights = list<f64>();
    network.degrees = zeros<f64>(mostNodes);
    return network;
  }

  @inline weightAt(at: i32): f64 {
    return this.weights.length > 0 ? this.weights.data[at] : 1;
  }

  /** Twice the weight of all edges. */
  get totalDegree(): f64 {
    let total: f64 = 0;
    for (let node = 0; node < this.numNodes; node++) total += this.degrees[node];
    return total;
  }

  /** Newman and Girvan's, with Reichardt and Bornholdt's resolution. */
  modularity(communityOf: Ids, resolution: f64): f64 {
    const total = this.totalDegree;
    if (total === 0) return 0;
    const neighbors = this.neighbors.data;
    let between: f64 = 0;
    const totals = zeros<f64>(this.numNodes);
    for (let node = 0; node < this.numNodes; node++) {
      const community = communityOf[node];
      totals[community] += this.degrees[node] / total;
      for (let at = this.offsets[node], end = this.offsets[node + 1]; at < end; at++)
        between += this.weightAt(at) * f64(communityOf[neighbors[at]] !== community);
    }
    let expected: f64 = 0;
    for (let community = 0; community < this.numNodes; community++) expected += totals[community] * totals[community];
    return 1 - between / total - resolution * expected;
  }
}

/** Reads a graph's relations as one network, in two passes: one counts each node's edges, and one places them. */
@unmanaged
export class NetworkReader {
  private graph: Graph;
  private network: Network;
  private nodeOf: Ids;
  private weights: Weights;
  private isWeighted: Slice<u8>;
  private runs: Runs;

  /** `nodeOf` has each global id's node. Without `weights`, and in a relation that is not `isWeighted`, edges weigh 1. */
  static read(graph: Graph, nodeOf: Ids, numNodes: i32, weights: Weights, isWeighted: Slice<u8>): Network {
    const network = Network.create(numNodes);
    const reader = record<NetworkReader>();
    reader.graph = graph;
    reader.network = network;
    reader.nodeOf = nodeOf;
    reader.weights = weights;
    reader.isWeighted = isWeighted;
    reader.runs = Runs.create();
    network.numNodes = numNodes;
    const cursors = network.offsets.from(1);
    for (let pass = 0; pass < 2; pass++) {
      for (let first = 0; first < graph.numNodes; first += STRETCH)
        reader.readStretch(cursors, pass > 0, first, min(first + STRETCH, graph.numNodes));
      if (pass > 0) break;
      let count: f64 = 0;
      for (let node = 0; node < numNodes; node++) count += cursors[node];
      countsToStarts(cursors, numNodes, 0);
      network.neighbors.data = uninitialized<i32>(count);
      network.neighbors.length = <i32>count;
      if (!weights.exists) continue;
      network.weights.data = uninitialized<f64>(count);
      network.weights.length = <i32>count;
    }
    return network;
  }

  private readStretch(cursors: Ids, isPlacing: bool, first: i32, last: i32): void {
    const graph = this.graph;
    const runs = this.runs;
    const weights = this.weights;
    for (let target = first; target < last; target++) {
      runs.listColumn(graph, target);
      for (let i = 0; i < runs.length; i++) {
        const relation = runs[i].row;
        if (graph.isGenerated(relation)) continue;
        const isStoredBothWays = graph.relations[relation].mirror === relation;
        const node = this.nodeOf[target];
        for (let at = runs[i].begin, end = runs[i].end; at < end; at++) {
          const weight = !weights.exists ? 1 : this.isWeighted[relation] ? weights.at(at) : weights.scale;
          const other = this.nodeOf[graph.sources[at]];
          if (weight === 0) continue;
          this.add(cursors, isPlacing, node, other, weight);
          if (!isStoredBothWays || other === node) this.add(cursors, isPlacing, other, node, weight);
        }
      }
    }
  }

  @inline private add(cursors: Ids, isPlacing: bool, node: i32, other: i32, weight: f64): void {
    const network = this.network;
    if (isPlacing) network.degrees[node] += weight;
    if (node === other) return;
    const at = cursors[node];
    cursors[node] = at + 1;
    if (isPlacing) network.neighbors.data[at] = other;
    if (isPlacing && this.weights.exists) network.weights.data[at] = weight;
  }
}
