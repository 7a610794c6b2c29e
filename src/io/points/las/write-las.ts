// LAS 1.4, by ASPRS's specification.

import { type FloatArray, newArray, type TypedArray, typedArrayName } from "../../../check/arrays.js";
import { HopkitError, invalid, show } from "../../../errors.js";
import { viewOf } from "../../bytes.js";
import { type Column, uniqueNamer } from "../columns.js";
import { type Field, joinRecords, NUMBER_TYPES, rowBytes, typeNumber } from "../records.js";
import { describeExtras, EXTRA_BYTES } from "./extra-bytes.js";
import { FIELDS_BY_FORMAT } from "./fields.js";
import { toGrid } from "./grid.js";
import { HEADER_BYTES_1_4, VLR_BYTES } from "./header.js";
import { type LasSettings, systemRecords } from "./settings.js";

const IS_WKT = 16;
const MOST_RECORD_BYTES = 0xffff;
const MOST_NAME_BYTES = 32;
const encoder = new TextEncoder();

/** The values as the field stores them, unless that would change one. Colours of 8 bits are widened, as LAS asks. */
function storedAs({ name, Type, bits }: Field, values: TypedArray): TypedArray | undefined {
  if (!bits && typedArrayName(values) === Type.name) return values;
  const factor = /^(red|green|blue|nir)$/.test(name) && /^Uint8/.test(typedArrayName(values) ?? "") ? 256 : 1;
  const stored = newArray(Type, values.length, name);
  for (let row = 0; row < values.length; row++) {
    const value = Number(values[row]) * factor;
    stored[row] = value;
    if (stored[row] !== value || (bits && value >> bits)) return undefined;
  }
  return stored;
}

/** The smallest that has room for the attributes. Only those before 6 may have GeoTIFF keys. */
function chooseFormat(attributes: Map<string, TypedArray>, { geoKeys, wkt }: LasSettings): number {
  const formats = (geoKeys && !wkt) || attributes.has("scan_angle_rank") ? [0, 1, 2, 3] : [6, 7, 8];
  const counts = formats.map((format) => FIELDS_BY_FORMAT[format].filter(({ name }) => attributes.has(name)).length);
  return formats[counts.indexOf(Math.max(...counts))];
}

/** Takes the standard fields' values out of `attributes`, and makes up those that it lacks. */
function takeStandard(
  attributes: Map<string, TypedArray>,
  format: number,
  count: number,
  isStrict: boolean,
): (Field & Column)[] {
  return FIELDS_BY_FORMAT[format].slice(3).map((field) => {
    const given = attributes.get(field.name);
    const values = given && storedAs(field, given);
    if (values) attributes.delete(field.name);
    else if (given && isStrict)
      throw invalid(
        `attributes[${show(field.name)}]`,
        `has a value that point format ${format} cannot hold; rename it, or leave out las.pointFormat`,
      );
    // A point is the first of one return, unless it says otherwise.
    const usual = Number(field.name.includes("return"));
    return { ...field, values: values ?? (newArray(field.Type, count, field.name) as Uint8Array).fill(usual) };
  });
}

function extraName(name: string, unique: (name: string) => string): string {
  const whole = unique(name.replace(/\p{Cc}/gu, "_").trim() || "extra");
  if (encoder.encode(whole).length <= MOST_NAME_BYTES) return whole;
  // With room for a number.
  return unique(whole.slice(0, encoder.encodeInto(whole, new Uint8Array(MOST_NAME_BYTES - 4)).read));
}

function encodeRecord([id, contents]: [string, Uint8Array]): Uint8Array[] {
  if (contents.length > MOST_RECORD_BYTES) {
    const what = id === EXTRA_BYTES ? "341 attributes besides the standard ones" : "a coordinate system of 64 KiB";
    throw new HopkitError("TOO_LARGE", `a LAS file holds at most ${what}`);
  }
  const [user, number] = id.split(" ");
  const head = new Uint8Array(VLR_BYTES);
  head.set(encoder.encode(user), 2);
  head.set(new Uint8Array(Uint16Array.of(Number(number), contents.length).buffer), 18);
  return [head, contents];
}

export function encodeLas(coordinates: FloatArray[], others: Column[], las: LasSettings): Uint8Array[] {
  if (coordinates.length !== 3) throw invalid("dim", `is ${coordinates.length}, but LAS has three coordinates`);
  const count = coordinates[0].length;
  const axes = coordinates.map((values, axis) => toGrid(values, axis, las));
  const attributes = new Map(others.map(({ name, values }) => [name, values]));
  const format = las.pointFormat ?? chooseFormat(attributes, las);
  const standard = [
    ...axes.map(({ steps }, axis) => ({ ...FIELDS_BY_FORMAT[format][axis], values: steps })),
    ...takeStandard(attributes, format, count, las.pointFormat !== undefined),
  ];
  const unique = uniqueNamer();
  // Other readers call the stored integers X, Y and Z.
  for (const name of [..."XYZ", ...standard.map(({ name }) => name)]) unique(name);
  const extras = [...attributes].map(([name, values]) => ({
    name: extraName(name, unique),
    values,
    ...NUMBER_TYPES[typeNumber(values)],
  }));
  const records = systemRecords(las);
  if (extras.length > 0) records.push([EXTRA_BYTES, describeExtras(extras)]);

  const header = new Uint8Array(HEADER_BYTES_1_4);
  const parts = [header, ...records.flatMap(encodeRecord)];
  const start = parts.reduce((sum, { length }) => sum + length, 0);
  const view = viewOf(header);
  const now = new Date();
  header.set(encoder.encode("LASF"));
  header[6] = (las.globalEncoding ?? 0) & (las.wkt ? 0xff : ~IS_WKT);
  if (!las.geoKeys && (las.wkt || format >= 6)) header[6] |= IS_WKT;
  header.set([1, 4, ...encoder.encode("OTHER")], 24);
  header.set(encoder.encode("hopkit"), 58);
  view.setUint16(90, Math.floor((now.getTime() - Date.UTC(now.getUTCFullYear(), 0, 0)) / 86_400_000), true);
  view.setUint16(92, now.getUTCFullYear(), true);
  view.setUint16(94, header.length, true);
  view.setUint32(96, start, true);
  view.setUint32(100, records.length, true);
  header[104] = format;
  view.setUint16(105, rowBytes(standard) + rowBytes(extras), true);
  for (const [axis, { scale, offset, least, most }] of axes.entries()) {
    view.setFloat64(131 + 8 * axis, scale, true);
    view.setFloat64(155 + 8 * axis, offset, true);
    view.setFloat64(179 + 16 * axis, most, true);
    view.setFloat64(187 + 16 * axis, least, true);
  }
  // The count of points, and then those of each return. The older fields for them are zero from format 6 on.
  const counts = new Uint32Array(16);
  for (const number of standard.find(({ name }) => name === "return_number")?.values ?? []) counts[Number(number)]++;
  counts[0] = count;
  for (const [i, value] of counts.entries()) view.setBigUint64(247 + 8 * i, BigInt(value), true);
  if (format < 6) header.set(new Uint8Array(counts.buffer, 0, 24), 107);
  return [...parts, joinRecords([...standard, ...extras], count)];
}
