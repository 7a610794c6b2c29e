// The Stanford polygon format. Only vertices are kept, but all elements are walked, so that a cut file is noticed.
import { newArray } from "../../check/arrays.js";
import { plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { type Column, checkColumnCount, type Field } from "./columns.js";
import { Lines, readTextRows } from "./lines.js";
import { readRecords, rowBytes } from "./records.js";

/** The original names come first, since every program knows them. */
export const PLY_TYPES: Record<string, Field["Type"]> = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  float: Float32Array,
  double: Float64Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
  bool: Uint8Array,
};
const ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"];

interface Property extends Field {
  /** For a list, the size of the length that precedes its items. */
  lengthBytes?: number;
}

interface Element {
  name: string;
  count: number;
  properties: Property[];
}

function readProperty(lines: Lines, words: string[]): Property {
  const typeOf = (word: string | undefined) => {
    if (word !== undefined && Object.hasOwn(PLY_TYPES, word)) return PLY_TYPES[word];
    throw lines.fault(
      `has the type ${show(word)}, but PLY's types are ${Object.keys(PLY_TYPES).slice(0, 8).join(", ")}`,
    );
  };
  const isList = words[0] === "list";
  const [type, ...name] = isList ? words.slice(2) : words;
  if (name.length === 0) throw lines.fault("declares a property without a type or a name");
  const field = { name: name.join(" "), Type: typeOf(type) };
  return isList ? { ...field, lengthBytes: typeOf(words[1]).BYTES_PER_ELEMENT } : field;
}

function readHeader(lines: Lines): { encoding: string; elements: Element[] } {
  if (lines.next()?.[0].toLowerCase() !== "ply")
    throw badFile(lines.input, 'it does not start with "ply", as a PLY file does');
  let encoding = "";
  const elements: Element[] = [];
  for (;;) {
    const [keyword, ...words] = lines.nextInHeader("end_header");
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
  if (!ENCODINGS.includes(encoding)) {
    throw badFile(
      lines.input,
      `its format is ${show(encoding || undefined)}, but must be one of ${ENCODINGS.join(", ")}`,
    );
  }
  return { encoding, elements };
}

const scalarsOf = ({ properties }: Element): Property[] => properties.filter(({ lengthBytes }) => !lengthBytes);

function readText(lines: Lines, element: Element, isKept: boolean): Column[] {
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
    for (const { lengthBytes } of properties) {
      if (lengthBytes) at += 1 + lines.count(words[at], "the length of a list");
      else kept.push(words[at++]);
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
  packed?: Uint8Array,
): void {
  const { bytes } = lines;
  let { at } = lines;
  for (let row = 0, filled = 0; row < count; row++) {
    for (const { Type, lengthBytes } of properties) {
      if (lengthBytes) {
        const flip = isBigEndian ? 0 : lengthBytes - 1;
        let length = 0;
        for (let byte = 0; byte < lengthBytes; byte++) length = length * 256 + (bytes[at + (byte ^ flip)] ?? 0);
        at += lengthBytes + length * Type.BYTES_PER_ELEMENT;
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

function readBinary(lines: Lines, element: Element, isKept: boolean, isBigEndian: boolean): Column[] {
  const { name, count, properties } = element;
  const scalars = scalarsOf(element);
  const size = count * rowBytes(scalars);
  lines.expectBytes(size, `${count} rows of ${show(name)}`);
  let packed = lines.bytes.subarray(lines.at);
  if (scalars.length === properties.length) {
    lines.at += size;
  } else if (isKept) {
    packed = newArray(Uint8Array, size, lines.input.name);
    walkLists(lines, element, isBigEndian, packed);
  } else {
    walkLists(lines, element, isBigEndian);
  }
  return isKept ? readRecords(lines.input.name, packed, scalars, count, isBigEndian) : [];
}

export async function readPly(input: Input): Promise<Column[]> {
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
    if (!isKept && element.count > 0) input.note(`left out: ${plural(element.count, "row")} of ${show(element.name)}`);
    if (encoding === "ascii") return readText(lines, element, isKept);
    return readBinary(lines, element, isKept, encoding === "binary_big_endian");
  });
  lines.expectEnd(encoding === "ascii");
  return columns;
}
