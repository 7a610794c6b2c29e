// The stage ahead of every picker, which cuts each run down to the edges that may be sampled. Usually those are
// consecutive slots. Otherwise the picker is given as many slots from the run's begin, as if the gaps had been closed, and
// its picks are then moved past the gaps. So no picker knows of time or exclusion, and neither costs a node's degree.
import { List, list, Table } from "../engine/list";
import { absent, Ids, record, Slice, uninitialized } from "../engine/slice";
import { Graph } from "../graph/graph";
import { Run, Runs } from "../graph/runs";
import { TimeOrder } from "../graph/time-order";
import { Clock, Times } from "../graph/times";
import { Holes, sortDistinct } from "./holes";

/** Runs whose first cache lines fit the L1 cache together. */
const BLOCK: i32 = 256;
const WORDS_PER_GAPS: i32 = 4;

@unmanaged
export class TimeLimits {
  order: TimeOrder;
  times: Times;
  /** Absent if `until` serves every root. */
  untilByRoot: Slice<f64>;
  until: f64;
  isStrict: bool;
  /** Whether a strict cut-off was rounded to float32, and so may lie just after the moment that it stands for. */
  isSingle: bool;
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
  /** The first slot after the old ones, with all holes closed. */
  resumesAt: i32;
  hidden: Holes;
}

@unmanaged
export class Eligibility {
  /** Absent if no edge is cut off by time. Slots are then positions. */
  limits: TimeLimits;
  /** From the option `exclude`. They may be many, and serve many calls. */
  excluded: Holes;
  /** The edges that would give links away, numbered with `excluded` closed. */
  hidden: Holes;
  /** In place of `hidden`, where each link has its own time. */
  hiddenByRoot: Slice<Holes>;
  private gapWords: List<i32>;
  // Of a block of runs.
  private cutoffs: Slice<f64>;
  private lateSlots: Ids;

  static create(limits: TimeLimits, excluded: Holes): Eligibility {
    const eligibility = record<Eligibility>();
    eligibility.limits = limits;
    eligibility.excluded = excluded;
    eligibility.gapWords = list<i32>();
    if (limits.exists) {
      eligibility.cutoffs = uninitialized<f64>(BLOCK);
      eligibility.lateSlots = uninitialized<i32>(4 * BLOCK);
    }
    return eligibility;
  }

  /** Each slot's position. Absent if they are the same. */
  @inline get positions(): Ids {
    return this.limits.exists ? this.limits.order.positions : absent<i32>();
  }

  @inline get hasHoles(): bool {
    return this.excluded.exists || this.hidden.exists;
  }

  /** Turns a list of slots, which it uses up, into a value for `hidden`. */
  toHidden(graph: Graph, slots: List<i32>): Holes {
    const count = slots.length;
    slots.length = 0;
    for (let i = 0; i < count; i++)
      if (!this.excluded.has(slots.data[i])) slots.data[slots.length++] = this.excluded.close(slots.data[i]);
    sortDistinct(slots);
    return Holes.create(slots, graph.numEdges);
  }

  /** Cuts each run, and drops it if nothing is left. `rootOf` goes by row, in a disjoint sample. */
  narrow(relation: i32, runs: Runs, rootOf: Ids): void {
    const limits = this.limits;
    if (!limits.exists && !this.hasHoles) return;
    const count = runs.length;
    let numKept = 0;
    for (let i = 0; i < count; i++) {
      let row = runs[i].row;
      let begin = runs[i].begin;
      let end = runs[i].end;
      let oldBegin = begin;
      let oldEnd = begin;
      if (limits.exists) {
        const clock = limits.times.relations[relation];
        if (i % BLOCK === 0) this.findLate(clock, runs, i, min(BLOCK, count - i), rootOf);
        end = this.lateSlots[i % BLOCK];
        if (limits.window < Infinity) {
          const start = clock.earliestAt(this.untilOf(row, rootOf) - limits.window);
          oldBegin = limits.order.firstTimed(begin, end);
          oldEnd = limits.order.firstLate(oldBegin, end, start, false);
          if (oldBegin === begin) begin = oldBegin = oldEnd;
        }
      }
      const hidden = this.hiddenByRoot.exists ? this.hiddenByRoot[rootOf[row]] : this.hidden;
      const numBefore = oldBegin > begin ? this.close(hidden, oldBegin) - this.close(hidden, begin) : 0;
      const resumesAt = this.close(hidden, oldEnd);
      const size = numBefore + this.close(hidden, end) - resumesAt;
      if (size === 0) continue;
      if (size < end - begin) row = this.addGaps(row, numBefore, resumesAt, hidden);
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
    const begin = this.excluded.close(run.begin);
    const closedBegin = gaps.hidden.close(begin);
    for (let i = 0; i < count; i++) {
      const offset = picks[i] - run.begin;
      picks[i] = offset < gaps.numBefore ? closedBegin + offset : gaps.resumesAt + offset - gaps.numBefore;
    }
    gaps.hidden.open(picks, count, begin);
    this.excluded.open(picks, count, run.begin);
  }

  /** Where a run's slots become too late, if all roots have one `until`. */
  endOf(relation: i32, run: Run): i32 {
    const limits = this.limits;
    if (!limits.exists) return run.end;
    const cutoff = limits.times.relations[relation].earliestAt(limits.until);
    return limits.order.firstLate(run.begin, run.end, cutoff, limits.isStrict);
  }

  /** Keeps the slots that are not holes, and returns how many. */
  dropHoles(slots: Ids, count: i32): i32 {
    let numKept = 0;
    for (let i = 0; i < count; i++) {
      slots[numKept] = slots[i];
      numKept += this.close(this.hidden, slots[i] + 1) - this.close(this.hidden, slots[i]);
    }
    return numKept;
  }

  @inline private close(hidden: Holes, slot: i32): i32 {
    return hidden.close(this.excluded.close(slot));
  }

  @inline private untilOf(row: i32, rootOf: Ids): f64 {
    return this.limits.untilByRoot.exists ? this.limits.untilByRoot[rootOf[row]] : this.limits.until;
  }

  private findLate(clock: Clock, runs: Runs, first: i32, count: i32, rootOf: Ids): void {
    const limits = this.limits;
    const sizes = this.lateSlots.from(BLOCK);
    for (let i = 0; i < count; i++) {
      const run = runs[first + i];
      this.cutoffs[i] = this.untilOf(run.row, rootOf);
      this.lateSlots[i] = run.begin;
      sizes[i] = run.end - run.begin;
    }
    for (let i = 0; i < count; i++) this.cutoffs[i] = clock.earliestAt(this.cutoffs[i], limits.isSingle);
    limits.order.findAllLate(this.lateSlots, sizes, this.cutoffs, count, limits.isStrict);
  }

  @inline private gapsOf(run: Run): Gaps {
    return changetype<Table<Gaps>>(this.gapWords.data)[~run.row];
  }

  private addGaps(row: i32, numBefore: i32, resumesAt: i32, hidden: Holes): i32 {
    const words = this.gapWords;
    const gaps = changetype<Gaps>(words.reserve(WORDS_PER_GAPS).address(words.length));
    gaps.row = row;
    gaps.numBefore = numBefore;
    gaps.resumesAt = resumesAt;
    gaps.hidden = hidden;
    words.length += WORDS_PER_GAPS;
    return -(words.length / WORDS_PER_GAPS);
  }
}
