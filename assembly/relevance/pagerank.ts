// Personalised PageRank by forward push: Andersen, Chung and Lang, "Local Graph Partitioning using PageRank Vectors"
// (2006). To spread a node's mass is to keep `restartChance` of it as score and pass the rest along its edges. Sweeps
// over the rows reached so far take the place of their queue.
//
// Mass that leaves a dead end would start again at the roots, and so end up divided just as all the rest is. It is
// therefore dropped, and what is left is scaled up to 1.

import { Ids, record, Slice } from "../engine/slice";
import { Graph } from "../graph/graph";
import { clearEntries } from "../graph/node-table";
import { OutEdges } from "../graph/out-edges";
import { Weights } from "../graph/weights";
import { Explored, NUM_SINKS } from "./explored";
import { rankScores, Scores, sumKept, sumUnspread } from "./scores";

const FIRST_PLAIN_SWEEPS: i32 = 3;
/** Over-relaxing pays only while nodes hold this many times what they may. */
const FAR_FROM_DONE: f64 = 64;
/** An over-relaxed sweep may move this many times what a plain one would have. */
const OVERSHOOT_ALLOWED: f64 = 3;
/** A round aims at this share of the residual that is allowed, so that it seldom just misses. */
const RESIDUAL_MARGIN: f64 = 0.7;

@unmanaged
class PageRankPlan {
  /** Of all relations together. Absent in a live graph. */
  edges: OutEdges;
  weights: Weights;
  isWeighted: Slice<u8>;
  /** Global ids, and masses that sum to 1. */
  roots: Ids;
  rootMasses: Slice<f64>;
  numRoots: i32;
  /** How many nodes to keep of each type. */
  count: i32;
  restartChance: f64;
  /** The first round's, which is lowered until the residual is at most `mostResidual`. */
  tolerance: f64;
  mostResidual: f64;
}

/** Four at a time, which spares the mispredicted end of the loop at the many nodes of low degree. */
function addToEach(masses: Slice<f64>, rows: Ids, count: i32, amount: f64): void {
  let at = rows.address(0);
  const end = rows.address(count);
  do {
    masses[load<i32>(at)] += amount;
    masses[load<i32>(at, 4)] += amount;
    masses[load<i32>(at, 8)] += amount;
    masses[load<i32>(at, 12)] += amount;
    at += 16;
  } while (at < end);
}

/**
 * Where plain sweeps are slow, a node spreads more than it holds, and takes the excess back later: successive
 * over-relaxation, as in Chen et al., "Accelerating Personalized PageRank Vector Computation" (2023). It then aims to
 * be left with half of what it may hold, so that in the end none is in debt, and no score is too high.
 */
@unmanaged
class Push {
  private explored: Explored;
  private restartChance: f64;
  private tolerance: f64;
  /** The mass that no dead end has dropped. */
  private left: f64;
  // A node spreads `relaxation` times what it holds beyond `aim` times its limit.
  private relaxation: f64;
  private aim: f64;
  /** Over-relaxing can diverge on a directed graph, so it ends for the round once a sweep moves more than this. */
  private allowance: f64;
  /** What the last sweep spread, and the summed limits of the nodes that it spread. */
  private moved: f64;
  private limits: f64;

  static create(explored: Explored, plan: PageRankPlan): Push {
    const push = record<Push>();
    push.explored = explored;
    push.restartChance = plan.restartChance;
    push.tolerance = plan.tolerance;
    push.left = 1;
    push.relaxation = 1;
    return push;
  }

  /**
   * The residual is about the tolerance times the edges reached, and those only grow. So to scale the tolerance by what
   * the residual misses never spreads much further than is needed.
   */
  run(mostResidual: f64): void {
    let numForced = this.explored.nodes.length;
    while (true) {
      this.round(numForced);
      if (mostResidual >= 1) return;
      const unspread = sumUnspread(this.explored);
      const residual = unspread / (sumKept(this.explored, this.restartChance) + unspread);
      if (residual <= mostResidual) return;
      this.tolerance *= (RESIDUAL_MARGIN * mostResidual) / residual;
      numForced = 0;
    }
  }

