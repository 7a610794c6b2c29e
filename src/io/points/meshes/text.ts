// The text of OBJ and OFF files: lines of words, with comments from "#" on.
import { show } from "../../../errors.js";
import { HopkitError } from "../../../index.js";
import { decoderFor } from "../../decoding.js";
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";
import { type Column, checkColumnCount } from "../columns.js";
import { parseNumber } from "../decimals.js";
import { NumberList } from "./polygons.js";

const LONGEST_LINE = 2 ** 20;

export class MeshText {
  /** The line that is being read, from 1. */
  line = 0;

  constructor(readonly input: Input) {}

  /** Visits each line that holds anything. */
  async forEachLine(visit: (words: string[]) => void): Promise<void> {
    const take = (line: string): void => {
      this.line++;
      const comment = line.indexOf("#");
      // Windows writes NaN as 1.#QNAN.
      const text = (comment < 0 ? line : line.replace(/(?<!1\.)#.*/s, "")).trim();
      if (text !== "") visit(text.split(/\s+/));
    };
    const decoder = decoderFor(this.input);
    let rest = "";
    for await (const chunk of this.input.chunks()) {
      // A carriage return that comes last may have its line feed in the next chunk.
      const lines = (rest + decoder.decode(chunk, { stream: true })).split(/\r?\n|\r(?!$)/);
      rest = lines.pop() as string;
      for (const line of lines) take(line);
      if (rest.length > LONGEST_LINE)
        throw new HopkitError(
          "TOO_LARGE",
          `${this.input.name}: line ${this.line + 1} is longer than the limit of 1 MiB`,
        );
    }
    // DOS marks the end of a file, and some programs pad it with zeros.
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these are those marks
    take((rest + decoder.decode()).replace(/^[\0\x1a]+$/, ""));
  }

  fault(message: string, line = this.line): HopkitError {
    return badFile(this.input, `line ${line} ${message}`);
  }

  number(word: string): number {
    // Exporters that follow the system's locale write decimal commas.
    const value = parseNumber(word) ?? (/^[+-]?\d+,\d/.test(word) ? parseNumber(word.replace(",", ".")) : undefined);
    if (value === undefined) throw this.fault(`has ${show(word)} where a number should be`);
    return value;
  }
}

export const COLOUR = ["red", "green", "blue", "alpha"];
export const NORMAL = ["nx", "ny", "nz"];

/** Rows of numbers, kept as columns. What a short row lacks is NaN. */
export class Vertices {
  count = 0;
  readonly #columns: NumberList<Float64Array>[] = [];

  constructor(private readonly text: MeshText) {}

  get width(): number {
    return this.#columns.length;
  }

  /** Adds the words from `first` on. */
  add(words: string[], first = 0): void {
    const { text } = this;
    checkColumnCount(text.input, words.length - first);
    while (this.width < words.length - first) {
      const column = new NumberList<Float64Array>(Float64Array, text.input.name);
      while (column.length < this.count) column.push(Number.NaN);
      this.#columns.push(column);
    }
    for (let i = 0; i < this.width; i++)
      this.#columns[i].push(first + i < words.length ? text.number(words[first + i]) : Number.NaN);
    this.count++;
  }

  /** Colours are written either from 0 to 255 or from 0 to 1. The first kind become bytes. */
  toColumns(names: string[]): Column[] {
    const arrays = names.map((_, i) => this.#columns[i]?.values.slice() ?? new Float64Array(0));
    const colours = arrays.filter((_, i) => COLOUR.includes(names[i]));
    const areBytes =
      colours.every((values) => values.every((value) => value === (value & 255))) &&
      colours.some((values) => values.some((value) => value > 1));
    return arrays.map((values, i) =>
      areBytes && colours.includes(values)
        ? { name: names[i], values: new Uint8Array(values) }
        : { name: names[i], values, isDecimal: true },
    );
  }
}
