// Wavefront OBJ. Vertices and faces are read, and the statements for groups, materials and curves are passed over.
import { plural, show } from "../../../errors.js";
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";
import { AXES, type Column, unnamed } from "../columns.js";
import { Lines } from "../lines.js";
import { missingVertex, type Polygons } from "./polygons.js";
import { OBJ_KEYWORD } from "./signatures.js";
import { COLOUR, NORMAL, Vertices } from "./vertices.js";

/** A vertex, and then perhaps a texture coordinate and a normal. */
const CORNER = /^([+-]?\d+)(?:\/(?:[+-]?\d+)?(?:\/([+-]?\d+)?)?)?$/;

/** A vertex may have a weight, or a colour with or without alpha. One file may mix these widths. */
const mayMix = (a: number, b: number): boolean => ["3 4", "3 6", "3 7", "6 7"].includes([a, b].sort().join(" "));

/** Numbers count from 1, and negative ones back from the latest. */
const rowOf = (word: string, { count }: Vertices): number =>
  word[0] === "-" ? count + Number(word) : Number(word) - 1;

/** Adds the lines that a backslash carries a statement over to. */
function completeStatement(lines: Lines, words: string[]): void {
  while (words.at(-1)?.endsWith("\\")) {
    const last = (words.pop() as string).slice(0, -1);
    if (last) words.push(last);
    const next = lines.peek();
    if (!next && /^[vf]$/i.test(words[0]))
      throw badFile(lines.input, "it is cut short: its last line ends in a backslash");
    // A name or a Windows path may end in a backslash too, and then a new statement follows.
    if (!next || OBJ_KEYWORD.test(next[0])) return;
    for (const word of lines.next() ?? []) words.push(word);
  }
}

export async function readObj(input: Input, polygons: Polygons): Promise<Column[]> {
  const lines = await Lines.ofText(input);
  const [vertices, normals] = [new Vertices(lines), new Vertices(lines)];
  // Whether every face gives each vertex the normal of the same number.
  let areNormalsPaired = true;
  // A face may come before its vertices, so only the end of the file shows that one is missing.
  let highest = { vertex: 0, line: 0 };
  let doubt: string | undefined;

  function readCorner(word: string): number {
    const corner = CORNER.exec(word);
    if (!corner) throw lines.fault(`has ${show(word)} as a corner, which must be like 1, 1/2, 1//3 or 1/2/3`);
    const row = rowOf(corner[1], vertices);
    if (Number(corner[1]) === 0) throw lines.fault("names the vertex 0, but OBJ counts them from 1");
    if (row < 0) throw lines.fault(`${missingVertex(corner[1], vertices.count)} before it`);
    if (row >= highest.vertex) highest = { vertex: row + 1, line: lines.number };
    areNormalsPaired &&= corner[2] === undefined || rowOf(corner[2], normals) === row;
    return row;
  }

  await lines.forEach(Number.POSITIVE_INFINITY, (words) => {
    completeStatement(lines, words);
    const first = words.shift() ?? "g";
    const [keyword, size, earlier] = [first.toLowerCase(), words.length, vertices.width];
    if (keyword === "v") {
      if (size >= 2 && (earlier === 0 || size === earlier || mayMix(size, earlier))) return vertices.add(words);
      throw lines.fault(
        `has a vertex of ${plural(size, "number")}, but ${earlier ? `those before have ${earlier}` : "one takes 3"}`,
      );
    }
    if (keyword === "f" || keyword === "fo") {
      if (size < 3) throw lines.fault(`has a face of ${plural(size, "corner")}, but one takes at least 3`);
      polygons.add(words.map(readCorner));
    } else if (keyword === "vn") normals.add(words.slice(0, 3));
    else if (keyword === "surf")
      doubt ??= `line ${lines.number} has a free-form surface, of which only the control points are read`;
    else if (OBJ_KEYWORD.test(keyword)) return;
    else if (/^[a-z_]+$/.test(keyword))
      doubt ??= `line ${lines.number} starts with ${show(first)}, which OBJ lacks; such lines are left out`;
    else throw lines.fault(`starts with ${show(first)}, so it is not OBJ; a mesh is PLY, OBJ or OFF`);
  });

  const { width, count } = vertices;
  if (highest.vertex > count) throw badFile(input, `line ${highest.line} ${missingVertex(highest.vertex, count)}`);
  if (count === 0) throw badFile(input, 'it has no lines that start with "v", as the vertices of an OBJ file do');
  if (doubt) input.warn(doubt);
  input.note(`OBJ, with ${plural(polygons.ends.length, "face")}`);
  const extras = width === 4 ? ["w"] : width === 6 || width === 7 ? COLOUR : [];
  const names = Array.from({ length: width }, (_, i) => AXES[i] ?? extras[i - 3] ?? unnamed(i));
  const keepsNormals = areNormalsPaired && normals.count === count && normals.width === 3;
  if (!keepsNormals && normals.count > 0) input.note("the normals are left out, since they do not go one to a vertex");
  return [...vertices.toColumns(names), ...(keepsNormals ? normals.toColumns(NORMAL) : [])];
}
