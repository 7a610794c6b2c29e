// Carries a change over to the indexes that can follow it at less than the cost of its runs. Each function returns false if
// its index has to be built again.
import { lowerBound } from "../core/search";
import { addToAll } from "../core/staging";
import { List, list, Table } from "../engine/list";
import { Ids, record } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { IdIndex } from "../graph/id-index";
import { PairSums } from "../graph/reverses";
import { RunSorter, TimeOrder } from "../graph/time-order";
import { Times } from "../graph/times";
import { Weights } from "../graph/weights";
import { Change, ChangedRun, RUNS_PER_BLOCK } from "./change";

export function followIds(graph: Graph, index: IdIndex, change: Change): bool {
  index.reach(graph.relations[index.relation].idLimit);
  for (let i = 0; i < change.numRuns; i++) {
    const run = change.runs[i];
    if (run.relation !== index.relation) continue;
    index.enterEdges(graph, run.node, run.end - run.numAdded, run.end);
    const target = run.node - graph.targetsOf(run.relation).start;
    const lastSource = index.lastSourceInto(graph, run.node);
    for (let k = run.firstRemoved; k < run.firstRemoved + run.numRemoved; k++)
      if (change.removedSources[k] <= lastSource && !index.forget(change.removedIds[k], target)) return false;
  }
  return true;
}

export function followWeights(graph: Graph, weights: Weights, change: Change): bool {
  for (let i = 0; i < change.numRuns; i++) {
    const run = change.runs[i];
    if (run.relation >= graph.numRelations) continue;
    weights.check(graph, run.relation, run.end - run.numAdded, run.end);
    const badId = weights.badIds[run.relation];
    for (let k = 0; k < run.numRemoved && badId !== NONE; k++)
      if (change.removedIds[run.firstRemoved + k] === badId) return false;
  }
  weights.chooseScale();
  return true;
}

export function followPairSums(graph: Graph, sums: Table<PairSums>, change: Change): bool {
  for (let i = 0; i < change.numRuns; i++) {
    const run = change.runs[i];
    if (run.relation >= graph.numRelations) continue;
    for (let at = run.end - run.numAdded; at < run.end; at++)
      sums[run.relation].count(graph, run.relation, graph.sources[at], run.node, 1);
    for (let k = 0; k < run.numRemoved; k++)
      sums[run.relation].count(graph, run.relation, change.removedSources[run.firstRemoved + k], run.node, -1);
  }
  return true;
}

export function followUntimedIds(graph: Graph, times: Times, ids: Ids, change: Change): bool {
  for (let i = 0; i < change.numRuns; i++) {
    const run = change.runs[i];
    if (run.relation >= graph.numRelations) continue;
    times.noteUntimed(graph, run.relation, run.end - run.numAdded, run.end, ids);
    for (let k = 0; k < run.numRemoved; k++)
      if (change.removedIds[run.firstRemoved + k] === ids[run.relation]) return false;
  }
  return true;
}

export function followTimeOrder(graph: Graph, times: Times, order: TimeOrder, change: Change): bool {
  const sorter = RunSorter.create(graph, times, order);
  const arrived = list<i32>();
  const spare = list<f64>();
  const added = record<TimeOrder>();
  for (let i = 0; i < change.numRuns; i++) {
    if (i % RUNS_PER_BLOCK === 0) {
      const last = min(i + RUNS_PER_BLOCK, change.numRuns);
      change.fetch(i, last, order.times.address(0), true);
      change.fetch(i, last, order.positions.address(0), false);
      arrived.length = 0;
      for (let k = i; k < last; k++) arrived.push(max(change.runs[k].end - 1, 0));
      const relation = change.runs[i].relation;
      if (relation < graph.numRelations) times.prefetchOwn(relation, arrived.data, arrived.length);
    }
    const run = change.runs[i];
    if (run.relation >= graph.numRelations || hasLostOnlyEarliest(order, run)) continue;
    if (run.numRemoved > 0) dropRemoved(order, run, change.removed.from(run.firstRemoved));
    const oldEnd = run.end - run.numAdded;
    if (run.begin !== run.oldBegin) {
      copySlots(order, run.begin, order, run.oldBegin, oldEnd - run.begin);
      addToAll(order.positions.from(run.begin), oldEnd - run.begin, run.begin - run.oldBegin);
    }
    sorter.sort(run.relation, oldEnd, run.end);
    if (run.numAdded > 0 && oldEnd > run.begin) mergeAdded(graph, order, run.begin, oldEnd, run.end, added, spare);
  }
  return true;
}

/** Whether the run's other edges have stayed where they were, and so can their slots. */
function hasLostOnlyEarliest(order: TimeOrder, run: ChangedRun): bool {
  if (run.numRemoved === 0 || run.begin !== run.oldBegin + run.numRemoved) return false;
  for (let slot = run.oldBegin; slot < run.begin; slot++) if (order.positions[slot] >= run.begin) return false;
  return true;
}

/** Closes the slots up at the run's old begin, and gives them the positions that they would have there. */
function dropRemoved(order: TimeOrder, run: ChangedRun, removed: Ids): void {
  for (let slot = run.oldBegin, to = slot; slot < run.oldEnd; slot++) {
    const position = order.positions[slot];
    const numBefore = lowerBound(removed, 0, run.numRemoved, position);
    if (numBefore < run.numRemoved && removed[numBefore] === position) continue;
    order.times[to] = order.times[slot];
    order.positions[to++] = position - numBefore;
  }
}

/** Merges two sorted ranges, from the back. Events mostly arrive in order of time, and then nothing moves. */
function mergeAdded(
  graph: Graph,
  order: TimeOrder,
  begin: i32,
  middle: i32,
  end: i32,
  added: TimeOrder,
  spare: List<f64>,
): void {
  if (order.times[middle] > order.times[middle - 1]) return;
  const count = end - middle;
  added.times = spare.reserve(2 * <f64>count);
  added.positions = changetype<Ids>(added.times.from(count));
  copySlots(added, 0, order, middle, count);
  for (let i = count - 1; i >= 0; i--) {
    const slot = order.slotOf(graph, begin, middle, added.positions[i], added.times[i]);
    copySlots(order, slot + i + 1, order, slot, middle - slot);
    copySlots(order, slot + i, added, i, 1);
    middle = slot;
  }
}

function copySlots(to: TimeOrder, toSlot: i32, from: TimeOrder, fromSlot: i32, count: i32): void {
  to.times.from(toSlot).copyFrom(from.times.from(fromSlot), count);
  to.positions.from(toSlot).copyFrom(from.positions.from(fromSlot), count);
}
