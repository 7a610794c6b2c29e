// Chooses the reads that bring a list of pages.
import { PAGE_BYTES } from "./format.js";

export const READS_AT_ONCE = 8;

const MOST_BYTES_AHEAD = 2 ** 17;

export interface ReadCosts {
  /** Reading this many unwanted bytes costs about as much as one more read. */
  readonly gapBytes: number;
  /** This many more, in all, are worth reading to bring one step down to a few reads. */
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
  // A few pages may be the picks on one hub, most of which would lie between them.
  const numReads = pages.length > 2 * READS_AT_ONCE ? 2 : READS_AT_ONCE;
  for (let i = 0, spare = spareBytes / PAGE_BYTES; i <= gaps.length - numReads; i++) {
    spare -= gaps[i];
    if (spare < 0) return Math.min(widest, gaps[i] - 1);
    widest = gaps[i];
  }
  return widest;
}

/** The pages to read beyond each stretch, when those that follow may be wanted next. */
export const pagesAhead = (pages: Int32Array, { spareBytes }: ReadCosts): number =>
  Math.floor(Math.min(spareBytes / pages.length, MOST_BYTES_AHEAD) / PAGE_BYTES);

/** Joins ascending pages into stretches that are each worth one read. */
export function* mergeNearby(pages: Int32Array, costs: ReadCosts): Generator<[first: number, count: number]> {
  const [gap, mostPages] = [widestGap(pages, costs), costs.mostBytes / PAGE_BYTES];
  for (let begin = 0, end = 1; begin < pages.length; begin = end++) {
    while (end < pages.length && pages[end] - pages[end - 1] <= 1 + gap && pages[end] - pages[begin] < mostPages) end++;
    yield [pages[begin], pages[end - 1] - pages[begin] + 1];
  }
}
