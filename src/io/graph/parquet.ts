// Edge lists and node tables in Parquet. The library is loaded on first use.
import type { SchemaTree } from "hyparquet";
import { show } from "../../errors.js";
import { HopkitError } from "../../index.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import type { EdgeList } from "./edge-list.js";

type Blame = (problem: string) => HopkitError;

import { pickColumns, pickIdColumn } from "./pick-columns.js";

interface ParquetFile {
  names: string[];
  numeric: number[];
  /** Visits a column's cells in order, holding one row group at a time. */
  forEachCell(column: number, onCell: (cell: unknown, blame: Blame) => void): Promise<void>;
}

export const isParquet = (head: Uint8Array): boolean => String.fromCharCode(...head.subarray(0, 5)) === "PAR1\x15";

function isNumeric({ element, children }: SchemaTree): boolean {
  const isDecimal = element.converted_type === "DECIMAL" || element.logical_type?.type === "FLOAT16";
  return children.length === 0 && (isDecimal || !element.type?.endsWith("BYTE_ARRAY"));
}

async function openParquet(input: Input): Promise<ParquetFile> {
  const [{ parquetScan, parquetSchema }, { compressors }] = await Promise.all([
    import("hyparquet"),
    import("hyparquet-compressors"),
  ]);
  const bytes = await input.bytes();
  const file = {
    byteLength: bytes.length,
    slice: (start: number, end?: number) => new Uint8Array(bytes.subarray(start, end)).buffer,
  };
  const damaged = (reason: string) => badFile(input, `it is not Parquet, or is damaged or cut short (${reason})`);
  const refuse = (error: unknown): never => {
    throw error instanceof HopkitError ? error : damaged(error instanceof Error ? error.message : String(error));
  };
  const { scan, columns } = await parquetScan({ file, compressors })
    .then((scan) => ({ scan, columns: parquetSchema(scan.metadata).children }))
    .catch(refuse);
  const names = columns.map(({ element }) => String(element.name));

  async function forEachCell(column: number, onCell: (cell: unknown, blame: Blame) => void): Promise<void> {
    let row = 0;
    let cell: unknown;
    const blame: Blame = (problem) =>
      badFile(input, `row ${row} has ${show(cell)} in column ${show(names[column])}, which ${problem}`);
    for (const range of scan.ranges) {
      const cells = await (async () => scan.readColumn({ column: names[column], ...range }))().catch(refuse);
      if (cells.length !== range.rowEnd - range.rowStart) throw damaged("a row group has fewer rows than it claims");
      for (cell of cells) {
        row++;
        onCell(cell, blame);
      }
    }
  }
  // pandas keeps its row numbers in such a column.
  const isKept = (column: number): boolean => isNumeric(columns[column]) && !names[column].startsWith("__index_level_");
  return { names, numeric: [...names.keys()].filter(isKept), forEachCell };
}

function toId(cell: unknown, blame: Blame): string | number | bigint {
  if (typeof cell === "string" || typeof cell === "bigint" || Number.isSafeInteger(cell)) return cell as number;
  throw blame("is neither an integer nor text");
}

function toNumber(cell: unknown, blame: Blame): number {
  if (cell === null || cell === undefined) return Number.NaN;
  if (cell instanceof Date) return cell.getTime() / 1000;
  if (typeof cell === "bigint" && (cell > 2 ** 53 || cell < -(2 ** 53))) {
    throw blame("is beyond 2^53 and cannot be stored exactly; to leave the column out, give attributes (--attributes)");
  }
  if (typeof cell === "string" || typeof cell === "object") throw blame("is not a number");
  return Number(cell);
}

/** Gives a description of how the file was read. */
export async function readParquet(input: Input, edges: EdgeList): Promise<string> {
  const { names, numeric, forEachCell } = await openParquet(input);
  const picked = pickColumns(input, { names, width: names.length, numeric, empty: [] }, edges);
  const ends = [
    [picked.src, edges.source, edges.src],
    [picked.dst, edges.target, edges.dst],
  ] as const;
  for (const [column, ids, codes] of ends) {
    await forEachCell(column, (cell, blame) => ids.addValues([toId(cell, blame)], (_, p) => blame(p), codes));
  }
  for (const { column, name } of picked.attributes) {
    const values = edges.addAttribute(name);
    await forEachCell(column, (cell, blame) => values.append([toNumber(cell, blame)]));
  }
  return "";
}

export async function readParquetIds(input: Input): Promise<string[]> {
  const { names, forEachCell } = await openParquet(input);
  const labels: string[] = [];
  await forEachCell(pickIdColumn(names), (cell, blame) => labels.push(String(toId(cell, blame))));
  return labels;
}
