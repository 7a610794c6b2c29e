// Arrays of ids and numbers, in every form that hopkit takes.
import type { Ids } from "hopkit";
import { type Dice, times } from "../dice.js";

export type FloatArray = Float32Array | Float64Array;
export type TypedArray = Exclude<Ids, readonly number[]> | FloatArray;
export type Numbers = readonly number[] | TypedArray;

const LARGEST_ID = {
  Int32Array: 2 ** 31 - 1,
  Uint32Array: 2 ** 31 - 1,
  BigInt64Array: 2 ** 31 - 1,
  BigUint64Array: 2 ** 31 - 1,
  Int8Array: 127,
  Uint8Array: 255,
  Uint8ClampedArray: 255,
  Int16Array: 32767,
  Uint16Array: 65535,
};
type Kind = TypedArray[typeof Symbol.toStringTag];
const INTEGER_ARRAYS = Object.keys(LARGEST_ID) as (keyof typeof LARGEST_ID)[];
export const TYPED_ARRAYS: Kind[] = [...INTEGER_ARRAYS, "Float32Array", "Float64Array"];

const EXTREMES = [0, -0, 5e-324, 1e-300, 1e-45, 1e-10, 1, 1e10, 3e38, 1e300, Number.MAX_VALUE];
/** As float32, one is rounded up and the other down. */
const INEXACT = [0.1, 0.7];
const NOT_FINITE = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];

export const isTypedArray = (value: unknown): value is TypedArray => ArrayBuffer.isView(value) && "length" in value;

export function isPlainRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && [null, Object.prototype].includes(Object.getPrototypeOf(value));
}

export const numbersOf = (values: ArrayLike<number | bigint>): number[] => Array.from(values, Number);
/** With -0 as 0. */
export const idsOf = (ids: ArrayLike<number | bigint>): number[] => Array.from(ids, (id) => Number(id) + 0);
export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const largest = (values: readonly number[]): number => values.reduce((most, value) => Math.max(most, value), -1);

/** Where each of `sizes` starts, and then their sum. */
export function offsetsOf(sizes: readonly number[]): number[] {
  const offsets = [0];
  for (const [i, size] of sizes.entries()) offsets.push(offsets[i] + size);
  return offsets;
}

/** A view into the middle of a larger buffer, so that code which forgets `byteOffset` fails. */
export function typedArrayOf(kind: Kind, values: ArrayLike<number | bigint>): TypedArray {
  const array = new globalThis[kind](values.length + 2).subarray(1, -1);
  const isBig = kind.startsWith("Big");
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!isBig) array[i] = Number(value);
    else array[i] = typeof value === "bigint" ? value : BigInt(Number.isFinite(value) ? Math.trunc(value) : -1);
  }
  return array;
}

export function dressIds(dice: Dice, ids: number[]): Ids {
  const most = largest(ids);
  const kinds = INTEGER_ARRAYS.filter((kind) => most <= LARGEST_ID[kind] && !(ids.includes(-1) && /Uint/.test(kind)));
  return dice.chance(0.6) ? (typedArrayOf(dice.chance() ? dice.pick(kinds) : "Int32Array", ids) as Ids) : ids;
}

/** Ids below `bound`: even, skewed, mostly one hub, or in order. */
export function drawIds(dice: Dice, count: number, bound: number): number[] {
  const bulk = dice.bulk();
  const hub = dice.below(bound);
  const draw = dice.pick([
    () => bulk.below(bound),
    () => Math.floor(bulk.unit() ** 4 * bound),
    () => (bulk.chance(0.7) ? hub : bulk.below(bound)),
    (i: number) => (hub + i) % bound,
  ]);
  return times(bound === 0 ? 0 : count, draw);
}

/** `total` split into `count` parts, some of them empty. */
export function drawOffsets(dice: Dice, count: number, total: number): number[] {
  return [0, ...drawIds(dice, count - 1, total + 1).sort((a, b) => a - b), total];
}

/** Finite and not negative. */
export function drawWeights(dice: Dice, count: number): Numbers {
  const bulk = dice.bulk();
  const scale = dice.pick(EXTREMES);
  const draw = dice.pick([
    () => bulk.below(4),
    () => bulk.unit(),
    () => (bulk.chance(0.9) ? 0 : 1),
    () => bulk.pick(EXTREMES),
    () => scale * bulk.unit(),
    () => 2 ** bulk.between(-60, 60),
  ]);
  const weights = times(count, draw);
  const kinds: Kind[] = ["Float64Array", "Uint8Array"];
  if (largest(weights) <= 3e38) kinds.push("Float32Array", "Float32Array");
  return dice.chance(0.7) ? typedArrayOf(dice.pick(kinds), weights) : weights;
}

/** Any numbers, with many ties. */
export function drawTimes(dice: Dice, count: number): Numbers {
  const bulk = dice.bulk();
  const oddShare = dice.pick([0, 0.2, 1]);
  const odd = dice.chance(0.3) ? [...INEXACT, Number.NaN] : [...NOT_FINITE, ...NOT_FINITE, ...EXTREMES];
  const values = times(count, () => (bulk.chance(oddShare) ? bulk.pick(odd) : bulk.between(-5, 5)));
  const kinds: Kind[] = ["Float64Array", "Float32Array", oddShare === 0 ? "BigInt64Array" : "Int16Array"];
  return dice.chance(0.7) ? typedArrayOf(dice.pick(kinds), values) : values;
}

export function drawUntil(dice: Dice): number {
  return dice.pick([0, -3, 2.5, 5, ...INEXACT, 2e11, -1e300, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]);
}

export function drawTypedArray(dice: Dice, length: number): TypedArray {
  const { unit } = dice.bulk();
  return typedArrayOf(
    dice.pick(TYPED_ARRAYS),
    times(length, () => 1e5 * unit()),
  );
}
