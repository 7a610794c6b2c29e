// A lazy index that sorts each run by time, so that the edges up to any moment are a prefix of it.

import { Ranking } from "../core/ranking";
import { countsToStarts, prefetch } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "./graph";
import { Runs } from "./runs";
import { Times } from "./times";

/** Past this many for each edge, in pairs that share a bucket, a heap is quicker than insertion. */
const MOST_CROWDED: i32 = 16;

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

  firstTimed(begin: i32, end: i32): i32 {
    return this.firstLate(begin, end, -Infinity, true);
  }

  /**
   * `firstLate` for each of `count` ranges, which `lows` is left with. The searches go in step, so that their reads overlap.
   * `sizes` has room for three times as many.
   */
  findAllLate(lows: Ids, sizes: Ids, untils: Slice<f64>, count: i32, isStrict: bool): void {
    const times = this.times;
    const unfinished = sizes.from(count);
    const middles = unfinished.from(count);
    for (let i = 0; i < count; i++) {
      unfinished[i] = i;
      middles[i] = lows[i] + (sizes[i] >> 1);
    }
    for (let numLeft = 0; count > 0; count = numLeft) {
      prefetch(changetype<Slice<i64>>(times), middles, count);
      numLeft = 0;
      for (let k = 0; k < count; k++) {
        const i = unfinished[k];
        const size = sizes[i];
        const time = times[middles[k]];
        const isLate = i32(time > untils[i]) | (i32(time === untils[i]) & i32(isStrict));
        const low = lows[i] + (((size + 1) >> 1) & (isLate - 1));
        lows[i] = low;
        sizes[i] = size >> 1;
        unfinished[numLeft] = i;
        middles[numLeft] = low + (size >> 2);
        numLeft += i32(size > 1);
      }
    }
  }

  /** Whether any of the slots [begin, end) is an edge from `source`. */
  hasSource(graph: Graph, begin: i32, end: i32, source: i32): bool {
    for (let slot = begin; slot < end; slot++) if (graph.sources[this.positions[slot]] === source) return true;
    return false;
  }

  /** Where the edge at `position` belongs among the slots [begin, end): after all that precede it. */
  slotOf(graph: Graph, begin: i32, end: i32, position: i32, time: f64): i32 {
    for (let size = end - begin; size > 0; size >>= 1) {
      const slot = begin + (size >> 1);
      if (this.positions[slot] !== position && !this.isLater(graph, slot, position, time)) begin += (size + 1) >> 1;
    }
    return begin;
  }

  /** Whether the edge in `slot` comes after the one at `position`. */
  isLater(graph: Graph, slot: i32, position: i32, time: f64): bool {
    const own = this.times[slot];
    if (keyOf(own) !== keyOf(time)) return keyOf(own) > keyOf(time);
    return tieOf(graph, this.positions[slot], own) > tieOf(graph, position, time);
  }
}

/** Deals a run's edges into evenly spaced buckets of time, which leaves insertion little to do: Isaac and Singleton, "Sorting by Address Calculation" (1956). */
@unmanaged
export class RunSorter {
  private graph: Graph;
  private times: Times;
  private order: TimeOrder;
  private unsorted: List<f64>;
  private words: List<i32>;
  private heap: Ranking;

  static create(graph: Graph, times: Times, order: TimeOrder): RunSorter {
    const sorter = record<RunSorter>();
    sorter.graph = graph;
    sorter.times = times;
    sorter.order = order;
    sorter.unsorted = list<f64>();
    sorter.words = list<i32>();
    sorter.heap = Ranking.create();
    return sorter;
  }

  sort(relation: i32, begin: i32, end: i32): void {
    const count = end - begin;
    const unsorted = this.unsorted.reserve(count);
    this.times.copyTo(unsorted, this.graph, relation, begin, count);
    let earliest = f64x2.splat(Infinity);
    let latest = f64x2.splat(-Infinity);
    for (let i = 0; i < count; i++) {
      earliest = f64x2.pmin(earliest, f64x2.splat(unsorted[i]));
      latest = f64x2.pmax(latest, f64x2.splat(unsorted[i]));
    }
    const crowding = this.deal(begin, count, f64x2.extract_lane(earliest, 0), f64x2.extract_lane(latest, 0));
    if (crowding <= <i64>count * MOST_CROWDED) this.sortByInsertion(begin, end);
    else this.sortByHeap(begin, end);
  }

  /** Returns how many pairs of edges share a bucket. */
  private deal(begin: i32, count: i32, earliest: f64, latest: f64): i64 {
    const unsorted = this.unsorted.data;
    const buckets = this.words.reserve(3 * <f64>count + 1);
    const cursors = buckets.from(count);
    const scale = (2 * <f64>count) / (latest - earliest);
    let crowding: i64 = 0;
    cursors.clear(2 * count + 1);
    for (let i = 0; i < count; i++) {
      // NaN becomes 0.
      const bucket = min(<i32>((unsorted[i] - earliest) * scale), 2 * count);
      buckets[i] = bucket;
      crowding += cursors[bucket];
      cursors[bucket] += 1;
    }
    countsToStarts(cursors, 2 * count + 1, begin);
    const times = this.order.times;
    const positions = this.order.positions;
    for (let i = 0; i < count; i++) {
      const slot = cursors[buckets[i]];
      cursors[buckets[i]] = slot + 1;
      times[slot] = unsorted[i];
      positions[slot] = begin + i;
    }
    return crowding;
  }

  private sortByInsertion(begin: i32, end: i32): void {
    const order = this.order;
    const times = order.times;
    const positions = order.positions;
    for (let next = begin + 1; next < end; next++) {
      const time = times[next];
      if (time > times[next - 1]) continue;
      const position = positions[next];
      let slot = next;
      for (; slot > begin && order.isLater(this.graph, slot - 1, position, time); slot--) {
        times[slot] = times[slot - 1];
        positions[slot] = positions[slot - 1];
      }
      times[slot] = time;
      positions[slot] = position;
    }
  }

  private sortByHeap(begin: i32, end: i32): void {
    const order = this.order;
    const heap = this.heap;
    let sortedEnd = begin + 1;
    while (
      sortedEnd < end &&
      !order.isLater(this.graph, sortedEnd - 1, order.positions[sortedEnd], order.times[sortedEnd])
    )
      sortedEnd++;
    if (sortedEnd === end) return;

    heap.reset(end - begin);
    for (let slot = begin; slot < end; slot++)
      heap.offer(keyOf(order.times[slot]), tieOf(this.graph, order.positions[slot], order.times[slot]));
    heap.sort();
    for (let slot = begin; slot < end; slot++) {
      const tie = heap.tieAt(slot - begin);
      order.times[slot] = tie >> 62 ? heap.keyAt(slot - begin) : NaN;
      order.positions[slot] = <i32>tie & i32.MAX_VALUE;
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
  const sorter = RunSorter.create(graph, times, order);
  const runs = Runs.create();
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    sortByTimeStretch(graph, sorter, runs, first, min(first + STRETCH, graph.numNodes));
}

function sortByTimeStretch(graph: Graph, sorter: RunSorter, runs: Runs, first: i32, last: i32): void {
  for (let node = first; node < last; node++) {
    runs.listColumn(graph, node);
    for (let i = 0; i < runs.length; i++) sorter.sort(runs[i].row, runs[i].begin, runs[i].end);
  }
}
