// The Stanford polygon format. All elements are walked, kept or not, so that a cut file is noticed.
import { newArray } from "../../check/arrays.js";
import { plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { type Column, checkColumnCount } from "./columns.js";
import { Lines, readTextRows } from "./lines.js";
import { missingVertex, type Polygons } from "./meshes/polygons.js";
import { type Field, NUMBER_TYPES, readRecords, rowBytes, valueReader } from "./records.js";

const ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"];

interface Property extends Field {
  /** For a list, the type of the length that precedes its items. */
  Length?: Field["Type"];
}

interface Element {
  name: string;
  count: number;
  properties: Property[];
}

function readProperty(lines: Lines, words: string[]): Property {
  const typeOf = (word: string): Field["Type"] => {
    const found = NUMBER_TYPES.find(({ ply }) => ply.includes(word));
    if (found) return found.Type;
    throw lines.fault(`has the type ${show(word)}, but PLY's are ${NUMBER_TYPES.map(({ ply }) => ply[0]).join(", ")}`);
  };
  const isList = words[0] === "list";
  const [type, ...name] = isList ? words.slice(2) : words;
  if (name.length === 0) throw lines.fault("declares a property without a type or a name");
  const field = { name: name.join(" "), Type: typeOf(type) };
  return isList ? { ...field, Length: typeOf(words[1]) } : field;
}

function readHeader(lines: Lines): { encoding: string; elements: Element[] } {
  if (lines.next()?.[0].toLowerCase() !== "ply")
    throw badFile(lines.input, 'it does not start with "ply", as a PLY file does');
  let encoding: string | undefined;
  const elements: Element[] = [];
  for (;;) {
    const [keyword, ...words] = lines.nextInHeader("end_header line");
    const element = elements.at(-1);
    if (keyword === "end_header") break;
    if (keyword === "format") encoding = words[0];
    else if (keyword === "element")
      elements.push({ name: words[0], count: lines.count(words[1], "a count"), properties: [] });
    else if (keyword === "property" && element) element.properties.push(readProperty(lines, words));
    else if (keyword !== "comment" && keyword !== "obj_info") {
      throw lines.fault(`starts with ${show(keyword)}, which does not belong there in a PLY header`);
    }
  }
  if (encoding && ENCODINGS.includes(encoding)) return { encoding, elements };
  throw badFile(lines.input, `its format is ${show(encoding)}, but must be one of ${ENCODINGS.join(", ")}`);
}

/** Takes one list from each row of an element. */
interface ListSink {
  list: Property;
  add(items: number[]): void;
}

/** Undefined for an element that holds no faces. */
function faceSink(input: Input, element: Element, numVertices: number, faces: Polygons): ListSink | undefined {
  const kind = element.name.toLowerCase();
  if (kind !== "face" && kind !== "tristrips") return undefined;
  const lists = element.properties.filter(({ Length }) => Length);
  const list =
    lists.find(({ name }) => /^vertex_ind(ex|ices)$/i.test(name)) ?? (lists.length === 1 ? lists[0] : undefined);
  if (!list) throw badFile(input, 'its faces have no list named "vertex_indices"');
  const addFace = (rows: number[]): void => {
    for (const row of rows)
      if (!Number.isInteger(row) || row < 0 || row >= numVertices)
        throw badFile(input, `face ${faces.ends.length} ${missingVertex(row, numVertices)}, counted from 0`);
    faces.add(rows);
  };
  // In a strip, each vertex makes a triangle with the two before it, and -1 starts a new strip.
  const addStrips = (rows: number[]): void => {
    for (let at = 0, length = 0; at < rows.length; at++) {
      length = rows[at] === -1 ? 0 : length + 1;
      if (length >= 3) addFace([rows[at - 1 - (length % 2)], rows[at - 2 + (length % 2)], rows[at]]);
    }
  };
  return { list, add: kind === "face" ? addFace : addStrips };
}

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
