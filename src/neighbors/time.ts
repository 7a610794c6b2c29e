// The `time` option of neighbour sampling.
import { checkLength, checkNumbers, type Numbers, newArray } from "../check/arrays.js";
import { checkFlag, checkNumber, checkOptions, isRecord } from "../check/values.js";
import { badValue, invalid, plural } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import { byType } from "../graph/names.js";
import type { Options, RootList, Splittable } from "../graph/sampler.js";
import type { Shape, SomeTypes } from "../graph/shape.js";
import { checkMoment, checkTimeNames, isDate } from "../graph/times.js";
import type { RootsByType } from "../subgraphs/subgraph.js";

export interface TimeOptions<S extends Shape> {
  /** An edge's time is the first of these that it has, or else that its source has. */
  attribute: string | readonly string[];
  /** The latest time allowed: one for all roots, or one each. A `Date` means seconds since 1970. */
  until: number | Date | SomeTypes<S, Numbers>;
  /** Leaves out the edges at exactly `until`. */
  strict?: boolean | undefined;
  /** Keeps to the edges later than `until - window`, and those with no time. */
  window?: number | undefined;
  /** With one `until`, gives all roots one subgraph. */
  shared?: boolean | undefined;
}

/** @internal */
export interface NeighborTime {
  names: string[];
  /** For all roots, or by root through all types. Undefined if each link has its own. */
  until: number | Float64Array | undefined;
  isStrict: boolean;
  window: number;
  isShared: boolean;
}

const isPerRoot = (until: unknown): boolean => typeof until === "object" && !isDate(until);

/** @internal A copy, with no NaN. */
export function checkTimeEach(list: unknown, name: string, count: number, noun: string): Float64Array {
  const times = Float64Array.from(checkNumbers(list, name));
  checkLength(times, name, count, `needs a time for each of ${plural(count, noun)}`);
  const missing = times.findIndex(Number.isNaN);
  if (missing >= 0) checkNumber(times[missing], `${name}[${missing}]`);
  return times;
}

function checkUntilPerRoot(layout: Layout, given: unknown, roots: RootsByType): Float64Array {
  const lists = byType.read(layout, given, "time.until", (list, name, { index }) =>
    checkTimeEach(list, name, roots[index]?.length ?? 0, "root"),
  );
  const numRoots = roots.reduce((sum, ids) => sum + (ids?.length ?? 0), 0);
  const until = newArray(Float64Array, numRoots, "time.until");
  let first = 0;
  for (const { index, name } of layout.types) {
    const times = lists[index];
    if (!times && roots[index]?.length) throw badValue(`time.until.${name}`, times, `${name} has roots`);
    until.set(times ?? [], first);
    first += times?.length ?? 0;
  }
  return until;
}

/** @internal `roots` is undefined for links. */
export function checkNeighborTime(layout: Layout, time: unknown, roots: RootsByType | undefined): NeighborTime {
  const given = checkOptions(time, "time", ["attribute", "until", "strict", "window", "shared"]);
  const names = checkTimeNames(layout, given.attribute, true);
  let until: NeighborTime["until"];
  if (isPerRoot(given.until)) {
    if (!roots) throw badValue("time.until", given.until, "links take one for all, or none and then their own times");
    until = checkUntilPerRoot(layout, given.until, roots);
  } else if (roots || given.until !== undefined) until = checkMoment(given.until, "time.until");

  const isStrict = checkFlag(given.strict, "time.strict") || until === undefined;
  if (isStrict && given.strict === false) throw badValue("time.strict", false, "a link's own time is always strict");
  const isShared = checkFlag(given.shared, "time.shared");
  if (isShared && typeof until !== "number") throw invalid("time.shared needs one time.until for all roots");
  if (given.window === undefined) return { names, until, isStrict, window: Number.POSITIVE_INFINITY, isShared };

  const window = checkNumber(given.window, "time.window");
  if (window < 0) throw badValue("time.window", window, "must not be negative");
  checkFiniteForWindow(typeof until === "number" ? [until] : (until ?? []));
  return { names, until, isStrict, window, isShared };
}

/** @internal */
export function checkFiniteForWindow(times: Iterable<number>): void {
  for (const time of times)
    if (!Number.isFinite(time)) throw invalid(`time.window needs a finite time to end at, but that is ${time}`);
}

/** @internal A loader's roots and options, of which `time.until` may go by root. */
export function splitWithTimes(layout: Layout, roots: RootList, options: Options): Splittable {
  const { time } = options;
  const { ids, type } = roots;
  if (!isRecord(time) || !isPerRoot(time.until) || ids.length === 0) return roots.with(options);
  const given = byType.read(layout, time.until, "time.until", (list) => list)[type?.index ?? 0];
  const until = checkTimeEach(given, type ? `time.until.${type.name}` : "time.until", ids.length, "root");
  return {
    count: ids.length,
    take: (positions) =>
      roots.with({ ...options, time: { ...time, until: roots.slice(until, positions) } }).take(positions),
  };
}
