// Traag, Waltman and van Eck, "From Louvain to Leiden: guaranteeing well-connected communities" (2019), on modularity.
// Refinement takes the best merge of any node, where the paper draws one: Sahu, "GVE-Leiden" (arXiv 2312.13936).
import { Random } from "../core/random";
import { countsToStarts, fillAscending, gather, prefetch } from "../core/staging";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { permuteRange } from "../shuffle/permutation";
import { Network } from "./network";
import { Tally } from "./tally";

/** The algorithm is run again on its own result for as long as its moves gain this much modularity. */
const LEAST_GAIN: f64 = 0.0005;
/** A move must gain this share of the node's degree, so that rounding cannot move it back and forth for ever. */
const LEAST_MOVE: f64 = 1e-10;
/** How often the first, rough pass visits every node of a level. */
const NUM_SWEEPS: i32 = 3;
/** Nodes are visited in up to 2^13 shuffled blocks, within which their edges are read in order. */
const BLOCK_BITS: i32 = 13;

@unmanaged
export class Leiden {
  /** The result, by node of the network that was given. Communities are numbered from 0. */
  communityOf: Ids;
  resolution: f64;
  private random: Random;
  private network: Network;
  private aggregates: Slice<Network>;
  /** The resolution over the total degree. */
  private scale: f64;
  /** What the moves at the last pass's coarser levels, and at this pass's first, have gained, in units of weight. */
  private gain: f64;
  /** Of the communities while nodes move, and then of their parts. */
  private tally: Tally;
  // By node of the level at hand, or by a community or part of it.
  private communities: Ids;
  private parts: Ids;
  private sizes: Ids;
  private order: Ids;
  private isQueued: Slice<u8>;
  private spare: Ids;
  private numSpare: i32;
  private begins: Ids;

  static create(mostNodes: i32, resolution: f64, seed: f64): Leiden {
    const leiden = record<Leiden>();
    leiden.resolution = resolution;
    leiden.random = Random.seeded(seed);
    leiden.aggregates = uninitialized<Network>(2);
    for (let i = 0; i < 2; i++) leiden.aggregates[i] = Network.create(mostNodes);
    leiden.tally = Tally.create(mostNodes);
    leiden.communityOf = uninitialized<i32>(mostNodes);
    leiden.communities = uninitialized<i32>(mostNodes);
    leiden.parts = uninitialized<i32>(mostNodes);
    leiden.sizes = uninitialized<i32>(mostNodes);
    leiden.order = uninitialized<i32>(mostNodes + 1);
    leiden.spare = uninitialized<i32>(mostNodes);
    leiden.begins = uninitialized<i32>(STRETCH);
    leiden.isQueued = uninitialized<u8>(mostNodes);
    return leiden;
  }

  /** Returns the number of communities. */
  run(network: Network): i32 {
    const total = network.totalDegree;
    fillAscending(this.communityOf, network.numNodes, 0);
    if (total === 0) return network.numNodes;
    // An infinite scale would make gains that are not numbers, and nodes would then move for ever.
    this.scale = min(this.resolution / total, f64.MAX_VALUE);
    // From single nodes, the queue is slow to empty. A rough pass of Louvain gives Leiden a start that needs few moves.
    this.gain = 0;
    this.restart(network);
    this.sweep();
    this.coarsen(network, true);
    let count = 0;
    for (let leastGain: f64 = 0; ; leastGain = LEAST_GAIN) {
      this.restart(network);
      this.moveNodes();
      if ((2 * this.gain) / total < leastGain) break;
      this.gain = 0;
      count = this.coarsen(network, false);
    }
    return count;
  }

  private restart(network: Network): void {
    this.network = network;
    this.communities.copyFrom(this.communityOf, network.numNodes);
  }

  /** The rest of Algorithm A.2. Each community ends as one node of the last level, and so is connected unless `isRough`. */
  private coarsen(network: Network, isRough: bool): i32 {
    fillAscending(this.communityOf, network.numNodes, 0);
    for (let level = 0; ; level++) {
      if (isRough) this.parts.copyFrom(this.communities, this.network.numNodes);
      else this.refine();
      const numParts = this.numberParts();
      if (numParts === this.network.numNodes) break;
      gather(this.parts, this.communityOf, network.numNodes, this.communityOf);
      this.aggregate(numParts, this.aggregates[level & 1]);
      if (isRough) this.sweep();
      else this.moveNodes();
    }
    return this.network.numNodes;
  }

  /** It uses `parts` as room. */
  private shuffleOrder(): void {
    const numNodes = this.network.numNodes;
    const shift = max(32 - clz(numNodes) - BLOCK_BITS, 0);
    const numBlocks = ((numNodes - 1) >> shift) + 1;
    const blocks = this.parts;
    permuteRange(this.random, blocks, 0, numBlocks);
    for (let i = 0, at = 0; i < numBlocks; i++) {
      const size = min(1 << shift, numNodes - (blocks[i] << shift));
      fillAscending(this.order.from(at), size, blocks[i] << shift);
      at += size;
    }
  }

  /** Sums the sizes and the degrees of the communities, or of the parts. */
  private count(groupOf: Ids): void {
    const numNodes = this.network.numNodes;
    const groups = this.tally.groups;
    this.sizes.clear(numNodes);
    for (let node = 0; node < numNodes; node++) groups[node].degree = 0;
    for (let node = 0; node < numNodes; node++) {
      groups[groupOf[node]].degree += this.network.degrees[node];
      this.sizes[groupOf[node]] += 1;
    }
  }

