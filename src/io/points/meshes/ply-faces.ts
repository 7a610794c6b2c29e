// The lists of a PLY file that make its faces.
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";
import type { Element, Property } from "../ply-header.js";
import { missingVertex, type Polygons } from "./polygons.js";

/** Takes the items of one list in each row of an element. */
export interface ListSink {
  list: Property;
  add(item: number): void;
  endRow(): void;
}

/** Undefined for an element that holds no faces. */
export function faceSink(
  input: Input,
  element: Element,
  numVertices: number,
  polygons: Polygons,
): ListSink | undefined {
  const kind = element.name.toLowerCase();
  if (kind !== "face" && kind !== "tristrips") return undefined;
  const lists = element.properties.filter(({ lengthBytes }) => lengthBytes);
  const list =
    lists.find(({ name }) => /^vertex_ind(ex|ices)$/i.test(name)) ?? (lists.length === 1 ? lists[0] : undefined);
  if (!list) throw badFile(input, 'its faces have no list named "vertex_indices"');
  const addCorner = (row: number): void => {
    if (!Number.isInteger(row) || row < 0 || row >= numVertices)
      throw badFile(input, `face ${polygons.ends.length} ${missingVertex(row, numVertices)}, counted from 0`);
    polygons.corners.push(row);
  };
  if (kind === "face") return { list, add: addCorner, endRow: () => polygons.endFace() };

  // In a strip, each vertex makes a triangle with the two before it, and -1 starts a new strip.
  let [first, second, length] = [0, 0, 0];
  const endRow = (): void => {
    length = 0;
  };
  const add = (row: number): void => {
    length = row === -1 ? 0 : length + 1;
    if (length >= 3) {
      for (const corner of length % 2 ? [first, second, row] : [second, first, row]) addCorner(corner);
      polygons.endFace();
    }
    [first, second] = [second, row];
  };
  return { list, add, endRow };
}
