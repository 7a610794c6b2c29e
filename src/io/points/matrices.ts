// Clouds that are one matrix of numbers, without names for its columns.
import { give } from "../../errors.js";
import { badFile } from "../errors.js";
import { readNpy } from "../npy.js";
import type { Input } from "../source.js";
import { type Column, checkColumnCount, splitRows, unnamed } from "./columns.js";

export async function readNpyPoints(input: Input, dim: number): Promise<Column[]> {
  const { shape, data } = await readNpy(input);
  const described = `shape (${shape.join(", ")})`;
  const width = shape.length === 1 && dim === 1 ? 1 : shape.length > 1 && shape[shape.length - 1];
  if (!width) throw badFile(input, `it has the ${described}, but a cloud has the shape (points, columns)`);
  // So few points with so many attributes are far more likely a cloud with one row per axis.
  if (width > dim && width > 16 && shape[shape.length - 2] <= 6 && data.length > 0) {
    throw badFile(
      input,
      `it has the ${described}, which looks like one row per axis; save it transposed, or set dim: ${width} if each row is a point`,
      give("dim", width),
    );
  }
  input.note(`NPY of ${described}${shape.length > 2 ? ", with all axes but the last joined into rows" : ""}`);
  checkColumnCount(input, width);
  return splitRows(data, width, input.name).map((values, column) => ({ name: unnamed(column), values }));
}
