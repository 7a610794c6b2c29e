import { Dates } from "../../graph/dates.js";
import { type Column, inMemory, type NewColumn } from "./column.js";

/** The numbers that a reader has taken from a file so far, by name. */
export class AttributeColumns {
  readonly attributes: Map<string, Column<Float64Array>> = new Map();
  /** The attributes in which a date has been read. */
  readonly dates = new Set<string>();

  constructor(private readonly newColumn: NewColumn = inMemory) {}

  addAttribute(name: string): Column<Float64Array> {
    const column = this.newColumn(Float64Array);
    this.attributes.set(name, column);
    return column;
  }

  dropAttribute(name: string): void {
    this.attributes.get(name)?.release();
    this.attributes.delete(name);
    this.dates.delete(name);
  }

  /** Values of an attribute, in the form that the builders take. */
  marked(name: string, values: Float64Array): Float64Array | Dates {
    return this.dates.has(name) ? new Dates(values) : values;
  }

  /** The builders' `attributes` argument. Its arrays are views, valid until `release`. */
  toInput(): Record<string, Float64Array | Dates> {
    return Object.fromEntries(Array.from(this.attributes, ([name, { values }]) => [name, this.marked(name, values)]));
  }

  release(): void {
    for (const column of this.attributes.values()) column.release();
  }
}
