// The stage ahead of every picker, which cuts each run down to the edges that may be sampled. Usually those are
// consecutive slots. Otherwise the picker is given as many slots from the run's begin, as if the gaps had been closed, and
// its picks are then moved past the gaps. So no picker knows of time or exclusion, and neither costs a node's degree.
import { Ranking } from "../core/ranking";
import { lowerBound } from "../core/search";
import { List, list, Table } from "../engine/list";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { Graph } from "../graph/graph";
import { Run, Runs } from "../graph/runs";
import { TimeOrder } from "../graph/time-order";
import { Times } from "../graph/times";
import { Exclusion } from "./exclusion";

/** Runs whose first cache lines fit the L1 cache together. */
const BLOCK: i32 = 64;
const WORDS_PER_GAPS: i32 = 3;

@unmanaged
export class TimeLimits {
  order: TimeOrder;
  times: Times;
  /** Absent if `until` serves every root. */
  untilByRoot: Slice<f64>;
  until: f64;
  isStrict: bool;
  /** Infinity if there is none. */
  window: f64;

  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }
}

/** Of a run with gaps, whose `row` is then the complement of this record's number. */
@unmanaged
class Gaps {
  row: i32;
  /** The eligible edges before those that are too old for the window, which are the untimed ones. */
  numBefore: i32;
  /** The first slot after the old ones. */
  resumesAt: i32;
}

@unmanaged
export class Eligibility {
  /** The excluded slots, ascending. */
  holes: Ids;
  numHoles: i32;
  /** Absent in an untimed sample. */
  private limits: TimeLimits;
  private gapWords: List<i32>;
  // Of a block of runs.
  private untils: Slice<f64>;
  private lateSlots: Ids;

  static create(graph: Graph, exclusion: Exclusion, limits: TimeLimits): Eligibility {
    const eligibility = record<Eligibility>();
    eligibility.limits = limits;
    eligibility.gapWords = list<i32>();
    if (limits.exists) {
      eligibility.untils = uninitialized<f64>(BLOCK);
      eligibility.lateSlots = uninitialized<i32>(2 * BLOCK);
    }
    if (exclusion.length > 0) eligibility.findHoles(graph, exclusion);
    return eligibility;
  }

  static untimed(graph: Graph, exclusion: Exclusion): Eligibility {
    return Eligibility.create(graph, exclusion, changetype<TimeLimits>(0));
  }

  /** Cuts each run, and drops it if nothing is left. `rootOf` goes by row, in a disjoint sample. */
  narrow(runs: Runs, rootOf: Ids): void {
    const limits = this.limits;
    if (!limits.exists && this.numHoles === 0) return;
    const count = runs.length;
    let numKept = 0;
    for (let i = 0; i < count; i++) {
      let row = runs[i].row;
      let begin = runs[i].begin;
      let end = runs[i].end;
      let oldBegin = begin;
      let oldEnd = begin;
      if (limits.exists) {
        const order = limits.order;
        if (i % BLOCK === 0) this.findLate(runs, i, min(BLOCK, count - i), rootOf);
        end = this.lateSlots[i % BLOCK];
        if (limits.window < Infinity) {
          oldBegin = order.firstLate(begin, end, -Infinity, true);
          oldEnd = order.firstLate(oldBegin, end, this.untils[i % BLOCK] - limits.window, false);
          if (oldBegin === begin) begin = oldBegin = oldEnd;
        }
      }
      const numBefore = oldBegin > begin ? this.countIn(begin, oldBegin) : 0;
      const size = numBefore + this.countIn(oldEnd, end);
      if (size === 0) continue;
      if (size < end - begin) row = this.addGaps(row, numBefore, oldEnd);
      runs.set(numKept++, row, begin, begin + size);
    }
    runs.truncate(numKept);
  }

  @inline hasGaps(run: Run): bool {
    return run.row < 0;
  }

  @inline rowOf(run: Run): i32 {
    return run.row < 0 ? this.gapsOf(run).row : run.row;
  }

