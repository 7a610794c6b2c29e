// A database's table in delimited text.
import { give, show } from "../../errors.js";
import { headText } from "../decoding.js";
import { badFile } from "../errors.js";
import { Column } from "../graph/column.js";
import { AttributeReader, booleanColumns, numericColumns } from "../graph/text-attributes.js";
import type { Input } from "../source.js";
import { headerOrRow } from "../table/layout.js";
import type { Rows } from "../table/rows.js";
import type { Line } from "../table/scanner.js";
import { openTable, type Table } from "../table/table.js";
import { hasValue, plainInteger } from "../table/values.js";
import type { NodeTable } from "./node-table.js";
import { namedColumns } from "./options.js";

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
  const booleans = booleanColumns(table);
  const { kept, leftOut } = nodes.pickAttributes(input, names, [...numericColumns(table), ...booleans]);
  const attributes = kept.map((column) => ({ column, name: names[column] }));
  const reader = new AttributeReader(input, nodes, table, { attributes, leftOut, names }, booleans);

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
  reader.finish();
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
    reader.read(rows);
  }
}
