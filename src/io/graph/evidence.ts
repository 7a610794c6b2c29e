// What the rules measure: in the first rows, or in one pass forward over the ends.
import { isMissing, isValue } from "../table/values.js";
import type { EdgeList } from "./edge-list.js";
import { countDistinct } from "./node-ids.js";

/** One column of the first rows. */
export class Sampled {
  readonly distinct: Set<string>;
  readonly isText: boolean;
  /** NaN unless all its values are integers. */
  readonly largest: number;

  constructor(
    readonly cells: string[],
    readonly column = 0,
  ) {
    const present = cells.filter((cell) => !isMissing(cell));
    this.distinct = new Set(present);
    this.isText = !present.every(isValue);
    this.largest = Math.max(...present.map((cell) => (/^\d+$/.test(cell) ? Number(cell) : Number.NaN)));
  }

  get neverRepeats(): boolean {
    return this.distinct.size === this.cells.length;
  }

  get rises(): boolean {
    return this.cells.every((cell, row) => row === 0 || Number(cell) > Number(this.cells[row - 1]));
  }

  shared(other: Sampled): number {
    return [...this.distinct].filter((cell) => other.distinct.has(cell)).length;
  }

  /** The values that two columns share, as a part of all that they have. */
  overlap(other: Sampled): number {
    const shared = this.shared(other);
    return shared / (this.distinct.size + other.distinct.size - shared || 1);
  }
}

/** Whether rows that each have their own source make a ring, a chain or a tree, and so are edges for all that. */
export function leadsToOtherRows(src: Sampled, dst: Sampled): boolean {
  const shared = src.shared(dst);
  if (shared === 0 || shared < 0.9 * (dst.distinct.size - 1)) return false;
  const next = new Map(src.cells.map((cell, row) => [cell, dst.cells[row]]));
  // Each round doubles the steps taken, so only what leads into a cycle is left.
  for (let steps = 1; steps <= src.cells.length; steps *= 2)
    for (const [from, to] of next) next.has(to) ? next.set(from, next.get(to) as string) : next.delete(from);
  return dst.neverRepeats || next.size === 0;
}

export interface Range {
  least: number;
  largest: number;
  /** The part of it that is used. */
  filled: number;
}

/** The range of each end, the narrower first, and how many edges go down, stay or go up. Only for integer ids. */
export function surveyEnds({ src, dst }: EdgeList): { ranges: Range[]; steps: number[] } {
  const steps = [0, 0, 0];
  const rest = dst.chunks();
  for (const sources of src.chunks()) {
    const targets: Int32Array = rest.next().value;
    for (let i = 0; i < sources.length; i++) steps[Math.sign(targets[i] - sources[i]) + 1]++;
  }
  const ranges = [src, dst].map((end) => {
    let [least, largest] = [Infinity, 0];
    for (const ids of end.chunks()) {
      for (let i = 0; i < ids.length; i++) {
        least = Math.min(least, ids[i]);
        largest = Math.max(largest, ids[i]);
      }
    }
    const filled = largest > 2 * end.length ? 0 : countDistinct([end], largest + 1) / (largest + 1 - least);
    return { least, largest, filled };
  });
  return { ranges: ranges.sort((a, b) => a.largest - b.largest), steps };
}
