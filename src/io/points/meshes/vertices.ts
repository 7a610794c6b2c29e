// The vertices of OBJ and OFF files, whose number and width show only as they are read.

import { show } from "../../../errors.js";
import { Column as Growing } from "../../graph/column.js";
import { type Column, checkColumnCount, isByte } from "../columns.js";
import { parseNumber } from "../decimals.js";
import type { Lines } from "../lines.js";

export const COLOUR = ["red", "green", "blue", "alpha"];
export const NORMAL = ["nx", "ny", "nz"];

/** Rows of numbers, kept as columns. What a short row lacks is NaN. */
export class Vertices {
  count = 0;
  readonly #columns: Growing<Float64Array>[] = [];

  constructor(private readonly lines: Lines) {}

  get width(): number {
    return this.#columns.length;
  }

  add(words: string[]): void {
    checkColumnCount(this.lines.input, words.length);
    while (this.width < words.length) {
      const column = new Growing(Float64Array);
      while (column.length < this.count) column.push(Number.NaN);
      this.#columns.push(column);
    }
    for (let i = 0; i < this.width; i++) {
      const word = words[i] ?? "NaN";
      // Exporters that follow the system's locale write decimal commas.
      const value = parseNumber(word) ?? parseNumber(word.replace(/(?<=\d),(?=\d)/, "."));
      if (value === undefined) throw this.lines.fault(`has ${show(word)} where a number should be`);
      this.#columns[i].push(value);
    }
    this.count++;
  }

  /** Colours are written either from 0 to 255 or from 0 to 1. The first kind become bytes. */
  toColumns(names: string[]): Column[] {
    const arrays = names.map((_, i) => this.#columns[i]?.values.slice() ?? new Float64Array(0));
    const colours = arrays.filter((_, i) => COLOUR.includes(names[i]));
    const areBytes =
      colours.every((values) => values.every(isByte)) && colours.some((values) => values.some((value) => value > 1));
    return arrays.map((values, i) =>
      areBytes && colours.includes(values)
        ? { name: names[i], values: new Uint8Array(values) }
        : { name: names[i], values, isDecimal: true },
    );
  }
}
