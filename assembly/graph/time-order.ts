// A lazy index that sorts each run by time, so that the edges up to any moment are a prefix of it.

import { Ranking } from "../core/ranking";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "./graph";
import { Runs } from "./runs";
import { Times } from "./times";

@unmanaged
export class TimeOrder {
  /** By slot. Untimed edges come first, as NaN, and ties go by edge id. */
  times: Slice<f64>;
  positions: Ids;

  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  /** The first slot in [begin, end) whose time is later than `until`, or with `isStrict` is not earlier. */
  @inline firstLate(begin: i32, end: i32, until: f64, isStrict: bool): i32 {
    const times = this.times;
    const alsoLate = isStrict ? until : NaN;
    for (let size = end - begin; size > 0; ) {
      const time = times[begin + (size >> 1)];
      begin += ((size + 1) >> 1) & ((i32(time > until) | i32(time === alsoLate)) - 1);
      size >>= 1;
    }
    return begin;
  }

  /** Where the edge at `position` belongs among the slots [begin, end): after all that precede it. */
  slotOf(graph: Graph, begin: i32, end: i32, position: i32, time: f64): i32 {
    const key = keyOf(time);
    const tie = tieOf(graph, position, time);
    for (let size = end - begin; size > 0; size >>= 1) {
      const slot = begin + (size >> 1);
      const other = this.times[slot];
      if (keyOf(other) < key || (keyOf(other) === key && tieOf(graph, this.positions[slot], other) < tie))
        begin += (size + 1) >> 1;
    }
    return begin;
  }

  sortRun(graph: Graph, times: Times, relation: i32, begin: i32, end: i32, ranking: Ranking): void {
    let isSorted = true;
    for (let at = begin; at < end; at++) {
      const time = times.ofEdge(graph, relation, at);
      if (at > begin && isSorted)
        isSorted = time > this.times[at - 1] || this.slotOf(graph, at - 1, at, at, time) === at;
      this.times[at] = time;
      this.positions[at] = at;
    }
    if (isSorted) return;

    ranking.reset(end - begin);
    for (let at = begin; at < end; at++) ranking.offer(keyOf(this.times[at]), tieOf(graph, at, this.times[at]));
    ranking.sort();
    for (let slot = begin; slot < end; slot++) {
      const tie = ranking.tieAt(slot - begin);
      this.times[slot] = tie >> 62 ? ranking.keyAt(slot - begin) : NaN;
      this.positions[slot] = <i32>tie & i32.MAX_VALUE;
    }
  }
}

function keyOf(time: f64): f64 {
  return isNaN(time) ? -Infinity : time;
}

function tieOf(graph: Graph, position: i32, time: f64): i64 {
  return (i64(!isNaN(time)) << 62) | (i64(graph.edgeIds[position]) << 31) | i64(position);
}

export function allocateTimeOrder(graph: Graph): TimeOrder {
  const order = record<TimeOrder>();
  order.times = uninitialized<f64>(graph.numEdges);
  order.positions = uninitialized<i32>(graph.numEdges);
  return order;
}

export function sortByTime(graph: Graph, times: Times, order: TimeOrder): void {
  const ranking = Ranking.create();
  const runs = Runs.create();
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    sortByTimeStretch(graph, times, order, ranking, runs, first, min(first + STRETCH, graph.numNodes));
}

function sortByTimeStretch(
  graph: Graph,
  times: Times,
  order: TimeOrder,
  ranking: Ranking,
  runs: Runs,
  first: i32,
  last: i32,
): void {
  for (let node = first; node < last; node++) {
    runs.listColumn(graph, node);
    for (let i = 0; i < runs.length; i++) order.sortRun(graph, times, runs[i].row, runs[i].begin, runs[i].end, ranking);
  }
}
