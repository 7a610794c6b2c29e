// The methods for reading, which a Graph and a LiveGraph both have.
import { checkIds, type FloatArray, type Ids } from "../check/arrays.js";
import { badValue, invalid } from "../errors.js";
import { graphKernels } from "../kernels.js";
import { exportEdgeAttribute } from "./edge-attributes.js";
import { type Csc, type Edges, exportCsc, exportEdges } from "./export.js";
import { saveBlock } from "./file.js";
import { endpoints, findEdges, hasEdges } from "./find-edges.js";
import type { Layout } from "./layout.js";
import { findEdgeAttribute, findNodeAttribute, findRelation, findType, idRange } from "./names.js";
import { pagedGraphs } from "./paged-access.js";
import type { RelationName, Shape } from "./shape.js";
import type { Store } from "./store.js";
import { findIds, idsOf, labelsOf } from "./stored-labels.js";

/** `Uint8Array<ArrayBuffer>`, which web APIs ask for, in a form that older compilers read too. */
type OwnBytes = ReturnType<Uint8Array["slice"]>;

const stores = new WeakMap<object, Store>();

/** @internal Of a Graph or a LiveGraph. */
export function anyStoreOf(graph: unknown): Store {
  const store = stores.get(graph as object);
  if (store) return store;
  if (pagedGraphs.has(graph as object))
    throw invalid("graph", "is paged, but this needs it in memory; read its file with loadGraph");
  throw badValue("graph", graph, "must be a Graph");
}

/** @internal For what needs only names and counts, which a paged graph has too. */
export const layoutOf = (graph: unknown): Layout => (pagedGraphs.get(graph as object) ?? anyStoreOf(graph)).layout;

/** @internal */
export function storeOf(graph: unknown): Store {
  const store = anyStoreOf(graph);
  if (store.layout.isLive) throw invalid("graph", "is a LiveGraph, but this needs a Graph; call its snapshot()");
  return store;
}

export abstract class GraphReader<S extends Shape> {
  /** Whether calls take and give records keyed by node type or relation, in place of bare values. */
  readonly isHeterogeneous: S["heterogeneous"];
  readonly nodeTypes: readonly S["nodeType"][];
  /** In full, as in "author:writes:paper". Generated reverses come last. */
  readonly relations: readonly S["relation"][];

  /** @internal */
  constructor(store: Store) {
    stores.set(this, store);
    this.isHeterogeneous = store.layout.schema.heterogeneous;
    this.nodeTypes = Object.freeze(store.layout.types.map(({ name }) => name));
    this.relations = Object.freeze(store.layout.relations.map(({ name }) => name));
    Object.freeze(this);
  }

  /** The nodes of a type, or of all types. */
  numNodes(type?: S["nodeType"]): number {
    const { layout } = anyStoreOf(this);
    return type === undefined ? layout.numNodes : findType(layout, type).count;
  }

  /** The stored edges of a relation, or of all relations. Both directions of an undirected edge count. */
  numEdges(relation?: RelationName<S>): number {
    const { layout } = anyStoreOf(this);
    return relation === undefined ? layout.numEdges : findRelation(layout, relation).count;
  }

  /** A relation's edges, by target and then in the order given. */
  edges(relation?: RelationName<S>): Edges {
    const store = anyStoreOf(this);
    return exportEdges(store, findRelation(store.layout, relation));
  }

  /** The ends of the edges with these ids. A hash of its id decides which way round an undirected edge comes. */
  endpoints(ids: Ids, relation?: RelationName<S>): { src: Int32Array; dst: Int32Array } {
    const store = anyStoreOf(this);
    return endpoints(store, findRelation(store.layout, relation), ids);
  }

  /** For each pair, 1 if the relation has an edge from `src` to `dst`, and otherwise 0. */
  hasEdges(pairs: { src: Ids; dst: Ids }, relation?: RelationName<S>): Uint8Array {
    const store = anyStoreOf(this);
    return hasEdges(store, findRelation(store.layout, relation), pairs);
  }

  /** For each pair, the lowest id of an edge from `src` to `dst`, or -1. */
  findEdges(pairs: { src: Ids; dst: Ids }, relation?: RelationName<S>): Int32Array {
    const store = anyStoreOf(this);
    return findEdges(store, findRelation(store.layout, relation), pairs);
  }

  /** An attribute's values by edge id. */
  edgeAttribute(name: string, relation?: RelationName<S>): FloatArray {
    const store = anyStoreOf(this);
    const found = findRelation(store.layout, relation);
    const attribute = findEdgeAttribute(store.layout, name, "name");
    if (!attribute.relations.has(found.index)) throw badValue("name", name, `${found.name} has no such attribute`);
    return exportEdgeAttribute(store, found, attribute);
  }

  /** An attribute's values by node id. */
  nodeAttribute(name: string, type?: S["nodeType"]): FloatArray {
    const store = anyStoreOf(this);
    const found = findType(store.layout, type);
    return store.view(findNodeAttribute(store.layout, found, name)).slice(0, found.count);
  }

  /** For each node of the relation's target type, how many of its edges end there. */
  inDegrees(relation?: RelationName<S>): Int32Array {
    return degrees(anyStoreOf(this), relation, "inDegrees", "target");
  }

  /** For each node of the relation's source type, how many of its edges start there. */
  outDegrees(relation?: RelationName<S>): Int32Array {
    return degrees(anyStoreOf(this), relation, "outDegrees", "source");
  }

  idsOf(labels: readonly string[], type?: S["nodeType"]): Int32Array {
    const store = anyStoreOf(this);
    return idsOf(store, findType(store.layout, type), labels);
  }

  /** As `idsOf`, with -1 for an unknown label. */
  findIds(labels: readonly string[], type?: S["nodeType"]): Int32Array {
    const store = anyStoreOf(this);
    return findIds(store, findType(store.layout, type), labels);
  }

  /** Without labels, a node's label is its id. */
  labelsOf(ids: Ids, type?: S["nodeType"]): string[] {
    const store = anyStoreOf(this);
    const found = findType(store.layout, type);
    return labelsOf(store, found, checkIds(ids, "ids", idRange(store.layout, found)));
  }

  /** What `fromCSC` takes: the edges with their ids and attributes. */
  toCSC(): Csc {
    return exportCsc(anyStoreOf(this).packed());
  }

  /** The whole graph in the saved format, which every later release opens. */
  toBytes(): OwnBytes {
    return saveBlock(anyStoreOf(this).packed()) as OwnBytes;
  }
}

function degrees(
  store: Store,
  relation: unknown,
  kernel: "inDegrees" | "outDegrees",
  end: "source" | "target",
): Int32Array {
  const found = findRelation(store.layout, relation);
  return store.use((call) =>
    call.copyOut(Int32Array, call.kernels(graphKernels)[kernel](call.graph, found.index), found[end].count),
  );
}
