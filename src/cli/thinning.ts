// What the commands that thin a cloud share: their flags, their input and their output.
import { type Command, Option } from "commander";
import { type CloudOptions, type FloatArray, gatherRows, type TypedArray } from "../index.js";
import type { PointCloud } from "../io/index.js";
import { encodeCloud } from "../io/points/write-points.js";
import { addCloudFlags, type CloudFlags, openCloud } from "./cloud-input.js";
import { parseNumber, parseNumbers, parsePositiveInteger, usageError } from "./flags.js";
import { lines, type OutputFlags, outputOption, refuseTerminal, writeOutput } from "./output.js";
import { toSource } from "./sources.js";
import { openSurface } from "./surface.js";
import { addTableFlags } from "./table-flags.js";

const OUTPUT_FORMATS = ["indices", "ply", "las"] as const;
type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export type ThinningFlags = CloudFlags &
  OutputFlags &
  CloudOptions & { surface?: number; seed?: number; outputFormat?: OutputFormat };

/** The rows that are kept, and the coordinates to write for them if not their own. */
type Thin = (points: FloatArray, options: CloudOptions) => { indices: Int32Array; points?: FloatArray };

export function addThinningFlags(command: Command): Command {
  command
    .argument("<cloud>", "a PLY, PCD, LAS, LAZ, OBJ, OFF, XYZ, PTS, CSV, NPY or KITTI file")
    .option("--surface <n>", "first draw this many points from the surface of a mesh", parsePositiveInteger)
    .option("--skip-invalid", "pass over points that are NaN or infinite")
    .option("--num-clouds <n>", "treat the file as this many clouds of equal size", parseNumber)
    .option("--offsets <rows>", "treat the file as clouds that start and end at these rows", parseNumbers)
    .option("--seed <n>", "makes random draws repeatable", parseNumber)
    .addOption(outputOption())
    .addOption(
      new Option("--output-format <format>", "(default: ply or las if -o ends so, else indices)").choices(
        OUTPUT_FORMATS,
      ),
    );
  return addCloudFlags(addTableFlags(command));
}

function formatOf({ outputFormat, output = "" }: ThinningFlags): OutputFormat {
  if (outputFormat) return outputFormat;
  if (/\.(pcd|xyz|pts|bin|npy|laz|obj|off|stl|e57|(ply|las)\.gz)$/i.test(output))
    throw usageError("a cloud is written as PLY or LAS, so end its name in .ply or .las; or give --output-format");
  return /\.ply$/i.test(output) ? "ply" : /\.las$/i.test(output) ? "las" : "indices";
}

function attributesAt({ attributes }: PointCloud, rows: Int32Array): Record<string, TypedArray> {
  return Object.fromEntries(Object.entries(attributes).map(([name, values]) => [name, gatherRows(values, 1, rows)]));
}

export async function thinFile(file: string, flags: ThinningFlags, thin: Thin): Promise<void> {
  const { surface, skipInvalid, numClouds, offsets } = flags;
  const format = formatOf(flags);
  if (format !== "indices") refuseTerminal(flags);
  const source = toSource(file);
  const cloud = surface === undefined ? (await openCloud(source, flags))[0] : await openSurface(source, surface, flags);
  const { dim, las } = cloud;
  const kept = thin(cloud.points, { dim, skipInvalid, numClouds, offsets });
  const { indices } = kept;
  if (format === "indices")
    return writeOutput(
      flags,
      lines(indices.length, (pick) => String(indices[pick])),
    );
  const points = kept.points ?? gatherRows(cloud.points, dim, indices);
  await writeOutput(flags, encodeCloud({ points, dim, attributes: attributesAt(cloud, indices), las }, format));
}
