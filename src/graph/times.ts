// The attributes that a call names as times, and the index that sorts edges by them.
import type { FloatArray } from "../check/arrays.js";
import { suggest } from "../check/suggest.js";
import { checkList, checkNumber, checkString } from "../check/values.js";
import * as records from "../engine/boundary.js";
import type { Address } from "../engine/records.js";
import { badValue, invalid } from "../errors.js";
import { graphKernels } from "../kernels.js";
import { type GraphCall, type Index, isFloat64 } from "./graph-call.js";
import type { Layout, NodeType, Relation, Section } from "./layout.js";
import { nodeAttributeNames } from "./names.js";

/** What the `time` of every sampler has. */
export interface TimeAttributes {
  /** A name or a list, of which an edge or a node uses the first that it has. */
  attribute: string | readonly string[];
  /** Dates that do not matter, such as a birthday. Any other date that the call could leak is an error. */
  ignore?: string | readonly string[] | undefined;
}

/** @internal */
export interface CallTime {
  readonly names: readonly string[];
  readonly ignored: readonly string[];
  /** For all roots, or by root through all types. Undefined if each link has its own. */
  readonly until: number | Float64Array | undefined;
  /** Whether `until` was given as a `Date`. */
  readonly isDate: boolean;
}

function checkNames(layout: Layout, given: unknown, name: string): string[] {
  const checkName = (value: unknown, where: string): string => {
    const found = checkString(value, where);
    if (layout.edgeAttributes.has(found) || layout.types.some((type) => type.attributes.has(found))) return found;
    const hint = suggest(found, [...layout.edgeAttributes.keys(), ...nodeAttributeNames(layout)]);
    throw badValue(where, found, `no edge or node attribute has that name; ${hint}`);
  };
  return Array.isArray(given) ? checkList(given, name, checkName) : [checkName(given, name)];
}

/** @internal */
export function checkTimeNames(
  layout: Layout,
  { attribute, ignore }: { attribute?: unknown; ignore?: unknown },
): Pick<CallTime, "names" | "ignored"> {
  const names = checkNames(layout, attribute, "time.attribute");
  if (names.length === 0) throw invalid("time.attribute", "is empty, but needs at least one name");
  const ignored = ignore === undefined ? [] : checkNames(layout, ignore, "time.ignore");
  const both = ignored.find((name) => names.includes(name));
  if (both !== undefined) throw badValue("time.ignore", both, "that is listed as a time too");
  return { names, ignored };
}

/** @internal */
export function isDate(value: unknown): value is Date {
  return Object.prototype.toString.call(value) === "[object Date]";
}

/** @internal A `Date` counts seconds since 1970, as the readers' dates do. */
export function checkMoment(value: unknown, name: string): number {
  if (!isDate(value)) return checkNumber(value, name);
  const seconds = Number(value) / 1000;
  if (Number.isNaN(seconds)) throw invalid(name, "is an invalid Date");
  return seconds;
}

interface Clock {
  sections: Section<FloatArray>[];
  numOwn: number;
  /** For each source of a time, in order, whether it has only float32's precision. */
  areSingle: boolean[];
}

function clockOfType({ attributes, inheritedDates }: NodeType, names: readonly string[]): Clock {
  const listed = names.filter((name) => attributes.has(name));
  const own = listed.filter((name) => !inheritedDates.has(name));
  const inOrder = [...own, ...listed.filter((name) => inheritedDates.has(name))];
  const sections = inOrder.map((name) => attributes.get(name) as Section<FloatArray>);
  return { sections, numOwn: own.length, areSingle: sections.map(({ Type }) => !isFloat64(Type)) };
}

function clockOfRelation(layout: Layout, { index }: Relation, names: readonly string[], source: Clock): Clock {
  const listed = names.flatMap((name) => layout.edgeAttributes.get(name) ?? []).filter((it) => it.relations.has(index));
  const areSingle = listed.map(({ values }) => !isFloat64(values.Type));
  return {
    sections: listed.map(({ values }) => values),
    numOwn: listed.length,
    areSingle: [...areSingle, ...source.areSingle],
  };
}

/** @internal Whether the first source of a relation's times is float32. */
export function hasSingleTimes(layout: Layout, relation: Relation, names: readonly string[]): boolean {
  return clockOfRelation(layout, relation, names, clockOfType(relation.source, names)).areSingle[0] === true;
}

/** Times that only stand in for an owner's own do not cost float64 its precision. */
function precisionOf({ areSingle, numOwn }: Clock): number {
  if (!areSingle.slice(0, numOwn || undefined).includes(true)) return records.Precision.Double;
  return areSingle.includes(false) ? records.Precision.Mixed : records.Precision.Single;
}

/** @internal Without `withNodes`, an edge has no time but its own. */
export function writeTimes(call: GraphCall, names: readonly string[], withNodes = true): Address<"Times"> {
  const { layout } = call;
  const ofTypes = layout.types.map((type) => clockOfType(type, withNodes ? names : []));
  const ofRelations = layout.relations.map((it) => clockOfRelation(layout, it, names, ofTypes[it.source.index]));
  const write = (clocks: Clock[]): Address<"Clock"> =>
    call.writeTable(
      records.Clock,
      clocks.map((clock) => ({
        attributes: call.writeTable(
          records.Values,
          clock.sections.map((section) => call.valuesOf(section)),
        ),
        numOwn: clock.numOwn,
        count: clock.sections.length,
        precision: precisionOf(clock),
      })),
    );
  return call.write(records.Times, { relations: write(ofRelations), types: write(ofTypes) });
}

/** @internal Each run's edges in order of time. */
export function timeOrder(names: readonly string[], withNodes = true): Index<"TimeOrder"> {
  return {
    key: `time order ${JSON.stringify(names)} ${withNodes}`,
    build(call, keep) {
      const order = keep(() => call.kernels(graphKernels).allocateTimeOrder(call.graph));
      call.kernels(graphKernels).sortByTime(call.graph, writeTimes(call, names, withNodes), order);
      return order;
    },
    follow: (live, call, order, change) =>
      live.followTimeOrder(call.graph, writeTimes(call, names, withNodes), order, change),
  };
}
