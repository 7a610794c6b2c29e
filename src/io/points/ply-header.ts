// The header of a PLY file, which declares its elements and their properties.
import { show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Field } from "./columns.js";
import type { Lines } from "./lines.js";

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

export interface Property extends Field {
  /** For a list, the size of the length that precedes its items. */
  lengthBytes?: number;
}

export interface Element {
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

export function readHeader(lines: Lines): { encoding: string; elements: Element[] } {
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
