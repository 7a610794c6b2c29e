// Edge lists and node tables in delimited text.

import { withOwnScratch } from "../../engine/common.js";
import { NONE } from "../../engine/records.js";
import { give, plural, show } from "../../errors.js";
import { LabelTable, labelList } from "../../graph/labels.js";
import { headText } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { tooFewCells } from "../table/layout.js";
import type { Rows } from "../table/rows.js";
import { openTable, type Table, type TableOptions } from "../table/table.js";
import { plainInteger } from "../table/values.js";
import { DictionaryReader, isDictionary } from "./dictionaries.js";
import { doubtColumns } from "./doubts.js";
import type { Destination, EdgeList } from "./edge-list.js";
import { isEdgeHeader, type Picked, pickColumns, pickIdColumn } from "./pick-columns.js";
import { bypassByPieces } from "./pieces.js";
import { AttributeReader, numericColumns } from "./text-attributes.js";

const ID_HEADER = /^(.*[ _:]id|id|node|name|label|key)$/i;
/** As KONECT's and SNAP's first comments do. */
const SAYS_UNDIRECTED = /^(% sym\b|# Undirected graph\b)/;
const DIRECTION = /^(un)?directed$/i;

/** Only where all the sampled ids of a column are integers does "7.0" become "7". */
function undresserFor(table: Table, column: number): ((text: string) => string) | undefined {
  const undress = (text: string): string => plainInteger(text, table.decimal ?? ".");
  return table.sample.every(({ cells }) => /^\d*$/.test(undress(cells[column] ?? ""))) ? undress : undefined;
}

/** Integers above the rows, if they are no row, must count the rows, or else the nodes. */
function checkCounts(input: Input, { counts, width }: Table, numRows: number, largestId: number): void {
  if (!counts) return;
  const numbers = counts.cells.slice(0, counts.filled).map(Number);
  const expected = numbers.length === 1 ? [numRows, largestId, largestId + 1] : [numRows, numRows / 2];
  if (numbers.some((count) => expected.includes(count))) return;
  const found = tooFewCells(counts, width);
  throw badFile(input, `${found}, and that line does not count the ${plural(numRows, "row")} below it`);
}

/** KONECT's first comment may say that a file joins two node types. */
function addEdges(input: Input, { options, relation, add }: Destination): EdgeList {
  const hasTwoTypes = /^% bip\b/.test(headText(input)) && options.relationColumn === undefined;
  const edges = add({ hasTwoTypes });
  const said = "it says that it joins two node types";
  if (hasTwoTypes && edges.source === edges.target) input.warn(`${said}, but the relation ${relation} has one`);
  else if (hasTwoTypes && !relation)
    input.note(`${said}, which are called row and column`, { settledBy: [give("source")] });
  return edges;
}

/** Takes the graph as undirected, unless the caller has said otherwise or the file lists its edges both ways anyway. */
function believeUndirected(input: Input, edges: EdgeList, { sample }: Table, { src, dst }: Picked): void {
  if (edges.options.undirected !== undefined || edges.source !== edges.target) return;
  const pairs = new Set(sample.map(({ cells }) => `${cells[src]}\n${cells[dst]}`));
  const turned = sample.filter(({ cells }) => cells[src] !== cells[dst] && pairs.has(`${cells[dst]}\n${cells[src]}`));
  edges.isUndirected = turned.length === 0;
  if (edges.isUndirected) input.note("it says that it is undirected, so each edge is stored both ways");
  else if (turned.length < sample.length)
    input.warn(
      `it says that it is undirected, but line ${turned[0].line} is listed both ways, so rows are taken as they are; give undirected`,
      give("undirected", true),
    );
}

export async function readDelimited(input: Input, to: Destination): Promise<void> {
  const edges = addEdges(input, to);
  const { call, source, target, options, relations } = edges;
  const table = await openTable(call, input, options, {
    minWidth: 2,
    isHeader: (cells) => isEdgeHeader(cells, edges),
    hasOptionalColumns: true,
    rowNamesAdvice: ["give columns: [1, 2]", give("columns", [1, 2])],
    takesAnyLabel: source.isVerbatim && target.isVerbatim,
  });
  if (table.width === 0) throw badFile(input, "it has no rows");
  const { names, width } = table;
  const sample = table.sample.map(({ cells }) => cells);
  const empty = [...Array(width).keys()].filter(
    (column) => !names?.[column] && sample.every((cells) => !cells[column]),
  );
  const hasDictionaries = table.groupsBrackets && width > 2 && isDictionary(sample[0]?.[width - 1]);
  const columns = { names, width, numeric: numericColumns(table), empty };
  const picked = pickColumns(input, { ...columns, dictionaries: hasDictionaries ? width - 1 : undefined }, edges);
  doubtColumns(input, edges, picked, sample, { table, verdict: "refuse" });

  const [undressSource, undressTarget] = [picked.src, picked.dst].map((column, end) =>
    [source, target][end].isVerbatim ? undefined : undresserFor(table, column),
  );
  const rounded = sample
    .flatMap((cells) => [cells[picked.src], cells[picked.dst]])
    .find((cell) => /^\d\.\d+E\+\d+$/.test(cell));
  if (rounded && !(undressSource && undressTarget) && !source.isVerbatim)
    input.warn(
      `the id ${show(rounded)} may have lost digits in a spreadsheet; export ids as text, or give ids: "label"`,
      give("ids", "label"),
    );
  const attributes = new AttributeReader(input, edges, table, picked);
  const dictionaries = hasDictionaries ? new DictionaryReader(input, edges, width - 1) : undefined;
  // Gephi says of each edge whether it is directed.
  const typeColumn = picked.leftOut.find(
    (column) => /^type$/i.test(names?.[column] ?? "") && sample.every((cells) => DIRECTION.test(cells[column])),
  );
  const directions = new Set<string>();

  const onRows = (rows: Rows): void => {
    edges.src.append(source.codesOfCells(rows.cells(picked.src, source), undressSource));
    edges.dst.append(target.codesOfCells(rows.cells(picked.dst, target), undressTarget));
    relations?.codes.append(relations.names.codesOfCells(rows.cells(picked.relation as number)));
    for (let row = 0; typeColumn !== undefined && row < rows.count; row++)
      directions.add(/^undirected$/i.test(rows.scanner.cell(row, typeColumn)) ? "undirected" : "directed");
    attributes.read(rows);
    dictionaries?.read(rows);
  };
  const hasOnlyNumbers = !relations && !dictionaries && typeColumn === undefined;
  const bypass = hasOnlyNumbers ? bypassByPieces(input, table, edges, picked) : undefined;
  const numRows = await table.forEachBatch(onRows, undefined, bypass);
  checkCounts(input, table, numRows, Math.max(source.largest, target.largest));
  input.note(picked.description, { columns: picked.columns });
  attributes.finish();
  dictionaries?.finish();

  const hasUndirected = directions.has("undirected") && options.undirected === undefined;
  if (SAYS_UNDIRECTED.test(headText(input)) || (hasUndirected && directions.size === 1))
    believeUndirected(input, edges, table, picked);
  else if (hasUndirected)
    input.warn(
      "only some of its edges are undirected, and all are taken as directed; give undirected",
      give("undirected", true),
    );
  doubtColumns(input, edges, picked, sample, { table });
}

export function readDelimitedIds(input: Input, options: TableOptions): Promise<string[]> {
  const isHeader = ([first, ...rest]: string[]): boolean =>
    ID_HEADER.test(first) || /^[a-z]+I[dD]$/.test(first) || rest.some((cell) => /^id$/i.test(cell));
  return withOwnScratch(async (call) => {
    const table = await openTable(call, input, options, { minWidth: 1, isHeader });
    if (table.width === 0) throw badFile(input, "it has no rows");
    const column = pickIdColumn(table.names);
    const undress = undresserFor(table, column);
    const seen = LabelTable.create(call);
    const labels: string[] = [];
    const numRows = await table.forEachBatch((rows) => {
      const { textAt, blame, count } = rows.cells(column);
      const batch = Array.from({ length: count }, (_, row) => undress?.(textAt(row)) ?? textAt(row));
      if (batch.includes("")) throw blame(batch.indexOf(""), "is empty, but must name a node");
      seen.find(labelList(batch, "ids"), { addsMissing: true }, (ids, first) => {
        const repeat = ids.findIndex((id, i) => id !== labels.length + first + i);
        if (repeat >= 0) throw blame(first + repeat, "an earlier row has too");
      });
      labels.push(...batch);
    });
    checkCounts(input, table, numRows, NONE);
    return labels;
  });
}
