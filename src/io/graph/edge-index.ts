// An NPY array of shape [2, E], as PyG holds edges, or its transpose.
import { give } from "../../errors.js";
import { CHUNK } from "../../graph/id-chunks.js";
import { badFile } from "../errors.js";
import { readNpy } from "../npy.js";
import type { Input } from "../source.js";
import type { Blame } from "../table/rows.js";
import type { EdgeList } from "./edge-list.js";
import { findColumn } from "./pick-columns.js";

export async function readEdgeIndex(input: Input, edges: EdgeList): Promise<void> {
  const { shape, data } = await readNpy(input);
  if (shape.length !== 2 || !shape.includes(2)) {
    throw badFile(input, `its shape is [${shape.join(", ")}], but edges have the shape [2, E] or [E, 2]`);
  }
  const isByRow = shape[0] === 2;
  const count = data.length / 2;
  const sides = (edges.options.columns ?? [0, 1]).map((key) => findColumn(["src", "dst"], key));
  if (sides.includes(-1))
    throw badFile(input, "its two sides have no names, so columns must be 0 or 1", give("columns"));
  const ends = [
    [edges.source, edges.src],
    [edges.target, edges.dst],
  ] as const;
  for (const [end, [ids, codes]] of ends.entries()) {
    const idOf = (edge: number): number | bigint => data[isByRow ? sides[end] * count + edge : 2 * edge + sides[end]];
    for (let first = 0; first < count; first += CHUNK) {
      const blame: Blame = (i, problem) =>
        badFile(input, `edge ${first + i} has the id ${idOf(first + i)}, which ${problem}`);
      const values: (number | bigint)[] = [];
      for (let i = 0; i < Math.min(CHUNK, count - first); i++) {
        const id = idOf(first + i);
        if (id < 0 || (typeof id === "number" && !Number.isInteger(id)))
          throw blame(i, "is not an integer of at least 0");
        values.push(id);
      }
      ids.addValues(values, blame, codes);
    }
  }
  // An edge_index points into rows of features, which new numbers would no longer match.
  const advice = 'to keep them, give numNodes or ids: "index", or else ids: "label"';
  for (const ids of [edges.source, edges.target])
    ids.onRenumbered = () =>
      input.warn(
        `the ids of ${ids.name} leave gaps, so they become labels and are numbered anew; ${advice}`,
        give("numNodes"),
        give("ids", "index"),
        give("ids", "label"),
      );
  input.note(`NPY of shape [${shape.join(", ")}]; one edge to a ${isByRow ? "column" : "row"}`);
}
