// The Stanford polygon format. All elements are walked, kept or not, so that a cut file is noticed.
import { newArray } from "../../check/arrays.js";
import { plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { type Column, checkColumnCount } from "./columns.js";
import { Lines, readTextRows } from "./lines.js";
import { faceSink, type ListSink } from "./meshes/ply-faces.js";
import type { Polygons } from "./meshes/polygons.js";
import { type Element, type Property, readHeader } from "./ply-header.js";
import { readRecords, rowBytes, valueReader } from "./records.js";

const scalarsOf = ({ properties }: Element): Property[] => properties.filter(({ Length }) => !Length);

function readText(lines: Lines, element: Element, isKept: boolean, sink?: ListSink): Column[] {
  const { count, properties } = element;
  const scalars = scalarsOf(element);
  const what = show(element.name);
  const isShort = (words: string[]): boolean =>
    words.length < properties.reduce((at, { Length }) => at + 1 + (Length ? Number(words[at]) || 0 : 0), 0);
  const wordsOf = (row: number): string[] => {
    const first = lines.nextRow(row, count, what);
    const words = isShort(first) ? lines.continueRow(first, isShort) : first;
    if (isKept && scalars.length === properties.length) return words;
    const kept: string[] = [];
    let at = 0;
    for (const property of properties) {
      const start = at++;
      if (property.Length) at += lines.count(words[start], "the length of a list");
      else kept.push(words[start]);
      if (property === sink?.list && at <= words.length) sink.add(words.slice(start + 1, at).map(Number));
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
function walkLists(lines: Lines, element: Element, isBigEndian: boolean, sink?: ListSink, packed?: Uint8Array): void {
  const { bytes } = lines;
  const itemAt = sink && valueReader(bytes, sink.list.Type, isBigEndian);
  const lengthsAt = element.properties.map(({ Length }) => Length && valueReader(bytes, Length, isBigEndian));
  for (let row = 0, filled = 0; row < element.count; row++) {
    for (let i = 0; i < lengthsAt.length; i++) {
      const property = element.properties[i];
      const [size, start] = [property.Type.BYTES_PER_ELEMENT, lines.at + (property.Length?.BYTES_PER_ELEMENT ?? 0)];
      // A negative length is as much past the end as a huge one.
      const end = start + size * ((lengthsAt[i]?.(lines.at) ?? 1) >>> 0);
      if (end > bytes.length) throw lines.endsEarly(row, element.count, show(element.name));
      if (packed && !property.Length) for (let at = start; at < end; at++) packed[filled++] = bytes[at];
      if (itemAt && property === sink.list) {
        const items: number[] = [];
        for (let at = start; at < end; at += size) items.push(itemAt(at));
        sink.add(items);
      }
      lines.at = end;
    }
  }
}

function readBinary(lines: Lines, element: Element, isKept: boolean, isBigEndian: boolean, sink?: ListSink): Column[] {
  const { name, count, properties } = element;
  const scalars = scalarsOf(element);
  const size = count * rowBytes(scalars);
  lines.expectBytes(size, `${count} rows of ${show(name)}`);
  const hasLists = scalars.length < properties.length;
  const packed = hasLists && isKept ? newArray(Uint8Array, size, lines.input.name) : undefined;
  const rows = packed ?? lines.bytes.subarray(lines.at);
  if (hasLists) walkLists(lines, element, isBigEndian, sink, packed);
  else lines.at += size;
  return isKept ? readRecords(lines.input.name, rows, scalars, count, isBigEndian) : [];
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
  for (const { name, Length } of vertices.properties) if (Length) input.note(`the list ${show(name)} is left out`);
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
