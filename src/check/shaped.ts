// Arrays that say their own shape, as `readArrays` gives them.
import { badValue } from "../errors.js";
import { checkLength, checkTypedArray, type TypedArray } from "./arrays.js";
import { checkInteger, checkList, checkOptions, isRecord } from "./values.js";

export interface Shaped<Values extends TypedArray = TypedArray> {
  /** Flat, with the last index running fastest. */
  readonly values: Values;
  readonly shape: readonly number[];
}

export function sizeOfShape(shape: readonly number[]): number {
  return shape.includes(0) ? 0 : shape.reduce((product, size) => product * size, 1);
}

/** For what may be a typed array or this, and is not the former. */
export function checkShaped(given: unknown, name: string): { values: TypedArray; shape: number[] } {
  if (!isRecord(given)) throw badValue(name, given, "must be a typed array or { values, shape }");
  const parts = checkOptions(given, name, ["values", "shape"]);
  const values = checkTypedArray(parts.values, `${name}.values`);
  const shape = checkList(parts.shape, `${name}.shape`, checkInteger);
  const size = sizeOfShape(shape);
  checkLength(values, `${name}.values`, size, `the shape [${shape.join(", ")}] takes ${size}`);
  return { values, shape };
}
