// The attributes that follow a point's standard fields, and the Extra Bytes records that describe them.

import { newArray } from "../../../check/arrays.js";
import { plural } from "../../../errors.js";
import { viewOf } from "../../bytes.js";
import type { Column } from "../columns.js";
import { type Field, NUMBER_TYPES, rowBytes, typeNumber, valueReader } from "../records.js";
import { gap } from "./fields.js";
import { type Axis, type LasFile, POINT_BYTES, textAt } from "./header.js";

export const EXTRA_BYTES = "LASF_Spec 4";
const DESCRIPTOR_BYTES = 192;
const [HAS_NO_DATA, HAS_SCALE, HAS_OFFSET] = [1, 8, 16];

export interface LasField extends Field, Partial<Axis> {
  /** The stored value that stands for none. */
  noData?: number | undefined;
}

function readDescriptor(bytes: Uint8Array): LasField[] {
  const [type, options] = bytes.subarray(2);
  // Type 0 is bytes of no stated meaning. Types 11 to 30 are pairs and triples of the first ten.
  if (type === 0 || type > 30) return gap(type === 0 ? options : Number.POSITIVE_INFINITY);
  const { Type, pcd } = NUMBER_TYPES[(type - 1) % 10];
  const name = textAt(bytes, 4, 32) || "extra";
  // The value for no data is widened to 64 bits.
  const Wide = pcd[0] === "F" ? Float64Array : pcd[0] === "I" ? BigInt64Array : BigUint64Array;
  return Array.from({ length: Math.ceil(type / 10) }, (_, i) => ({
    name: type > 10 ? `${name}_${i}` : name,
    Type,
    scale: options & HAS_SCALE ? viewOf(bytes).getFloat64(112 + 8 * i, true) : 1,
    offset: options & HAS_OFFSET ? viewOf(bytes).getFloat64(136 + 8 * i, true) : 0,
    noData: options & HAS_NO_DATA ? valueReader(bytes, Wide, false)(40 + 8 * i) : undefined,
  }));
}

/** They fill the rest of a point. Some programs write a record for each attribute. */
export function extraFields({ input, records, pointBytes, format }: LasFile): LasField[] {
  const numExtra = pointBytes - POINT_BYTES[format];
  if (numExtra === 0) return [];
  const fields: LasField[] = [];
  for (const record of records.get(EXTRA_BYTES) ?? [])
    for (let at = 0; at + DESCRIPTOR_BYTES <= record.length; at += DESCRIPTOR_BYTES)
      fields.push(...readDescriptor(record.subarray(at)));
  if (rowBytes(fields) > numExtra) {
    input.warn(
      `its Extra Bytes record does not fit the ${plural(numExtra, "extra byte")} of a point, which are left out`,
    );
    return gap(numExtra);
  }
  const numUnnamed = numExtra - rowBytes(fields.filter(({ name }) => name));
  if (numUnnamed > 0) input.note(`left out: ${plural(numUnnamed, "extra byte")} of no stated type in each point`);
  return [...fields, ...gap(numExtra - rowBytes(fields))];
}

/** A column keeps its stored type unless it is scaled, or needs NaN. */
export function decode({ input }: LasFile, { scale = 1, offset = 0, noData, least }: LasField, column: Column): Column {
  const stored = column.values;
  const none = stored instanceof Float32Array && noData !== undefined ? Math.fround(noData) : noData;
  // Coordinates, which alone have bounds, are float64 at any scale.
  const isScaled = scale !== 1 || offset !== 0 || least !== undefined;
  if (!isScaled && (none === undefined || !stored.some((value) => Number(value) === none))) return column;
  const values = newArray(Float64Array, stored.length, input.name);
  for (let row = 0; row < values.length; row++) {
    const value = Number(stored[row]);
    values[row] = value === none ? Number.NaN : value * scale + offset;
    if (isScaled || value === none || typeof stored[row] !== "bigint" || Number.isSafeInteger(value)) continue;
    input.warn(`${column.name} has integers beyond 2^53, so its value for no data, ${none}, is not made NaN`);
    return column;
  }
  return { name: column.name, values };
}

export function describeExtras(columns: Column[]): Uint8Array {
  const record = new Uint8Array(columns.length * DESCRIPTOR_BYTES);
  for (const [i, { name, values }] of columns.entries())
    record.set([typeNumber(values) + 1, 0, ...new TextEncoder().encode(name)], i * DESCRIPTOR_BYTES + 2);
  return record;
}
