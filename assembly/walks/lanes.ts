// Walks advance in step, a block at a time, so that their cache misses overlap. Each walk under way has a lane.

import { Random } from "../core/random";
import { indexOf } from "../core/search";
import { gather, prefetch } from "../core/staging";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { EdgeFilter } from "../graph/edge-filter";
import { NONE } from "../graph/graph";
import { OutEdges } from "../graph/out-edges";
import { Weights } from "../graph/weights";
import { AliasTable } from "./alias";

export const NUM_LANES: i32 = 256;

/** One relation of a metapath. */
@unmanaged
export class Step {
  edges: OutEdges;
  // Both are absent without weights.
  weights: Weights;
  aliases: AliasTable;
  /** For weighted node2vec: the tree of `SlotMasses`. */
  massSums: Slice<f64>;
  /** For node2vec. */
  filter: EdgeFilter;
}

@unmanaged
export class Lanes {
  count: i32;
  /** Which walk of the block each lane holds. */
  walks: Ids;
  nodes: Ids;
  /** The node before, or NONE. */
  previous: Ids;
  // Of the step being taken. A slot of NONE ends the walk.
  degrees: Ids;
  slots: Ids;
  targets: Ids;

  static create(): Lanes {
    const lanes = record<Lanes>();
    lanes.walks = uninitialized<i32>(NUM_LANES);
    lanes.nodes = uninitialized<i32>(NUM_LANES);
    lanes.previous = uninitialized<i32>(NUM_LANES);
    lanes.degrees = uninitialized<i32>(NUM_LANES);
    lanes.slots = uninitialized<i32>(NUM_LANES);
    lanes.targets = uninitialized<i32>(NUM_LANES);
    return lanes;
  }

  @inline put(lane: i32, walk: i32, node: i32, previous: i32): void {
    this.walks[lane] = walk;
    this.nodes[lane] = node;
    this.previous[lane] = previous;
  }

  /** Ends each walk with probability `chance`. */
  stop(random: Random, chance: f64): void {
    if (chance === 0) return;
    let kept = 0;
    for (let lane = 0, count = this.count; lane < count; lane++) {
      this.put(kept, this.walks[lane], this.nodes[lane], this.previous[lane]);
      kept += i32(random.unit() >= chance);
    }
    this.count = kept;
  }

  /** Picks an out-edge for each lane, uniformly or by weight. */
  propose(random: Random, step: Step): void {
    const count = this.count;
    const nodes = this.nodes;
    const degrees = this.degrees;
    const slots = this.slots;
    const begins = step.edges.begins;
    const ends = step.edges.ends;
    const shift = step.edges.boundsShift;
    const words = changetype<Slice<u32>>(this.targets);
    if (shift === 0) prefetch(begins, nodes, count);
    else prefetch(changetype<Slice<i64>>(begins), nodes, count);
    random.fill(words, count);
    for (let lane = 0; lane < count; lane++) {
      const place = nodes[lane] << shift;
      const begin = begins[place];
      const degree = ends[place] - begin;
      degrees[lane] = degree;
      slots[lane] = select<i32>(begin + random.scale(words[lane], degree), NONE, degree);
    }
    // Slot NONE reads the harmless word before an array, which saves a branch.
    const aliases = step.aliases;
    if (aliases.exists) {
      aliases.prefetch(slots, count);
      random.fill(words, count);
      for (let lane = 0; lane < count; lane++)
        slots[lane] = aliases.resolve(slots[lane], words[lane]) | (slots[lane] >> 31);
    }
    gather(step.edges.targets, slots, count, this.targets);
  }

  /** Moves each lane to its target, and drops those at a dead end. */
  advance(): void {
    const walks = this.walks;
    const nodes = this.nodes;
    const previous = this.previous;
    const slots = this.slots;
    const targets = this.targets;
    if (indexOf(slots, 0, this.count, NONE) === this.count) {
      this.previous = nodes;
      this.nodes = targets;
      this.targets = previous;
      return;
    }
    let kept = 0;
    for (let lane = 0, count = this.count; lane < count; lane++) {
      walks[kept] = walks[lane];
      previous[kept] = nodes[lane];
      nodes[kept] = targets[lane];
      kept += i32(slots[lane] !== NONE);
    }
    this.count = kept;
  }
}
