import {
  checkLength,
  checkNumbers,
  type FloatArray,
  type Numbers,
  newArray,
  type TypedArray,
  typedArrayName,
} from "../../check/arrays.js";
import { checkInteger, checkOptions, entriesOf } from "../../check/values.js";
import { invalid, plural, show } from "../../errors.js";
import { writeFileWhole } from "../write-file.js";
import { AXES, MOST_COLUMNS, uniqueNamer } from "./columns.js";
import { PLY_TYPES } from "./ply-header.js";

export interface PointCloudInput {
  points: FloatArray;
  /** 3 unless given. */
  dim?: number | undefined;
  /** One value per point in each. */
  attributes?: Record<string, Numbers> | undefined;
}

/** A header is words of printable ASCII, and some programs find its end by searching for the keyword. */
const propertyName = (name: string): string =>
  name.replace(/[^!-~]/gu, "_").replaceAll("end_header", "end-header") || "_";

function plyType(values: TypedArray): string {
  return Object.keys(PLY_TYPES).find((type) => PLY_TYPES[type].name === typedArrayName(values)) ?? "uchar";
}

/** PLY has no 64-bit integers that viewers read, so those become doubles, as plain arrays do. */
function checkAttribute(value: unknown, name: string): TypedArray {
  const kind = typedArrayName(value);
  return kind && /^(Int|Uint)/.test(kind) ? (value as TypedArray) : checkNumbers(value, name);
}

/** Copies each row of `values` to its place in the file's rows. */
function scatter(values: TypedArray, width: number, rows: Uint8Array, offset: number, stride: number): void {
  // An empty array may be detached, and then its buffer cannot be viewed.
  if (values[0] === undefined) return;
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  const size = width * values.BYTES_PER_ELEMENT;
  for (let from = 0, to = offset; from < bytes.length; from += size, to += stride) {
    for (let byte = 0; byte < size; byte++) rows[to + byte] = bytes[from + byte];
  }
}

export function encodePly(cloud: PointCloudInput): Uint8Array {
  const given = checkOptions(cloud, "cloud", ["points", "dim", "attributes"]);
  const points = checkNumbers(given.points, "points");
  const dim = checkInteger(given.dim ?? 3, "dim", 1, MOST_COLUMNS);
  const count = points.length / dim;
  if (!Number.isInteger(count))
    throw invalid("points", `has length ${points.length}, which is no multiple of dim, ${dim}`);
  const parts = [
    { names: Array.from({ length: dim }, (_, axis) => AXES[axis] ?? `coordinate${axis + 1}`), values: points },
    ...entriesOf(given.attributes, "attributes").map(([name, value]) => {
      const where = `attributes[${show(name)}]`;
      const values = checkAttribute(value, where);
      checkLength(values, where, count, `the cloud has ${plural(count, "point")}`);
      return { names: [propertyName(name)], values };
    }),
  ];
  const unique = uniqueNamer();
  const properties = parts.flatMap(({ names, values }) =>
    names.map((name) => `property ${plyType(values)} ${unique(name)}\n`),
  );
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n${properties.join("")}end_header\n`;
  const stride = parts.reduce((sum, { names, values }) => sum + names.length * values.BYTES_PER_ELEMENT, 0);
  const bytes = newArray(Uint8Array, header.length + count * stride, "the PLY file");
  bytes.set(new TextEncoder().encode(header));
  let offset = header.length;
  for (const { names, values } of parts) {
    scatter(values, names.length, bytes, offset, stride);
    offset += names.length * values.BYTES_PER_ELEMENT;
  }
  return bytes;
}

/** Writes a cloud as binary PLY. An old file at `path` stays whole until the new one is complete. */
export async function writePoints(cloud: PointCloudInput, path: string | URL): Promise<void> {
  await writeFileWhole(path, [encodePly(cloud)]);
}
