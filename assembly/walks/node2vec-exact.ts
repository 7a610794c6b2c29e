// One node2vec step without rejection. The edges back to t and to its neighbours cut a node's sorted slots into
// pieces of one bias each. A piece is drawn by its mass, so the cost follows the smaller of the two nodes' degrees.
import { CumulativeWeights } from "../core/cumulative";
import { Random } from "../core/random";
import { Ranking } from "../core/ranking";
import { List, list } from "../engine/list";
import { record } from "../engine/slice";
import { Graph } from "../graph/graph";
import { OutEdges } from "../graph/out-edges";
import { Step } from "./lanes";
import { SlotMasses } from "./slot-masses";

@unmanaged
export class ExactStep {
  returnBias: f64;
  outwardBias: f64;
  graph: Graph;
  near: Ranking;
  /** Piece i is the slots from cuts[i] up to cuts[i + 1]. */
  cuts: List<i32>;
  biases: List<f64>;
  cumulative: CumulativeWeights;
  masses: SlotMasses;

  static create(graph: Graph, returnBias: f64, outwardBias: f64): ExactStep {
    const exact = record<ExactStep>();
    exact.returnBias = returnBias;
    exact.outwardBias = outwardBias;
    exact.graph = graph;
    exact.near = Ranking.create();
    exact.cuts = list<i32>();
    exact.biases = list<f64>();
    exact.cumulative = CumulativeWeights.create();
    exact.masses = record<SlotMasses>();
    return exact;
  }

  /** The node must have an out-edge of positive weight. */
  draw(random: Random, step: Step, node: i32, previous: i32): i32 {
    this.masses.cover(step.edges, step.weights, step.massSums);
    this.listNearNodes(step.edges, node, previous);
    this.cutIntoPieces(step.edges, node, previous);
    const cuts = this.cuts.data;
    const numPieces = this.biases.length;
    const weights = this.cumulative.reset(numPieces);
    let largest: f64 = 0;
    for (let piece = 0; piece < numPieces; piece++) {
      weights[piece] = this.masses.sum(cuts[piece], cuts[piece + 1]);
      largest = max(largest, weights[piece]);
    }
    // Relative masses keep the products clear of overflow and underflow.
    for (let piece = 0; piece < numPieces; piece++)
      weights[piece] = (weights[piece] / largest) * this.biases.data[piece];
    this.cumulative.accumulate();
    const piece = this.cumulative.draw(random);
    return this.masses.draw(random, cuts[piece], cuts[piece + 1]);
  }

  /** Ranks t and at least those of the node's targets that have an edge to t. */
  private listNearNodes(edges: OutEdges, node: i32, previous: i32): void {
    const graph = this.graph;
    const near = this.near;
    const end = edges.end(node);
    const degree = end - edges.begin(node);
    const inBegin = graph.runBegin(previous, edges.relation);
    // When q is 1, neighbours of t are like any other node.
    const inDegree = this.outwardBias === 1 ? 0 : graph.runEnd(previous, edges.relation) - inBegin;
    near.reset(min(degree, inDegree) + 1);
    near.offer(previous, 0);
    if (inDegree < degree) {
      for (let at = inBegin; at < inBegin + inDegree; at++) near.offer(graph.sources[at], 0);
    } else {
      for (let slot = edges.begin(node); slot < end; slot = edges.lowerBound(slot, end, edges.targets[slot] + 1)) {
        if (edges.connects(edges.targets[slot], previous)) near.offer(edges.targets[slot], 0);
      }
    }
    near.sort();
  }

  private cutIntoPieces(edges: OutEdges, node: i32, previous: i32): void {
    const end = edges.end(node);
    let reached = edges.begin(node);
    this.cuts.length = 0;
    this.biases.length = 0;
    this.cuts.push(reached);
    for (let rank = 0; rank < this.near.length; rank++) {
      const target = <i32>this.near.keyAt(rank);
      const first = edges.lowerBound(reached, end, target);
      if (first === end || edges.targets[first] !== target) continue;
      reached = edges.lowerBound(first, end, target + 1);
      this.endPiece(first, this.outwardBias);
      this.endPiece(reached, target === previous ? this.returnBias : 1);
    }
    this.endPiece(end, this.outwardBias);
  }

  private endPiece(end: i32, bias: f64): void {
    this.cuts.push(end);
    this.biases.push(bias);
  }
}
