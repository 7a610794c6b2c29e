// Reverse relations that hopkit did not generate: how they are recognized, and which of their edges go together.
import { Random } from "../core/random";
import { Ranking } from "../core/ranking";
import { Table, table } from "../engine/list";
import { record } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "./graph";
import { FoundEdges } from "./id-index";
import { OutEdges } from "./out-edges";
import { findBetween } from "./pairs";
import { Runs } from "./runs";

/**
 * Sums of a hash of each edge's ends, in which order does not count. One relation's `forward` equals another's `turned` if
 * they have the same pairs turned round, and otherwise by a chance of one in 2^64.
 */
@unmanaged
export class PairSums {
  forward: u64;
  turned: u64;

  /** `change` is 1 for an edge that comes, and -1 for one that goes. The ends are global ids. */
  @inline count(graph: Graph, relation: i32, source: i32, target: i32, change: i64): void {
    this.add(source - graph.sourcesOf(relation).start, target - graph.targetsOf(relation).start, change);
  }

  /** The same for ids within their types. Paged files hold these sums, so the hash is part of their format. */
  @inline add(source: i32, target: i32, change: i64): void {
    const from = <u64>source + 1;
    const to = <u64>target + 1;
    this.forward += change * Random.mix((from << 32) | to);
    this.turned += change * Random.mix((to << 32) | from);
  }
}

export function allocatePairSums(graph: Graph): Table<PairSums> {
  return table<PairSums>(graph.numRelations);
}

export function sumPairs(graph: Graph, sums: Table<PairSums>): void {
  const runs = Runs.create();
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    sumPairsStretch(graph, sums, runs, first, min(first + STRETCH, graph.numNodes));
}

function sumPairsStretch(graph: Graph, sums: Table<PairSums>, runs: Runs, first: i32, last: i32): void {
  for (let node = first; node < last; node++) {
    runs.listColumn(graph, node);
    for (let i = 0; i < runs.length; i++) {
      const run = runs[i];
      for (let at = run.begin; at < run.end; at++) sums[run.row].count(graph, run.row, graph.sources[at], node, 1);
    }
  }
}

/** The edges between two nodes in a relation and in its reverse, so listed that the k-th of each go together. */
@unmanaged
export class Pairing {
  forward: FoundEdges;
  backward: FoundEdges;
  private forwardById: Ranking;
  private backwardById: Ranking;

  static create(): Pairing {
    const pairing = record<Pairing>();
    pairing.forward = FoundEdges.create();
    pairing.backward = FoundEdges.create();
    pairing.forwardById = Ranking.create();
    pairing.backwardById = Ranking.create();
    return pairing;
  }

  /** Edges pair by id if both sides have the same ids, and otherwise in the order given. `reverse` may be absent. */
  match(graph: Graph, edges: OutEdges, reverse: OutEdges, source: i32, target: i32): void {
    const forward = this.forward;
    const backward = this.backward;
    findBetween(graph, edges, source, target, forward);
    if (reverse.exists) findBetween(graph, reverse, target, source, backward);
    else backward.clear();
    const count = forward.length;
    if (count < 2 || count !== backward.length) return;

    sortById(graph, forward, this.forwardById);
    sortById(graph, backward, this.backwardById);
    for (let k = 0; k < count; k++) if (this.forwardById.keyAt(k) !== this.backwardById.keyAt(k)) return;
    for (let k = 0; k < count; k++) {
      forward.positions.data[k] = <i32>this.forwardById.tieAt(k);
      backward.positions.data[k] = <i32>this.backwardById.tieAt(k);
    }
  }
}

function sortById(graph: Graph, edges: FoundEdges, sorted: Ranking): void {
  sorted.reset(edges.length);
  for (let k = 0; k < edges.length; k++) sorted.offer(graph.edgeIds[edges.positions.data[k]], edges.positions.data[k]);
  sorted.sort();
}
