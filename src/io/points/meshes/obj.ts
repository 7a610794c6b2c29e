// Wavefront OBJ. Vertices and faces are read, and the statements for groups, materials and curves are passed over.
import { plural, show } from "../../../errors.js";
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";
import { AXES, type Column, unnamed } from "../columns.js";
import { type MeshParts, missingVertex, Polygons } from "./polygons.js";
import { OBJ_KEYWORD } from "./signatures.js";
import { COLOUR, MeshText, NORMAL, Vertices } from "./text.js";

/** A vertex, and then perhaps a texture coordinate and a normal. */
const CORNER = /^([+-]?\d+)(?:\/(?:[+-]?\d+)?(?:\/([+-]?\d+)?)?)?$/;
/** A vertex may have a weight, or a colour with or without alpha. One file may mix these. */
const USUAL_WIDTHS = [3, 4, 6, 7];

class ObjReader {
  readonly #text: MeshText;
  readonly #vertices: Vertices;
  readonly #normals: Vertices;
  readonly #polygons: Polygons;
  /** Whether every face gives each vertex the normal of the same number. */
  #areNormalsPaired = true;
  /** A face may come before its vertices, so only the end of the file shows that one is missing. */
  #highest = { vertex: 0, line: 0 };
  /** A statement whose line ended in a backslash. */
  #continued: string[] | undefined;
  #hasWarned = false;

  constructor(private readonly input: Input) {
    this.#text = new MeshText(input);
    this.#vertices = new Vertices(this.#text);
    this.#normals = new Vertices(this.#text);
    this.#polygons = new Polygons(input.name);
  }

  async read(): Promise<MeshParts> {
    await this.#text.forEachLine((words) => this.#takeLine(words));
    if (this.#continued && /^[vf]$/i.test(this.#continued[0]))
      throw badFile(this.input, "it is cut short: its last line ends in a backslash");
    const { count } = this.#vertices;
    if (this.#highest.vertex > count)
      throw this.#text.fault(missingVertex(this.#highest.vertex, count), this.#highest.line);
    if (count === 0)
      throw badFile(this.input, 'it has no lines that start with "v", as the vertices of an OBJ file do');
    this.input.note(`OBJ, with ${plural(this.#polygons.ends.length, "face")}`);
    return { columns: this.#columns(), polygons: this.#polygons };
  }

  #takeLine(words: string[]): void {
    // A name or a Windows path may end in a backslash too, and then a new statement follows.
    const before = this.#continued && OBJ_KEYWORD.test(words[0]) ? undefined : this.#continued;
    if (this.#continued && !before) this.#takeStatement(this.#continued);
    this.#continued = undefined;
    const last = words[words.length - 1];
    const goesOn = last.endsWith("\\");
    if (goesOn) words.splice(-1, 1, ...(last.length > 1 ? [last.slice(0, -1)] : []));
    if (before) for (const word of words) before.push(word);
    const statement = before ?? words;
    if (!goesOn) this.#takeStatement(statement);
    else if (statement.length > 0) this.#continued = statement;
  }

  #takeStatement(words: string[]): void {
    const keyword = words[0].toLowerCase();
    if (keyword === "v") this.#takeVertex(words);
    else if (keyword === "f" || keyword === "fo") this.#takeFace(words);
    else if (keyword === "vn") this.#normals.add(words.slice(1, 4));
    else if (keyword === "surf") this.#warn("has a free-form surface, of which only the control points are read");
    else if (OBJ_KEYWORD.test(keyword)) return;
    else if (/^[a-z_]+$/.test(keyword))
      this.#warn(`starts with ${show(words[0])}, which OBJ lacks; such lines are left out`);
    else throw this.#text.fault(`starts with ${show(words[0])}, so it is not OBJ; a mesh is PLY, OBJ or OFF`);
  }

  #warn(message: string): void {
    if (!this.#hasWarned) this.input.warn(`line ${this.#text.line} ${message}`);
    this.#hasWarned = true;
  }

  #takeVertex(words: string[]): void {
    const [width, earlier] = [words.length - 1, this.#vertices.width];
    const mayDiffer = (): boolean =>
      USUAL_WIDTHS.includes(width) &&
      USUAL_WIDTHS.includes(earlier) &&
      (width === 3 || earlier === 3 || width + earlier === 13);
    if (width < 2 || (earlier > 0 && width !== earlier && !mayDiffer()))
      throw this.#text.fault(
        `has a vertex of ${plural(width, "number")}, but ${earlier ? `those before have ${earlier}` : "one takes 3"}`,
      );
    this.#vertices.add(words, 1);
  }

  #takeFace(words: string[]): void {
    const text = this.#text;
    if (words.length < 4)
      throw text.fault(`has a face of ${plural(words.length - 1, "corner")}, but one takes at least 3`);
    // Numbers count from 1, and negative ones back from the latest.
    const rowOf = (word: string, { count }: Vertices): number =>
      word[0] === "-" ? count + Number(word) : Number(word) - 1;
    for (let i = 1; i < words.length; i++) {
      const corner = CORNER.exec(words[i]);
      if (!corner) throw text.fault(`has ${show(words[i])} as a corner, which must be like 1, 1/2, 1//3 or 1/2/3`);
      const row = rowOf(corner[1], this.#vertices);
      if (Number(corner[1]) === 0) throw text.fault("names the vertex 0, but OBJ counts them from 1");
      if (row < 0) throw text.fault(`${missingVertex(corner[1], this.#vertices.count)} before it`);
      if (row >= this.#highest.vertex) this.#highest = { vertex: row + 1, line: text.line };
      this.#areNormalsPaired &&= corner[2] === undefined || rowOf(corner[2], this.#normals) === row;
      this.#polygons.corners.push(row);
    }
    this.#polygons.endFace();
  }

  #columns(): Column[] {
    const { width, count } = this.#vertices;
    const extras = width === 4 ? ["w"] : width === 6 || width === 7 ? COLOUR : [];
    const names = Array.from({ length: width }, (_, i) => AXES[i] ?? extras[i - 3] ?? unnamed(i));
    const keepsNormals = this.#areNormalsPaired && this.#normals.count === count && this.#normals.width === 3;
    if (!keepsNormals && this.#normals.count > 0)
      this.input.note("the normals are left out, since they do not go one to a vertex");
    return [...this.#vertices.toColumns(names), ...(keepsNormals ? this.#normals.toColumns(NORMAL) : [])];
  }
}

export const readObj = (input: Input): Promise<MeshParts> => new ObjReader(input).read();
