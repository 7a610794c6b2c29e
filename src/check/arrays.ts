// Checks and conversions for arrays of ids and of numbers.
import { badValue, type HopkitError, invalid, outOfMemory, plural, refusal, tooLarge } from "../errors.js";
import { INT32_MAX } from "./values.js";

export type IntegerArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array;
export type FloatArray = Float32Array | Float64Array;
export type TypedArray = IntegerArray | FloatArray;
/** Ids as they go in. They come out as `Int32Array`. */
export type Ids = readonly number[] | IntegerArray;
export type Numbers = readonly number[] | TypedArray;

export interface ArrayType<Instance extends TypedArray> {
  readonly BYTES_PER_ELEMENT: number;
  new (lengthOrModel: number | TypedArray): Instance;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Instance;
}

/** The nodes that ids must lie among. */
export interface IdRange {
  readonly name: string;
  readonly count: number;
  /** "node" unless given. */
  readonly noun?: string;
}

/** "Int32Array" and the like, whatever realm or subclass the array is from. */
export function typedArrayName(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) && "length" in value ? (value as TypedArray)[Symbol.toStringTag] : undefined;
}

export function checkTypedArray(value: unknown, name: string): TypedArray {
  if (typedArrayName(value)) return value as TypedArray;
  throw badValue(name, value, "must be a typed array");
}

/** A new array for a result, held to the same limit as linear memory. */
export function newArray<Instance extends TypedArray>(
  Type: ArrayType<Instance>,
  length: number,
  what: string,
): Instance {
  const bytes = length * Type.BYTES_PER_ELEMENT;
  if (bytes >= 2 ** 32) throw tooLarge(what, bytes);
  try {
    return new Type(length);
  } catch (cause) {
    throw outOfMemory(bytes, cause);
  }
}

/** This realm's plain class for an array, whatever realm or subclass it is from. */
export function arrayTypeOf<Instance extends TypedArray>(model: Instance): ArrayType<Instance> {
  return (globalThis as unknown as Record<string, ArrayType<Instance>>)[model[Symbol.toStringTag]];
}

export function newArrayLike<Instance extends TypedArray>(model: Instance, length: number, what: string): Instance {
  return newArray(arrayTypeOf(model), length, what);
}

/** An array whose buffer was transferred has length 0, but most of its methods throw. It counts as an empty one. */
function attached<Instance extends TypedArray>(array: Instance): Instance {
  // Not by `length`: in Node 20, that test has passed a detached array once this code was hot.
  return array[0] === undefined ? newArrayLike(array, 0, "") : array;
}

function badId(name: string, index: number, id: unknown, range: IdRange | undefined): HopkitError {
  const where = `${name}[${index}]`;
  if ((typeof id !== "bigint" && !Number.isInteger(id)) || (id as number) < 0) {
    return badValue(where, id, "must be an integer of at least 0");
  }
  return badValue(
    where,
    id,
    range ? `${range.name} has ${plural(range.count, range.noun ?? "node")}` : `must be below ${INT32_MAX}`,
  );
}

/** Checks every id, in a copy, which nothing that the caller's getters or threads do afterwards can change. */
export function checkIds(value: unknown, name: string, range?: IdRange, least = 0): Int32Array {
  if (typedArrayName(value) !== "Int32Array") return checkIdsInPlace(value, name, range, least);
  const given = attached(value as Int32Array);
  const copy = newArray(Int32Array, given.length, name);
  copy.set(given);
  return checkIdsInPlace(copy, name, range, least);
}

/** For long lists: an `Int32Array` comes back as it is, for `copyIdChunk` to check. Any other is checked here. */
export function borrowIds(value: unknown, name: string, range?: IdRange): Int32Array {
  return typedArrayName(value) === "Int32Array" ? attached(value as Int32Array) : checkIdsInPlace(value, name, range);
}

/** For arrays that were too large to copy, once no more of the caller's code can run. */
export function checkUnchanged(arrays: Iterable<TypedArray>, length: number): void {
  for (const array of arrays)
    if (attached(array).length !== length)
      throw refusal("an array was transferred or resized while hopkit was reading the other arguments");
}

/** The result may be the caller's own array, so it is only ever read, and no kernel may trust it. */
export function checkIdsInPlace(value: unknown, name: string, range?: IdRange, least = 0): Int32Array {
  const limit = range?.count ?? INT32_MAX;
  const kind = typedArrayName(value);
  if (kind === "Int32Array") {
    const ids = attached(value as Int32Array);
    for (let i = 0; i < ids.length; i++) if (ids[i] < least || ids[i] >= limit) throw badId(name, i, ids[i], range);
    return ids;
  }
  if (!Array.isArray(value) && (kind === undefined || kind.startsWith("Float"))) {
    throw badValue(name, value, "must be an array of integers or an integer typed array");
  }
  const given = value as ArrayLike<unknown>;
  const ids = newArray(Int32Array, given.length, name);
  for (let i = 0; i < given.length; i++) {
    const item = given[i];
    const id = typeof item === "bigint" ? Number(item) : item;
    if (typeof id !== "number" || (id | 0) !== id || id < least || id >= limit) throw badId(name, i, item, range);
    ids[i] = id;
  }
  return ids;
}

/** Offsets that never fall. With `total`, they must also run from 0 to it. */
export function checkOffsets(value: unknown, name: string, total?: { count: number; of: string }): Int32Array {
  const offsets = checkIds(value, name);
  const last = offsets.length - 1;
  if (last < 0) throw invalid(name, "is empty, but needs at least one entry");
  for (let i = 1; i <= last; i++) {
    if (offsets[i] < offsets[i - 1]) {
      throw badValue(`${name}[${i}]`, offsets[i], `must not fall below ${name}[${i - 1}], which is ${offsets[i - 1]}`);
    }
  }
  if (total && offsets[0] !== 0) throw badValue(`${name}[0]`, offsets[0], "must be 0");
  if (total && offsets[last] !== total.count) {
    throw badValue(`${name}[${last}]`, offsets[last], `must be ${total.count}, the length of ${total.of}`);
  }
  return offsets;
}

export function checkLength(array: { length: number }, name: string, expected: number, reason: string): void {
  if (array.length !== expected) throw invalid(name, `has length ${array.length}, but ${reason}`);
}

/** The same numbers exactly, as floats. The result may be the caller's own array, so it is only ever read. */
export function checkNumbers(value: unknown, name: string): FloatArray {
  const kind = typedArrayName(value);
  if (kind === "Float32Array" || kind === "Float64Array") return attached(value as FloatArray);
  if (!kind && !Array.isArray(value)) throw badValue(name, value, "must be an array of numbers or a typed array");
  const given = value as ArrayLike<unknown>;
  const fitsFloat32 = kind !== undefined && (value as TypedArray).BYTES_PER_ELEMENT <= 2;
  const numbers = newArray<FloatArray>(fitsFloat32 ? Float32Array : Float64Array, given.length, name);
  for (let i = 0; i < given.length; i++) {
    const item = given[i];
    if (typeof item !== "number" && typeof item !== "bigint") throw badValue(`${name}[${i}]`, item, "must be a number");
    if (typeof item === "bigint" && (item > 2 ** 53 || item < -(2 ** 53))) {
      throw badValue(`${name}[${i}]`, item, "an integer beyond 2^53 cannot be stored exactly");
    }
    numbers[i] = Number(item);
  }
  return numbers;
}