  private startMoving(): void {
    this.count(this.communities);
    this.numSpare = 0;
    for (let community = 0; community < this.network.numNodes; community++)
      if (this.sizes[community] === 0) this.spare[this.numSpare++] = community;
    this.shuffleOrder();
  }

  private sweep(): void {
    this.startMoving();
    // To and fro: one way along a chain of rising weights, each node would only follow the next as it leaves.
    for (let sweep = 0, last = this.network.numNodes - 1; sweep < NUM_SWEEPS; sweep++)
      for (let i = 0; i <= last; i++) this.move(this.order[sweep & 1 ? last - i : i]);
  }

  /** MoveNodesFast: visits every node, and then again those beside one that has moved. */
  private moveNodes(): void {
    const network = this.network;
    const numNodes = network.numNodes;
    const isQueued = this.isQueued;
    this.startMoving();
    memory.fill(isQueued.address(0), 1, numNodes);
    // The queue is a ring in `order`.
    for (let head = 0, length = numNodes; length > 0; length--, head = head + 1 < numNodes ? head + 1 : 0) {
      const node = this.order[head];
      isQueued[node] = 0;
      if (!this.move(node)) continue;
      for (let at = network.offsets[node]; at < network.offsets[node + 1]; at++) {
        const other = network.neighbors.data[at];
        if (isQueued[other] || this.communities[other] === this.communities[node]) continue;
        isQueued[other] = 1;
        this.order[(head + length++) % numNodes] = other;
      }
    }
  }

  /** Returns whether another community is better for the node. */
  private move(node: i32): bool {
    const tally = this.tally;
    const old = this.communities[node];
    const degree = this.network.degrees[node];
    const pull = degree * this.scale;
    const home = tally.groups[old];
    tally.add(this.network, node, this.communities);
    const stayingGain = home.link - pull * (home.degree - degree) + LEAST_MOVE * degree;
    const isBetterAlone = stayingGain < 0 && this.sizes[old] > 1;
    const best = tally.takeBest(pull, isBetterAlone ? this.spare[this.numSpare - 1] : old, max(stayingGain, 0));
    if (best === old) return false;

    this.gain += tally.bestGain - stayingGain;
    this.communities[node] = best;
    home.degree -= degree;
    tally.groups[best].degree += degree;
    this.sizes[old] -= 1;
    this.sizes[best] += 1;
    if (this.sizes[best] === 1) this.numSpare--;
    if (this.sizes[old] === 0) this.spare[this.numSpare++] = old;
    return true;
  }

  /** RefinePartition: merges single nodes into parts of their communities. */
  private refine(): void {
    const numNodes = this.network.numNodes;
    this.shuffleOrder();
    fillAscending(this.parts, numNodes, 0);
    this.count(this.parts);
    for (let i = 0; i < numNodes; i++) if (this.sizes[this.order[i]] === 1) this.merge(this.order[i]);
  }

  /** Numbers the parts from 0, and returns how many there are. */
  private numberParts(): i32 {
    const numNodes = this.network.numNodes;
    const numbers = this.order;
    numbers.clear(numNodes + 1);
    for (let node = 0; node < numNodes; node++) numbers[this.parts[node]] = 1;
    countsToStarts(numbers, numNodes + 1, 0);
    gather(numbers, this.parts, numNodes, this.parts);
    return numbers[numNodes];
  }

  /** A part is named after the node that it began with, which stays in it. */
  private merge(node: i32): void {
    const tally = this.tally;
    const degree = this.network.degrees[node];
    tally.add(this.network, node, this.parts);
    tally.keepWithin(this.communities, this.communities[node]);
    const best = tally.takeBest(degree * this.scale, node, 0);
    if (best === node) return;
    this.parts[node] = best;
    this.sizes[best] += 1;
    tally.groups[best].degree += degree;
  }

  /** AggregateGraph: each part becomes a node of `next`, in the community that the part was in. */
  private aggregate(numParts: i32, next: Network): void {
    const network = this.network;
    const members = this.order;
    const ends = this.sizes;
    ends.clear(numParts);
    for (let node = 0; node < network.numNodes; node++) ends[this.parts[node]] += 1;
    countsToStarts(ends, numParts, 0);
    for (let node = 0; node < network.numNodes; node++) {
      members[ends[this.parts[node]]] = node;
      ends[this.parts[node]] += 1;
    }
    next.numNodes = numParts;
    next.neighbors.length = next.weights.length = 0;
    next.neighbors.reserve(network.neighbors.length);
    next.weights.reserve(network.neighbors.length);
    for (let part = 0, first = 0; part < numParts; first = ends[part++]) this.addPart(next, part, first, ends[part]);

    // A community takes the number of its last part.
    for (let part = 0; part < numParts; part++) {
      ends[part] = this.communities[members[ends[part] - 1]];
      this.spare[ends[part]] = part;
    }
    gather(this.spare, ends, numParts, this.communities);
    this.network = next;
  }

  private addPart(next: Network, part: i32, first: i32, last: i32): void {
    next.degrees[part] = 0;
    for (let i = first; i < last; i++) {
      if (i % STRETCH === 0) this.fetch(i, min(STRETCH, this.network.numNodes - i));
      next.degrees[part] += this.network.degrees[this.order[i]];
      this.tally.add(this.network, this.order[i], this.parts);
    }
    this.tally.takeAsEdges(next, part);
  }

  /** Brings into the cache where the edges of some nodes of `order` begin. */
  private fetch(first: i32, count: i32): void {
    const begins = this.begins;
    gather(this.network.offsets, this.order.from(first), count, begins);
    prefetch(this.network.neighbors.data, begins, count);
    if (this.network.weights.length > 0) prefetch(changetype<Slice<i64>>(this.network.weights.data), begins, count);
  }
}
