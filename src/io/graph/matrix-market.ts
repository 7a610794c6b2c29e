// Matrix Market's coordinate format. An entry is an edge from its row to its column.
import { INT32_MAX } from "../../check/values.js";
import { give, type HopkitError, plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { sampleLines } from "../table/dialect.js";
import { type Blame, Rows } from "../table/rows.js";
import { type Line, Scanner, SPACES } from "../table/scanner.js";
import { openText } from "../table/text.js";
import type { Destination } from "./edge-list.js";
import { findColumn } from "./pick-columns.js";

const READABLE =
  /^%%?matrixmarket matrix coordinate (real|double|integer|unsigned-integer|pattern) (general|symmetric|skew-symmetric)$/;
const COLUMN_NAMES = ["row", "column", "weight"];
const DIALECT = { delimiter: SPACES };

function readSize(input: Input, first: Line | undefined): number[] {
  if (!first) throw badFile(input, "it ends before the line that gives its size");
  const size = first.cells.map((cell) => (/^\d+$/.test(cell) ? Number(cell) : Number.NaN));
  if (size.length === 3 && size.every((number) => number < INT32_MAX)) return size;
  throw badFile(
    input,
    `line ${first.line} must give the numbers of rows, columns and entries, each below ${INT32_MAX}; ` +
      'to read it as a plain list of edges, give format: "text"',
    give("format", "text"),
  );
}

export async function readMatrixMarket(input: Input, { add }: Destination): Promise<void> {
  const text = await openText(input);
  const [banner] = text.text.split(/[\r\n]/, 1);
  const [, field, symmetry] = READABLE.exec(banner.trim().toLowerCase().replace(/\s+/g, " ")) ?? [];
  if (!field) {
    const expected = 'must begin "%%MatrixMarket matrix coordinate" and name real, integer or pattern entries';
    throw badFile(input, `line 1 is ${show(banner)}, but ${expected}`);
  }
  const badLine = (line: number, problem: string): HopkitError => badFile(input, `line ${line} ${problem}`);
  const sizeLine = sampleLines(text, DIALECT).lines.find(({ isMarked }) => !isMarked);
  const size = readSize(input, sizeLine);
  const [numRows, numColumns, numEntries] = size;
  const firstLine = (sizeLine?.line ?? 0) + 1;
  if (symmetry !== "general" && numRows !== numColumns)
    throw badLine(firstLine - 1, `gives ${numRows} by ${numColumns}, but a ${symmetry} matrix is square`);

  const width = field === "pattern" ? 2 : 3;
  const edges = add({ hasTwoTypes: numRows !== numColumns });
  const { call, source, target } = edges;
  source.expectPositions(numRows);
  target.expectPositions(numColumns);
  edges.columnNames = COLUMN_NAMES.slice(0, width);
  const keys = (edges.options.attributes ?? [2]).filter((key) => findColumn(edges.columnNames, key) === 2);
  for (const key of keys) edges.foundKeys.add(key);
  const weights = keys.length > 0 ? edges.addAttribute("weight") : undefined;
  if (symmetry === "symmetric" && source === target) edges.isUndirected = true;
  // Halves that differ in sign or in node type cannot share an edge.
  const isMirrored = symmetry !== "general" && !edges.isUndirected;

  const scanner = new Scanner(call, input, DIALECT, { firstLine, width });
  const rows = new Rows(scanner, { decimal: ".", isDayFirst: undefined, names: COLUMN_NAMES });
  const positions = (column: number): Int32Array =>
    Int32Array.from(rows.numbers(column), (index, row) => {
      if (Number.isInteger(index) && index >= 1 && index <= size[column]) return index - 1;
      throw rows.badCell(row, column, `is not an integer from 1 to ${size[column]}`);
    });
  let numRead = 0;
  await text.scanWith(scanner, () => {
    scanner.sift(({ line, cells, isMarked }) => {
      if (isMarked || line < firstLine) return false;
      if (cells.length === width) return true;
      throw badLine(line, `has ${plural(cells.length, "column")}, but a ${field} entry has ${width}`);
    });
    if (numRead + rows.count > numEntries) {
      const line = scanner.field(numEntries - numRead, "line");
      throw badLine(line, `is one more than the ${plural(numEntries, "entry")} that the header gives`);
    }
    numRead += rows.count;
    const ends = [positions(0), positions(1)];
    const values = weights && rows.numbers(2).slice();
    // Each edge's row, or the complement of that if it is the row's mirror image.
    const order: number[] = [];
    for (let row = 0; row < rows.count; row++) {
      order.push(row);
      if (isMirrored && ends[0][row] !== ends[1][row]) order.push(~row);
    }
    const blame: Blame = (i, problem) =>
      badLine(scanner.field(Math.max(order[i], ~order[i]), "line"), `has an index that ${problem}`);
    edges.addEnds({ src: 0, dst: 1 }, (end) => [
      { values: order.map((row) => (row < 0 ? ends[1 - end][~row] : ends[end][row])), blame },
    ]);
    const sign = symmetry === "symmetric" ? 1 : -1;
    if (values) weights.append(order.map((row) => (row < 0 ? sign * values[~row] : values[row])));
  });
  if (numRead < numEntries)
    throw badFile(input, `its header gives ${plural(numEntries, "entry")}, but it ends after ${numRead}`);
  input.note(`Matrix Market, ${numRows} by ${numColumns}, ${field}, ${symmetry}; edges from row to column`, {
    settledBy: numRows === numColumns ? [] : [give("source")],
  });
}
