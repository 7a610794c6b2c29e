// The Point Cloud Library's format: https://pointclouds.org/documentation/tutorials/pcd_file_format.html
import { newArray } from "../../check/arrays.js";
import { plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { type Column, checkColumnCount } from "./columns.js";
import { Lines, readTextRows } from "./lines.js";
import { expandLzf, MOST_LZF_EXPANSION } from "./lzf.js";
import { type Field, NUMBER_TYPES, readRecords, rowBytes } from "./records.js";

const NUMERIC_KEYWORDS = ["SIZE", "COUNT", "WIDTH", "HEIGHT", "POINTS"];
const KEYWORDS = [...NUMERIC_KEYWORDS, "VERSION", "FIELDS", "COLUMNS", "TYPE", "VIEWPOINT", "DATA"];
const PADDING = "_";

type Header = Partial<Record<string, string[]>>;

function readHeader(lines: Lines): Header {
  const header: Header = {};
  while (!header.DATA) {
    const [first, ...words] = lines.nextInHeader("DATA line");
    const keyword = first.toUpperCase();
    if (!KEYWORDS.includes(keyword))
      throw lines.fault(`starts with ${show(first)}, which does not belong in a PCD header`);
    if (NUMERIC_KEYWORDS.includes(keyword)) for (const word of [words[0], ...words]) lines.count(word, keyword);
    header[keyword] = words;
  }
  return header;
}

/** One list for each name in the header, with as many fields as its COUNT. A COUNT of 0 takes no room. */
function fieldGroups(input: Input, header: Header): Field[][] {
  const names = header.FIELDS ?? header.COLUMNS ?? [];
  if (names.length === 0) throw badFile(input, "its header names no FIELDS");
  const [sizes, types, counts] = Object.entries({ SIZE: "4", TYPE: "F", COUNT: "1" }).map(([keyword, usual]) => {
    const words = header[keyword] ?? names.map(() => usual);
    if (words.length === names.length) return words;
    throw badFile(
      input,
      `its header has ${plural(words.length, "entry")} in ${keyword}, but ${names.length} in FIELDS`,
    );
  });
  const width = counts.reduce((sum, count) => sum + Number(count), 0);
  checkColumnCount(input, width);
  const groups = names.map((name, i) => {
    const Type = NUMBER_TYPES.find(({ pcd }) => pcd === types[i].toUpperCase() + sizes[i])?.Type;
    const length = Number(counts[i]);
    if (!Type) {
      throw badFile(input, `${show(name)} has TYPE ${show(types[i])} and SIZE ${sizes[i]}, which PCD does not allow`);
    }
    return Array.from({ length }, (_, item) => ({
      name: length === 1 || name === PADDING ? name : `${name}_${item}`,
      Type,
    }));
  });
  return groups.filter((fields) => fields.length > 0);
}

function pointCount(input: Input, { WIDTH, HEIGHT, POINTS }: Header): number {
  const area = WIDTH && Number(WIDTH[0]) * Number(HEIGHT?.[0] ?? 1);
  const count = POINTS ? Number(POINTS[0]) : area;
  if (count === undefined) throw badFile(input, "its header has neither POINTS nor WIDTH");
  if (area && area !== count) throw badFile(input, `its header has POINTS ${count}, but WIDTH times HEIGHT is ${area}`);
  return count;
}

/** Compressed data holds all of one field, and then all of the next. */
function readCompressed(lines: Lines, groups: Field[][], count: number): Column[] {
  const { input, bytes } = lines;
  lines.expectBytes(8, "compressed points");
  const sizes = new DataView(bytes.buffer, bytes.byteOffset + lines.at, 8);
  const [packedSize, size] = [sizes.getUint32(0, true), sizes.getUint32(4, true)];
  lines.at += 8;
  lines.expectBytes(packedSize, "compressed points");
  // Some writers store the padding, and PCL does not.
  const stored = size === count * rowBytes(groups.flat()) ? groups : groups.filter(([{ name }]) => name !== PADDING);
  const needed = count * rowBytes(stored.flat());
  if (size !== needed || size > packedSize * MOST_LZF_EXPANSION) {
    const held = Math.min(size, packedSize * MOST_LZF_EXPANSION);
    throw badFile(
      input,
      `its header claims ${plural(count, "point")} in ${needed} bytes, but its compressed data holds ${held < size ? "at most " : ""}${held}`,
    );
  }
  let rest: Uint8Array = newArray(Uint8Array, size, input.name);
  if (!expandLzf(bytes.subarray(lines.at, lines.at + packedSize), rest))
    throw badFile(input, "its compressed data is damaged");
  return stored.flatMap((fields) => {
    const columns = readRecords(input.name, rest, fields, count);
    rest = rest.subarray(count * rowBytes(fields));
    return columns;
  });
}

function readData(lines: Lines, encoding: string | undefined, groups: Field[][], count: number): Column[] {
  const fields = groups.flat();
  if (encoding === "binary_compressed") return readCompressed(lines, groups, count);
  let columns: Column[];
  if (encoding === "ascii") {
    columns = readTextRows(lines, fields, count, (row) => lines.nextRow(row, count, "points"));
  } else if (encoding === "binary") {
    lines.expectBytes(count * rowBytes(fields), plural(count, "point"));
    columns = readRecords(lines.input.name, lines.bytes.subarray(lines.at), fields, count);
    lines.at += count * rowBytes(fields);
  } else {
    throw lines.fault(`has DATA ${show(encoding)}, but it must be ascii, binary or binary_compressed`);
  }
  lines.expectEnd(encoding === "ascii");
  return columns;
}

/** PCL packs a colour into the bits of one number, usually a float, as 0xAARRGGBB. */
function unpackColour({ name, values }: Column): Column[] {
  const packed = values instanceof Float64Array ? Float32Array.from(values) : values;
  const bytes = new Uint8Array(packed.buffer);
  return Object.entries({ red: 2, green: 1, blue: 0, ...(name === "rgba" && { alpha: 3 }) }).map(([channel, byte]) => {
    const levels = new Uint8Array(values.length);
    for (let row = 0; row < levels.length; row++) levels[row] = bytes[4 * row + byte];
    return { name: channel, values: levels };
  });
}

export async function readPcd(input: Input): Promise<Column[]> {
  const lines = new Lines(input, await input.bytes());
  const header = readHeader(lines);
  const groups = fieldGroups(input, header);
  const encoding = header.DATA?.[0]?.toLowerCase();
  const columns = readData(lines, encoding, groups, pointCount(input, header));
  input.note(`PCD, ${encoding}`);
  if (Number(header.HEIGHT?.[0]) > 1) input.note(`organized as ${header.WIDTH?.[0]} by ${header.HEIGHT?.[0]}`);
  const colour = groups.flat().find(({ name, Type }) => /^rgba?$/.test(name) && Type.BYTES_PER_ELEMENT === 4);
  const packed = columns.find(({ name }) => name === colour?.name);
  if (packed) input.note(`${packed.name} is unpacked into one attribute per channel`);
  return columns
    .filter(({ name }) => name !== PADDING)
    .flatMap((column) => (column === packed ? unpackColour(column) : column));
}
