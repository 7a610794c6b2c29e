// Traag, Waltman and van Eck, "From Louvain to Leiden: guaranteeing well-connected communities" (2019), on modularity.
// Refinement takes the best merge where the paper draws one, as Sahu does in "GVE-Leiden" (arXiv 2312.13936).
import { Random } from "../core/random";
import { countsToStarts, fillAscending, gather, prefetch } from "../core/staging";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { permuteRange } from "../shuffle/permutation";
import { Network } from "./network";

/** The algorithm is run again on its own result for as long as that gains this much modularity. */
const LEAST_GAIN: f64 = 0.0005;
/** A move must gain this share of the node's degree, so that rounding cannot move it back and forth for ever. */
const LEAST_MOVE: f64 = 1e-10;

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
  // By node of the level at hand, or by a community or part of it.
  private communities: Ids;
  private parts: Ids;
  private sizes: Ids;
  private totals: Slice<f64>;
  private partTotals: Slice<f64>;
  /** The weight between a part and the rest of its community. */
  private partCuts: Slice<f64>;
  private order: Ids;
  private isQueued: Slice<u8>;
  private spare: Ids;
  private numSpare: i32;
  // The weights from one node to the groups around it, and those groups.
  private links: Slice<f64>;
  private linked: Ids;
  private numLinked: i32;
  private begins: Ids;

  static create(mostNodes: i32, resolution: f64, seed: f64): Leiden {
    const leiden = record<Leiden>();
    leiden.resolution = resolution;
    leiden.random = Random.seeded(seed);
    leiden.aggregates = uninitialized<Network>(2);
    for (let i = 0; i < 2; i++) leiden.aggregates[i] = Network.create(mostNodes);
    leiden.communityOf = uninitialized<i32>(mostNodes);
    leiden.communities = uninitialized<i32>(mostNodes);
    leiden.parts = uninitialized<i32>(mostNodes);
    leiden.sizes = uninitialized<i32>(mostNodes);
    leiden.order = uninitialized<i32>(mostNodes);
    leiden.spare = uninitialized<i32>(mostNodes);
    leiden.linked = uninitialized<i32>(mostNodes);
    leiden.begins = uninitialized<i32>(STRETCH);
    leiden.totals = uninitialized<f64>(mostNodes);
    leiden.partTotals = uninitialized<f64>(mostNodes);
    leiden.partCuts = uninitialized<f64>(mostNodes);
    leiden.links = zeros<f64>(mostNodes);
    leiden.isQueued = uninitialized<u8>(mostNodes);
    return leiden;
  }

  /** Returns the number of communities. */
  run(network: Network): i32 {
    const total = network.totalDegree;
    fillAscending(this.communityOf, network.numNodes, 0);
    if (total === 0) return network.numNodes;
    this.scale = this.resolution / total;
    for (let gain: f64 = Infinity, modularity: f64 = -Infinity; gain >= LEAST_GAIN; ) {
      const before = modularity;
      this.improve(network);
      modularity = this.modularity(this.network, this.parts);
      gain = modularity - before;
    }
    return this.network.numNodes;
  }

  modularity(network: Network, communityOf: Ids): f64 {
    return network.modularity(communityOf, this.resolution, this.totals);
  }

  /** Algorithm A.2. Each community ends as one node of the last level, and so is connected. */
  private improve(network: Network): void {
    this.network = network;
    this.communities.copyFrom(this.communityOf, network.numNodes);
    fillAscending(this.communityOf, network.numNodes, 0);
    for (let level = 0; ; level++) {
      this.moveNodes();
      const numParts = this.refine();
      if (numParts === this.network.numNodes) return;
      gather(this.parts, this.communityOf, network.numNodes, this.communityOf);
      this.aggregate(numParts, this.aggregates[level & 1]);
    }
  }

  /** MoveNodesFast: visits every node, and then again those beside one that has moved. */
  private moveNodes(): void {
    const numNodes = this.network.numNodes;
    this.totals.clear(numNodes);
    this.sizes.clear(numNodes);
    for (let node = 0; node < numNodes; node++) {
      this.totals[this.communities[node]] += this.network.degrees[node];
      this.sizes[this.communities[node]] += 1;
      this.isQueued[node] = 1;
    }
    this.numSpare = 0;
    for (let community = 0; community < numNodes; community++)
      if (this.sizes[community] === 0) this.spare[this.numSpare++] = community;
    permuteRange(this.random, this.order, 0, numNodes);
    // The queue is a ring in `order`.
    for (let head = 0, length = numNodes; length > 0; ) {
      const count = min(min(STRETCH, length), numNodes - head);
      this.fetch(head, count);
      for (const end = head + count; head < end; head++) length = this.move(this.order[head], head + 1, length - 1);
      if (head === numNodes) head = 0;
    }
  }

  /** Takes the queue's head and length, and returns its new length. */
  private move(node: i32, head: i32, length: i32): i32 {
    const network = this.network;
    const communities = this.communities;
    const totals = this.totals;
    const old = communities[node];
    const degree = network.degrees[node];
    const pull = degree * this.scale;
    this.isQueued[node] = 0;
    this.link(node, communities);
    let best = old;
    let bestGain = this.links[old] - pull * (totals[old] - degree) + LEAST_MOVE * degree;
    if (bestGain < 0 && this.sizes[old] > 1) {
      best = this.spare[this.numSpare - 1];
      bestGain = 0;
    }
    for (let i = 0; i < this.numLinked; i++) {
      const community = this.linked[i];
      const gain = this.links[community] - pull * totals[community];
      this.links[community] = 0;
      best = select<i32>(community, best, gain > bestGain);
      bestGain = select<f64>(gain, bestGain, gain > bestGain);
    }
    this.numLinked = 0;
    if (best === old) return length;

    communities[node] = best;
    totals[old] -= degree;
    totals[best] += degree;
    this.sizes[old] -= 1;
    this.sizes[best] += 1;
    if (this.sizes[best] === 1) this.numSpare--;
    if (this.sizes[old] === 0) this.spare[this.numSpare++] = old;
    for (let at = network.offsets[node], end = network.offsets[node + 1]; at < end; at++) {
      const other = network.neighbors.data[at];
      if (this.isQueued[other] || communities[other] === best) continue;
      this.isQueued[other] = 1;
      this.order[(head + length++) % network.numNodes] = other;
    }
    return length;
  }

  /** RefinePartition: merges single nodes into well-connected parts of their communities. Returns the number of parts. */
  private refine(): i32 {
    const network = this.network;
    const numNodes = network.numNodes;
    const parts = this.parts;
    fillAscending(parts, numNodes, 0);
    this.partTotals.copyFrom(network.degrees, numNodes);
    for (let node = 0; node < numNodes; node++) {
      this.sizes[node] = 1;
      this.partCuts[node] = this.weightWithin(node);
    }
    permuteRange(this.random, this.order, 0, numNodes);
    for (let i = 0; i < numNodes; i++) {
      if (i % STRETCH === 0) this.fetch(i, min(STRETCH, numNodes - i));
      if (this.sizes[this.order[i]] === 1) this.merge(this.order[i]);
    }
    let numParts = 0;
    for (let node = 0; node < numNodes; node++) if (parts[node] === node) this.order[node] = numParts++;
    gather(this.order, parts, numNodes, parts);
    return numParts;
  }

  private weightWithin(node: i32): f64 {
    const network = this.network;
    const communities = this.communities;
    let weight: f64 = 0;
    for (let at = network.offsets[node], end = network.offsets[node + 1]; at < end; at++)
      weight += network.weightAt(at) * f64(communities[network.neighbors.data[at]] === communities[node]);
    return weight;
  }

  /** A part is named after the node that it began with, which stays in it. */
  private merge(node: i32): void {
    const community = this.communities[node];
    const degree = this.partTotals[node];
    if (!this.isWellConnected(node, community)) return;
    this.link(node, this.parts);
    let best = node;
    let bestGain: f64 = 0;
    let bestLink: f64 = 0;
    for (let i = 0; i < this.numLinked; i++) {
      const part = this.linked[i];
      const link = this.links[part];
      const gain = link - degree * this.scale * this.partTotals[part];
      this.links[part] = 0;
      if (gain <= bestGain || this.communities[part] !== community || !this.isWellConnected(part, community)) continue;
      best = part;
      bestGain = gain;
      bestLink = link;
    }
    this.numLinked = 0;
    if (best === node) return;
    this.parts[node] = best;
    this.sizes[best] += 1;
    this.partTotals[best] += degree;
    this.partCuts[best] += this.partCuts[node] - 2 * bestLink;
  }

  private isWellConnected(part: i32, community: i32): bool {
    return this.partCuts[part] >= this.partTotals[part] * this.scale * (this.totals[community] - this.partTotals[part]);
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
      this.link(this.order[i], this.parts);
    }
    let count = next.neighbors.length;
    for (let i = 0; i < this.numLinked; i++) {
      next.neighbors.data[count] = this.linked[i];
      next.weights.data[count] = this.links[this.linked[i]];
      this.links[this.linked[i]] = 0;
      count += i32(this.linked[i] !== part);
    }
    this.numLinked = 0;
    next.offsets[part + 1] = next.neighbors.length = next.weights.length = count;
  }

  /** Adds a node's edges to `links`, by the group of the node that each leads to. */
  private link(node: i32, groupOf: Ids): void {
    const network = this.network;
    const neighbors = network.neighbors.data;
    const links = this.links;
    const linked = this.linked;
    let count = this.numLinked;
    for (let at = network.offsets[node], end = network.offsets[node + 1]; at < end; at++) {
      const group = groupOf[neighbors[at]];
      const link = links[group];
      linked[count] = group;
      count += i32(link === 0);
      links[group] = link + network.weightAt(at);
    }
    this.numLinked = count;
  }

  /** Brings into the cache where the edges of some nodes of `order` begin. */
  private fetch(first: i32, count: i32): void {
    const begins = this.begins;
    gather(this.network.offsets, this.order.from(first), count, begins);
    prefetch(this.network.neighbors.data, begins, count);
    if (this.network.weights.length > 0) prefetch(changetype<Slice<i64>>(this.network.weights.data), begins, count);
  }
}
