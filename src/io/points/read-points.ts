import { checkChoice, checkInteger, checkOptions } from "../../check/values.js";
import { withOwnScratch } from "../../engine/common.js";
import { invalid } from "../../errors.js";
import { badFile } from "../errors.js";
import { READ_KEYS, Reading, type ReadOptions } from "../reading.js";
import { type Source, withInput } from "../source.js";
import { checkTableOptions, TABLE_KEYS, type TableOptions } from "../table/table.js";
import { MOST_COLUMNS, namesOf, type PointCloud, toCloud, warnOfUnnamedAxes } from "./columns.js";
import { findFormat, POINT_FORMATS, type PointFormat } from "./formats.js";
import { readLas } from "./las/read-las.js";
import { readNpyPoints, readRawFloats } from "./matrices.js";
import { readObj } from "./meshes/obj.js";
import { readOff } from "./meshes/off.js";
import { Polygons } from "./meshes/polygons.js";
import { readPcd } from "./pcd.js";
import { readPly } from "./ply.js";
import { readTextPoints } from "./text.js";

export type { PointCloud };

/** `delimiter`, `quoting`, `header` and `decimal` concern XYZ, PTS and CSV. */
export interface ReadPointsOptions extends TableOptions, ReadOptions {
  /** How many columns are coordinates. 3 unless given. */
  dim?: number | undefined;
  /** Worked out from the file's first bytes and its name unless given. */
  format?: PointFormat | undefined;
  /** The floats in a row of a raw file. 4 unless given, or 5 for a name that ends in ".pcd.bin". */
  stride?: number | undefined;
}

const KEYS = ["dim", "format", "stride", ...TABLE_KEYS, ...READ_KEYS] as const;

/** Reads a PLY, PCD, LAS, LAZ, OBJ, OFF, XYZ, PTS, CSV, NPY or KITTI file, keeping every row, those with NaN too. */
export async function readPoints(source: Source, options?: ReadPointsOptions): Promise<PointCloud> {
  const given = checkOptions(options, "options", KEYS);
  const dim = given.dim === undefined ? 3 : checkInteger(given.dim, "dim", 1);
  const stride = given.stride === undefined ? undefined : checkInteger(given.stride, "stride", 1, MOST_COLUMNS);
  const chosen = given.format === undefined ? undefined : checkChoice(given.format, "format", POINT_FORMATS);
  const tableOptions = checkTableOptions(given);
  return withInput(source, new Reading(given), async (input) => {
    if (input.head.length === 0) throw badFile(input, "it is empty");
    const format = chosen ?? findFormat(input, stride !== undefined);
    if (format === "kitti") return toCloud(input, await readRawFloats(input, stride), dim);
    if (stride) throw invalid("stride", `is given, but ${input.name} is ${format.toUpperCase()}, not raw floats`);
    if (format === "npy") return toCloud(input, await readNpyPoints(input, dim), dim);
    if (format === "ply" || format === "pcd") {
      const columns = await (format === "ply" ? readPly : readPcd)(input);
      const cloud = toCloud(input, columns, dim);
      if (given.dim === undefined) warnOfUnnamedAxes(input, namesOf(columns));
      return cloud;
    }
    if (format === "las") return readLas(input, dim);
    if (format === "obj" || format === "off")
      return toCloud(input, await (format === "obj" ? readObj : readOff)(input, new Polygons()), dim);
    const textOptions = { ...tableOptions, dim: given.dim === undefined ? undefined : dim, isPts: format === "pts" };
    return toCloud(input, await withOwnScratch((call) => readTextPoints(call, input, textOptions)), dim);
  });
}
