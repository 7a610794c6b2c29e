import { Command, Option } from "commander";
import { type FarthestPointOptions, farthestPointSample, gatherRows } from "../../index.js";
import { encodePly } from "../../io/points/write-points.js";
import { addCloudFlags, type CloudFlags, openCloud } from "../cloud-input.js";
import { parseNumber, parseNumbers, usageError } from "../flags.js";
import { example } from "../help.js";
import { lines, type OutputFlags, outputOption, refuseTerminal, writeOutput } from "../output.js";
import { toSource } from "../sources.js";
import { addTableFlags } from "../table-flags.js";

type FpsFlags = CloudFlags & OutputFlags & FarthestPointOptions & { outputFormat?: "indices" | "ply" };

function parseOneOrEach(text: string): number | number[] {
  return text.includes(",") ? parseNumbers(text) : parseNumber(text);
}

function isCloudWanted({ outputFormat, output = "" }: FpsFlags): boolean {
  if (outputFormat) return outputFormat === "ply";
  if (/\.(pcd|xyz|pts|bin|npy)$/i.test(output))
    throw usageError("a cloud is written as PLY, so end its name in .ply; or give --output-format");
  return /\.ply$/i.test(output);
}

const command = new Command("fps")
  .description("thin a point cloud by farthest point sampling")
  .argument("<cloud>", "a PLY, PCD, XYZ, PTS, CSV, NPY or KITTI file")
  .option("--count <n>", "how many points to pick", parseOneOrEach)
  .option("--ratio <share>", "the share of the points to pick", parseNumber)
  .option("--start <row>", 'the first pick, or "random" (default: the first valid point)', (text) =>
    text === "random" ? text : parseOneOrEach(text),
  )
  .option("--skip-invalid", "pass over points that are NaN or infinite")
  .option("--num-clouds <n>", "treat the file as this many clouds of equal size", parseNumber)
  .option("--offsets <rows>", "treat the file as clouds that start and end at these rows", parseNumbers)
  .option("--seed <n>", "makes --start random repeatable", parseNumber)
  .addOption(outputOption())
  .addOption(
    new Option("--output-format <format>", "(default: ply if -o ends in .ply, else indices)").choices([
      "indices",
      "ply",
    ]),
  );

export const fpsCommand = addCloudFlags(addTableFlags(command))
  .addHelpText("after", example("hopkit fps scan.pcd --count 4096 --skip-invalid -o thinned.ply"))
  .action(async (file: string, flags: FpsFlags) => {
    const { count, ratio, start, skipInvalid, numClouds, offsets, seed } = flags;
    if ((count === undefined) === (ratio === undefined)) throw usageError("give either --count or --ratio");
    const isCloud = isCloudWanted(flags);
    if (isCloud) refuseTerminal(flags);
    const [{ points, dim, attributes }] = await openCloud(toSource(file), flags);
    const { indices } = farthestPointSample(points, {
      count,
      ratio,
      start,
      skipInvalid,
      numClouds,
      offsets,
      seed,
      dim,
    });
    if (!isCloud)
      return writeOutput(
        flags,
        lines(indices.length, (pick) => String(indices[pick])),
      );
    const kept = Object.entries(attributes).map(([name, values]) => [name, gatherRows(values, 1, indices)]);
    await writeOutput(flags, [
      encodePly({ points: gatherRows(points, dim, indices), dim, attributes: Object.fromEntries(kept) }),
    ]);
  });
