// Matrix Market's coordinate format. An entry is an edge from its row to its column.
import { INT32_MAX } from "../../check/values.js";
import { plural, show } from "../../errors.js";
import { decoderFor } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { Row } from "../table/row.js";
import { Scanner, SPACES } from "../table/scanner.js";
import { readText } from "../table/table.js";
import type { EdgeList } from "./edge-list.js";
import { findColumn } from "./pick-columns.js";

const BANNER = /^%%?MatrixMarket\b/i;
const READABLE = /^\S+ matrix coordinate (real|double|integer|pattern) (general|symmetric|skew-symmetric)$/;
const COLUMN_NAMES = ["row", "column", "weight"];

const firstLine = (input: Input): string =>
  decoderFor(input)
    .decode(input.head.subarray(0, 512))
    .split(/[\r\n]/)[0];

export const isMatrixMarket = (input: Input): boolean => BANNER.test(firstLine(input));

/** `edgesFor` is asked once the matrix's shape is known. Gives a description of how the file was read. */
export async function readMatrixMarket(input: Input, edgesFor: (isSquare: boolean) => EdgeList): Promise<string> {
  const banner = firstLine(input).trim().toLowerCase().replace(/\s+/g, " ");
  const [, field, symmetry] = (BANNER.test(banner) && READABLE.exec(banner)) || [];
  if (!field) {
    throw badFile(
      input,
      `line 1 is ${show(firstLine(input))}, but must begin "%%MatrixMarket matrix coordinate" and name real, integer or pattern entries`,
    );
  }
  const scanner = new Scanner(input, SPACES);
  const row = new Row(input, scanner, { decimal: ".", isDayFirst: undefined }, COLUMN_NAMES);
  const badLine = (problem: string) => badFile(input, `line ${row.line} ${problem}`);
  const width = field === "pattern" ? 2 : 3;
  let size: number[] | undefined;
  let readEntry = (): void => {};
  let entries = 0;

  function readSize(): number[] {
    const numbers = scanner.cells().map((cell) => (/^\d+$/.test(cell) ? Number(cell) : Number.NaN));
    const [rows, columns] = numbers;
    if (numbers.length !== 3 || !numbers.every((number) => number < INT32_MAX)) {
      throw badLine(`must give the numbers of rows, columns and entries, each below ${INT32_MAX}`);
    }
    if (symmetry !== "general" && rows !== columns)
      throw badLine(`gives ${rows} by ${columns}, but a ${symmetry} matrix is square`);
    const edges = edgesFor(rows === columns);
    const { source, target } = edges;
    source.expectPositions(rows);
    target.expectPositions(columns);
    edges.columnNames = COLUMN_NAMES.slice(0, width);
    const keys = (edges.options.attributes ?? [2]).filter((key) => findColumn(edges.columnNames, key) === 2);
    for (const key of keys) edges.foundKeys.add(key);
    const weights = keys.length > 0 ? edges.addAttribute("weight") : undefined;

    if (symmetry === "symmetric" && source === target) edges.isUndirected = true;
    // Halves that differ in sign or in node type cannot share an edge.
    const isMirrored = symmetry !== "general" && !edges.isUndirected;
    const blame = (problem: string) => badLine(`has an index that ${problem}`);
    const add = (from: number, to: number, weight: number): void => {
      edges.src.push(source.codeOfIndex(from, blame));
      edges.dst.push(target.codeOfIndex(to, blame));
      weights?.push(weight);
    };
    const position = (column: number): number => {
      const index = row.number(column);
      if (Number.isInteger(index) && index >= 1 && index <= numbers[column]) return index - 1;
      throw row.badCell(column, `is not an integer from 1 to ${numbers[column]}`);
    };
    readEntry = () => {
      const from = position(0);
      const to = position(1);
      const weight = weights ? row.number(2) : 0;
      add(from, to, weight);
      if (isMirrored && from !== to) add(to, from, symmetry === "symmetric" ? weight : -weight);
    };
    return numbers;
  }

  const visit = (): void => {
    if (scanner.isMarked) return;
    if (!size) {
      size = readSize();
      return;
    }
    if (scanner.count !== width)
      throw badLine(`has ${plural(scanner.count, "column")}, but a ${field} entry has ${width}`);
    if (++entries > size[2]) throw badLine(`is one more than the ${plural(size[2], "entry")} that the header gives`);
    readEntry();
  };
  for await (const text of readText(input)) scanner.scan(text, false, visit);
  scanner.scan("", true, visit);
  if (!size) throw badFile(input, "it ends before the line that gives its size");
  if (entries < size[2])
    throw badFile(input, `its header gives ${plural(size[2], "entry")}, but it ends after ${entries}`);
  return `Matrix Market, ${size[0]} by ${size[1]}, ${field}, ${symmetry}; edges from row to column`;
}
