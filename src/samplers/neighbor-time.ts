// The `time` option of neighbour sampling.
import { checkLength, checkNumbers, newArray } from "../check/arrays.js";
import { suggest } from "../check/suggest.js";
import { checkNumber, checkOptions, checkString } from "../check/values.js";
import type { Address } from "../engine/kernels.js";
import type { Resident } from "../engine/resident.js";
import { badValue, plural } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import { byType, nodeAttributeNames } from "../graph/names.js";

export interface NeighborTime {
  attribute: string;
  /** By root, through all types. */
  until: Float64Array;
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
    const times = checkNumbers(list, name);
    const numRoots = roots[index]?.length ?? 0;
    checkLength(times, name, numRoots, `needs a time for each of ${plural(numRoots, "root")}`);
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

/** The kernels' `TimeOrder`, a lazy index. */
export function timeOrderOf(resident: Resident, attribute: string): Address {
  const { workspace, kernels, graph, layout } = resident;
  return resident.index(
    `time order ${attribute}`,
    () => kernels.allocateTimeOrder(graph),
    (order) => {
      const onEdges = layout.edgeAttributes.get(attribute);
      const edgeTimes = layout.relations.flatMap(({ index }) =>
        resident.values(onEdges?.relations.has(index) ? onEdges.values : undefined),
      );
      const nodeTimes = layout.types.flatMap((type) => resident.values(type.attributes.get(attribute)));
      kernels.sortByTime(graph, workspace.record(edgeTimes), workspace.record(nodeTimes), order);
    },
  );
}
