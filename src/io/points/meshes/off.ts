// Geomview's Object File Format: a keyword, the counts of vertices, faces and edges, and a line for each vertex and face.
import { HopkitError, plural } from "../../../errors.js";
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";
import { AXES, type Column, unnamed } from "../columns.js";
import { Lines } from "../lines.js";
import { missingVertex, type Polygons } from "./polygons.js";
import { COLOUR, NORMAL, Vertices } from "./vertices.js";

/** Its letters say what a vertex has: texture coordinates, a colour, a normal. ModelNet glues the first count to it. */
const KEYWORD = /^((?:ST|C|N)*)(4?n?)OFF(\d*)$/;
const MOST_COLOUR_WORDS = 4;

/** The keyword may be left out, and the counts may be on its line. */
function readHeader(lines: Lines): { letters: string; counts: number[] } {
  const first = lines.next() ?? [];
  const keyword = KEYWORD.exec(first[0] === "off" ? "OFF" : first[0]);
  const [, letters = "", dimensions = "", glued = ""] = keyword ?? [];
  if (dimensions || first[1] === "BINARY") {
    const kind = dimensions ? "of other than three coordinates" : "in binary";
    throw new HopkitError("UNSUPPORTED", `${lines.input.name} is OFF ${kind}, which is not read; convert it to PLY`);
  }
  const words = keyword ? [glued, ...first.slice(1)].filter(Boolean) : first;
  while (words.length < 2) for (const word of lines.nextInHeader("counts of vertices and faces")) words.push(word);
  const counts = words.map((word) => lines.count(word, "one of OFF's counts"));
  if (counts.length > 3) throw lines.fault("has more than OFF's counts of vertices, faces and edges");
  return { letters, counts };
}

function namesOf(letters: string, width: number): string[] {
  const given = (letter: string, names: string[]): string[] => (letters.includes(letter) ? names : []);
  const [normal, texture] = [given("N", NORMAL), given("ST", ["s", "t"])];
  const numColours = width - 3 - normal.length - texture.length;
  const names = [...AXES, ...normal, ...given("C", numColours === 3 ? COLOUR.slice(0, 3) : COLOUR), ...texture];
  return names.length === width ? names : Array.from({ length: width }, (_, i) => AXES[i] ?? unnamed(i));
}

export async function readOff(input: Input, polygons: Polygons): Promise<Column[]> {
  const lines = await Lines.ofText(input);
  const { letters, counts } = readHeader(lines);
  const [numVertices, numFaces, numEdges = 0] = counts;
  const vertices = new Vertices(lines);
  await lines.forEach(numVertices, (words) => {
    const { width, count } = vertices;
    if (width > 0 ? words.length === width : words.length >= 3) return vertices.add(words);
    const place = `vertex ${count + 1} of the ${numVertices} that the header claims`;
    throw lines.fault(
      `has ${plural(words.length, "value")} for ${place}, but ${width ? `those before have ${width}` : "one takes 3"}`,
    );
  });
  await lines.forEach(numFaces, (words) => {
    const size = lines.count(words[0], "the size of a face");
    if (size === 0 || words.length <= size || words.length > 1 + size + MOST_COLOUR_WORDS)
      throw lines.fault(
        `claims a face of ${plural(size, "corner")}, but has ${plural(words.length - 1, "more value")}`,
      );
    const rows = words.slice(1, size + 1).map((word) => lines.count(word, "a corner"));
    for (const row of rows)
      if (row >= numVertices) throw lines.fault(`${missingVertex(row, numVertices)}, counted from 0`);
    polygons.add(rows);
  });
  const [what, claimed, found] =
    vertices.count < numVertices
      ? ["vertices", numVertices, vertices.count]
      : ["faces", numFaces, polygons.ends.length];
  if (found < claimed)
    throw badFile(input, `it is cut short: its header claims ${claimed} ${what}, but it ends after ${found}`);
  // The count of edges means nothing, but a few programs do list them.
  await lines.forEach(numEdges, (words) => {
    if (words.length !== 2) throw lines.fault("lies beyond the rows that the header claims");
  });
  lines.expectEnd(true);
  input.note(`OFF, with ${plural(numFaces, "face")}`);
  return vertices.toColumns(namesOf(letters, Math.max(vertices.width, 3)));
}
