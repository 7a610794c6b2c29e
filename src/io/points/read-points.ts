import { checkChoice, checkInteger, checkOptions } from "../../check/values.js";
import { badFile } from "../errors.js";
import { READ_KEYS, Reading, type ReadOptions } from "../reading.js";
import { type Source, withInput } from "../source.js";
import { checkTableOptions, type TableOptions } from "../table/table.js";
import { type PointCloud, toCloud } from "./columns.js";
import { findFormat, POINT_FORMATS, type PointFormat } from "./formats.js";
import { readKitti, readNpyPoints } from "./matrices.js";
import { readPcd } from "./pcd.js";
import { readPly } from "./ply.js";
import { readTextPoints } from "./text.js";

export type { PointCloud };

/** `delimiter`, `header` and `decimal` concern XYZ, PTS and CSV. */
export interface ReadPointsOptions extends TableOptions, ReadOptions {
  /** How many columns are coordinates. 3 unless given. */
  dim?: number | undefined;
  /** Worked out from the file's first bytes and its name unless given. */
  format?: PointFormat | undefined;
}

const BINARY_READERS = { ply: readPly, pcd: readPcd, npy: readNpyPoints, kitti: readKitti };

/** Reads a PLY, PCD, XYZ, PTS, CSV, NPY or KITTI file, keeping every row, those with NaN too. */
export async function readPoints(source: Source, options?: ReadPointsOptions): Promise<PointCloud> {
  const given = checkOptions(options, "options", ["dim", "format", "delimiter", "header", "decimal", ...READ_KEYS]);
  const dim = given.dim === undefined ? 3 : checkInteger(given.dim, "dim", 1);
  const chosen = given.format === undefined ? undefined : checkChoice(given.format, "format", POINT_FORMATS);
  const tableOptions = checkTableOptions(given);
  return withInput(source, new Reading(given), async (input) => {
    if (input.head.length === 0) throw badFile(input, "it is empty");
    const format = chosen ?? findFormat(input);
    const columns =
      format === "xyz" || format === "pts" || format === "csv"
        ? await readTextPoints(input, { ...tableOptions, dim, isPts: format === "pts" })
        : await BINARY_READERS[format](input, dim);
    return toCloud(input, columns, dim);
  });
}
