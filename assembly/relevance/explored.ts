// The part of a graph that PageRank has reached. A node's out-edges are copied when it is first spread, with rows in
// place of targets and shares in place of weights, so that later sweeps read neither the graph nor the node table.

import { List, list } from "../engine/list";
import { absent, Ids, record, Slice, uninitialized } from "../engine/slice";
import { Graph } from "../graph/graph";
import { relabel } from "../graph/node-table";
import { OutEdges } from "../graph/out-edges";
import { Weights } from "../graph/weights";

/** Copies are cut from pieces of this many 8-byte words, which unlike a list never move. */
const PIECE_WORDS: i32 = 4096;

/** The first rows are no nodes. They take what is spread to the padding of a list of targets. */
export const NUM_SINKS: i32 = 3;

/** A node that has been spread, with its edges of positive weight. */
@unmanaged
export class Spreader {
  /** All the mass that has passed through it. */
  passed: f64;
  degree: i32;
  /** Rows, padded with sinks to a multiple of four. */
  targets: Ids;
  /** They sum to 1. Absent without weights. */
  shares: Slice<f64>;

  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }
}

@unmanaged
export class Explored {
  // By row.
  nodes: List<i32>;
  unspread: List<f64>;
  spreaders: List<Spreader>;
  private graph: Graph;
  private edges: OutEdges;
  private weights: Weights;
  private isWeighted: Slice<u8>;
  private free: Slice<f64>;
  private numFree: i32;

  /** `isWeighted` goes by relation, and the edges of the others weigh 1. */
  static create(graph: Graph, edges: OutEdges, weights: Weights, isWeighted: Slice<u8>): Explored {
    const explored = record<Explored>();
    explored.nodes = list<i32>();
    explored.nodes.extendTo(NUM_SINKS);
    explored.unspread = list<f64>();
    explored.spreaders = list<Spreader>();
    explored.graph = graph;
    explored.edges = edges;
    explored.weights = weights;
    explored.isWeighted = isWeighted;
    return explored;
  }

  /** Turns global ids into rows, and adds the rows that are new. */
  reach(ids: Ids, count: i32): void {
    relabel(this.graph.nodeTable, this.nodes, ids, count);
    // Zeros are added well ahead, since most calls add only a few rows.
    if (this.nodes.length <= this.unspread.length) return;
    this.unspread.extendTo(this.nodes.capacity);
    this.spreaders.extendTo(this.nodes.capacity);
  }

  @inline outDegree(row: i32): i32 {
    const node = this.nodes.data[row];
    return this.edges.end(node) - this.edges.begin(node);
  }

  open(row: i32): Spreader {
    const begin = this.edges.begin(this.nodes.data[row]);
    const degree = this.outDegree(row);
    const spreader = changetype<Spreader>(this.take(<i32>(offsetof<Spreader>() + 7) >> 3));
    spreader.passed = 0;
    spreader.degree = degree;
    spreader.targets = changetype<Ids>(this.take((degree + NUM_SINKS + 1) >> 1));
    for (let i = 0, from = this.edges.targets.from(begin), to = spreader.targets; i < degree; i++) to[i] = from[i];
    spreader.shares = absent<f64>();
    if (this.weights.exists) this.weigh(spreader, begin);
    this.reach(spreader.targets, spreader.degree);
    for (let sink = 0; sink < NUM_SINKS; sink++) spreader.targets[spreader.degree + sink] = sink;
    this.spreaders.data[row] = spreader;
    return spreader;
  }

  private weigh(spreader: Spreader, begin: i32): void {
    const weights = this.weights;
    const targets = spreader.targets;
    const shares = this.take(spreader.degree);
    let kept = 0;
    let total: f64 = 0;
    for (let i = 0; i < spreader.degree; i++) {
      const position = this.edges.positionOf(begin + i);
      const weight = this.isWeighted[this.graph.relationAt(position)] ? weights.at(position) : weights.scale;
      targets[kept] = targets[i];
      shares[kept] = weight;
      total += weight;
      kept += i32(weight > 0);
    }
    for (let i = 0; i < kept; i++) shares[i] /= total;
    spreader.degree = kept;
    spreader.shares = shares;
  }

  private take(words: i32): Slice<f64> {
    if (words > PIECE_WORDS / 8) return uninitialized<f64>(words);
    if (words > this.numFree) {
      this.free = uninitialized<f64>(PIECE_WORDS);
      this.numFree = PIECE_WORDS;
    }
    this.free = this.free.from(words);
    this.numFree -= words;
    return this.free.from(-words);
  }
}
