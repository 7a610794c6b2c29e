import type { Command } from "commander";
import { type PointCloud, type ReadPointsOptions, readPoints } from "../io/points/read-points.js";
import type { Source } from "../io/source.js";
import { givenOnly, parseNumber } from "./flags.js";
import { withNotes } from "./sources.js";
import { type TableFlags, tableOptions } from "./table-flags.js";

export interface CloudFlags extends TableFlags {
  dim?: number;
  stride?: number;
}

export function addCloudFlags(command: Command): Command {
  return command
    .option("--dim <n>", "read the file as points with this many coordinates (default: 3)", parseNumber)
    .option("--stride <n>", "read the file as raw rows of this many floats", parseNumber);
}

export function openCloud(source: Source, flags: CloudFlags): Promise<[PointCloud, notes: string[]]> {
  const options = givenOnly({ ...tableOptions(flags), dim: flags.dim, stride: flags.stride });
  return withNotes((onNote) => readPoints(source, { ...options, onNote } as ReadPointsOptions));
}
