import { Column } from "./column.js";

/** The numbers that a reader has taken from a file so far, by name. */
export class AttributeColumns {
  readonly attributes: Map<string, Column<Float64Array>> = new Map();

  addAttribute(name: string): Column<Float64Array> {
    const column = new Column(Float64Array);
    this.attributes.set(name, column);
    return column;
  }

  dropAttribute(name: string): void {
    this.attributes.get(name)?.release();
    this.attributes.delete(name);
  }

  release(): void {
    for (const column of this.attributes.values()) column.release();
  }
}
