// What every reader gives, a list of columns, and how they become a cloud.
import { type FloatArray, newArray, newArrayLike, type TypedArray } from "../../check/arrays.js";
import { give, HopkitError, plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { fitsFloat32 } from "./decimals.js";
import type { LasSettings } from "./las/settings.js";

export interface PointCloud {
  /** One row of `dim` coordinates for each row of the file. */
  points: FloatArray;
  dim: number;
  /** The other columns, each with one value per point. */
  attributes: Record<string, TypedArray>;
  /** Of a LAS or LAZ file: its scale, offset and coordinate system, for `writePoints`. */
  las?: LasSettings;
}

export interface Column {
  name: string;
  values: TypedArray;
  /** Parsed from text into float64, and to be narrowed to float32 if no digit is lost. */
  isDecimal?: boolean;
}

export const AXES = ["x", "y", "z"];
export const MOST_COLUMNS = 2 ** 16;

export function checkColumnCount(input: Input, count: number): void {
  if (count <= MOST_COLUMNS) return;
  throw new HopkitError("TOO_LARGE", `${input.name} has ${count} columns, but the limit is ${MOST_COLUMNS}`);
}

/** The axis that a name such as "X", "x (m)", "Easting" or ParaView's "Points:0" stands for, or -1. */
export function axisOf(name: string): number {
  const surveyed = [/^easting\b/i, /^northing\b/i, /^elevation\b/i].findIndex((pattern) => pattern.test(name));
  if (surveyed >= 0) return surveyed;
  const numbered = /^(?:points|coordinates)[:_]([012])$/i.exec(name.trim());
  if (numbered) return Number(numbered[1]);
  const letter = /^(?:\/\/|#)?\s*(?:(?:points?|pos|position|coord)[._ ]?)?([xyz])(?:\s*[([].*|_[cm]?m)?$/i.exec(
    name.trim(),
  )?.[1];
  return AXES.indexOf(letter?.toLowerCase() ?? "");
}

const GEOGRAPHIC = [
  /^(lon|long|lng|longitude)(\b|_)/i,
  /^(lat|latitude)(\b|_)/i,
  /^(z|h|height|alt|altitude|elev|elevation)(\b|_)/i,
];

/** The places of x, y and any z, or else of longitude, latitude and height. Empty if neither kind is there. */
export function findAxes(names: readonly string[]): number[] {
  const named = AXES.map((letter, axis) =>
    names.includes(letter) ? names.indexOf(letter) : names.findIndex((name) => axisOf(name) === axis),
  );
  if (named[0] >= 0 && named[1] >= 0) return named.filter((place) => place >= 0);
  const geographic = GEOGRAPHIC.map((pattern) => names.findIndex((name) => pattern.test(name)));
  return geographic.includes(-1) ? [] : geographic;
}

/** Gives a function that returns each name as it is the first time, and with a number after that. */
export function uniqueNamer(): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    let unique = name;
    while (uses.has(unique)) {
      const count = (uses.get(name) ?? 0) + 1;
      uses.set(name, count);
      unique = `${name}_${count}`;
    }
    uses.set(unique, 1);
    return unique;
  };
}

export const unnamed = (column: number): string => `column${column + 1}`;

export const isByte = (value: number): boolean => value === (value & 255);

export function splitRows<Values extends TypedArray>(matrix: Values, width: number, what: string): Values[] {
  return Array.from({ length: width }, (_, column) => {
    const values = newArrayLike(matrix, matrix.length / width, what);
    for (let row = 0; row < values.length; row++) values[row] = matrix[row * width + column];
    return values as Values;
  });
}

export const namesOf = (columns: { name: string }[]): string[] => columns.map(({ name }) => name);

export function listNames(names: readonly string[]): string {
  return names.slice(0, 12).map(show).join(", ") + (names.length > 12 ? ` and ${names.length - 12} more` : "");
}

/** The columns x, y and z wherever they are, followed by the others. Ids come last. */
function pickCoordinates(input: Input, columns: Column[], dim: number): Column[] {
  const axes = findAxes(namesOf(columns)).map((place) => columns[place]);
  if (columns.length < dim || (axes.length === 2 && dim === 3)) {
    const found = axes.length === 2 ? 2 : columns.length;
    const what = columns.length < dim ? `only ${plural(columns.length, "column")}` : "x and y but no z";
    throw badFile(
      input,
      `it has ${what}, and dim is ${dim}; if its points have ${plural(found, "coordinate")}, set dim: ${found}`,
      give("dim", found),
    );
  }
  const others = columns.filter((column) => !axes.includes(column));
  const isId = ({ name }: Column): boolean => /^((point|pt)[ _]?)?(id|index|no\.?|number)$|^point$/i.test(name);
  return [...axes, ...others.filter((column) => !isId(column)), ...others.filter(isId)].slice(0, dim);
}

/** For formats that name their coordinates. Without them, a file more often holds normals or descriptors than points. */
export function warnOfUnnamedAxes(input: Input, names: readonly string[]): void {
  if (findAxes(names).length > 0) return;
  const doubt = `it has no x and y among ${listNames(names)}, so the first are taken as coordinates`;
  input.warn(`${doubt}; if they are, give dim`, give("dim"));
}

function needsFloat64(input: Input, { name, values, isDecimal }: Column): boolean {
  if (values instanceof Float64Array) return !isDecimal || !fitsFloat32(values);
  if (values instanceof Float32Array) return false;
  let isNeeded = false;
  for (const value of values) {
    if (value > 2 ** 53 || value < -(2 ** 53)) {
      throw badFile(input, `${show(name)} holds ${value}, but an integer beyond 2^53 cannot be an exact coordinate`);
    }
    isNeeded ||= Math.fround(Number(value)) !== Number(value);
  }
  return isNeeded;
}

function narrowed(input: Input, column: Column): TypedArray {
  if (!column.isDecimal || needsFloat64(input, column)) return column.values;
  const singles = newArray(Float32Array, column.values.length, input.name);
  singles.set(column.values as Float64Array);
  return singles;
}

export function toCloud(input: Input, columns: Column[], dim: number): PointCloud {
  const coordinates = pickCoordinates(input, columns, dim);
  const rows = coordinates[0].values.length;
  const isDouble = coordinates.filter((column) => needsFloat64(input, column)).length > 0;
  const points = newArray<FloatArray>(isDouble ? Float64Array : Float32Array, rows * dim, input.name);
  coordinates.forEach(({ values }, axis) => {
    for (let row = 0; row < rows; row++) points[row * dim + axis] = Number(values[row]);
  });
  input.note(`the coordinates are ${listNames(namesOf(coordinates))}, as ${isDouble ? "float64" : "float32"}`);
  const taken = new Set(coordinates);
  const unique = uniqueNamer();
  const others = columns.filter((column) => !taken.has(column));
  return {
    points,
    dim,
    attributes: Object.fromEntries(others.map((column) => [unique(column.name), narrowed(input, column)])),
  };
}
