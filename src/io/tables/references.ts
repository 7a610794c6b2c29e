// Turns a column of references into edges.
import { newArray } from "../../check/arrays.js";
import { NONE } from "../../engine/records.js";
import { give, plural } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { isMissing, plainInteger } from "../table/values.js";
import type { NodeTable, Reference } from "./node-table.js";

/** In place of a row, as NONE is for an empty reference. */
const DANGLING = -2;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export type Dangling = "error" | "skip";

/** An edge from each row whose reference is a key of `target`, in the order of the rows. */
export function edgesOf(
  table: NodeTable,
  { column, cells, codes }: Reference,
  target: NodeTable,
  dangling: Dangling,
): { src: Int32Array; dst: Int32Array } {
  const { offsets, text, count } = cells.encode();
  const textOf = (code: number): string => decoder.decode(text.subarray(offsets[code], offsets[code + 1]));
  // pandas writes a column of integers that has gaps as floats.
  const hasIntegerKeys = target.words.count === 0;
  const keyOf = (code: number): string => (hasIntegerKeys ? plainInteger(textOf(code), table.decimal) : textOf(code));
  const targets = newArray(Int32Array, count, column);
  const keys = { length: count, at: keyOf, nameOf: () => column };
  target.keys?.find(keys, { addsMissing: false }, (ids, first) => targets.set(ids, first));
  let nullWord = NONE;
  for (let code = targets.indexOf(NONE); code >= 0; code = targets.indexOf(NONE, code + 1)) {
    if (!isMissing(textOf(code))) targets[code] = DANGLING;
    else if (nullWord === NONE && textOf(code) !== "") nullWord = code;
  }

  const { values } = codes;
  const [src, dst] = [0, 1].map(() => newArray(Int32Array, values.length, column));
  let [numEdges, numDangling] = [0, 0];
  for (let row = 0; row < values.length; row++) {
    src[numEdges] = row;
    dst[numEdges] = targets[values[row]];
    if (dst[numEdges] === DANGLING) numDangling++;
    else if (dst[numEdges] !== NONE) numEdges++;
  }

  const describe = (code: number): [Input, string] => {
    const { input, cell } = table.describeCell(values.indexOf(code), column, textOf(code));
    return [input, `${cell}, which is no key of ${target.options.name}`];
  };
  if (numDangling > 0) {
    const [input, fault] = describe(targets.indexOf(DANGLING));
    if (dangling === "error")
      throw badFile(input, `${fault}; to leave such references out, give dangling: "skip"`, give("dangling", "skip"));
    input.warn(`skipped ${plural(numDangling, "dangling reference")}: ${fault}`);
  }
  if (nullWord !== NONE) {
    const [input, fault] = describe(nullWord);
    // Among words, "NA" could be a key that the table lacks.
    if (hasIntegerKeys || textOf(nullWord) === "\\N") input.note(`${fault}, and so is taken as empty`);
    else input.warn(`${fault}, and so is taken as empty; if it is a key, add its row`);
  }
  return { src: src.subarray(0, numEdges), dst: dst.subarray(0, numEdges) };
}
