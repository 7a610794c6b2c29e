// The part of a graph that PageRank has reached. A node's out-edges are copied when it is first spread, with rows in
// place of targets and shares in place of weights, so that later sweeps read neither the graph nor the node table.

import { List, list } from "../engine/list";
import { absent, Ids, record, Slice, uninitialized } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { relabel } from "../graph/node-table";
import { OutEdges } from "../graph/out-edges";
import { Runs } from "../graph/runs";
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
  /** The degree or, at a dead end, 1; and the inverse of that. */
  size: f64;
  evenShare: f64;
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
  private runs: Runs;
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
    explored.runs = Runs.create();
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
    if (this.edges.exists) return this.edges.end(node) - this.edges.begin(node);
    return <i32>this.listOutRuns(node).countEdges(i32.MAX_VALUE);
  }

  open(row: i32): Spreader {
    const runs = this.listOutRuns(this.nodes.data[row]);
    const degree = <i32>runs.countEdges(i32.MAX_VALUE);
    const spreader = changetype<Spreader>(this.take(<i32>(offsetof<Spreader>() + 7) >> 3));
    spreader.passed = 0;
    spreader.degree = degree;
    spreader.targets = changetype<Ids>(this.take((degree + NUM_SINKS + 1) >> 1));
    const from = this.edges.exists ? this.edges.targets : this.graph.sources;
    for (let i = 0, count = 0, to = spreader.targets; i < runs.length; i++)
      for (let slot = runs[i].begin, end = runs[i].end; slot < end; slot++) to[count++] = from[slot];
    spreader.shares = absent<f64>();
    if (this.weights.exists) this.weigh(spreader, runs);
    spreader.size = max(spreader.degree, 1);
    spreader.evenShare = 1 / spreader.size;
    this.reach(spreader.targets, spreader.degree);
    for (let sink = 0; sink < NUM_SINKS; sink++) spreader.targets[spreader.degree + sink] = sink;
    this.spreaders.data[row] = spreader;
    return spreader;
  }

  /** The slots of a node's out-edges: one range of the index or, without one, the graph's own runs of them. */
  private listOutRuns(node: i32): Runs {
    const runs = this.runs;
    runs.clear();
    if (this.edges.exists) runs.push(NONE, this.edges.begin(node), this.edges.end(node));
    else runs.pushOutRuns(this.graph, node);
    return runs;
  }

  private weigh(spreader: Spreader, runs: Runs): void {
    const weights = this.weights;
    const targets = spreader.targets;
    const shares = this.take(spreader.degree);
    let kept = 0;
    let total: f64 = 0;
    for (let i = 0, edge = 0; i < runs.length; i++) {
      for (let slot = runs[i].begin; slot < runs[i].end; slot++) {
        const position = this.edges.exists ? this.edges.positionOf(slot) : slot;
        const relation = this.edges.exists ? this.graph.relationAt(position) : runs[i].row;
        const weight = this.isWeighted[relation] ? weights.at(position) : weights.scale;
        targets[kept] = targets[edge++];
        shares[kept] = weight;
        total += weight;
        kept += i32(weight > 0);
      }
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
