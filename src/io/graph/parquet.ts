// Edge lists and node tables in Parquet.

import { show } from "../../errors.js";
import { badFile } from "../errors.js";
import { openParquet, type ParquetFile } from "../parquet/index.js";
import type { Input } from "../source.js";
import { doubtColumns } from "./doubts.js";
import type { EdgeList } from "./edge-list.js";
import { type Picked, pickColumns, pickIdColumn } from "./pick-columns.js";

/** Opens a file, or each part of a folder in turn. */
export type ForEachPart = (read: (input: Input) => Promise<void>) => Promise<void>;

const SAMPLED_ROWS = 1000;

const indexFirst = ({ names, index }: ParquetFile): number[] => [...new Set([...index, ...names.keys()])];

/** A pandas index comes first, unless it is one level that never repeats beside two other columns: an id of edges. */
async function endpointsFirst(file: ParquetFile): Promise<number[]> {
  const { names, index } = file;
  if (index.length !== 1 || names.length < 3) return indexFirst(file);
  try {
    for await (const { values } of file.ids(index[0])) {
      if (new Set(Array.from(values)).size < values.length) return indexFirst(file);
      break;
    }
  } catch {
    // An index of times or fractions holds no nodes. Damage is reported if the column is read.
  }
  return [...names.keys()];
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
  const [numeric, empty] = [file.numeric, file.rowNumbers].map((list) => list.map((column) => order.indexOf(column)));
  const names = order.map((column) => file.names[column]);
  return { names, picked: pickColumns(input, { names, width: names.length, numeric, empty }, edges) };
}

/** The first rows of those columns that could hold nodes. */
async function sampleIds(file: ParquetFile, names: string[], { src, dst, others }: Picked): Promise<string[][]> {
  const rows: string[][] = [];
  for (const column of [src, dst, ...others.slice(0, 6)]) {
    const first = await file
      .ids(file.names.indexOf(names[column]))
      [Symbol.asyncIterator]()
      .next()
      .catch(() => undefined);
    const values = first?.value?.values ?? [];
    for (let row = 0; row < Math.min(values.length, SAMPLED_ROWS); row++) {
      rows[row] ??= [];
      rows[row][column] = String(values[row]);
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
      const isInDoubt = picked.isByPosition && edges.source === edges.target;
      first = { input, names, picked, sample: isInDoubt ? await sampleIds(file, names, picked) : [] };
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
    for (const { column, name } of picked.attributes) {
      if (file.dates.includes(inFile(column))) edges.dates.add(name);
      for await (const values of file.numbers(inFile(column), "to leave the column out, give attributes"))
        edges.attributes.get(name)?.append(values);
    }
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
