// A database's table in Parquet.
import { checkSameColumns, type ForEachPart } from "../graph/parquet.js";
import { openParquet } from "../parquet/index.js";
import type { Input } from "../source.js";
import type { NodeTable } from "./node-table.js";

export async function readParquetTable(forEachPart: ForEachPart, nodes: NodeTable): Promise<void> {
  const parts: { input: Input; names: string[]; firstRow: number }[] = [];
  nodes.placeOf = (row) => {
    const { input, firstRow } = parts.findLast((part) => part.firstRow <= row) ?? parts[0];
    return { input, place: `row ${row - firstRow + 1}` };
  };
  await forEachPart(async (input) => {
    const file = await openParquet(input);
    const { names } = file;
    if (parts.push({ input, names, firstRow: nodes.numRows }) > 1) checkSameColumns({ input, names }, parts[0]);
    else
      for (const column of nodes.pickAttributes(input, names, file.findNumeric()).kept)
        nodes.addAttribute(names[column]);

    for (const name of nodes.idColumns)
      for await (const texts of file.texts(names.indexOf(name))) nodes.addIds(name, texts);
    for (const name of nodes.attributes.keys()) file.addTo(nodes, name, names.indexOf(name));
    nodes.numRows += file.numRows;
  });
  nodes.report(parts[0].input, parts[0].names);
}
