// A graph's communities, and the rounds that split those that are too large.
import { countsToStarts } from "../core/staging";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { Weights } from "../graph/weights";
import { Groups, numberBySize } from "./groups";
import { Leiden } from "./leiden";
import { Network, NetworkReader } from "./network";

/** The nodes and edge ends that all runs together may go through, unless one alone has more. */
const EFFORT: i32 = 1 << 21;
const MOST_RUNS: i32 = 4;

@unmanaged
export class Partition {
  private numIds: i32;
  /** By global id: its node of the network, which has none for a removed or spare id, or NONE. */
  private nodeOf: Ids;
  private network: Network;
  private leiden: Leiden;
  communityOf: Ids;
  private count: i32;
  /** By community: whether it was found to be one community by itself too. */
  private isWhole: Slice<u8>;
  /** One community's part of the network. */
  private piece: Network;
  private members: Ids;
  private ends: Ids;
  /** By node: its place among its community's members. */
  private places: Ids;

  static find(graph: Graph, weights: Weights, isWeighted: Slice<u8>, resolution: f64, seed: f64): Partition {
    const partition = record<Partition>();
    const nodeOf = uninitialized<i32>(graph.numNodes);
    let numNodes = 0;
    for (let id = 0; id < graph.numNodes; id++) nodeOf[id] = NONE;
    for (let type = 0; type < graph.numTypes; type++) {
      for (let id = graph.types[type].start; id < graph.types[type].end; id++)
        if (!graph.isRemoved(id)) nodeOf[id] = numNodes++;
    }
    partition.numIds = graph.numNodes;
    partition.nodeOf = nodeOf;
    partition.network = NetworkReader.read(graph, nodeOf, numNodes, weights, isWeighted);
    partition.leiden = Leiden.create(numNodes, resolution, seed);
    partition.communityOf = uninitialized<i32>(numNodes);
    partition.keepBestRun();
    return partition;
  }

  /** A run can end in a poor local optimum, so a network that is small enough gets several. */
  private keepBestRun(): void {
    const network = this.network;
    const leiden = this.leiden;
    const size = max(network.numNodes + network.neighbors.length, EFFORT / MOST_RUNS);
    let best: f64 = -Infinity;
    for (let left = EFFORT; left > 0; left -= size) {
      const count = leiden.run(network);
      const modularity = this.modularity(leiden.communityOf);
      if (modularity <= best) continue;
      best = modularity;
      this.count = count;
      this.communityOf.copyFrom(leiden.communityOf, network.numNodes);
    }
  }

  /** Finds the communities within each that has more than `mostSize` nodes. Returns whether any had several. */
  split(mostSize: i32): bool {
    const numNodes = this.network.numNodes;
    const communityOf = this.communityOf;
    const count = this.count;
    if (!this.members.exists) {
      this.isWhole = zeros<u8>(numNodes);
      this.piece = Network.create(numNodes);
      this.members = uninitialized<i32>(numNodes);
      this.ends = uninitialized<i32>(numNodes);
      this.places = uninitialized<i32>(numNodes);
    }
    const ends = this.ends;
    ends.clear(count);
    for (let node = 0; node < numNodes; node++) {
      this.places[node] = ends[communityOf[node]];
      ends[communityOf[node]] += 1;
    }
    countsToStarts(ends, count, 0);
    for (let node = 0; node < numNodes; node++) {
      this.members[ends[communityOf[node]]] = node;
      ends[communityOf[node]] += 1;
    }
    for (let community = 0, first = 0; community < count; first = ends[community++]) {
      if (ends[community] - first > mostSize && !this.isWhole[community])
        this.splitOne(community, this.members.from(first), ends[community] - first);
    }
    return this.count > count;
  }

  private splitOne(community: i32, members: Ids, size: i32): void {
    const network = this.network;
    const piece = this.piece;
    piece.numNodes = size;
    piece.neighbors.length = piece.weights.length = 0;
    for (let place = 0; place < size; place++) {
      const node = members[place];
      let inside: f64 = 0;
      let all: f64 = 0;
      for (let at = network.offsets[node]; at < network.offsets[node + 1]; at++) {
        const other = network.neighbors.data[at];
        all += network.weightAt(at);
        if (this.communityOf[other] !== community) continue;
        piece.neighbors.push(this.places[other]);
        piece.weights.push(network.weightAt(at));
        inside += network.weightAt(at);
      }
      piece.offsets[place + 1] = piece.neighbors.length;
      // What its edges to other nodes leave of its degree is its self-loops.
      piece.degrees[place] = inside + max(network.degrees[node] - all, 0);
    }
    const count = this.leiden.run(piece);
    const found = this.leiden.communityOf;
    this.isWhole[community] = u8(count === 1);
    for (let place = 0; place < size; place++)
      if (found[place] > 0) this.communityOf[members[place]] = this.count + found[place] - 1;
    this.count += count - 1;
  }

  groups(): Groups {
    const labels = uninitialized<i32>(this.numIds);
    for (let id = 0; id < this.numIds; id++)
      labels[id] = this.nodeOf[id] === NONE ? NONE : this.communityOf[this.nodeOf[id]];
    return numberBySize(labels, this.numIds);
  }

  modularity(communityOf: Ids): f64 {
    return this.network.modularity(communityOf, this.leiden.resolution);
  }
}

/** `isWeighted` goes by relation. */
export function findPartition(
  graph: Graph,
  weights: Weights,
  isWeighted: Slice<u8>,
  resolution: f64,
  seed: f64,
): Partition {
  return Partition.find(graph, weights, isWeighted, resolution, seed);
}

export function splitPartition(partition: Partition, mostSize: i32): bool {
  return partition.split(mostSize);
}

export function groupsOf(partition: Partition): Groups {
  return partition.groups();
}

export function modularityOf(partition: Partition): f64 {
  return partition.modularity(partition.communityOf);
}
