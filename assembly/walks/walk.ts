// Walks as in Perozzi et al., "DeepWalk" (2014) and Dong et al., "metapath2vec" (2017).

import { Random } from "../core/random";
import { Table } from "../engine/list";
import { Ids, record, Slice } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { Lanes, Step } from "./lanes";
import { Node2vec } from "./node2vec";

/** In place of a slot: the walk jumps back to its root. */
const RESTART: i32 = -2;

@unmanaged
class WalkPlan {
  numSteps: i32;
  /** Both lists are cycled. */
  steps: Table<Step>;
  stepsLength: i32;
  stopChances: Slice<f64>;
  stopChancesLength: i32;
  rootType: i32;
  restartChance: f64;
  /** node2vec's parameters. */
  p: f64;
  q: f64;
  seed: f64;
}

@unmanaged
class Walker {
  graph: Graph;
  plan: WalkPlan;
  random: Random;
  lanes: Lanes;
  isSecondOrder: bool;
  node2vec: Node2vec;

  walkBlock(roots: Ids, count: i32, traces: Ids, edgeIds: Ids): void {
    const plan = this.plan;
    const lanes = this.lanes;
    const width = plan.numSteps + 1;
    const rootStart = this.graph.types[plan.rootType].start;
    for (let walk = 0; walk < count; walk++) {
      lanes.put(walk, walk, rootStart + roots[walk], NONE);
      traces[walk * width] = roots[walk];
    }
    lanes.count = count;

    for (let i = 0; i < plan.numSteps && lanes.count > 0; i++) {
      const step = plan.steps[i % plan.stepsLength];
      lanes.stop(this.random, plan.stopChances[i % plan.stopChancesLength]);
      if (this.isSecondOrder) this.node2vec.propose(this.random, step, lanes);
      else lanes.propose(this.random, step);
      if (this.plan.restartChance > 0) this.restart(roots, rootStart);
      if (edgeIds.exists) this.writeEdgeIds(step, edgeIds.from(i));
      lanes.advance();
      this.writeNodes(step, traces.from(i + 1));
    }
  }

  private restart(roots: Ids, rootStart: i32): void {
    const lanes = this.lanes;
    for (let lane = 0; lane < lanes.count; lane++) {
      if (this.random.unit() >= this.plan.restartChance) continue;
      lanes.slots[lane] = RESTART;
      lanes.targets[lane] = rootStart + roots[lanes.walks[lane]];
      // It is about to become the previous node, which a restart forgets.
      lanes.nodes[lane] = NONE;
    }
  }

  private writeNodes(step: Step, column: Ids): void {
    const walks = this.lanes.walks;
    const nodes = this.lanes.nodes;
    const width = this.plan.numSteps + 1;
    const start = this.graph.targetsOf(step.edges.relation).start;
    for (let lane = 0, count = this.lanes.count; lane < count; lane++)
      column[walks[lane] * width] = nodes[lane] - start;
  }

  private writeEdgeIds(step: Step, column: Ids): void {
    const walks = this.lanes.walks;
    const slots = this.lanes.slots;
    const edgeIds = this.graph.edgeIds;
    const width = this.plan.numSteps;
    for (let lane = 0, count = this.lanes.count; lane < count; lane++) {
      if (slots[lane] >= 0) column[walks[lane] * width] = edgeIds[step.edges.positionOf(slots[lane])];
    }
  }
}

export function createWalker(graph: Graph, plan: WalkPlan): Walker {
  const walker = record<Walker>();
  walker.graph = graph;
  walker.plan = plan;
  walker.random = record<Random>();
  walker.lanes = Lanes.create();
  walker.isSecondOrder = plan.p !== 1 || plan.q !== 1;
  if (walker.isSecondOrder) walker.node2vec = Node2vec.create(graph, plan.p, plan.q);
  return walker;
}

/** Writes a row of `traces`, and of `edgeIds` if it is given, for each of at most NUM_LANES roots, the first of which is number `first`. */
export function walk(walker: Walker, roots: Ids, first: i32, count: i32, traces: Ids, edgeIds: Ids): void {
  const numSteps = walker.plan.numSteps;
  memory.fill(traces.address(0), 0xff, 4 * <usize>(count * (numSteps + 1)));
  if (edgeIds.exists) memory.fill(edgeIds.address(0), 0xff, 4 * <usize>(count * numSteps));
  walker.random.restart(walker.plan.seed, first);
  walker.walkBlock(roots, count, traces, edgeIds);
}
