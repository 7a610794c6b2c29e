// XYZ, PTS and CSV, which differ only in what their unnamed columns are taken to be.

import type { Call } from "../../engine/call.js";
import { give, plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import { Column as Growing, hasAny } from "../graph/column.js";
import type { Input } from "../source.js";
import { eitherHeader, tooFewCells } from "../table/layout.js";
import { openTable, type Table, type TableOptions } from "../table/table.js";
import { isValue, presentCells } from "../table/values.js";
import {
  axisOf,
  type Column,
  checkColumnCount,
  findAxes,
  isByte,
  listNames,
  unnamed,
  warnOfUnnamedAxes,
} from "./columns.js";

type TextOptions = TableOptions & { dim: number | undefined; isPts: boolean };

const RGB = ["red", "green", "blue"];

const namesAxes = (cells: readonly string[]): boolean => findAxes(cells).length > 0;

/** A column that mixes numbers and words counts as numbers unless its name says otherwise, so that a typo is reported. */
function holdsText(table: Table, column: number): boolean {
  const { names, valueColumns } = table;
  if (valueColumns.includes(column) || axisOf(names?.[column] ?? "") >= 0) return false;
  const cells = presentCells(table.sample, column);
  const isWord = (cell: string): boolean => !isValue(cell);
  return names ? cells.some(isWord) : cells.length > 0 && cells.every(isWord);
}

/** A first row with a typo can pass for a header, and pandas' header "0,1,2" for a point. */
function checkFirstRow(input: Input, { names, sample }: Table): void {
  const first = names ?? sample[0]?.cells ?? [];
  const isCounting = first.filter(Boolean).every((cell, column) => cell === String(column));
  const isInDoubt = names
    ? !isCounting && !namesAxes(names) && 2 * names.filter((name) => name && isValue(name)).length > names.length
    : isCounting && first.length > 2 && sample[1]?.cells.every((cell) => /[.,]/.test(cell));
  if (!isInDoubt) return;
  const doubt = `its first row, ${show(first.join(" "))}, could be a header or a point`;
  throw badFile(input, ...eitherHeader(doubt, "correct it, or "));
}

async function readNumbers(table: Table, positions: number[]): Promise<Float64Array[]> {
  const lists = positions.map(() => new Growing(Float64Array));
  await table.forEachBatch((rows) => {
    for (const [i, list] of lists.entries())
      list.append(rows.numbers(positions[i], { hadAny: (test) => hasAny(list, test) }));
  });
  return lists.map(({ values }) => values.slice());
}

/** Where there are more columns than coordinates, names that tell no axes leave it open which those are. */
function doubtNames(input: Input, { names, comments, width }: Table): void {
  const words =
    names ??
    comments
      .at(-1)
      ?.cells.join(" ")
      .match(/[^\s#%/,;]+/g);
  if (words?.length !== width || words.every((word) => !word || isValue(word))) return;
  warnOfUnnamedAxes(input, words);
}

/** The usual meanings of the columns after x, y and z: PTS's intensity and colour, or XYZ's colour and alpha. */
function usualNames(extras: Float64Array[], isPts: boolean, hasFractions: boolean): string[] {
  // The normals of a flat surface are all 0 or 1 too.
  const isFlat = (three: Float64Array[]): boolean =>
    hasFractions && three.every((values) => values.every((value) => value <= 1));
  const isColour = (from: number): boolean =>
    extras.length >= from + 3 &&
    extras.slice(from, from + 3).every((values) => values.every(isByte)) &&
    !isFlat(extras.slice(from, from + 3));
  const hasAlpha = !isPts && isColour(0) && extras[3]?.every((value) => value === 255);
  if (hasAlpha) return [...RGB, "alpha"];
  if (isColour(1) && (isPts || extras.length === 4)) return ["intensity", ...RGB];
  if (isColour(0)) return RGB;
  return isPts && extras.length !== 3 ? ["intensity"] : [];
}

export async function readTextPoints(call: Call, input: Input, { isPts, ...options }: TextOptions): Promise<Column[]> {
  const { dim = 3 } = options;
  const table = await openTable(call, input, options, {
    minWidth: isPts ? 3 : Math.min(dim, 3),
    isHeader: namesAxes,
    narrowAdvice: ["if its points have fewer coordinates, set dim", give("dim")],
  });
  const { names, width } = table;
  checkColumnCount(input, width);
  if (options.header === undefined) checkFirstRow(input, table);
  const all = Array.from({ length: width }, (_, column) => column);
  const positions = all.filter((column) => !holdsText(table, column));
  if (positions.length === 0) throw badFile(input, "it has no columns of numbers");
  const arrays = await readNumbers(table, positions);

  if (options.dim === undefined && positions.length > dim) doubtNames(input, table);
  const title = table.counts ?? table.titles.at(-1);
  const claim = (isPts || !names) && /^\d+$/.exec(title?.cells.join(" ").trim() ?? "")?.[0];
  const numRows = arrays[0].length;
  if (table.counts && !claim) throw badFile(input, tooFewCells(table.counts, width));
  if (claim && Number(claim) !== numRows)
    throw badFile(input, `line ${title?.line} claims ${plural(Number(claim), "point")}, but the file has ${numRows}`);

  // pandas and R leave the name of their row numbers empty.
  const nameOf = (column: number): string => names?.[column] || (names && column === 0 ? "index" : unnamed(column));
  const words = all.filter((column) => !positions.includes(column)).map(nameOf);
  if (words.length > 0) input.note(`left out as text: ${listNames(words)}`);
  const hasFractions = table.sample.every(({ cells }) => /[.,]/.test(cells[width - 1]));
  const usual = names || dim !== 3 ? [] : usualNames(arrays.slice(3), isPts || Boolean(claim), hasFractions);
  if (usual.length > 0) input.note(`the columns after the coordinates are taken as ${usual.join(", ")}`);
  return arrays.map((values, i) => {
    const name = usual[i - 3] ?? nameOf(positions[i]);
    const isLevel = /^(r|g|b|red|green|blue|alpha)$/i.test(name) && values.every(isByte);
    return isLevel ? { name, values: new Uint8Array(values) } : { name, values, isDecimal: true };
  });
}
