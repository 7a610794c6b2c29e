import { type PointCloud, type ReadPointsOptions, readPoints } from "../io/points/read-points.js";
import type { Source } from "../io/source.js";
import { type TableFlags, tableOptions } from "./table-flags.js";

export interface CloudFlags extends TableFlags {
  dim?: number;
}

export async function openCloud(source: Source, flags: CloudFlags): Promise<{ cloud: PointCloud; notes: string[] }> {
  const notes: string[] = [];
  const onNote = ({ text }: { text: string }) => void notes.push(text);
  return {
    cloud: await readPoints(source, { ...tableOptions(flags), dim: flags.dim, onNote } as ReadPointsOptions),
    notes,
  };
}
