import { type FloatArray, newArray } from "../check/arrays.js";
import { checkOptions } from "../check/values.js";
import { Call } from "../engine/call.js";
import { ownMemory, withCopy, withScratch } from "../engine/common.js";
import type { Memory } from "../engine/memory.js";
import type { Address } from "../engine/records.js";
import { invalid } from "../errors.js";
import { CLOUD_KEYS, type CloudOptions, CloudSlot, Clouds } from "./clouds.js";

/** A cloud's padding and smallest tree take as much room as this many points. */
const OVERHEAD_POINTS = 128;

/** @internal Gives one cloud of a batch, indexed for about `numScans` queries. It is valid until the next is asked for. */
export type OpenCloud = (cloud: number, numScans: number) => Address<"Cloud">;

/** @internal Clouds to search, whether they are kept or indexed anew by each call. */
export interface Searchable {
  readonly clouds: Clouds;
  /** Only for an index with a memory of its own, which then has no `clouds.points`. */
  readonly own?: { memory: Memory; addresses: Address<"Cloud">[] };
  use<Result>(run: (call: Call, open: OpenCloud) => Result): Result;
}

const kept = new WeakMap<object, Searchable>();

/** Points that are indexed once, for any number of searches. It is immutable, and there is nothing to free. */
export class PointIndex<Points extends FloatArray = FloatArray> {
  /** For the compiler only, which would otherwise take any object for an index. */
  declare protected readonly precision: Points;

  constructor(points: Points, options?: CloudOptions) {
    kept.set(this, keepClouds(new Clouds(points, checkOptions(options, "options", CLOUD_KEYS))));
  }
}

function indexAll(memory: Memory, clouds: Clouds): Address<"Cloud">[] {
  return new Call(memory).run((call) => {
    const slot = new CloudSlot(call, clouds);
    return call.keep(() =>
      Array.from({ length: clouds.count }, (_, cloud) => {
        slot.allocate(clouds.sizeOf(cloud), true);
        if (slot.load(cloud) > 0) slot.index(cloud, 2 ** 30);
        return slot.address;
      }),
    );
  });
}

function keepClouds(clouds: Clouds): Searchable {
  const { points, Type, dim, count, offsets } = clouds;
  const bytes = (offsets[count] + OVERHEAD_POINTS * count) * ((dim + 1) * Type.BYTES_PER_ELEMENT + 4);
  const own = ownMemory(bytes);
  if (own) {
    const addresses = indexAll(own, clouds);
    clouds.points = new Type(0);
    return {
      clouds,
      own: { memory: own, addresses },
      use: (run) => new Call(own).run((call) => run(call, (cloud) => addresses[cloud])),
    };
  }

  // The common memory may be emptied, and then the index is built again from this copy.
  clouds.points = newArray(Type, points.length, "the index");
  if (points.length > 0) clouds.points.set(points);
  const use: Searchable["use"] = (run) =>
    withCopy(
      clouds,
      (memory) => indexAll(memory, clouds),
      (addresses, memory) => new Call(memory).run((call) => run(call, (cloud) => addresses[cloud])),
    );
  // Bad points are refused now, and not by the first search.
  use(() => undefined);
  return { clouds, use };
}

/** @internal Indexes each cloud when it is asked for, in place of the last. */
export function openInScratch(call: Call, clouds: Clouds): OpenCloud {
  const slot = new CloudSlot(call, clouds);
  slot.allocate(clouds.largest, true);
  let loaded = "";
  return (cloud, numScans) => {
    if (loaded !== `${cloud} ${numScans}` && slot.load(cloud) > 0) slot.index(cloud, numScans);
    loaded = `${cloud} ${numScans}`;
    return slot.address;
  };
}

function indexForOneCall(clouds: Clouds): Searchable {
  return { clouds, use: (run) => withScratch((call) => run(call, openInScratch(call, clouds))) };
}

/** @internal */
export function checkSearchable(
  points: unknown,
  options: Partial<Record<(typeof CLOUD_KEYS)[number], unknown>>,
): Searchable {
  const searchable = kept.get(points as object);
  if (!searchable) return indexForOneCall(new Clouds(points, options));
  const extra = CLOUD_KEYS.find((key) => options[key] !== undefined);
  if (extra) throw invalid(extra, "is given beside a PointIndex, which takes it only when it is built");
  return searchable;
}
