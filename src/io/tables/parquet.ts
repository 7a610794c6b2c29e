// A database's table in Parquet.
import { labelList } from "../../graph/labels.js";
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
    else for (const column of nodes.pickAttributes(input, names, file.numeric).kept) nodes.addAttribute(names[column]);

    const { key } = nodes.options;
    if (key !== undefined) for await (const texts of file.texts(names.indexOf(key))) nodes.addKeys(texts);
    for (const { column, cells, codes } of nodes.references) {
      for await (const texts of file.texts(names.indexOf(column)))
        cells.find(labelList(texts, column), { addsMissing: true }, (ids) => codes.append(ids));
    }
    for (const [name, values] of nodes.attributes) {
      if (file.dates.includes(names.indexOf(name))) nodes.dates.add(name);
      for await (const batch of file.numbers(names.indexOf(name), "to leave the column out, give attributes"))
        values.append(batch);
    }
    nodes.numRows += file.numRows;
  });
  nodes.report(parts[0].input, parts[0].names);
}
