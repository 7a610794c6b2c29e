// What counts as each case's job.

export const SCALE = 10;

/** The cases whose job is not the items that they report. */
const OTHER_GROWTHS: Readonly<Record<string, number>> = {
  // These report edges, of which a larger graph has fewer among as many nodes. The job is the nodes asked for.
  hgt: 1,
  "hgt-small": 1,
  "hgt-one-root": 1,
  "hgt-exclude": 1,
  "links-hgt": 1,
  "induced-exclude": 1,
  // No box rules out a point in 64 dimensions, so the job is points times picks.
  "fps-64d": SCALE * SCALE,
};

/**
 * By default the job is the items that a call reports: sampled edges, steps, roots or batches, which stay about the
 * same on a larger graph, or the input's nodes, edges or bytes. Picks and queries grow in step with the points, so
 * there it is points plus picks, and the plain algorithm, which costs their product, would fail.
 */
export function jobGrowth(name: string, itemsBefore: number, itemsAfter: number): number {
  return OTHER_GROWTHS[name] ?? itemsAfter / itemsBefore;
}
