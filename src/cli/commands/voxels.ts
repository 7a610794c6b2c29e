import { Command } from "commander";
import { voxelSample } from "../../index.js";
import { parseNumber } from "../flags.js";
import { example } from "../help.js";
import { addThinningFlags, type ThinningFlags, thinFile } from "../thinning.js";

const command = new Command("voxels")
  .description("thin a point cloud to one point for each cell of a grid")
  .requiredOption("--size <length>", "the edge of a cell", parseNumber)
  .option("--nearest", "write the point nearest to each cell's mean, in place of that mean");

export const voxelsCommand = addThinningFlags(command)
  .addHelpText("after", example("hopkit voxels scan.ply --size 0.5 -o thinned.ply"))
  .action((file: string, flags: ThinningFlags & { size: number; nearest?: boolean }) =>
    thinFile(file, flags, (points, options) => {
      const voxels = voxelSample(points, { ...options, size: flags.size });
      return flags.nearest ? { indices: voxels.indices } : voxels;
    }),
  );
