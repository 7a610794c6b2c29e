// What every mesh reader gives: columns of vertices, and faces of any number of corners.
import { type ArrayType, newArray } from "../../../check/arrays.js";
import { plural } from "../../../errors.js";
import type { Column } from "../columns.js";

/** A list whose length is not known ahead, or is only claimed. */
export class NumberList<Values extends Int32Array | Float64Array> {
  length = 0;
  #values: Values;

  constructor(
    private readonly Type: ArrayType<Values>,
    private readonly file: string,
  ) {
    this.#values = new Type(16);
  }

  push(value: number): void {
    if (this.length === this.#values.length) {
      const longer = newArray(this.Type, Math.ceil(1.5 * this.length), this.file);
      longer.set(this.#values);
      this.#values = longer;
    }
    this.#values[this.length++] = value;
  }

  get values(): Values {
    return this.#values.subarray(0, this.length) as Values;
  }
}

export class Polygons {
  /** Rows of the vertices, face after face. */
  readonly corners: NumberList<Int32Array>;
  /** Where each face's corners end. */
  readonly ends: NumberList<Int32Array>;

  constructor(file: string) {
    this.corners = new NumberList<Int32Array>(Int32Array, file);
    this.ends = new NumberList<Int32Array>(Int32Array, file);
  }

  endFace(): void {
    this.ends.push(this.corners.length);
  }
}

export interface MeshParts {
  columns: Column[];
  polygons: Polygons;
}

export function missingVertex(vertex: number | string, count: number): string {
  return `names the vertex ${vertex}, but the file has ${count === 1 ? plural(count, "vertex") : `${count} vertices`}`;
}
