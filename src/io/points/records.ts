// Binary rows of fixed size. Values move as bytes, since a packed colour can be a NaN whose bits matter.
import { newArray } from "../../check/arrays.js";
import type { Column, Field } from "./columns.js";

export const rowBytes = (fields: Field[]): number => fields.reduce((sum, { Type }) => sum + Type.BYTES_PER_ELEMENT, 0);

/** Splits `count` rows that lie one after another in `bytes`. */
export function readRecords(
  file: string,
  bytes: Uint8Array,
  fields: Field[],
  count: number,
  isBigEndian = false,
): Column[] {
  const stride = rowBytes(fields);
  let offset = 0;
  return fields.map(({ name, Type }) => {
    const size = Type.BYTES_PER_ELEMENT;
    const values = newArray(Type, count, file);
    const target = new Uint8Array(values.buffer);
    const flip = isBigEndian ? size - 1 : 0;
    for (let from = offset, to = 0; to < target.length; from += stride, to += size) {
      for (let byte = 0; byte < size; byte++) target[to + byte] = bytes[from + (byte ^ flip)];
    }
    offset += size;
    return { name, values };
  });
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
