// Copies a graph's contents out of its block.
import { type FloatArray, newArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import { visitEdges } from "./edge-blocks.js";
import type { Relation } from "./layout.js";
import type { Store } from "./store.js";

export interface Edges {
  src: Int32Array;
  dst: Int32Array;
  ids: Int32Array;
}

/** GraphBolt's fused layout, as `Graph.fromCSC` takes it. The last four fields are for heterogeneous graphs. */
export interface Csc {
  indptr: Int32Array;
  indices: Int32Array;
  numNodes: number;
  edgeIds: Int32Array;
  attributes: Record<string, FloatArray>;
  nodeTypes?: string[];
  nodeTypeOffset?: Int32Array;
  edgeTypes?: string[];
  typePerEdge?: Int32Array;
}

/** @internal */
export function exportEdges(store: Store, relation: Relation): Edges {
  const [src, dst, ids] = [0, 1, 2].map(() => newArray(Int32Array, relation.count, "the edges"));
  store.use((call) =>
    visitEdges(call, relation, (cursor, count, first) => {
      const block = call.read(records.EdgeCursor, cursor);
      src.set(call.view(Int32Array, block.src, count), first);
      dst.set(call.view(Int32Array, block.dst, count), first);
      ids.set(call.view(Int32Array, block.ids, count), first);
    }),
  );
  return { src, dst, ids };
}

/** @internal */
export function exportCsc(store: Store): Csc {
  const { layout } = store;
  const csc: Csc = {
    indptr: store.view(layout.offsets).slice(),
    indices: store.view(layout.sources).slice(),
    numNodes: layout.numNodes,
    edgeIds: store.view(layout.edgeIds).slice(),
    attributes: Object.fromEntries(
      [...layout.edgeAttributes].map(([name, { values }]) => [name, store.view(values).slice()]),
    ),
  };
  if (!layout.schema.heterogeneous) return csc;
  return {
    ...csc,
    nodeTypes: layout.types.map(({ name }) => name),
    nodeTypeOffset: Int32Array.from([...layout.types.map(({ start }) => start), layout.numNodes]),
    edgeTypes: layout.relations.map(({ name }) => name),
    typePerEdge: layout.relationOf ? new Int32Array(store.view(layout.relationOf)) : new Int32Array(layout.numEdges),
  };
}
