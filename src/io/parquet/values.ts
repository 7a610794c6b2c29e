// What Parquet's stored values mean, where the library would round them or merge them.
import { toHex } from "@exodus/bytes/hex.js";
import type { DecodedArray, SchemaElement, SchemaTree } from "hyparquet";
import { type ColumnDecoder, convert, DEFAULT_PARSERS } from "./internals.js";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const SPELT_OUT = /^\\x([\da-f]{2})+$/;

export const isDecimal = ({ converted_type, logical_type }: SchemaElement): boolean =>
  converted_type === "DECIMAL" || logical_type?.type === "DECIMAL";

export const isTime = ({ type, converted_type, logical_type }: SchemaElement): boolean =>
  type === "INT96" || /^(DATE|TIMESTAMP)/.test(converted_type ?? logical_type?.type ?? "");

export function isNumeric({ element, children }: SchemaTree): boolean {
  if (children.length > 0) return false;
  return isDecimal(element) || element.logical_type?.type === "FLOAT16" || !element.type?.endsWith("BYTE_ARRAY");
}

/** Bytes that are no text are spelt out, as `\x00ff`. So is binary that reads like that, to keep the two apart. */
function labelOf(bytes: Uint8Array, isBinary: boolean): string {
  try {
    const text = utf8.decode(bytes);
    if (!isBinary || !SPELT_OUT.test(text)) return text;
  } catch {}
  return `\\x${toHex(bytes as Uint8Array<ArrayBuffer>)}`;
}

/** The nearest float64 to `value` / 10^`places`. */
function shifted(value: bigint, places: number): number {
  const near = Number(value);
  return Number.isSafeInteger(near) && places <= 22 ? near / 10 ** places : Number(`${value}e-${places}`);
}

/** A bigint if it is whole, and otherwise the nearest float64. */
function decimalOf(stored: number | bigint | Uint8Array, scale: number, unit: bigint): bigint | number {
  const value =
    typeof stored === "object"
      ? BigInt.asIntN(8 * stored.length, BigInt(`0x0${toHex(stored as Uint8Array<ArrayBuffer>)}`))
      : BigInt(stored);
  return value % unit === 0n ? value / unit : shifted(value, scale);
}

/** Past this, a decimal is 0 as a float64. */
const MOST_SCALE = 400;

const PLACES: Record<string, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };

/** The decimal places of a second that a time of day counts. */
export const clockPlaces = ({ logical_type: logical, converted_type: converted }: SchemaElement): number | undefined =>
  PLACES[logical?.type === "TIME" ? logical.unit : (converted?.replace(/^TIME_/, "") ?? "")];

/** Times become seconds since 1970, and bytes become text. `places` is given for a span of time. */
export function converterFor(element: SchemaElement, places?: number): (values: DecodedArray) => ArrayLike<unknown> {
  const { logical_type: logical, converted_type: converted, type } = element;
  if (places !== undefined)
    return (values) => Array.from(values as ArrayLike<bigint>, (value) => shifted(value, places));
  if (isDecimal(element)) {
    const scale = logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0);
    if (scale > MOST_SCALE) throw new Error(`a decimal claims ${scale} places`);
    const unit = 10n ** BigInt(scale);
    return (values) => Array.from(values as ArrayLike<bigint>, (value) => decimalOf(value, scale, unit));
  }
  if (type?.endsWith("BYTE_ARRAY") && !logical && !converted)
    return (values) => (values as Uint8Array[]).map((bytes) => labelOf(bytes, true));
  const parsers = {
    ...DEFAULT_PARSERS,
    stringFromBytes: (bytes: Uint8Array) => labelOf(bytes, false),
    dateFromDays: (days: number) => days * 86_400,
    timestampFromMilliseconds: (count: bigint) => shifted(count, 3),
    timestampFromMicroseconds: (count: bigint) => shifted(count, 6),
    timestampFromNanoseconds: (count: bigint) => shifted(count, 9),
  };
  return (values) => convert(values, { element, parsers } as ColumnDecoder);
}
