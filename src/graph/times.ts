// The attributes that a call names as times, and the index that sorts edges by them.
import { suggest } from "../check/suggest.js";
import { checkList, checkNumber, checkString } from "../check/values.js";
import * as records from "../engine/boundary.js";
import type { Address } from "../engine/records.js";
import { badValue, invalid } from "../errors.js";
import type { GraphCall, Index } from "./graph-call.js";
import type { Layout } from "./layout.js";
import { nodeAttributeNames } from "./names.js";

/** One name or several, each of which some node type has or, with `mayBeOnEdges`, some relation. */
export function checkTimeNames(layout: Layout, given: unknown, mayBeOnEdges: boolean): string[] {
  const checkName = (value: unknown, where: string): string => {
    const name = checkString(value, where);
    const onEdges = mayBeOnEdges ? [...layout.edgeAttributes.keys()] : [];
    if (onEdges.includes(name) || layout.types.some((type) => type.attributes.has(name))) return name;
    const hint = suggest(name, [...onEdges, ...nodeAttributeNames(layout)]);
    throw badValue(where, name, `no ${mayBeOnEdges ? "edge or " : ""}node attribute has that name; ${hint}`);
  };
  if (!Array.isArray(given)) return [checkName(given, "time.attribute")];
  if (given.length === 0) throw invalid("time.attribute is empty, but needs at least one name");
  return checkList(given, "time.attribute", checkName);
}

export function isDate(value: unknown): value is Date {
  return Object.prototype.toString.call(value) === "[object Date]";
}

/** A `Date` counts seconds since 1970, as the readers' dates do. */
export function checkMoment(value: unknown, name: string): number {
  if (!isDate(value)) return checkNumber(value, name);
  const seconds = Number(value) / 1000;
  if (Number.isNaN(seconds)) throw invalid(`${name} is an invalid Date`);
  return seconds;
}

export function writeTimes(call: GraphCall, names: readonly string[]): Address<"Times"> {
  const { relations, types, edgeAttributes } = call.layout;
  const onEdges = names.map((name) => edgeAttributes.get(name));
  return call.write(records.Times, {
    numNames: names.length,
    onEdges: call.writeTable(
      records.Values,
      relations.flatMap(({ index }) =>
        onEdges.map((attribute) => call.valuesOf(attribute?.relations.has(index) ? attribute.values : undefined)),
      ),
    ),
    onNodes: call.writeTable(
      records.Values,
      types.flatMap(({ attributes }) => names.map((name) => call.valuesOf(attributes.get(name)))),
    ),
  });
}

/** Each run's edges in order of time. */
export function timeOrder(names: readonly string[]): Index<"TimeOrder"> {
  return {
    key: `time order ${JSON.stringify(names)}`,
    build(call, keep) {
      const order = keep(() => call.kernels.allocateTimeOrder(call.graph));
      call.kernels.sortByTime(call.graph, writeTimes(call, names), order);
      return order;
    },
  };
}
