// A lazy index that sorts each run by time, so that the edges up to any moment are a prefix of it.

import { Ranking } from "../core/ranking";
import { Table } from "../engine/list";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { Graph, Values } from "../graph/graph";

@unmanaged
export class TimeOrder {
  /** By slot. Untimed edges come first, as -Infinity, and ties go by edge id. */
  times: Slice<f64>;
  positions: Ids;

  /** The end of the slots in [begin, end) whose time is at most `until`. */
  @inline endOfEligible(begin: i32, end: i32, until: f64): i32 {
    const times = this.times;
    let size = end - begin;
    while (size > 1) {
      const half = size >> 1;
      begin += half & -i32(times[begin + half] <= until);
      size -= half;
    }
    return begin + i32(times[begin] <= until);
  }
}

export function allocateTimeOrder(graph: Graph): TimeOrder {
  const order = record<TimeOrder>();
  order.times = uninitialized<f64>(graph.numEdges);
  order.positions = uninitialized<i32>(graph.numEdges);
  return order;
}

/** An edge's time is its own (`edgeTimes`, by relation), or else its source's (`nodeTimes`, by type). */
export function sortByTime(graph: Graph, edgeTimes: Table<Values>, nodeTimes: Table<Values>, order: TimeOrder): void {
  const ranking = Ranking.create();
  for (let node = 0; node < graph.numNodes; node++) {
    for (let begin = graph.begins[node]; begin < graph.ends[node]; ) {
      const relation = graph.relationAt(begin);
      const end = graph.endOfRun(begin, graph.ends[node]);
      const sourceTimes = nodeTimes[graph.relations[relation].sourceType];
      ranking.reset(end - begin);
      for (let at = begin; at < end; at++) {
        let time = edgeTimes[relation].atOrNaN(at);
        if (isNaN(time)) time = sourceTimes.atOrNaN(graph.sources[at] - graph.sourcesOf(relation).start);
        const tie = (i64(!isNaN(time)) << 62) | (i64(graph.edgeIds[at]) << 31) | i64(at);
        ranking.offer(isNaN(time) ? -Infinity : time, tie);
      }
      ranking.sort();
      for (let slot = begin; slot < end; slot++) {
        order.times[slot] = ranking.keyAt(slot - begin);
        order.positions[slot] = <i32>ranking.tieAt(slot - begin) & i32.MAX_VALUE;
      }
      begin = end;
    }
  }
}
