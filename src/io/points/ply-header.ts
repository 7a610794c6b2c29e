// The header of a PLY file, which declares its elements and their properties.
import { show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Lines } from "./lines.js";
import { type Field, NUMBER_TYPES } from "./records.js";

const ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"];

export interface Property extends Field {
  /** For a list, the type of the length that precedes its items. */
  Length?: Field["Type"];
}

export interface Element {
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

export function readHeader(lines: Lines): { encoding: string; elements: Element[] } {
  if (lines.next()?.[0].toLowerCase() !== "ply")
    throw badFile(lines.input, 'it does not start with "ply", as a PLY file does');
  let encoding = "";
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
  if (!ENCODINGS.includes(encoding)) {
    throw badFile(
      lines.input,
      `its format is ${show(encoding || undefined)}, but must be one of ${ENCODINGS.join(", ")}`,
    );
  }
  return { encoding, elements };
}
