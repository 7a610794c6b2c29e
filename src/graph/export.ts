// Copies a graph's contents out of its block.
import { type FloatArray, newArray } from "../check/arrays.js";
import type { Store } from "../engine/store.js";
import { invalid } from "../errors.js";
import type { EdgeAttribute, Relation } from "./layout.js";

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

function visitEdges(store: Store, relation: Relation, visit: (position: number, target: number) => void): void {
  const { layout } = store;
  const { start, count } = relation.target;
  const offsets = store.view(layout.offsets).subarray(start);
  const relationOf = layout.relationOf && store.view(layout.relationOf);
  for (let target = 0; target < count; target++) {
    for (let at = offsets[target], end = offsets[target + 1]; at < end; at++) {
      if (!relationOf || relationOf[at] === relation.index) visit(at, target);
    }
  }
}

export function exportEdges(store: Store, relation: Relation): Edges {
  const [src, dst, ids] = [0, 1, 2].map(() => newArray(Int32Array, relation.count, "the edges"));
  const sources = store.view(store.layout.sources);
  const edgeIds = store.view(store.layout.edgeIds);
  let edge = 0;
  visitEdges(store, relation, (at, target) => {
    src[edge] = sources[at] - relation.source.start;
    dst[edge] = target;
    ids[edge++] = edgeIds[at];
  });
  return { src, dst, ids };
}

export function exportEdgeAttribute(store: Store, relation: Relation, { name, values }: EdgeAttribute): FloatArray {
  const stored = store.view(values);
  const edgeIds = store.view(store.layout.edgeIds);
  const byId = newArray(values.Type, relation.idLimit, `${name} by edge id`).fill(Number.NaN);
  visitEdges(store, relation, (at) => {
    const id = edgeIds[at];
    if (byId[id] !== stored[at] && !Number.isNaN(byId[id])) {
      throw invalid(
        `edges that share the id ${id} differ in ${name}, so it has no value by id; toCSC() has it by position`,
      );
    }
    byId[id] = stored[at];
  });
  return byId;
}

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
