// The `time` option of neighbour sampling.
import { checkLength, checkNumbers, type FloatArray, type Numbers, newArray, typedArrayName } from "../check/arrays.js";
import { checkFlag, checkNumber, checkOptions, isRecord } from "../check/values.js";
import { badValue, give, invalid, plural } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import { byType } from "../graph/names.js";
import type { Options, RootList, Splittable } from "../graph/sampler.js";
import type { Shape, SomeTypes } from "../graph/shape.js";
import { type CallTime, checkMoment, checkTimeNames, isDate, type TimeAttributes } from "../graph/times.js";
import type { RootsByType } from "../subgraphs/subgraph.js";

/** An edge with no time of its own has its source's. */
export interface TimeOptions<S extends Shape> extends TimeAttributes {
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
export interface NeighborTime extends CallTime {
  isStrict: boolean;
  /** Whether the cut-offs are strict, and were rounded to float32. */
  isSingle: boolean;
  window: number;
  isShared: boolean;
}

const isPerRoot = (until: unknown): boolean => typeof until === "object" && !isDate(until);

/** @internal A copy, with no NaN. Float32 stays so, since its rounding matters. */
export function checkTimeEach(list: unknown, name: string, count: number, noun: string): FloatArray {
  const numbers = checkNumbers(list, name);
  const times = typedArrayName(list) === "Float32Array" ? new Float32Array(numbers) : new Float64Array(numbers);
  checkLength(times, name, count, `needs a time for each of ${plural(count, noun)}`);
  const missing = times.findIndex(Number.isNaN);
  if (missing >= 0) checkNumber(times[missing], `${name}[${missing}]`);
  return times;
}

function checkUntilPerRoot(layout: Layout, given: unknown, roots: RootsByType): [Float64Array, isSingle: boolean] {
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
  return [until, lists.some((list) => list instanceof Float32Array)];
}

/** @internal `roots` is undefined for links. */
export function checkNeighborTime(layout: Layout, time: unknown, roots: RootsByType | undefined): NeighborTime {
  const given = checkOptions(time, "time", ["attribute", "until", "strict", "window", "shared", "ignore"]);
  const names = checkTimeNames(layout, given);
  let until: NeighborTime["until"];
  let isSingle = false;
  if (isPerRoot(given.until)) {
    if (!roots) throw badValue("time.until", given.until, "links take one for all, or none and then their own times");
    [until, isSingle] = checkUntilPerRoot(layout, given.until, roots);
  } else if (roots || given.until !== undefined) until = checkMoment(given.until, "time.until");

  const isStrict = checkFlag(given.strict, "time.strict") || until === undefined;
  if (isStrict && given.strict === false) throw badValue("time.strict", false, "a link's own time is always strict");
  const isShared = checkFlag(given.shared, "time.shared");
  if (isShared && typeof until !== "number")
    throw invalid("time.shared", "needs one time.until for all roots", give("time.until"));
  const checked = { ...names, until, isDate: isDate(given.until), isStrict, isSingle: isStrict && isSingle, isShared };
  if (given.window === undefined) return { ...checked, window: Number.POSITIVE_INFINITY };

  const window = checkNumber(given.window, "time.window");
  if (window < 0) throw badValue("time.window", window, "must not be negative");
  checkFiniteForWindow(typeof until === "number" ? [until] : (until ?? []));
  return { ...checked, window };
}

/** @internal */
export function checkFiniteForWindow(times: Iterable<number>): void {
  for (const time of times)
    if (!Number.isFinite(time)) throw invalid("time.window", `needs a finite time to end at, but that is ${time}`);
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
