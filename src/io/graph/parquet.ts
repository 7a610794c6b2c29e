// Edge lists and node tables in Parquet.
import { openParquet, type ParquetFile } from "../parquet/index.js";
import type { Input } from "../source.js";
import type { EdgeList } from "./edge-list.js";
import type { Blame } from "./node-ids.js";
import { pickColumns, pickIdColumn } from "./pick-columns.js";

export { isParquet } from "../parquet/index.js";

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

/** Gives a description of how the file was read. */
export async function readParquet(input: Input, edges: EdgeList): Promise<string> {
  const file = await openParquet(input);
  const { columns = [], attributes = [] } = edges.options;
  // A position that the caller gives is one in the file.
  const isByPosition = [...columns, ...attributes].some((key) => /^\d+$/.test(String(key)));
  const order = isByPosition ? [...file.names.keys()] : await endpointsFirst(file);
  const [numeric, empty] = [file.numeric, file.rowNumbers].map((list) => list.map((column) => order.indexOf(column)));
  const names = order.map((column) => file.names[column]);
  const picked = pickColumns(input, { names, width: names.length, numeric, empty }, edges);
  const ends = [
    [picked.src, edges.source, edges.src],
    [picked.dst, edges.target, edges.dst],
  ] as const;
  for (const [column, ids, codes] of ends) {
    for await (const { values, blame } of file.ids(order[column])) {
      let i = 0;
      const blameCell: Blame = (problem) => blame(i, problem);
      for (; i < values.length; i++) {
        const id = values[i];
        codes.push(typeof id === "string" ? ids.codeOfText(id, blameCell) : ids.codeOfInteger(id, blameCell));
      }
    }
  }
  for (const { column, name } of picked.attributes) {
    const values = edges.addAttribute(name);
    for await (const batch of file.numbers(order[column], "to leave the column out, give attributes (--attributes)"))
      for (const value of batch) values.push(value);
  }
  return `Parquet; ${picked.description}`;
}

export async function readParquetIds(input: Input): Promise<string[]> {
  const file = await openParquet(input);
  const order = indexFirst(file);
  const labels: string[] = [];
  for await (const { values } of file.ids(order[pickIdColumn(order.map((column) => file.names[column]))]))
    for (let i = 0; i < values.length; i++) labels.push(String(values[i]));
  return labels;
}
