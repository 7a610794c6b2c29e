// A database's table in Parquet.
import { type FirstPart, forEachPart } from "../parquet/parts.js";
import type { Input } from "../source.js";
import type { NodeTable } from "./node-table.js";

export async function readParquetTable(first: FirstPart, nodes: NodeTable): Promise<void> {
  const parts: { input: Input; names: string[]; firstRow: number }[] = [];
  nodes.placeOf = (row) => {
    const { input, firstRow } = parts.findLast((part) => part.firstRow <= row) ?? parts[0];
    return { input, place: `row ${row - firstRow + 1}` };
  };
  await forEachPart(first, (file, input) => {
    const { names } = file;
    const kept = parts.length === 0 ? nodes.pickAttributes(input, names, file.findNumeric()).kept : [];
    for (const column of kept) nodes.addAttribute(names[column]);
    parts.push({ input, names, firstRow: nodes.numRows });
    for (const name of nodes.idColumns) for (const texts of file.texts(names.indexOf(name))) nodes.addIds(name, texts);
    for (const name of nodes.attributes.keys()) file.addTo(nodes, name, names.indexOf(name));
    nodes.numRows += file.numRows;
  });
  nodes.report(parts[0].input, parts[0].names);
}
