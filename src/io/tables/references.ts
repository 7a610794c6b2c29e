// Turns a column of references into edges.
import { newArray } from "../../check/arrays.js";
import { NONE } from "../../engine/records.js";
import type { LabelTable } from "../../graph/labels.js";
import { plainInteger } from "../table/integers.js";
import { isMissing } from "../table/values.js";
import type { NodeTable, Reference } from "./node-table.js";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The row of `target` that each distinct cell names, or NONE if it is empty. */
function findTargets(table: NodeTable, { column, cells, codes }: Reference, target: NodeTable): Int32Array {
  const { offsets, text, count } = cells.encode();
  const textOf = (code: number): string => decoder.decode(text.subarray(offsets[code], offsets[code + 1]));
  // pandas writes a column of integers that has gaps as floats.
  const hasIntegerKeys = target.words.count === 0;
  const keyOf = (code: number): string => (hasIntegerKeys ? plainInteger(textOf(code), table.decimal) : textOf(code));
  const rows = newArray(Int32Array, count, column);
  (target.keys as LabelTable).find(
    { length: count, at: keyOf, nameOf: () => column },
    { addsMissing: false },
    (ids, first) => rows.set(ids, first),
  );

  const { name } = target.options;
  for (let code = rows.indexOf(NONE), hasSaid = false; code >= 0; code = rows.indexOf(NONE, code + 1)) {
    const cell = textOf(code);
    if (!isMissing(cell)) throw table.badCell(codes.values.indexOf(code), column, cell, `is no key of ${name}`);
    if (cell === "" || hasSaid) continue;
    hasSaid = true;
    const { input, cell: where } = table.describeCell(codes.values.indexOf(code), column, cell);
    const said = `${where}, which is no key of ${name}, and so is taken as empty`;
    // Among words, "NA" could be a key that the table lacks.
    if (hasIntegerKeys || cell === "\\N") input.note(said);
    else input.warn(`${said}; if it is a key, add its row`);
  }
  return rows;
}

/** An edge from each row whose reference is not empty, in the order of the rows. */
export function edgesOf(
  table: NodeTable,
  reference: Reference,
  target: NodeTable,
): { src: Int32Array; dst: Int32Array } {
  const targets = findTargets(table, reference, target);
  const codes = reference.codes.values;
  const [src, dst] = [0, 1].map(() => newArray(Int32Array, codes.length, reference.column));
  let count = 0;
  for (let row = 0; row < codes.length; row++) {
    src[count] = row;
    dst[count] = targets[codes[row]];
    if (dst[count] !== NONE) count++;
  }
  return { src: src.subarray(0, count), dst: dst.subarray(0, count) };
}
