import { Command } from "commander";
import { type FarthestPointOptions, farthestPointSample } from "../../index.js";
import { parseNumber, parseNumbers, usageError } from "../flags.js";
import { example } from "../help.js";
import { addThinningFlags, type ThinningFlags, thinFile } from "../thinning.js";

function parseOneOrEach(text: string): number | number[] {
  return text.includes(",") ? parseNumbers(text) : parseNumber(text);
}

const command = new Command("fps")
  .description("thin a point cloud by farthest point sampling")
  .option("--count <n>", "how many points to pick", parseOneOrEach)
  .option("--ratio <share>", "the share of the points to pick", parseNumber)
  .option("--min-distance <length>", "stop before a pick that is nearer than this to the others", parseNumber)
  .option("--start <row>", 'the first pick, or "random" (default: the first valid point)', (text) =>
    text === "random" ? text : parseOneOrEach(text),
  );

export const fpsCommand = addThinningFlags(command)
  .addHelpText("after", example("hopkit fps scan.pcd --count 4096 --skip-invalid -o thinned.ply"))
  .action(async (file: string, flags: ThinningFlags & FarthestPointOptions) => {
    const { count, ratio, minDistance, start, seed } = flags;
    if ((count ?? ratio ?? minDistance) === undefined || (count !== undefined && ratio !== undefined))
      throw usageError("give either --count or --ratio, or --min-distance with or without one of them");
    await thinFile(file, flags, (points, options) =>
      farthestPointSample(points, { ...options, count, ratio, minDistance, start, seed }),
    );
  });
