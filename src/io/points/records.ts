// Binary rows of fixed size. Values move as bytes, since a packed colour can be a NaN whose bits matter.

import { type ArrayType, newArray, type TypedArray, typedArrayName } from "../../check/arrays.js";
import { bytesOf } from "../bytes.js";
import type { Column } from "./columns.js";

/** A column as a header declares it. */
export interface Field {
  name: string;
  Type: ArrayType<TypedArray> & { readonly name: string };
  /** Its room in a row, if not that of its type. Fields that share a byte fill it from the lowest bit up. */
  bits?: number;
}

/** In the order in which LAS numbers them. */
export const NUMBER_TYPES: { Type: Field["Type"]; pcd: string; ply: string[] }[] = [
  { Type: Uint8Array, pcd: "U1", ply: ["uchar", "uint8", "bool"] },
  { Type: Int8Array, pcd: "I1", ply: ["char", "int8"] },
  { Type: Uint16Array, pcd: "U2", ply: ["ushort", "uint16"] },
  { Type: Int16Array, pcd: "I2", ply: ["short", "int16"] },
  { Type: Uint32Array, pcd: "U4", ply: ["uint", "uint32"] },
  { Type: Int32Array, pcd: "I4", ply: ["int", "int32"] },
  { Type: BigUint64Array, pcd: "U8", ply: ["uint64"] },
  { Type: BigInt64Array, pcd: "I8", ply: ["int64"] },
  { Type: Float32Array, pcd: "F4", ply: ["float", "float32"] },
  { Type: Float64Array, pcd: "F8", ply: ["double", "float64"] },
];

/** A place in `NUMBER_TYPES`. Clamped bytes count as bytes. */
export function typeNumber(values: TypedArray): number {
  const place = NUMBER_TYPES.findIndex(({ Type }) => Type.name === typedArrayName(values));
  return Math.max(place, 0);
}

const bitsOf = ({ Type, bits }: Field): number => bits ?? 8 * Type.BYTES_PER_ELEMENT;

export const rowBytes = (fields: Field[]): number => fields.reduce((sum, field) => sum + bitsOf(field), 0) / 8;

export const newColumns = (file: string, fields: Field[], count: number): Column[] =>
  fields.map(({ name, Type }) => ({ name, values: newArray(Type, count, file) }));

/** Copies whole rows into the columns, from their row `first` on. */
export function splitRecords(rows: Uint8Array, fields: Field[], into: Column[], first = 0, isBigEndian = false): void {
  const stride = rowBytes(fields);
  let bit = 0;
  for (const [i, field] of fields.entries()) {
    const [size, shift, mask] = [field.Type.BYTES_PER_ELEMENT, bit % 8, 2 ** Math.min(bitsOf(field), 8) - 1];
    const target = new Uint8Array(into[i].values.buffer, first * size, (rows.length / stride) * size);
    const flip = isBigEndian ? size - 1 : 0;
    for (let from = bit >> 3, to = 0; to < target.length; from += stride, to += size)
      for (let byte = 0; byte < size; byte++) target[to + byte] = (rows[from + (byte ^ flip)] >> shift) & mask;
    bit += bitsOf(field);
  }
}

/** Splits `count` rows that lie one after another in `bytes`. */
export function readRecords(
  file: string,
  bytes: Uint8Array,
  fields: Field[],
  count: number,
  isBigEndian = false,
): Column[] {
  const columns = newColumns(file, fields, count);
  splitRecords(bytes.subarray(0, count * rowBytes(fields)), fields, columns, 0, isBigEndian);
  return columns;
}

/** Little-endian rows. Each field's values must have its type, and fit its bits. */
export function joinRecords(fields: (Field & Column)[], count: number): Uint8Array {
  const stride = rowBytes(fields);
  const rows = newArray(Uint8Array, count * stride, "the file");
  let bit = 0;
  // An empty array may be detached, and then its buffer cannot be viewed.
  for (const field of count > 0 ? fields : []) {
    const [source, size] = [bytesOf(field.values), field.values.BYTES_PER_ELEMENT];
    for (let from = 0, to = bit >> 3; from < source.length; from += size, to += stride)
      for (let byte = 0; byte < size; byte++) rows[to + byte] |= source[from + byte] << (bit % 8);
    bit += bitsOf(field);
  }
  return rows;
}

/** Gives a function that reads one value at any byte. */
export function valueReader(bytes: Uint8Array, Type: Field["Type"], isBigEndian: boolean): (at: number) => number {
  const value = new Type(1);
  const parts = new Uint8Array(value.buffer);
  const flip = isBigEndian ? parts.length - 1 : 0;
  return (at) => {
    for (let byte = 0; byte < parts.length; byte++) parts[byte] = bytes[at + (byte ^ flip)];
    return Number(value[0]);
  };
}
