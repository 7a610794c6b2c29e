// The weights from some nodes to the groups around them, from which Leiden chooses a move or makes a coarser node.
import { List, list, Table, table } from "../engine/list";
import { Ids, record } from "../engine/slice";
import { Network } from "./network";

/** A choice reads both, so they share a cache line. */
@unmanaged
class Group {
  /** The weight added so far. */
  link: f64;
  /** The total degree of its nodes. */
  degree: f64;
}

@unmanaged
export class Tally {
  groups: Table<Group>;
  /** Of the last choice. */
  bestGain: f64;
  /** The group of each edge added. Whoever reads a link clears it, and so counts a repeated group once. */
  private listed: List<i32>;

  static create(mostGroups: i32): Tally {
    const tally = record<Tally>();
    tally.groups = table<Group>(mostGroups);
    tally.listed = list<i32>();
    return tally;
  }

  /** Adds a node's edges, by the group of the node that each leads to. */
  add(network: Network, node: i32, groupOf: Ids): void {
    const begin = network.offsets[node];
    const count = network.offsets[node + 1] - begin;
    const neighbors = network.neighbors.data.from(begin);
    const weights = network.weights.data.from(begin);
    const hasWeights = network.weights.length > 0;
    const groups = this.groups;
    const listed = this.listed.reserve(count).from(this.listed.length);
    this.listed.length += count;
    for (let i = 0; i < count; i++) {
      const group = groupOf[neighbors[i]];
      listed[i] = group;
      groups[group].link += hasWeights ? weights[i] : 1;
    }
  }

  /** Forgets the groups that are named after a node of another community. */
  keepWithin(communityOf: Ids, community: i32): void {
    const groups = this.groups;
    const listed = this.listed.data;
    for (let i = 0, count = this.listed.length; i < count; i++) {
      const group = groups[listed[i]];
      group.link = reinterpret<f64>(reinterpret<i64>(group.link) & -i64(communityOf[listed[i]] === community));
    }
  }

  /**
   * Empties the tally, and returns the group of the greatest gain: its link, less `pull` times its degree. That must pass
   * `bestGain`, which is not negative, or else `best` is returned.
   */
  takeBest(pull: f64, best: i32, bestGain: f64): i32 {
    const groups = this.groups;
    const listed = this.listed.data;
    for (let i = 0, count = this.listed.length; i < count; i++) {
      const group = groups[listed[i]];
      const gain = group.link - pull * group.degree;
      group.link = 0;
      if (gain <= bestGain) continue;
      best = listed[i];
      bestGain = gain;
    }
    this.listed.length = 0;
    this.bestGain = bestGain;
    return best;
  }

  /** Empties the tally into the edges of a network's next node. */
  takeAsEdges(network: Network, node: i32): void {
    const groups = this.groups;
    const listed = this.listed.data;
    const neighbors = network.neighbors.data;
    const weights = network.weights.data;
    let length = network.neighbors.length;
    for (let i = 0, count = this.listed.length; i < count; i++) {
      const other = listed[i];
      neighbors[length] = other;
      const link = groups[other].link;
      weights[length] = link;
      groups[other].link = 0;
      length += i32(other !== node) & i32(link > 0);
    }
    this.listed.length = 0;
    network.offsets[node + 1] = network.neighbors.length = network.weights.length = length;
  }
}
