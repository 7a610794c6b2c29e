// Chooses the reads that bring a list of pages.
import { PAGE_BYTES } from "./format.js";

export const READS_AT_ONCE = 8;

export interface ReadCosts {
  /** Reading this many unwanted bytes costs about as much as one more read. */
  readonly gapBytes: number;
  /** This many more, in all, are worth reading so that no read has to wait for a turn. */
  readonly spareBytes: number;
  /** The longest read. */
  readonly mostBytes: number;
}

/** The most unwanted pages between two of one read. The narrowest gaps are bridged first, while `spareBytes` lasts. */
function widestGap(pages: Int32Array, { gapBytes, spareBytes }: ReadCosts): number {
  let widest = gapBytes / PAGE_BYTES;
  if (spareBytes === 0) return widest;
  const gaps = pages
    .subarray(1)
    .map((page, i) => page - pages[i] - 1)
    .filter((gap) => gap > widest)
    .sort();
  for (let i = 0, spare = spareBytes / PAGE_BYTES; i <= gaps.length - READS_AT_ONCE; i++) {
    spare -= gaps[i];
    if (spare < 0) return Math.min(widest, gaps[i] - 1);
    widest = gaps[i];
  }
  return widest;
}

/** Joins ascending pages into stretches that are each worth one read. */
export function* mergeNearby(pages: Int32Array, costs: ReadCosts): Generator<[first: number, count: number]> {
  const [gap, mostPages] = [widestGap(pages, costs), costs.mostBytes / PAGE_BYTES];
  for (let begin = 0, end = 1; begin < pages.length; begin = end++) {
    while (end < pages.length && pages[end] - pages[end - 1] <= 1 + gap && pages[end] - pages[begin] < mostPages) end++;
    yield [pages[begin], pages[end - 1] - pages[begin] + 1];
  }
}