  /** Sweeps until no node is in debt or over its limit. Over-relaxing that has paid so far goes on. */
  private round(numForced: i32): void {
    const onward = 1 - this.restartChance;
    // Plain sweeps of an undirected graph converge at this rate.
    const plainRate = onward * onward;
    if (this.relaxation === 1) this.aim = 0;
    this.allowance = Infinity;
    let moved = this.sweep(numForced);
    this.allowance = OVERSHOOT_ALLOWED * moved;
    for (let numSweeps = 2; moved > 0; numSweeps++) {
      const before = moved;
      moved = this.sweep(0);
      const isSlow = moved > before * plainRate * plainRate && moved > FAR_FROM_DONE * this.limits;
      if (this.aim === 0 && numSweeps >= FIRST_PLAIN_SWEEPS && isSlow) {
        // Young's factor is the best on a bipartite graph. Triangles call for more, and too much costs little.
        this.relaxation = 2 / (1 + 0.8 * sqrt(1 - plainRate));
        this.aim = 0.5;
        this.allowance = OVERSHOOT_ALLOWED * moved;
      }
      this.allowance *= plainRate;
    }
  }

  /** Spreads each node that is in debt or over its limit, which is 0 in the first `numForced` rows. Returns how much. */
  sweep(numForced: i32): f64 {
    const explored = this.explored;
    const tolerance = this.tolerance * max(this.left, this.restartChance);
    this.moved = this.limits = 0;
    for (let row = NUM_SINKS; row < explored.nodes.length; row++) {
      const perEdge = row < numForced ? 0 : tolerance;
      const mass = explored.unspread.data[row];
      if (!explored.spreaders.data[row].exists) {
        if (mass <= perEdge || mass <= perEdge * explored.outDegree(row)) continue;
        explored.open(row);
      }
      row = this.spreadOpened(row, row < numForced ? row + 1 : explored.nodes.length, perEdge) - 1;
    }
    return this.moved;
  }

  /** Returns the first row that has not been opened, or else `end`. It calls nothing, so V8 keeps its values in registers. */
  private spreadOpened(row: i32, end: i32, perEdge: f64): i32 {
    const unspread = this.explored.unspread.data;
    const spreaders = this.explored.spreaders.data;
    const onwardChance = 1 - this.restartChance;
    const aim = this.aim;
    let relaxation = this.relaxation;
    let moved = this.moved;
    let limits = this.limits;
    for (; row < end; row++) {
      const spreader = spreaders[row];
      if (!spreader.exists) break;
      const mass = unspread[row];
      const limit = perEdge * spreader.size;
      // As unsigned bits, a debt is larger than any limit.
      if (reinterpret<u64>(mass + 0) <= reinterpret<u64>(limit)) continue;

      const amount = greater(relaxation * (mass - aim * limit), -spreader.passed);
      const onward = amount * onwardChance;
      const degree = spreader.degree;
      const targets = spreader.targets;
      const shares = spreader.shares;
      const evenly = onward * spreader.evenShare;
      unspread[row] = mass - amount;
      spreader.passed += amount;
      if (degree === 0) this.left -= onward;
      else if (shares.exists) for (let i = 0; i < degree; i++) unspread[targets[i]] += onward * shares[i];
      else inline.always(addToEach(unspread, targets, degree, evenly));
      moved += abs(amount);
      limits += limit;
      if (moved > this.allowance) relaxation = 1;
    }
    this.relaxation = relaxation;
    this.moved = moved;
    this.limits = limits;
    return row;
  }
}

function greater(a: f64, b: f64): f64 {
  return a < b ? b : a;
}

export function personalizedPageRank(graph: Graph, plan: PageRankPlan): Scores {
  const explored = Explored.create(graph, plan.edges, plan.weights, plan.isWeighted);
  explored.reach(plan.roots, plan.numRoots);
  for (let i = 0; i < plan.numRoots; i++) explored.unspread.data[plan.roots[i]] += plan.rootMasses[i];
  Push.create(explored, plan).run(plan.mostResidual);
  clearEntries(graph.nodeTable, explored.nodes);
  return rankScores(graph, explored, plan.restartChance, plan.count);
}
