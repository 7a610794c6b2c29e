// An NPY array of shape [2, E], as PyG holds edges, or its transpose.
import { badFile } from "../errors.js";
import { readNpy } from "../npy.js";
import type { Input } from "../source.js";
import type { EdgeList } from "./edge-list.js";
import { findColumn } from "./pick-columns.js";

/** Gives a description of how the file was read. */
export async function readEdgeIndex(input: Input, edges: EdgeList): Promise<string> {
  const { shape, data } = await readNpy(input);
  if (shape.length !== 2 || !shape.includes(2)) {
    throw badFile(input, `its shape is [${shape.join(", ")}], but edges have the shape [2, E] or [E, 2]`);
  }
  const isByRow = shape[0] === 2;
  const count = data.length / 2;
  const sides = (edges.options.columns ?? [0, 1]).map((key) => findColumn(["src", "dst"], key));
  if (sides.includes(-1)) throw badFile(input, "its two sides have no names, so columns (--columns) must be 0 or 1");
  const ends = [
    [edges.source, edges.src],
    [edges.target, edges.dst],
  ] as const;
  for (const [end, [ids, codes]] of ends.entries()) {
    let [edge, id]: [number, number | bigint] = [0, 0];
    const blame = (problem: string) => badFile(input, `edge ${edge} has the id ${id}, which ${problem}`);
    for (; edge < count; edge++) {
      id = data[isByRow ? sides[end] * count + edge : 2 * edge + sides[end]];
      if (id < 0 || (typeof id === "number" && !Number.isInteger(id))) throw blame("is not an integer of at least 0");
      codes.push(ids.codeOfInteger(id, blame));
    }
  }
  return `NPY of shape [${shape.join(", ")}]; one edge to a ${isByRow ? "column" : "row"}`;
}
