import { checkIds, checkLength, type FloatArray, type Ids, newArray } from "../check/arrays.js";
import { checkChoice, checkInteger, checkList, checkOptions, checkSeed } from "../check/values.js";
import { withScratch } from "../engine/common.js";
import { ABSENT } from "../engine/records.js";
import { badValue, give, invalid, plural, refusal } from "../errors.js";
import { pointKernels } from "../kernels.js";
import { CLOUD_KEYS, type CloudOptions, CloudSlot, Clouds, checkDistance, type SamePrecision } from "./clouds.js";

export interface FarthestPointOptions extends CloudOptions {
  /** How many to pick: one number, or one per cloud. Give this, `ratio` or `minDistance`. */
  count?: number | Ids | undefined;
  /** The share of each cloud to pick, rounded up. */
  ratio?: number | undefined;
  /** The first pick, counted within its cloud. By default it is the first valid point. */
  start?: number | Ids | "random" | undefined;
  /** Rows of `points` to pick first, in this order, in place of `start`. They count toward `count`. */
  include?: Ids | undefined;
  /** Stops before a pick that is nearer than this to the earlier ones. */
  minDistance?: number | undefined;
  seed?: number | undefined;
}

export interface FarthestPoints<Distances extends FloatArray = FloatArray> {
  /** Rows of `points`, in the order picked. */
  indices: Int32Array;
  /** Cloud `i`'s picks are `offsets[i]` to `offsets[i + 1]`. */
  offsets: Int32Array;
  /** How far each pick was from those before it: `Infinity` for a cloud's first. */
  distances: Distances;
}

/** An integer for each cloud, with the name that it goes by in messages. */
type PerCloud = (cloud: number) => [value: number, name: string];

function checkPerCloud(value: unknown, name: string, clouds: Clouds): PerCloud {
  if (typeof value !== "object") {
    const shared = checkInteger(value, name);
    return () => [shared, name];
  }
  const values = checkList(value, name, (item, where) =>
    checkInteger(typeof item === "bigint" ? Number(item) : item, where),
  );
  checkLength(
    values,
    name,
    clouds.count,
    `there ${clouds.count === 1 ? "is" : "are"} ${plural(clouds.count, "cloud")}`,
  );
  return (cloud) => [values[cloud], `${name}[${cloud}]`];
}

/** Gives the most picks from a cloud of `size` points. */
function checkCounts(
  { count, ratio, minDistance }: Partial<Record<"count" | "ratio" | "minDistance", unknown>>,
  clouds: Clouds,
): (cloud: number, size: number) => number {
  if (count === undefined && ratio === undefined && minDistance !== undefined) return (_, size) => size;
  if ((count === undefined) === (ratio === undefined))
    throw refusal(
      "exactly one of count and ratio must be given, or neither with minDistance",
      "count",
      give("count"),
      give("ratio"),
      give("minDistance"),
    );
  if (ratio !== undefined) {
    if (typeof ratio !== "number" || !(ratio >= 0 && ratio <= 1))
      throw badValue("ratio", ratio, "must be a number from 0 to 1");
    // The allowance keeps rounding in the ratio itself from adding a point, as in 100/732 of 732.
    return (_, size) => Math.ceil(ratio * size * (1 - 4 * Number.EPSILON));
  }
  const counts = checkPerCloud(count, "count", clouds);
  return (cloud, size) => {
    const [wanted, name] = counts(cloud);
    if (wanted <= size) return wanted;
    throw badValue(
      name,
      wanted,
      `${clouds.nameOf(cloud)} has ${plural(size, size < clouds.sizeOf(cloud) ? "valid point" : "point")}`,
    );
  };
}

/** The included rows of each cloud that has any, counted within it. */
function checkIncluded(include: unknown, clouds: Clouds): number[][] {
  const { offsets } = clouds;
  const rows = checkIds(include, "include");
  const byCloud: number[][] = [];
  const isIncluded = new Uint8Array(offsets[clouds.count]);
  for (const [i, row] of rows.entries()) {
    if (row >= isIncluded.length)
      throw badValue(`include[${i}]`, row, `points has ${plural(isIncluded.length, "row")}`);
    if (isIncluded[row]++) throw badValue(`include[${i}]`, row, "that row is already included");
    let cloud = 0;
    for (let step = 2 ** 30; step > 0; step >>= 1)
      if (cloud + step < clouds.count && offsets[cloud + step] <= row) cloud += step;
    byCloud[cloud] ??= [];
    byCloud[cloud].push(row - offsets[cloud]);
  }
  return byCloud;
}

