import {
  checkLength,
  checkNumbers,
  type FloatArray,
  type Numbers,
  type TypedArray,
  typedArrayName,
} from "../../check/arrays.js";
import { checkInteger, checkOptions, entriesOf } from "../../check/values.js";
import { badValue, invalid, plural, show } from "../../errors.js";
import { writeFileWhole } from "../write-file.js";
import { AXES, type Column, MOST_COLUMNS, splitRows, uniqueNamer } from "./columns.js";
import { checkSettings, type LasSettings } from "./las/settings.js";
import { encodeLas } from "./las/write-las.js";
import { joinRecords, NUMBER_TYPES, typeNumber } from "./records.js";

export interface PointCloudInput {
  points: FloatArray;
  /** 3 unless given. */
  dim?: number | undefined;
  /** One value per point in each. */
  attributes?: Record<string, Numbers> | undefined;
  /** For a LAS file. What is left out is chosen to suit the cloud. */
  las?: LasSettings | undefined;
}

/** A header is words of printable ASCII, and some programs find its end by searching for the keyword. */
const propertyName = (name: string): string =>
  name.replace(/[^!-~]/gu, "_").replaceAll("end_header", "end-header") || "_";

function encodePly(coordinates: FloatArray[], attributes: Column[]): Uint8Array[] {
  const [{ length: count }, unique] = [coordinates[0], uniqueNamer()];
  const fields = [
    ...coordinates.map((values, axis) => ({ name: AXES[axis] ?? `coordinate${axis + 1}`, values })),
    ...attributes,
  ].map((column) => ({ ...column, ...NUMBER_TYPES[typeNumber(column.values)] }));
  const properties = fields.map(({ name, ply }) => `property ${ply[0]} ${unique(propertyName(name))}\n`);
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n${properties.join("")}end_header\n`;
  return [new TextEncoder().encode(header), joinRecords(fields, count)];
}

export function encodeCloud(cloud: PointCloudInput, format: "ply" | "las"): Uint8Array[] {
  const given = checkOptions(cloud, "cloud", ["points", "dim", "attributes", "las"]);
  const points = checkNumbers(given.points, "points");
  const dim = checkInteger(given.dim ?? 3, "dim", 1, MOST_COLUMNS);
  const count = points.length / dim;
  if (!Number.isInteger(count))
    throw invalid("points", `has length ${points.length}, which is no multiple of dim, ${dim}`);
  const coordinates = splitRows(points, dim, "points");
  const las = checkSettings(given.las);
  // PLY has no 64-bit integers that viewers read, so there they become doubles, as plain arrays do.
  const keptTypes = format === "las" ? /Int|Uint/ : /^(Int|Uint)/;
  const attributes = entriesOf(given.attributes, "attributes").map(([name, value]) => {
    const where = `attributes[${show(name)}]`;
    const values = keptTypes.test(typedArrayName(value) ?? "") ? (value as TypedArray) : checkNumbers(value, where);
    checkLength(values, where, count, `the cloud has ${plural(count, "point")}`);
    return { name, values };
  });
  return format === "las" ? encodeLas(coordinates, attributes, las) : encodePly(coordinates, attributes);
}

/** Writes LAS 1.4 if `path` ends in ".las", or else binary PLY. An old file stays whole until the new one is complete. */
export async function writePoints(cloud: PointCloudInput, path: string | URL): Promise<void> {
  const name = path instanceof URL ? path.pathname : typeof path === "string" ? path : "";
  if (/\.laz$/i.test(name)) throw badValue("path", name, "LAZ is not written; write .las, and pack it with laszip");
  await writeFileWhole(path, encodeCloud(cloud, /\.las$/i.test(name) ? "las" : "ply"));
}
