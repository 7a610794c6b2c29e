// Geomview's Object File Format: a keyword, the counts of vertices, faces and edges, and a line for each vertex and face.
import { plural, show } from "../../../errors.js";
import { HopkitError } from "../../../index.js";
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";
import { AXES, unnamed } from "../columns.js";
import { type MeshParts, missingVertex, Polygons } from "./polygons.js";
import { COLOUR, MeshText, NORMAL, Vertices } from "./text.js";

/** Its letters say what a vertex has: texture coordinates, a colour, a normal. ModelNet glues the first count to it. */
const KEYWORD = /^((?:ST|C|N)*)(4?n?)OFF(\d*)$/;
const MOST_COLOUR_WORDS = 4;

class OffReader {
  readonly #text: MeshText;
  readonly #vertices: Vertices;
  readonly #polygons: Polygons;
  #letters: string | undefined;
  /** Of vertices, faces and edges. */
  readonly #counts: number[] = [];

  constructor(private readonly input: Input) {
    this.#text = new MeshText(input);
    this.#vertices = new Vertices(this.#text);
    this.#polygons = new Polygons(input.name);
  }

  async read(): Promise<MeshParts> {
    const [counts, vertices, { ends }] = [this.#counts, this.#vertices, this.#polygons];
    await this.#text.forEachLine((words) => {
      if (counts.length < 2) this.#takeHeader(words);
      else if (vertices.count < counts[0]) this.#takeVertex(words);
      else if (ends.length < counts[1]) this.#takeFace(words);
      // The count of edges means nothing, but a few programs do list them.
      else if (words.length !== 2 || !(counts[2]-- > 0))
        throw this.#text.fault(
          `lies beyond the ${counts[0]} vertices and ${plural(counts[1], "face")} that the header claims`,
        );
    });
    if (counts.length < 2) throw badFile(this.input, "it is cut short: it has no counts of vertices and faces");
    const [what, claimed, found] =
      vertices.count < counts[0] ? ["vertices", counts[0], vertices.count] : ["faces", counts[1], ends.length];
    if (found < claimed)
      throw badFile(this.input, `it is cut short: its header claims ${claimed} ${what}, but it ends after ${found}`);
    this.input.note(`OFF, with ${plural(ends.length, "face")}`);
    return { columns: vertices.toColumns(this.#names()), polygons: this.#polygons };
  }

  #count(word: string, what: string): number {
    if (/^\+?\d{1,15}$/.test(word)) return Number(word);
    throw this.#text.fault(`has ${show(word)} as ${what}, which must be a whole number`);
  }

  /** The keyword may be left out, and the counts may be on its line. */
  #takeHeader(words: string[]): void {
    const keyword = this.#letters === undefined && KEYWORD.exec(words[0] === "off" ? "OFF" : words[0]);
    const [, letters = "", dimensions = "", glued = ""] = keyword || [];
    this.#letters ??= letters;
    if (dimensions || words[1] === "BINARY") {
      const kind = dimensions ? "of other than three coordinates" : "in binary";
      throw new HopkitError("UNSUPPORTED", `${this.input.name} is OFF ${kind}, which is not read; convert it to PLY`);
    }
    for (const word of keyword ? [glued, ...words.slice(1)].filter(Boolean) : words)
      this.#counts.push(this.#count(word, "one of OFF's counts"));
    if (this.#counts.length > 3) throw this.#text.fault("has more than OFF's counts of vertices, faces and edges");
  }

  #takeVertex(words: string[]): void {
    const { width, count } = this.#vertices;
    if (width > 0 ? words.length !== width : words.length < 3) {
      const place = `vertex ${count + 1} of the ${this.#counts[0]} that the header claims`;
      throw this.#text.fault(
        `has ${plural(words.length, "value")} for ${place}, but ${width ? `those before have ${width}` : "one takes 3"}`,
      );
    }
    this.#vertices.add(words);
  }

  #takeFace(words: string[]): void {
    const size = this.#count(words[0], "the size of a face");
    if (size === 0 || words.length <= size || words.length > 1 + size + MOST_COLOUR_WORDS)
      throw this.#text.fault(
        `claims a face of ${plural(size, "corner")}, but has ${plural(words.length - 1, "more value")}`,
      );
    for (let i = 1; i <= size; i++) {
      const row = this.#count(words[i], "a corner");
      if (row >= this.#counts[0]) throw this.#text.fault(`${missingVertex(row, this.#counts[0])}, counted from 0`);
      this.#polygons.corners.push(row);
    }
    this.#polygons.endFace();
  }

  #names(): string[] {
    const width = Math.max(this.#vertices.width, 3);
    const given = (letter: string, names: string[]): string[] => (this.#letters?.includes(letter) ? names : []);
    const [normal, texture] = [given("N", NORMAL), given("ST", ["s", "t"])];
    const numColours = width - 3 - normal.length - texture.length;
    const names = [...AXES, ...normal, ...given("C", numColours === 3 ? COLOUR.slice(0, 3) : COLOUR), ...texture];
    return names.length === width ? names : Array.from({ length: width }, (_, i) => AXES[i] ?? unnamed(i));
  }
}

export const readOff = (input: Input): Promise<MeshParts> => new OffReader(input).read();
