// An NPY array of shape [2, E], as PyG holds edges, or its transpose.
import { give } from "../../errors.js";
import { CHUNK } from "../../graph/id-chunks.js";
import { badFile } from "../errors.js";
import { readNpy } from "../npy.js";
import type { Input } from "../source.js";
import { blameOn } from "../table/rows.js";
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
  edges.addEnds({ src: sides[0], dst: sides[1] }, function* (side) {
    for (let first = 0; first < count; first += CHUNK) {
      const values: (number | bigint)[] = [];
      const blame = blameOn(input, (i) => `edge ${first + i} has the id ${values[i]}`);
      for (let edge = first; edge < Math.min(first + CHUNK, count); edge++) {
        const id = data[isByRow ? side * count + edge : 2 * edge + side];
        values.push(id);
        if (id < 0 || (typeof id === "number" && !Number.isInteger(id)))
          throw blame(edge - first, "is not an integer of at least 0");
      }
      yield { values, blame };
    }
  });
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