  /** Turns picks from a run with gaps into the slots that they stand for. */
  movePastGaps(run: Run, picks: Ids, count: i32): void {
    const gaps = this.gapsOf(run);
    const holes = this.holes;
    const holeBefore = lowerBound(holes, 0, this.numHoles, run.begin);
    const holeAfter = lowerBound(holes, holeBefore, this.numHoles, gaps.resumesAt);
    const holesEnd = this.numHoles;
    for (let i = 0; i < count; i++) {
      const offset = picks[i] - run.begin;
      const isBefore = offset < gaps.numBefore;
      const firstHole = isBefore ? holeBefore : holeAfter;
      const slot = isBefore ? picks[i] : gaps.resumesAt + offset - gaps.numBefore;
      // The slot moves on by one for each hole that it reaches. Few do, so the search starts small.
      let passed = 0;
      let size = 1;
      while (firstHole + size <= holesEnd && holes[firstHole + size - 1] - (size - 1) <= slot) size <<= 1;
      for (size >>= 1; size > 0; size >>= 1) {
        const next = passed + size;
        if (firstHole + next <= holesEnd && holes[firstHole + next - 1] - (next - 1) <= slot) passed = next;
      }
      picks[i] = slot + passed;
    }
  }

  /** Keeps the slots that are not excluded, and returns how many. */
  dropExcluded(slots: Ids, count: i32): i32 {
    let numKept = 0;
    for (let i = 0; i < count; i++) {
      slots[numKept] = slots[i];
      numKept += this.countIn(slots[i], slots[i] + 1);
    }
    return numKept;
  }

  private findLate(runs: Runs, first: i32, count: i32, rootOf: Ids): void {
    const limits = this.limits;
    const sizes = this.lateSlots.from(BLOCK);
    for (let i = 0; i < count; i++) {
      const run = runs[first + i];
      this.untils[i] = limits.untilByRoot.exists ? limits.untilByRoot[rootOf[run.row]] : limits.until;
      this.lateSlots[i] = run.begin;
      sizes[i] = run.end - run.begin;
    }
    limits.order.findAllLate(this.lateSlots, sizes, this.untils, count, limits.isStrict);
  }

  /** The slots in [begin, end) that are not holes. */
  @inline private countIn(begin: i32, end: i32): i32 {
    const numHoles = this.numHoles;
    if (numHoles === 0) return end - begin;
    const first = lowerBound(this.holes, 0, numHoles, begin);
    if (first === numHoles || this.holes[first] >= end) return end - begin;
    return end - begin - (lowerBound(this.holes, first, numHoles, end) - first);
  }

  @inline private gapsOf(run: Run): Gaps {
    return changetype<Table<Gaps>>(this.gapWords.data)[~run.row];
  }

  private addGaps(row: i32, numBefore: i32, resumesAt: i32): i32 {
    const words = this.gapWords;
    const gaps = changetype<Gaps>(words.reserve(WORDS_PER_GAPS).address(words.length));
    gaps.row = row;
    gaps.numBefore = numBefore;
    gaps.resumesAt = resumesAt;
    words.length += WORDS_PER_GAPS;
    return -(words.length / WORDS_PER_GAPS);
  }

  private findHoles(graph: Graph, exclusion: Exclusion): void {
    const limits = this.limits;
    const slots = Ranking.create();
    slots.reset(exclusion.length);
    for (let i = 0; i < exclusion.length; i++) {
      const edge = exclusion.edges[i];
      let slot = edge.position;
      if (limits.exists) {
        const begin = graph.runBegin(edge.target, edge.relation);
        const time = limits.times.ofEdge(graph, edge.relation, edge.position);
        slot = limits.order.slotOf(graph, begin, graph.runEnd(edge.target, edge.relation), edge.position, time);
      }
      slots.offer(slot, 0);
    }
    slots.sort();
    this.holes = uninitialized<i32>(slots.length);
    for (let i = 0; i < slots.length; i++) {
      if (i === 0 || slots.keyAt(i) > slots.keyAt(i - 1)) this.holes[this.numHoles++] = <i32>slots.keyAt(i);
    }
  }
}
