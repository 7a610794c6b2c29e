// Edge lists and node tables in delimited text.
import { show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { openTable, type Row, type Table, type TableOptions } from "../table/table.js";
import { isValue, parseNumber } from "../table/values.js";
import type { Column } from "./column.js";
import type { EdgeList } from "./edge-list.js";
import { checkLabelRoom, type NodeIds } from "./node-ids.js";
import { isEdgeHeader, pickColumns, pickIdColumn } from "./pick-columns.js";

/** Integers as a float column or a spreadsheet writes them: "7.0", numpy's "7.000...e+00" and "1,007". */
const DRESSED_INTEGER = /^(\d+[.,]0+|\d\.\d{15,}e\+\d+|[1-9]\d{0,2}([., \u00a0\u202f]\d{3})+([.,]0+)?)$/;
const ID_HEADER = /^(.*[ _:]id|id|node|name|label|key)$/i;

/** Gives a column's ids as text. Only where all the sampled ones are integers does "7.0" become "7". */
function idTextReader(table: Table, column: number, isVerbatim: boolean): (row: Row) => string {
  const undress = (text: string): string => {
    if (!DRESSED_INTEGER.test(text)) return text;
    const value = parseNumber(text, table.decimal ?? ".");
    return Number.isSafeInteger(value) ? String(value) : text;
  };
  const isIntegral = !isVerbatim && table.sample.every((cells) => /^\d*$/.test(undress(cells[column] ?? "")));
  return isIntegral ? (row) => undress(row.text(column)) : (row) => row.text(column);
}

function endReader(table: Table, column: number, ids: NodeIds, codes: Column<Int32Array>): (row: Row) => void {
  const textOf = idTextReader(table, column, ids.isVerbatim);
  let current: Row;
  const blame = (problem: string) => current.badCell(column, problem);
  return (row) => {
    current = row;
    const index = row.index(column);
    codes.push(index >= 0 ? ids.codeOfIndex(index, blame) : ids.codeOfText(textOf(row), blame));
  };
}

/** A first row with a fault in one cell passes for a header. pandas, though, does write ",0,1" as one. */
function hasDoubtfulHeader({ names, valueColumns }: Table, edges: EdgeList): boolean {
  if (!names || isEdgeHeader([...names], edges)) return false;
  const isCounting = names.every((name, column) => name === (column === 0 ? "" : String(column - 1)));
  return !isCounting && valueColumns.some((column) => names[column] && isValue(names[column]));
}

/** Knowledge graphs have the relation, of which there are few, between the two nodes. */
function looksLikeTriples({ names, width, valueColumns, sample }: Table): boolean {
  if (names || width !== 3 || valueColumns.includes(1)) return false;
  const [, second, third] = [0, 1, 2].map((column) => new Set(sample.map((cells) => cells[column])).size);
  return second < third && valueColumns.includes(0) === valueColumns.includes(2);
}

/** Gives a description of how the file was read. */
export async function readDelimited(input: Input, edges: EdgeList): Promise<string> {
  const table = await openTable(input, edges.options, { minWidth: 2, isHeader: (cells) => isEdgeHeader(cells, edges) });
  const { names, width, sample } = table;
  if (width === 0) throw badFile(input, "it has no rows");
  if (edges.options.header === undefined && hasDoubtfulHeader(table, edges)) {
    const doubt = `line ${table.headerLine} is ${show(names?.join(" "))}, which could be a header or a bad row`;
    throw badFile(input, `${doubt}; mend it, or give header: true or false (--header or --no-header)`);
  }
  if (!edges.options.columns && looksLikeTriples(table)) {
    throw badFile(
      input,
      "its three columns could be a head, a relation and a tail; give columns (--columns 0,2 or 0,1)",
    );
  }
  const all = Array.from({ length: width }, (_, column) => column);
  const empty = all.filter((column) => !names?.[column] && sample.every((cells) => !cells[column]));
  const picked = pickColumns(input, { names, width, numeric: table.valueColumns, empty }, edges);

  const readSource = endReader(table, picked.src, edges.source, edges.src);
  const readTarget = endReader(table, picked.dst, edges.target, edges.dst);
  const attributes = picked.attributes.map(({ column, name }) => ({ column, values: edges.addAttribute(name) }));
  const advice = edges.options.attributes ? "" : "; to leave the column out, give attributes (--attributes)";
  await table.forEachRow((row) => {
    readSource(row);
    readTarget(row);
    for (const { column, values } of attributes) values.push(row.number(column, advice));
  });
  return `${table.description}; ${picked.description}`;
}

export async function readDelimitedIds(input: Input, options: TableOptions): Promise<string[]> {
  const isHeader = ([first, ...rest]: string[]): boolean =>
    ID_HEADER.test(first) || /^[a-z]+I[dD]$/.test(first) || rest.some((cell) => /^id$/i.test(cell));
  const table = await openTable(input, options, { minWidth: 1, isHeader });
  if (table.width === 0) throw badFile(input, "it has no rows");
  const column = pickIdColumn(table.names);
  const textOf = idTextReader(table, column, false);
  const seen = new Set<string>();
  await table.forEachRow((row) => {
    const label = textOf(row);
    if (label === "") throw row.badCell(column, "is empty, but must name a node");
    if (seen.has(label)) throw row.badCell(column, "an earlier row has too");
    checkLabelRoom(seen.size, input.name);
    seen.add(label);
  });
  return [...seen];
}
