// The lists of a PLY file that make its faces.
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";
import type { Element, Property } from "../ply-header.js";
import { missingVertex, type Polygons } from "./polygons.js";

/** Takes one list from each row of an element. */
export interface ListSink {
  list: Property;
  add(items: number[]): void;
}

/** Undefined for an element that holds no faces. */
export function faceSink(input: Input, element: Element, numVertices: number, faces: Polygons): ListSink | undefined {
  const kind = element.name.toLowerCase();
  if (kind !== "face" && kind !== "tristrips") return undefined;
  const lists = element.properties.filter(({ Length }) => Length);
  const list =
    lists.find(({ name }) => /^vertex_ind(ex|ices)$/i.test(name)) ?? (lists.length === 1 ? lists[0] : undefined);
  if (!list) throw badFile(input, 'its faces have no list named "vertex_indices"');
  const addFace = (rows: number[]): void => {
    for (const row of rows)
      if (!Number.isInteger(row) || row < 0 || row >= numVertices)
        throw badFile(input, `face ${faces.ends.length} ${missingVertex(row, numVertices)}, counted from 0`);
    faces.add(rows);
  };
  // In a strip, each vertex makes a triangle with the two before it, and -1 starts a new strip.
  const addStrips = (rows: number[]): void => {
    for (let at = 0, length = 0; at < rows.length; at++) {
      length = rows[at] === -1 ? 0 : length + 1;
      if (length >= 3) addFace([rows[at - 1 - (length % 2)], rows[at - 2 + (length % 2)], rows[at]]);
    }
  };
  return { list, add: kind === "face" ? addFace : addStrips };
}
