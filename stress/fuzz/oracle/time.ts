// Times, their precision, and the timed calls that are refused, by the "Time" sections of the docs.
import type { Edge, Model, NodeType, Relation } from "./model.js";

export type TimeNames = string | readonly string[];

export interface TimeAttributes {
  attribute: TimeNames;
  ignore?: TimeNames | undefined;
}

export interface Moment {
  /** NaN if there is no time. */
  value: number;
  isSingle?: boolean;
  /** Whether times of both precisions stand beside it. */
  isMixed?: boolean;
}

const LATEST_SECONDS = 1e11;
const SMALLEST_NORMAL_SINGLE = 2 ** -126;

const listOf = (names: TimeNames | undefined): string[] => [names ?? []].flat();

export const secondsOf = <Other>(until: Date | Other): number | Other =>
  until instanceof Date ? until.getTime() / 1000 : until;

function hasBothPrecisions(owners: (NodeType | Relation)[], names: TimeNames | undefined): boolean {
  const arrays = owners.flatMap(({ attributes }) => listOf(names).flatMap((name) => attributes.get(name) ?? []));
  return arrays.some((array) => array.BYTES_PER_ELEMENT !== arrays[0].BYTES_PER_ELEMENT);
}

/** Of a node, or of the edge at a position: the first attribute that is not NaN, or else the latest inherited date. */
export function ownTime(owner: NodeType | Relation, names: TimeNames | undefined, index: number): Moment {
  let found: Moment = { value: Number.NaN };
  for (const name of listOf(names)) {
    const values = owner.attributes.get(name);
    if (!values || Number.isNaN(values[index])) continue;
    const isMixed = hasBothPrecisions("source" in owner ? [owner, owner.source] : [owner], names);
    const moment = { value: values[index], isSingle: values instanceof Float32Array, isMixed };
    if (owner.dates.get(name) !== "inherited") return moment;
    if (!(found.value >= moment.value)) found = moment;
  }
  return found;
}

export const isTimed = ({ value }: Moment): boolean => !Number.isNaN(value);

/** The edge's own time, or else its source's. */
export function edgeTime(relation: Relation, names: TimeNames | undefined, { at, src }: Edge): Moment {
  const own = ownTime(relation, names, at);
  if (isTimed(own)) return own;
  return { ...ownTime(relation.source, names, src), isMixed: hasBothPrecisions([relation, relation.source], names) };
}

const UNSETTLED = Symbol("the docs allow either order");
const sign = (a: number, b: number): number => (a === b ? 0 : Math.sign(a - b));

/** -1, 0 or 1, or NaN for no time. It compares in float32 if either is one. Call it within `ifSettled`. */
export function compare(time: Moment, cutoff: Moment): number {
  const rounded = Math.fround(time.value);
  const [exact, coarse] = [sign(time.value, cutoff.value), sign(rounded, Math.fround(cutoff.value))];
  if (Object.is(exact, coarse)) return exact;
  const isBeyondSingle = !Number.isFinite(rounded) || Math.abs(rounded) < SMALLEST_NORMAL_SINGLE;
  if (time.isMixed || cutoff.isMixed || (cutoff.isSingle && isBeyondSingle)) throw UNSETTLED;
  return time.isSingle || cutoff.isSingle ? coarse : exact;
}

/** Gives nothing if the answer hangs on two times within a rounding of each other, whose precision is open. */
export function ifSettled<Value>(find: () => Value): Value | undefined {
  try {
    return find();
  } catch (error) {
    if (error !== UNSETTLED) throw error;
    return undefined;
  }
}

/** Whether the edge has no time, though it has a date that is neither listed nor ignored. */
export function hasForgottenDate(relation: Relation, edge: Edge, { attribute, ignore }: TimeAttributes): boolean {
  const dates = [...relation.dates.keys(), ...relation.source.dates.keys()];
  const isForgotten = (name: string): boolean => ![...listOf(attribute), ...listOf(ignore)].includes(name);
  return dates.some(isForgotten) && !isTimed(edgeTime(relation, attribute, edge));
}

export function hasWrongUnit({ types, relations }: Model, { attribute }: TimeAttributes, cutoffs: number[]): boolean {
  const isDate = [...types, ...relations].some(({ dates }) => listOf(attribute).some((name) => dates.has(name)));
  return isDate && cutoffs.some((cutoff) => Number.isFinite(cutoff) && cutoff > LATEST_SECONDS);
}

export function mayRefuseTime(model: Model, time: TimeAttributes | undefined, cutoffs: number[]): boolean {
  if (!time) return false;
  const mayLeak = (relation: Relation): boolean =>
    relation.edges.some((edge) => hasForgottenDate(relation, edge, time));
  return hasWrongUnit(model, time, cutoffs) || model.relations.some(mayLeak);
}
