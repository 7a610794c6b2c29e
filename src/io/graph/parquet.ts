// Edge lists and node tables in Parquet.

import type { ParquetFile } from "../parquet/file.js";
import { type FirstPart, forEachPart } from "../parquet/parts.js";
import type { Input } from "../source.js";
import { doubtColumns } from "./doubts.js";
import type { EdgeList } from "./edge-list.js";
import { Sampled } from "./evidence.js";
import { type Picked, pickColumns, pickIdColumn } from "./pick-columns.js";

const SAMPLED_ROWS = 1000;

const indexFirst = ({ names, index }: ParquetFile): number[] => [...new Set([...index, ...names.keys()])];

/** A column's first rows, or none if it cannot hold ids. Damage is reported if the column is read. */
function sampleOf(file: ParquetFile, column: number): string[] {
  try {
    const [first = []] = file.texts(column);
    return first.slice(0, SAMPLED_ROWS);
  } catch {
    return [];
  }
}

/** A pandas index comes first, unless it is an id of edges: one level that never repeats, beside two likelier ends. */
function endpointsFirst(file: ParquetFile): number[] {
  const order = indexFirst(file);
  if (file.index.length !== 1 || order.length < 3) return order;
  const [index, first, second] = order.slice(0, 3).map((column) => new Sampled(sampleOf(file, column)));
  const isNode = first.shared(index) >= first.distinct.size - 1 && first.overlap(index) > first.overlap(second);
  return index.neverRepeats && !isNode ? [...file.names.keys()] : order;
}

/** The result counts columns in the order of its `inFile`, which has their names. */
function chooseColumns(input: Input, file: ParquetFile, edges: EdgeList): Picked & { inFile: string[] } {
  const { columns = [], attributes = [], relationColumn = "" } = edges.options;
  // A position that the caller gives is one in the file.
  const hasPositions = [...columns, ...attributes, relationColumn].some((key) => /^\d+$/.test(String(key)));
  const order = hasPositions ? [...file.names.keys()] : endpointsFirst(file);
  const [numeric, empty] = [file.findNumeric(), file.rowNumbers].map((list) =>
    list.map((column) => order.indexOf(column)),
  );
  const names = order.map((column) => file.names[column]);
  return { ...pickColumns(input, { names, width: names.length, numeric, empty }, edges), inFile: names };
}

/** The first rows of those columns that could hold nodes. */
function sampleIds(file: ParquetFile, names: string[], { src, dst, others }: Picked): string[][] {
  const rows: string[][] = [];
  for (const column of [src, dst, ...others.slice(0, 6)]) {
    for (const [row, cell] of sampleOf(file, file.names.indexOf(names[column])).entries()) {
      rows[row] ??= [];
      rows[row][column] = cell;
    }
  }
  return rows;
}

export async function readParquet(input: FirstPart, edges: EdgeList): Promise<void> {
  let picked: ReturnType<typeof chooseColumns> | undefined;
  let sample: string[][] = [];
  await forEachPart(input, (file) => {
    if (!picked) {
      picked = chooseColumns(input, file, edges);
      if (!edges.options.columns) sample = sampleIds(file, picked.inFile, picked);
      for (const { name } of picked.attributes) edges.addAttribute(name);
    }
    const places = picked.inFile.map((name) => file.names.indexOf(name));
    edges.addEnds(picked, (column) => file.ids(places[column]));
    for (const { column, name } of picked.attributes) file.addTo(edges, name, places[column]);
  });
  if (!picked) return;
  input.note(`Parquet; ${picked.description}`, { columns: picked.columns });
  doubtColumns(input, edges, picked, sample);
}

export async function readParquetIds(input: FirstPart): Promise<string[]> {
  const labels: string[] = [];
  await forEachPart(input, (file) => {
    const order = indexFirst(file);
    for (const { values } of file.ids(order[pickIdColumn(order.map((column) => file.names[column]))]))
      for (let i = 0; i < values.length; i++) labels.push(String(values[i]));
  });
  return labels;
}
