// Faces of any number of corners.
import { plural } from "../../../errors.js";
import { NumberList } from "../columns.js";

export class Polygons {
  /** Rows of the vertices, face after face. */
  readonly corners: NumberList<Int32Array>;
  /** Where each face's corners end. */
  readonly ends: NumberList<Int32Array>;

  constructor(file: string) {
    this.corners = new NumberList<Int32Array>(Int32Array, file);
    this.ends = new NumberList<Int32Array>(Int32Array, file);
  }

  add(rows: number[]): void {
    for (const row of rows) this.corners.push(row);
    this.ends.push(this.corners.length);
  }
}

export function missingVertex(vertex: number | string, count: number): string {
  return `names the vertex ${vertex}, but the file has ${count === 1 ? plural(count, "vertex") : `${count} vertices`}`;
}
