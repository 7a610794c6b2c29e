// Tells the formats apart, and clouds from graphs. What a file starts with counts for more than its name.

import { give, HopkitError } from "../../errors.js";
import { startsWith } from "../bytes.js";
import { headText } from "../decoding.js";
import { badFile, misplacedFile } from "../errors.js";
import { refuseForeign, tidyHead } from "../foreign.js";
import { isNpy, readNpyHeader } from "../npy.js";
import { isSavedGraph } from "../saved-graph.js";
import type { Input } from "../source.js";
import { findDialect, sampleLines } from "../table/dialect.js";
import { isNumber } from "../table/values.js";
import { axisOf } from "./columns.js";
import { objLines, startsAsOff } from "./meshes/signatures.js";

export const POINT_FORMATS = ["ply", "pcd", "xyz", "pts", "csv", "npy", "kitti", "obj", "off"] as const;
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
  ["off", "off"],
]);

/** LAS and LAZ always tell themselves, so no option names them. */
type Format = PointFormat | "las";

/** A table may start with the gene LASF, but holds no zero byte. */
const isLas = ({ head }: Input): boolean => startsWith(head, "LASF") && head.includes(0);

function formatByContents(input: Input): Format | undefined {
  if (isNpy(input.head)) return "npy";
  if (isLas(input)) return "las";
  const text = headText(input);
  if (/^\s*ply[ \t]*[\r\n]/i.test(text)) return "ply";
  const opening = text
    .split(/[\r\n]+/)
    .filter((line) => /^\s*[^#\s]/.test(line))
    .slice(0, 12);
  const has = (keyword: RegExp): boolean => opening.some((line) => keyword.test(line));
  if (has(/^(FIELDS|COLUMNS)\s/) && has(/^(DATA|SIZE|POINTS)\s/)) return "pcd";
  if (startsAsOff(input)) return "off";
  return objLines(input) && "obj";
}

function declaredFormat(input: Input): Format | undefined {
  const format = formatByContents(input) ?? BY_EXTENSION.get(input.extension);
  // Plain rows of numbers are a table under any name.
  return format ?? (input.extension === "obj" && !/^[-+.\d]/.test(tidyHead(input)) ? "obj" : undefined);
}

/** Undefined if neither the contents nor the name tell. Throws if the file holds no points that can be read. */
export function knownFormat(input: Input): Format | undefined {
  if (isSavedGraph(input)) throw misplacedFile(input, "it is a saved graph, not a point cloud");
  refuseForeign(input);
  const format = declaredFormat(input);
  if (format || !/^la[sz]$/.test(input.extension)) return format;
  if (/^[\t-\r -~]{8}/.test(headText(input))) return undefined;
  throw badFile(input, 'it does not start with "LASF" and a header, as LAS and LAZ files do');
}

export function findFormat(input: Input, hasStride: boolean): Format {
  const format = knownFormat(input);
  if (format) return format;
  const text = headText(input);
  if (hasStride && /[^\t-\r -~]/.test(text)) return "kitti";
  if (!text.includes("\0")) return "csv";
  throw badFile(
    input,
    'it is not PLY, PCD, LAS, NPY or text; if it is raw rows of four float32, set format: "kitti", and for other rows, stride',
    give("format", "kitti"),
    give("stride"),
  );
}

const GEOMETRY: Partial<Record<Format, string>> = {
  las: "LAS or LAZ, a point cloud",
  pcd: "PCD, a point cloud",
  ply: "PLY, a mesh or a point cloud",
  obj: "Wavefront OBJ, a mesh",
  off: "OFF, a mesh",
};

/** Rows such as "v 1 2 3" may be edges that have a type. */
function mayBeEdges(lines: string[]): boolean {
  const numVertices = lines.filter((line) => line.startsWith("v ")).length;
  return numVertices < 3 || lines.every((line) => /^v[ \d]*$/.test(line));
}

/** For the readers of graphs and tables, to which a cloud or a mesh would be nonsense. */
export function refuseGeometry(input: Input): void {
  const format = formatByContents(input);
  const isTable = format === "obj" && input.extension !== "obj" && mayBeEdges(objLines(input) ?? []);
  const what = format && !isTable && GEOMETRY[format];
  if (!what) return;
  const reader = format === "las" || format === "pcd" ? "readPoints" : "readPoints or readMesh";
  throw misplacedFile(input, `it is ${what}, not a graph; read it with ${reader}`);
}

/** Text is a cloud if its header names the axes, or if it has fractions where an edge list has its two ids. */
function textLooksLikePoints(input: Input): boolean {
  const opening = { name: input.name, text: headText(input), isWhole: input.head.length < 2 ** 16 };
  const rows = sampleLines(opening, findDialect(opening, { delimiter: undefined }, 2)).lines;
  const top = rows.slice(0, 30).map(({ cells }) => cells);
  const names = (cells: string[], pattern: RegExp): boolean => cells.some((cell) => pattern.test(cell));
  if (top.some((cells) => names(cells, /^(source|src|from)/i) && names(cells, /^(target|dst|to)/i))) return false;
  if (top.some((cells) => [0, 1, 2].every((axis) => cells.some((cell) => axisOf(cell) === axis)))) return true;
  const isFraction = (cell: string): boolean =>
    isNumber(cell) && /[.,]\d*[1-9]/.test(cell) && !Number.isInteger(Number(cell));
  return rows.some(({ cells, isMarked }) => !isMarked && cells.length > 2 && cells.slice(0, 2).every(isFraction));
}

export function looksLikePoints(input: Input): boolean {
  if (isSavedGraph(input)) return false;
  try {
    const format = declaredFormat(input);
    if (format !== "npy") return format !== undefined || textLooksLikePoints(input);
    const { shape, type } = readNpyHeader(input);
    return type[0] === "f" && shape.length > 1 && !(shape.length === 2 && shape[0] === 2);
  } catch (error) {
    // Whichever reader gets the file will say what is wrong with it.
    if (error instanceof HopkitError) return false;
    throw error;
  }
}
