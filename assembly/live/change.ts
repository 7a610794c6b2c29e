// What one change to a live graph did to its runs, from which the lazy indexes are brought up to date.
import { discard } from "../core/staging";
import { List, list, Table } from "../engine/list";
import { Ids, record } from "../engine/slice";
import { StoredRun } from "../graph/graph";
import { Columns } from "./columns";

const WORDS_PER_RUN: i32 = 10;
/** Runs whose pages, in all the arrays that go by position, the processor can keep track of together. */
export const RUNS_PER_BLOCK: i32 = 64;

@unmanaged
export class ChangedRun {
  relation: i32;
  node: i32;
  oldBegin: i32;
  oldEnd: i32;
  begin: i32;
  /** They are the run's last edges. */
  numAdded: i32;
  /** A range of the change's lists. */
  firstRemoved: i32;
  numRemoved: i32;
  /** The room that it has left, if it moved. */
  freedBegin: i32;
  freedEnd: i32;

  @inline get end(): i32 {
    return this.begin + this.oldEnd - this.oldBegin + this.numAdded - this.numRemoved;
  }

  /** Gives the run new room. Its edges are still to be copied. */
  move(run: StoredRun, begin: i32, room: i32): void {
    this.freedBegin = run.roomBegin;
    this.freedEnd = run.roomEnd;
    run.settle(begin, run.length, room);
  }
}

@unmanaged
export class Change {
  // The most that adding its edges can take from the two arenas.
  positionsNeeded: f64;
  directoryWordsNeeded: f64;
  /** Old positions, which ascend within a run, and their edges' ids and sources. */
  removed: Ids;
  removedIds: Ids;
  removedSources: Ids;
  private words: List<i32>;

  static create(): Change {
    const change = record<Change>();
    change.words = list<i32>();
    return change;
  }

  @inline get runs(): Table<ChangedRun> {
    return changetype<Table<ChangedRun>>(this.words.data);
  }

  @inline get numRuns(): i32 {
    return this.words.length / WORDS_PER_RUN;
  }

  addRun(relation: i32, node: i32, run: StoredRun): ChangedRun {
    this.words.extendTo(this.words.length + WORDS_PER_RUN);
    const changed = this.runs[this.numRuns - 1];
    changed.relation = relation;
    changed.node = node;
    changed.oldBegin = run.begin;
    changed.oldEnd = run.end;
    changed.begin = run.begin;
    return changed;
  }

  /**
   * Brings into the cache where the runs [first, last) ended in an array and, if they moved, where they began. New room
   * is left alone, since a page that is read before it is first written faults twice.
   */
  fetch(first: i32, last: i32, array: usize, isFloat64: bool): void {
    const words = changetype<Ids>(array);
    const shift = i32(isFloat64);
    const runs = this.runs;
    let sum = 0;
    for (let i = first; i < last; i++) {
      const run = runs[i];
      const back = max(run.oldEnd - 1, 0);
      sum += words[back << shift] + words[select(run.oldBegin, back, run.begin !== run.oldBegin) << shift];
    }
    discard(sum);
  }
}

export function createChange(): Change {
  return Change.create();
}

/** Frees the room that runs have left. No run of this change may have it, since an index still has to move out of it. */
export function finishChange(columns: Columns, change: Change): void {
  for (let i = 0; i < change.numRuns; i++) {
    const changed = change.runs[i];
    columns.positions.give(changed.freedBegin, changed.freedEnd);
    if (changed.end === changed.begin) columns.tidy(changed.node);
  }
}
