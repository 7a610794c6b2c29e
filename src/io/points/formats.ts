// Tells the formats apart, and clouds from graphs. What a file starts with counts for more than its name.
import { HopkitError } from "../../index.js";
import { decoderFor, headText } from "../decoding.js";
import { badFile } from "../errors.js";
import { OBJ_NON_VERTEX, objRefusal, refuseForeign, startsAsObj } from "../foreign.js";
import { isNpy, readNpyHeader } from "../npy.js";
import { isSavedGraph } from "../saved-graph.js";
import type { Input } from "../source.js";
import { findDialect, sampleLines } from "../table/dialect.js";
import { isNumber } from "../table/values.js";
import { axisOf } from "./columns.js";
import { namesAxes } from "./text.js";

export const POINT_FORMATS = ["ply", "pcd", "xyz", "pts", "csv", "npy", "kitti"] as const;
export type PointFormat = (typeof POINT_FORMATS)[number];

const BY_EXTENSION = new Map<string, PointFormat>([
  ["ply", "ply"],
  ["pcd", "pcd"],
  ["xyz", "xyz"],
  ["xyzn", "xyz"],
  ["xyzrgb", "xyz"],
  ["pts", "pts"],
  ["npy", "npy"],
  ["bin", "kitti"],
]);

function declaredFormat(input: Input): PointFormat | undefined {
  if (isNpy(input.head)) return "npy";
  const text = headText(input);
  if (/^\s*ply[ \t]*[\r\n]/i.test(text)) return "ply";
  const opening = text
    .split(/[\r\n]+/)
    .filter((line) => /^\s*[^#\s]/.test(line))
    .slice(0, 12);
  const has = (keyword: RegExp): boolean => opening.some((line) => keyword.test(line));
  if (has(/^(FIELDS|COLUMNS)\s/) && has(/^(DATA|SIZE|POINTS)\s/)) return "pcd";
  return BY_EXTENSION.get(input.extension);
}

export function findFormat(input: Input, hasStride: boolean): PointFormat {
  if (isSavedGraph(input)) throw badFile(input, "it is a saved graph, not a point cloud");
  refuseForeign(input);
  const format = declaredFormat(input);
  if (format) return format;
  const text = headText(input);
  if (hasStride && /[^\t-\r -~]/.test(text)) return "kitti";
  if (!text.includes("\0")) return "csv";
  throw badFile(
    input,
    'it is not PLY, PCD, NPY or text; if it is raw rows of four float32, set format: "kitti" (--format kitti), and for other rows, stride (--stride)',
  );
}

/** An OBJ file's faces follow its vertices, so they may lie beyond the bytes that told the format. */
export function refusingObjFaces(input: Input): Input {
  if (!startsAsObj(input)) return input;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    const decoder = decoderFor(input);
    let text = "";
    for await (const chunk of input.chunks()) {
      text = text.slice(-64) + decoder.decode(chunk, { stream: true });
      if (OBJ_NON_VERTEX.test(text)) throw objRefusal(input);
      yield chunk;
    }
  }
  return { ...input, chunks };
}

/** Text is a cloud if its header names the axes, or if it has fractions where an edge list has its two ids. */
function textLooksLikePoints(input: Input): boolean {
  const opening = { name: input.name, text: headText(input), isWhole: input.head.length < 2 ** 16 };
  const rows = sampleLines(opening, findDialect(opening, undefined, 2)).lines;
  const top = rows.slice(0, 30).map(({ cells }) => cells);
  const names = (cells: string[], pattern: RegExp): boolean => cells.some((cell) => pattern.test(cell));
  if (top.some((cells) => names(cells, /^(source|src|from)/i) && names(cells, /^(target|dst|to)/i))) return false;
  if (top.some((cells) => namesAxes(cells) && cells.some((cell) => axisOf(cell) === 2))) return true;
  const isFraction = (cell: string): boolean =>
    isNumber(cell) && /[.,]\d*[1-9]/.test(cell) && !Number.isInteger(Number(cell));
  return rows.some(({ cells, isMarked }) => !isMarked && cells.length > 2 && cells.slice(0, 2).every(isFraction));
}

export function looksLikePoints(input: Input): boolean {
  if (isSavedGraph(input)) return false;
  try {
    const format = declaredFormat(input);
    if (format !== "npy") return format !== undefined || startsAsObj(input) || textLooksLikePoints(input);
    const { shape, type } = readNpyHeader(input);
    return type[0] === "f" && shape.length > 1 && !(shape.length === 2 && shape[0] === 2);
  } catch (error) {
    // Whichever reader gets the file will say what is wrong with it.
    if (error instanceof HopkitError) return false;
    throw error;
  }
}
