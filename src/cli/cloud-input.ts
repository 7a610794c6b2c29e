import { type ReadPointsOptions, readPointsWithNotes } from "../io/points/read-points.js";
import type { Source } from "../io/source.js";
import { type TableFlags, tableOptions } from "./table-flags.js";

export interface CloudFlags extends TableFlags {
  dim?: number;
}

export function openCloud(source: Source, flags: CloudFlags): ReturnType<typeof readPointsWithNotes> {
  return readPointsWithNotes(source, { ...tableOptions(flags), dim: flags.dim } as ReadPointsOptions);
}
