// The `time` option of neighbour sampling.
import { checkLength, checkNumbers, type FloatArray, newArray } from "../check/arrays.js";
import { suggest } from "../check/suggest.js";
import { checkNumber, checkOptions, checkString, isRecord } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { badValue, plural } from "../errors.js";
import type { Index } from "../graph/graph-call.js";
import type { Layout } from "../graph/layout.js";
import { byType, nodeAttributeNames } from "../graph/names.js";
import type { Options, RootList, Splittable } from "../graph/sampler.js";

export interface NeighborTime {
  attribute: string;
  /** By root, through all types. */
  until: Float64Array;
}

/** A copy. */
function checkTimePerRoot(list: unknown, name: string, numRoots: number): FloatArray {
  const times = checkNumbers(list, name);
  checkLength(times, name, numRoots, `needs a time for each of ${plural(numRoots, "root")}`);
  return Float64Array.from(times);
}

export function checkNeighborTime(
  layout: Layout,
  time: unknown,
  roots: readonly (Int32Array | undefined)[],
): NeighborTime {
  const given = checkOptions(time, "time", ["attribute", "until"]);
  const attribute = checkString(given.attribute, "time.attribute");
  if (!layout.edgeAttributes.has(attribute) && !layout.types.some((type) => type.attributes.has(attribute))) {
    const known = [...layout.edgeAttributes.keys(), ...nodeAttributeNames(layout)];
    throw badValue(
      "time.attribute",
      attribute,
      `no edge or node attribute has that name; ${suggest(attribute, known)}`,
    );
  }

  const until = newArray(
    Float64Array,
    roots.reduce((sum, ids) => sum + (ids?.length ?? 0), 0),
    "time.until",
  );
  if (typeof given.until !== "object") return { attribute, until: until.fill(checkNumber(given.until, "time.until")) };
  const lists = byType.read(layout, given.until, "time.until", (list, name, { index }) => {
    const times = checkTimePerRoot(list, name, roots[index]?.length ?? 0);
    const missing = times.findIndex(Number.isNaN);
    if (missing >= 0) checkNumber(times[missing], `${name}[${missing}]`);
    return times;
  });
  let first = 0;
  for (const { index, name } of layout.types) {
    const times = lists[index];
    if (!times && roots[index]?.length) throw badValue(`time.until.${name}`, times, `${name} has roots`);
    until.set(times ?? [], first);
    first += times?.length ?? 0;
  }
  return { attribute, until };
}

/** A loader's roots and options, of which `time.until` may go by root. */
export function splitWithTimes(layout: Layout, roots: RootList, options: Options): Splittable {
  const { time } = options;
  const { ids, type } = roots;
  if (!isRecord(time) || typeof time.until !== "object" || ids.length === 0) return roots.with(options);
  const given = byType.read(layout, time.until, "time.until", (list) => list)[type?.index ?? 0];
  const until = checkTimePerRoot(given, type ? `time.until.${type.name}` : "time.until", ids.length);
  return {
    count: ids.length,
    take: (positions) =>
      roots.with({ ...options, time: { ...time, until: roots.slice(until, positions) } }).take(positions),
  };
}

/** Each run's edges in order of time. */
export function timeOrder(attribute: string): Index<"TimeOrder"> {
  return {
    key: `time order ${attribute}`,
    build(call, keep) {
      const { kernels, graph, layout } = call;
      const order = keep(() => kernels.allocateTimeOrder(graph));
      const onEdges = layout.edgeAttributes.get(attribute);
      const edgeTimes = layout.relations.map(({ index }) =>
        call.valuesOf(onEdges?.relations.has(index) ? onEdges.values : undefined),
      );
      const nodeTimes = layout.types.map((type) => call.valuesOf(type.attributes.get(attribute)));
      kernels.sortByTime(
        graph,
        call.writeTable(records.Values, edgeTimes),
        call.writeTable(records.Values, nodeTimes),
        order,
      );
      return order;
    },
  };
}
