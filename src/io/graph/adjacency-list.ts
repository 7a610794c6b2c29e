// Lines of a source and then its targets, as networkx writes them.
import { plural } from "../../errors.js";
import type { Input } from "../source.js";
import { isTag, sampleLines } from "../table/dialect.js";
import { Rows } from "../table/rows.js";
import { type Line, ROWS_PER_BATCH, Scanner, SPACES } from "../table/scanner.js";
import { commentOrRow } from "../table/table.js";
import { openText } from "../table/text.js";
import type { IdColumn } from "./column.js";
import type { Destination } from "./edge-list.js";
import type { NodeIds } from "./node-ids.js";

export async function readAdjacencyList(input: Input, to: Destination): Promise<void> {
  const edges = to.add();
  const { call, source, target, options } = edges;
  const text = await openText(input);
  const isIn = (sign: string): boolean =>
    sampleLines(text, { delimiter: sign, quoting: options.quoting }).lines.some(
      ({ isMarked, filled }) => !isMarked && filled > 1,
    );
  const dialect = { delimiter: options.delimiter ?? ["\t", ",", ";"].find(isIn) ?? SPACES, quoting: options.quoting };
  const [first] = sampleLines(text, dialect).lines.filter(({ isMarked }) => !isMarked);
  const firstLine = options.header && first ? first.line + 1 : 0;
  const scanner = new Scanner(call, input, dialect, { firstLine });
  const rows = new Rows(scanner, { decimal: ".", isDayFirst: undefined });

  const add = (ids: NodeIds, codes: IdColumn, places: number[], columns = places.map(() => 0)): void => {
    for (let first = 0; first < places.length; first += ROWS_PER_BATCH) {
      const [some, their] = [places, columns].map((list) => list.slice(first, first + ROWS_PER_BATCH));
      codes.append(ids.codesOfCells(rows.cellsAt(some, their, ids)));
    }
  };

  let doubtful: Line | undefined;
  let numLines = 0;
  await text.scanWith(scanner, () => {
    scanner.sift((line) => {
      // networkx's own first line is a comment of this form.
      if (line.isMarked && isTag(line.cells[0]) && line.line > 1) doubtful ??= line;
      return !line.isMarked && line.line >= firstLine;
    });
    numLines += rows.count;
    const [loneRows, edgeRows, edgeColumns]: number[][] = [[], [], []];
    for (let row = 0; row < rows.count; row++) {
      const numCells = scanner.field(row, "numFilled");
      if (numCells === 1) loneRows.push(row);
      for (let column = 1; column < numCells; column++) edgeColumns[edgeRows.push(row) - 1] = column;
    }
    add(source, edges.src, edgeRows);
    add(target, edges.dst, edgeRows, edgeColumns);
    add(source, edges.lone, loneRows);
  });
  input.note(`${plural(numLines, "line")} of a source and then its targets`);
  if (doubtful) input.warn(commentOrRow(doubtful));
}