/** Picks points one by one, each the farthest from those before it. Ties go to the lowest index. */
export function farthestPointSample<Points extends FloatArray>(
  points: Points,
  options: FarthestPointOptions,
): FarthestPoints<SamePrecision<Points>> {
  const { clouds, pick } = planFarthest(points, options);
  return pick(0, clouds.count) as FarthestPoints<SamePrecision<Points>>;
}

/** @internal `pick` samples the clouds from `firstCloud` up to `lastCloud`. */
export function planFarthest(
  points: unknown,
  options: unknown,
): { clouds: Clouds; pick(firstCloud: number, lastCloud: number): FarthestPoints } {
  const given = checkOptions(options, "options", [
    "count",
    "ratio",
    "start",
    "include",
    "minDistance",
    "seed",
    ...CLOUD_KEYS,
  ]);
  const clouds = new Clouds(points, given);
  const countOf = checkCounts(given, clouds);
  const minDistance = checkDistance(given.minDistance, "minDistance") ?? 0;
  if (given.start !== undefined && given.include !== undefined)
    throw invalid("start", "and include are both given, but include takes the place of start");
  const included = given.include === undefined ? [] : checkIncluded(given.include, clouds);
  if (typeof given.start === "string") checkChoice(given.start, "start", ["random"]);
  const starts =
    given.start === undefined || given.start === "random" ? undefined : checkPerCloud(given.start, "start", clouds);
  const seed = checkSeed(given.seed);

  const pick = (firstCloud: number, lastCloud: number): FarthestPoints => {
    // Skipped rows can only lower these.
    let mostPicks = 0;
    let mostPerCloud = 0;
    for (let cloud = firstCloud; cloud < lastCloud; cloud++) {
      const size = clouds.sizeOf(cloud);
      const [start, name] = starts?.(cloud) ?? [0, "start"];
      if (start > 0 && start >= size)
        throw badValue(name, start, `${clouds.nameOf(cloud)} has ${plural(size, "point")}`);
      mostPicks += countOf(cloud, size);
      mostPerCloud = Math.max(mostPerCloud, countOf(cloud, size));
    }
    const { Type, isFloat64 } = clouds;
    const indices = newArray(Int32Array, mostPicks, "the picks");
    const distances = newArray(Type, mostPicks, "the picks");
    const offsets = new Int32Array(lastCloud - firstCloud + 1);

    let total = 0;
    withScratch((call) => {
      const kernels = call.kernels(pointKernels);
      const slot = new CloudSlot(call, clouds);
      slot.allocate(clouds.largest, false);
      const sampler = kernels.createFarthestPoints(isFloat64, slot.address, mostPerCloud);
      const random = given.start === "random" ? kernels.createRandom(seed) : ABSENT;
      const pickedRows = call.allocate(Int32Array, mostPerCloud);
      const pickedDistances = call.allocate(Type, mostPerCloud);
      for (let cloud = firstCloud; cloud < lastCloud; cloud++) {
        const count = countOf(cloud, slot.load(cloud));
        const firstRow = clouds.offsets[cloud];
        const [start, name] = starts?.(cloud) ?? [];
        if (included[cloud]?.length > count) {
          const rows = plural(included[cloud].length, "row");
          throw invalid("include", `has ${rows} of ${clouds.nameOf(cloud)}, but only ${count} can be picked`);
        }
        offsets[cloud - firstCloud + 1] = total;
        if (count === 0) continue;
        const first = included[cloud] ?? [start ?? kernels.startingRow(slot.address, random, seed, cloud)];
        slot.index(cloud, count);
        call.view(Int32Array, pickedRows, count).set(first);
        const bad = kernels.findRows(slot.address, pickedRows, first.length);
        if (bad >= 0) {
          throw name
            ? badValue(name, start, `that row of ${clouds.nameOf(cloud)} is not finite`)
            : invalid("include", `has row ${firstRow + first[bad]}, which is not finite`);
        }
        const numPicks = kernels.sampleFarthestPoints(
          isFloat64,
          sampler,
          first.length,
          count,
          minDistance,
          firstRow,
          pickedRows,
          pickedDistances,
        );
        indices.set(call.view(Int32Array, pickedRows, numPicks), total);
        distances.set(call.view(Type, pickedDistances, numPicks), total);
        total += numPicks;
        offsets[cloud - firstCloud + 1] = total;
      }
    });
    const trim = <Values extends Int32Array | FloatArray>(values: Values): Values =>
      total < mostPicks ? (values.slice(0, total) as Values) : values;
    return { indices: trim(indices), offsets, distances: trim(distances) };
  };
  return { clouds, pick };
}
