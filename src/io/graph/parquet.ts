// Edge lists and node tables in Parquet.

import { show } from "../../errors.js";
import { badFile } from "../errors.js";
import { openParquet, type ParquetFile } from "../parquet/index.js";
import type { Input } from "../source.js";
import { doubtColumns } from "./doubts.js";
import type { EdgeList } from "./edge-list.js";
import { Sampled } from "./evidence.js";
import { type Picked, pickColumns, pickIdColumn } from "./pick-columns.js";

/** Opens a file, or each part of a folder in turn. */
export type ForEachPart = (read: (input: Input) => Promise<void>) => Promise<void>;

const SAMPLED_ROWS = 1000;

const indexFirst = ({ names, index }: ParquetFile): number[] => [...new Set([...index, ...names.keys()])];

/** A column's first rows, or none if it cannot hold ids. Damage is reported if the column is read. */
async function sampleOf(file: ParquetFile, column: number): Promise<string[]> {
  const first = await file
    .texts(column)
    [Symbol.asyncIterator]()
    .next()
    .catch(() => undefined);
  return first?.value?.slice(0, SAMPLED_ROWS) ?? [];
}

/** A pandas index comes first, unless it is an id of edges: one level that never repeats, beside two likelier ends. */
async function endpointsFirst(file: ParquetFile): Promise<number[]> {
  const order = indexFirst(file);
  if (file.index.length !== 1 || order.length < 3) return order;
  const [index, first, second] = await Promise.all(
    order.slice(0, 3).map(async (column) => new Sampled(await sampleOf(file, column))),
  );
  const isNode = first.shared(index) >= first.distinct.size - 1 && first.overlap(index) > first.overlap(second);
  return index.neverRepeats && !isNode ? [...file.names.keys()] : order;
}

/** `picked` counts columns in the order of `names`. */
async function chooseColumns(
  input: Input,
  file: ParquetFile,
  edges: EdgeList,
): Promise<{ names: string[]; picked: Picked }> {
  const { columns = [], attributes = [], relationColumn = "" } = edges.options;
  // A position that the caller gives is one in the file.
  const hasPositions = [...columns, ...attributes, relationColumn].some((key) => /^\d+$/.test(String(key)));
  const order = hasPositions ? [...file.names.keys()] : await endpointsFirst(file);
  const [numeric, empty] = [file.findNumeric(), file.rowNumbers].map((list) =>
    list.map((column) => order.indexOf(column)),
  );
  const names = order.map((column) => file.names[column]);
  return { names, picked: pickColumns(input, { names, width: names.length, numeric, empty }, edges) };
}

/** The first rows of those columns that could hold nodes. */
async function sampleIds(file: ParquetFile, names: string[], { src, dst, others }: Picked): Promise<string[][]> {
  const rows: string[][] = [];
  for (const column of [src, dst, ...others.slice(0, 6)]) {
    for (const [row, cell] of (await sampleOf(file, file.names.indexOf(names[column]))).entries()) {
      rows[row] ??= [];
      rows[row][column] = cell;
    }
  }
  return rows;
}

interface Part {
  input: Input;
  names: string[];
}

export function checkSameColumns({ input, names }: Part, first: Part): void {
  const odd = [...first.names, ...names].find((name) => !first.names.includes(name) || !names.includes(name));
  if (odd !== undefined) throw badFile(input, `only one of it and ${first.input.name} has the column ${show(odd)}`);
}

export async function readParquet(forEachPart: ForEachPart, edges: EdgeList): Promise<void> {
  let first: { input: Input; names: string[]; picked: Picked; sample: string[][] } | undefined;
  await forEachPart(async (input) => {
    const file = await openParquet(input);
    if (!first) {
      const { names, picked } = await chooseColumns(input, file, edges);
      first = { input, names, picked, sample: edges.options.columns ? [] : await sampleIds(file, names, picked) };
      for (const { name } of picked.attributes) edges.addAttribute(name);
    }
    const { names, picked } = first;
    checkSameColumns({ input, names: file.names }, first);
    const inFile = (column: number): number => file.names.indexOf(names[column]);

    const { source, src, target, dst, relations } = edges;
    const coded = [
      [picked.src, source, src],
      [picked.dst, target, dst],
      [picked.relation, relations?.names, relations?.codes],
    ] as const;
    for (const [column, ids, codes] of coded) {
      if (column === undefined || !ids || !codes) continue;
      for await (const { values, blame } of file.ids(inFile(column))) ids.addValues(values, blame, codes);
    }
    for (const { column, name } of picked.attributes) file.addTo(edges, name, inFile(column));
  });
  if (!first) return;
  first.input.note(`Parquet; ${first.picked.description}`, { columns: first.picked.columns });
  doubtColumns(first.input, edges, first.picked, first.sample);
}

export async function readParquetIds(forEachPart: ForEachPart): Promise<string[]> {
  const labels: string[] = [];
  await forEachPart(async (input) => {
    const file = await openParquet(input);
    const order = indexFirst(file);
    for await (const { values } of file.ids(order[pickIdColumn(order.map((column) => file.names[column]))]))
      for (let i = 0; i < values.length; i++) labels.push(String(values[i]));
  });
  return labels;
}
