// The Stanford polygon format. All elements are walked, kept or not, so that a cut file is noticed.
import { newArray } from "../../check/arrays.js";
import { plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { type Column, checkColumnCount } from "./columns.js";
import { Lines, readTextRows } from "./lines.js";
import { faceSink, type ListSink } from "./meshes/ply-faces.js";
import { type MeshParts, Polygons } from "./meshes/polygons.js";
import { type Element, type Property, readHeader } from "./ply-header.js";
import { readRecords, rowBytes, valueReader } from "./records.js";

const scalarsOf = ({ properties }: Element): Property[] => properties.filter(({ lengthBytes }) => !lengthBytes);

function readText(lines: Lines, element: Element, isKept: boolean, sink?: ListSink): Column[] {
  const { count, properties } = element;
  const scalars = scalarsOf(element);
  const what = show(element.name);
  const isShort = (words: string[]): boolean =>
    words.length < properties.reduce((at, { lengthBytes }) => at + 1 + (lengthBytes ? Number(words[at]) || 0 : 0), 0);
  const wordsOf = (row: number): string[] => {
    const first = lines.nextRow(row, count, what);
    const words = isShort(first) ? lines.continueRow(first, isShort) : first;
    if (isKept && scalars.length === properties.length) return words;
    const kept: string[] = [];
    let at = 0;
    for (const property of properties) {
      const start = at++;
      if (property.lengthBytes) at += lines.count(words[start], "the length of a list");
      else kept.push(words[start]);
      if (property !== sink?.list || at > words.length) continue;
      for (let i = start + 1; i < at; i++) sink.add(Number(words[i]));
      sink.endRow();
    }
    // Exporters add undeclared colours to faces, which is harmless here.
    if (at === words.length || (at < words.length && !isKept)) return kept;
    throw lines.fault(`has ${plural(words.length, "value")}, but this row of ${what} needs ${at}`);
  };
  if (isKept) return readTextRows(lines, scalars, count, wordsOf);
  for (let row = 0; row < count; row++) wordsOf(row);
  return [];
}

/** Steps over rows that hold lists, and packs their other values into `packed` if it is given. */
function walkLists(
  lines: Lines,
  { name, count, properties }: Element,
  isBigEndian: boolean,
  { packed, sink }: { packed?: Uint8Array; sink?: ListSink | undefined },
): void {
  const { bytes } = lines;
  const itemAt = sink && valueReader(bytes, sink.list.Type, isBigEndian);
  let { at } = lines;
  for (let row = 0, filled = 0; row < count; row++) {
    for (const property of properties) {
      const { Type, lengthBytes } = property;
      if (lengthBytes) {
        const flip = isBigEndian ? 0 : lengthBytes - 1;
        let length = 0;
        for (let byte = 0; byte < lengthBytes; byte++) length = length * 256 + (bytes[at + (byte ^ flip)] ?? 0);
        const size = Type.BYTES_PER_ELEMENT;
        at += lengthBytes + length * size;
        if (!itemAt || property !== sink.list || at > bytes.length) continue;
        for (let item = at - length * size; item < at; item += size) sink.add(itemAt(item));
        sink.endRow();
      } else {
        for (let byte = 0; packed && byte < Type.BYTES_PER_ELEMENT; byte++) packed[filled++] = bytes[at + byte];
        at += Type.BYTES_PER_ELEMENT;
      }
    }
    if (at > bytes.length) {
      throw badFile(
        lines.input,
        `it is cut short: its header claims ${count} rows of ${show(name)}, but it ends after ${row}`,
      );
    }
  }
  lines.at = at;
}

function readBinary(lines: Lines, element: Element, isKept: boolean, isBigEndian: boolean, sink?: ListSink): Column[] {
  const { name, count, properties } = element;
  const scalars = scalarsOf(element);
  const size = count * rowBytes(scalars);
  lines.expectBytes(size, `${count} rows of ${show(name)}`);
  let packed = lines.bytes.subarray(lines.at);
  if (scalars.length === properties.length) {
    lines.at += size;
  } else if (isKept) {
    packed = newArray(Uint8Array, size, lines.input.name);
    walkLists(lines, element, isBigEndian, { packed });
  } else {
    walkLists(lines, element, isBigEndian, { sink });
  }
  return isKept ? readRecords(lines.input.name, packed, scalars, count, isBigEndian) : [];
}

/** Gives the vertices, and adds the faces to `polygons` if that is given. */
export async function readPly(input: Input, polygons?: Polygons): Promise<Column[]> {
  const lines = new Lines(input, await input.bytes());
  const { encoding, elements } = readHeader(lines);
  const vertices = elements.find(({ name }) => name.toLowerCase() === "vertex");
  if (!vertices || scalarsOf(vertices).length === 0)
    throw badFile(input, "its header declares no vertex with coordinates");
  if (vertices.properties.some(({ name }) => name === "packed_position")) {
    const advice = "export it uncompressed, as with SuperSplat or splat-transform";
    throw badFile(input, `it is a compressed Gaussian splat, whose x, y and z are packed into one number; ${advice}`);
  }
  checkColumnCount(input, vertices.properties.length);
  input.note(`PLY, ${encoding}`);
  for (const { name, lengthBytes } of vertices.properties)
    if (lengthBytes) input.note(`the list ${show(name)} is left out`);
  const columns = elements.flatMap((element) => {
    const isKept = element === vertices;
    if (element.properties.length === 0) return [];
    const sink = polygons && element.count > 0 ? faceSink(input, element, vertices.count, polygons) : undefined;
    if (!isKept && !sink && element.count > 0)
      input.note(`left out: ${plural(element.count, "row")} of ${show(element.name)}`);
    if (encoding === "ascii") return readText(lines, element, isKept, sink);
    return readBinary(lines, element, isKept, encoding === "binary_big_endian", sink);
  });
  lines.expectEnd(encoding === "ascii");
  return columns;
}

export async function readPlyMesh(input: Input): Promise<MeshParts> {
  const polygons = new Polygons(input.name);
  return { columns: await readPly(input, polygons), polygons };
}
