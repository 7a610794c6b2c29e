// A database's table in delimited text.
import { give, show } from "../../errors.js";
import { headText } from "../decoding.js";
import { badFile } from "../errors.js";
import { Column } from "../graph/column.js";
import { AttributeReader, leaveOut, numericColumns } from "../graph/text-attributes.js";
import type { Input } from "../source.js";
import { headerOrRow } from "../table/layout.js";
import type { Rows } from "../table/rows.js";
import type { Line } from "../table/scanner.js";
import { openTable, type Table } from "../table/table.js";
import { hasValue, isMissing, plainInteger, presentCells } from "../table/values.js";
import type { NodeTable } from "./node-table.js";
import { namedColumns } from "./options.js";

/** As most programs write them, and as PostgreSQL does. */
const BOOLEAN = /^(?:(true|t)|false|f)$/i;

function holdsBooleans({ sample }: Table, column: number): boolean {
  const present = presentCells(sample, column);
  return present.length > 0 && present.every((cell) => BOOLEAN.test(cell));
}

/** A column that turns out to hold other words too is left out, unless it was asked for. */
function readBooleans(input: Input, nodes: NodeTable, name: string, rows: Rows, column: number): void {
  const values = new Float64Array(rows.count);
  for (let row = 0; row < rows.count; row++) {
    const cell = rows.scanner.cell(row, column);
    const match = BOOLEAN.exec(cell);
    values[row] = match ? Number(match[1] !== undefined) : Number.NaN;
    if (match || isMissing(cell)) continue;
    leaveOut(input, nodes, name, rows.badCell(row, column, "is neither true nor false"));
    return;
  }
  nodes.attributes.get(name)?.append(values);
}

/** A first line that lacks the named columns, or most names, is more likely a title than the header. */
function refuseTitle(input: Input, { headerLine, sample }: Table, names: string[], named: string[]): void {
  const hasNamed = (cells: string[]): boolean => named.every((name) => cells.includes(name));
  const isSparse = names.at(-1) === "" && 2 * names.filter(Boolean).length <= names.length;
  if (hasNamed(names) ? named.length > 0 || !isSparse : !sample.some(({ cells }) => hasNamed(cells))) return;
  const problem = `line ${headerLine} starts ${show(names[0])} and is not the header, but a table has no titles or comments`;
  throw badFile(input, `${problem}; delete the lines above the header`);
}

/** A database writes a row of nulls just as a spreadsheet writes a gap. Only a key tells them apart. */
function emptyRowJudge(input: Input, width: number, hasKey: boolean): (line: Line) => boolean {
  let hasSaid = false;
  return ({ line, cells }) => {
    if (cells.length < width || (cells.length === 1 && hasKey)) return false;
    const outcome = hasKey
      ? "is skipped, since it has no key"
      : "is read as a row of nulls; if it is no row, delete it";
    if (!hasSaid) input.warn(`line ${line} is empty, and like any other such line ${outcome}`);
    hasSaid = true;
    return !hasKey;
  };
}

/** Read as plain text, such a table has other keys than the database. */
function doubtQuoting(input: Input): void {
  const text = headText(input);
  const escapes = new Set(text.match(/\\./g));
  const hasQuotesAndNulls = escapes.delete("\\N") && /(^|\t)"/m.test(text);
  if ((escapes.size > 0 || hasQuotesAndNulls) && [...escapes].every((pair) => /[\\bfnrtv]$/.test(pair)))
    input.warn(`its backslashes could be the escapes of PostgreSQL's COPY; give quoting`, give("quoting"));
}

export async function readTextTable(input: Input, nodes: NodeTable): Promise<void> {
  const { options } = nodes;
  const named = [...namedColumns(options).keys()];
  const table = await openTable(
    nodes.call,
    input,
    { ...options, header: options.header ?? true },
    { minWidth: 1, keepsEveryRow: true, isHeader: (cells) => named.some((name) => cells.includes(name)) },
  );
  if (table.width === 0) throw badFile(input, "it has no header and no rows");
  const names = Array.from({ length: table.width }, (_, column) =>
    table.names ? (table.names[column] ?? "") : String(column),
  );
  if (table.names) refuseTitle(input, table, names, named);
  if (!options.quoting && table.delimiter === "\t") doubtQuoting(input);
  // A column that the caller has named would have shown the line to be a header.
  if (options.header === undefined && named.length === 0 && names.some((name) => hasValue(name)))
    input.warn(...headerOrRow(table.headerLine));
  const booleans = [...names.keys()].filter((column) => holdsBooleans(table, column));
  const { kept, leftOut } = nodes.pickAttributes(input, names, [...numericColumns(table), ...booleans]);
  const attributes = kept.map((column) => ({ column, name: names[column] }));
  // In the file's order, whichever reader fills them.
  for (const { name } of attributes) nodes.addAttribute(name);
  const flags = attributes.filter(({ column }) => booleans.includes(column));
  const numbers = new AttributeReader(input, nodes, table, {
    attributes: attributes.filter((attribute) => !flags.includes(attribute)),
    leftOut,
    names,
  });

  const key = options.key === undefined ? undefined : names.indexOf(options.key);
  const respell = (text: string): string => plainInteger(text, table.decimal);
  // Only where all the sampled keys are integers does "7.0" become "7".
  const hasIntegerKeys =
    key !== undefined && table.sample.every(({ cells }) => /^-?\d*$/.test(respell(cells[key] ?? "")));
  // A database's own export has no stray no-break spaces, and may tell keys apart by them.
  const isVerbatim = options.quoting === "postgres";
  const lines = new Column(Float64Array);
  nodes.decimal = table.decimal;
  nodes.placeOf = (row) => ({ input, place: `line ${lines.values[row]}` });
  nodes.numRows = await table.forEachBatch(readRows, emptyRowJudge(input, table.width, key !== undefined));
  numbers.finish();
  nodes.report(input, names);

  function readRows(rows: Rows): void {
    const each = { length: rows.count };
    lines.append(Array.from(each, (_, row) => rows.scanner.field(row, "line")));
    if (key !== undefined) {
      const { textAt } = rows.cells(key, { isVerbatim });
      nodes.addKeys(Array.from(each, (_, row) => (hasIntegerKeys ? respell(textAt(row)) : textAt(row))));
    }
    for (const { column, cells, codes } of nodes.references)
      codes.append(cells.findBytes(rows.cells(names.indexOf(column), { isVerbatim }), { addsMissing: true }));
    numbers.read(rows);
    for (const { name, column } of flags)
      if (nodes.attributes.has(name)) readBooleans(input, nodes, name, rows, column);
  }
}
