import { checkIds, type FloatArray, type Ids, type Numbers } from "../check/arrays.js";
import { suggest } from "../check/suggest.js";
import { badValue, invalid } from "../errors.js";
import { exportEdgeAttribute } from "./edge-attributes.js";
import { type Csc, type Edges, exportCsc, exportEdges } from "./export.js";
import { type ByteChunks, loadBlock, saveBlock } from "./file.js";
import { endpoints, hasEdges } from "./find-edges.js";
import { buildFromCsc } from "./from-csc.js";
import { buildFromEdges, buildFromRelations } from "./from-relations.js";
import { findEdgeAttribute, findRelation, findType, idRange } from "./names.js";
import type {
  EndTypes,
  Heterogeneous,
  Homogeneous,
  Inferring,
  RelationName,
  Reversed,
  Shape,
  SomeRelations,
  SomeTypes,
} from "./shape.js";
import { Store } from "./store.js";
import { idsOf, labelsOf } from "./stored-labels.js";
import { copyAsHomogeneous } from "./to-homogeneous.js";
import { copyWithAttributes } from "./with-attributes.js";
import { copyWithoutEdges } from "./without-edges.js";

/** `Uint8Array<ArrayBuffer>`, which web APIs ask for, in a form that older compilers read too. */
type OwnBytes = ReturnType<Uint8Array["slice"]>;
type AttributesInput = Readonly<Record<string, Numbers>>;

export interface EdgesInput {
  src: Ids | readonly string[];
  dst: Ids | readonly string[];
  attributes?: AttributesInput | undefined;
}

export type RelationInput = (EdgesInput | { indptr: Ids; indices: Ids; attributes?: AttributesInput | undefined }) & {
  undirected?: boolean | undefined;
};

export interface FromEdgesOptions {
  numNodes?: number | undefined;
  nodeAttributes?: AttributesInput | undefined;
  labels?: readonly string[] | undefined;
  undirected?: boolean | undefined;
}

export interface FromRelationsOptions<NodeType extends string = string, AddReverse extends boolean = boolean> {
  numNodes?: Partial<Record<NodeType, number>> | undefined;
  nodeAttributes?: Partial<Record<NoInfer<NodeType>, AttributesInput>> | undefined;
  labels?: Partial<Record<NodeType, readonly string[]>> | undefined;
  addReverse?: AddReverse | undefined;
}

export interface CscInput {
  indptr: Ids;
  indices: Ids;
  numNodes?: number | undefined;
  edgeIds?: Ids | undefined;
  attributes?: AttributesInput | undefined;
  nodeTypes?: readonly string[] | undefined;
  nodeTypeOffset?: Ids | undefined;
  edgeTypes?: readonly string[] | undefined;
  typePerEdge?: Ids | undefined;
}

type Directed<Relations> = {
  [R in keyof Relations & string]: Relations[R] extends { undirected: true } ? never : R;
}[keyof Relations & string];
type AllRelations<Relations, AddReverse> =
  (keyof Relations & string) | (AddReverse extends true ? Reversed<Directed<Relations>> : never);

const stores = new WeakMap<object, Store>();

/** @internal */
export function storeOf(graph: unknown): Store {
  const store = stores.get(graph as object);
  if (store) return store;
  throw badValue("graph", graph, "must be a Graph");
}

/** @internal */
export function graphOf(store: Store): Graph {
  return Reflect.construct(Graph, [store]);
}

/** An immutable graph with typed nodes and edges, stored by columns of in-edges. */
export class Graph<S extends Shape = Shape> {
  /** Whether calls take and give records keyed by node type or relation, in place of bare values. */
  readonly isHeterogeneous: S["heterogeneous"];
  readonly nodeTypes: readonly S["nodeType"][];
  /** In full, as in "author:writes:paper". Generated reverses come last. */
  readonly relations: readonly S["relation"][];

  private constructor(store: unknown) {
    if (!(store instanceof Store))
      throw invalid("make a Graph with Graph.fromEdges, fromRelations, fromCSC or fromBytes");
    stores.set(this, store);
    this.isHeterogeneous = store.layout.schema.heterogeneous;
    this.nodeTypes = Object.freeze(store.layout.types.map(({ name }) => name));
    this.relations = Object.freeze(store.layout.relations.map(({ name }) => name));
    Object.freeze(this);
  }

  /** A homogeneous graph from an edge list of ids or labels. */
  static fromEdges(edges: EdgesInput, options?: FromEdgesOptions): Graph<Homogeneous> {
    return new Graph(buildFromEdges(edges, options));
  }

  /** A heterogeneous graph from edge lists keyed by "source:name:target". */
  static fromRelations<
    const Relations extends Record<string, RelationInput>,
    NodeType extends string = never,
    AddReverse extends boolean = false,
  >(
    relations: Inferring<Relations, NoInfer<Record<keyof Relations, RelationInput>>>,
    options?: FromRelationsOptions<EndTypes<keyof Relations & string> | NodeType, AddReverse>,
  ): Graph<Heterogeneous<EndTypes<keyof Relations & string> | NodeType, AllRelations<Relations, AddReverse>>> {
    return new Graph(buildFromRelations(relations, options));
  }

  /** A graph from GraphBolt's fused layout. It is heterogeneous if it has `edgeTypes`. */
  static fromCSC(csc: CscInput & { nodeTypes?: undefined; edgeTypes?: undefined }): Graph<Homogeneous>;
  static fromCSC<const NodeType extends string = string, const Relation extends string = string>(
    csc: CscInput & { nodeTypes?: readonly NodeType[] | undefined; edgeTypes: readonly Relation[] },
  ): Graph<
    Heterogeneous<NodeType, Relation extends `${string}:${string}` ? Relation : `${NodeType}:${Relation}:${NodeType}`>
  >;
  static fromCSC<S extends Shape = Shape>(csc: CscInput): Graph<S>;
  static fromCSC(csc: CscInput): unknown {
    return new Graph(buildFromCsc(csc));
  }

  /** Opens what `toBytes` gave. Name the shape, as in `fromBytes<Homogeneous>(bytes)`, if you know it. */
  static fromBytes<S extends Shape = Shape>(bytes: Uint8Array | ArrayBuffer | ByteChunks): Graph<S> {
    return new Graph(loadBlock(bytes));
  }

  /** The nodes of a type, or of all types. */
  numNodes(type?: S["nodeType"]): number {
    const { layout } = storeOf(this);
    return type === undefined ? layout.numNodes : findType(layout, type).count;
  }

  /** The stored edges of a relation, or of all relations. Both directions of an undirected edge count. */
  numEdges(relation?: RelationName<S>): number {
    const { layout } = storeOf(this);
    return relation === undefined ? layout.numEdges : findRelation(layout, relation).count;
  }

  /** A relation's edges, by target and then in the order given. */
  edges(relation?: RelationName<S>): Edges {
    const store = storeOf(this);
    return exportEdges(store, findRelation(store.layout, relation));
  }

  /** The ends of the edges with these ids. Those of an undirected edge may come either way round. */
  endpoints(ids: Ids, relation?: RelationName<S>): { src: Int32Array; dst: Int32Array } {
    const store = storeOf(this);
    return endpoints(store, findRelation(store.layout, relation), ids);
  }

  /** For each pair, 1 if the relation has an edge from `src` to `dst`, and otherwise 0. */
  hasEdges(pairs: { src: Ids; dst: Ids }, relation?: RelationName<S>): Uint8Array {
    const store = storeOf(this);
    return hasEdges(store, findRelation(store.layout, relation), pairs);
  }

  /** An attribute's values by edge id. */
  edgeAttribute(name: string, relation?: RelationName<S>): FloatArray {
    const store = storeOf(this);
    const found = findRelation(store.layout, relation);
    const attribute = findEdgeAttribute(store.layout, name, "name");
    if (!attribute.relations.has(found.index)) throw badValue("name", name, `${found.name} has no such attribute`);
    return exportEdgeAttribute(store, found, attribute);
  }

  /** An attribute's values by node id. */
  nodeAttribute(name: string, type?: S["nodeType"]): FloatArray {
    const store = storeOf(this);
    const found = findType(store.layout, type);
    const section = found.attributes.get(name);
    if (section) return store.view(section).slice();
    const hint = suggest(name, [...found.attributes.keys()]);
    throw badValue("name", name, `${idRange(store.layout, found).name} has no such node attribute; ${hint}`);
  }

  /** A new graph with these attributes, given by edge id and node id, added or replaced. */
  withAttributes(attributes: {
    edges?: SomeRelations<S, AttributesInput> | undefined;
    nodes?: SomeTypes<S, AttributesInput> | undefined;
  }): Graph<S> {
    return new Graph(copyWithAttributes(storeOf(this), attributes));
  }

  /** A new graph without the edges that have these ids, or their reverses. All other edges keep their ids. */
  withoutEdges(ids: SomeRelations<S, Ids>): Graph<S> {
    return new Graph(copyWithoutEdges(storeOf(this), ids));
  }

  /** A new graph of one node type and one relation, with the old ones in the attributes `type`, `relation` and `id`. */
  toHomogeneous(): Graph<Homogeneous> {
    return new Graph(copyAsHomogeneous(storeOf(this)));
  }

  /** For each node of the relation's target type, how many of its edges end there. */
  inDegrees(relation?: RelationName<S>): Int32Array {
    return degrees(storeOf(this), relation, "inDegrees", "target");
  }

  /** For each node of the relation's source type, how many of its edges start there. */
  outDegrees(relation?: RelationName<S>): Int32Array {
    return degrees(storeOf(this), relation, "outDegrees", "source");
  }

  idsOf(labels: readonly string[], type?: S["nodeType"]): Int32Array {
    const store = storeOf(this);
    const found = findType(store.layout, type);
    return idsOf(store, found, idRange(store.layout, found), labels);
  }

  /** Without labels, a node's label is its id. */
  labelsOf(ids: Ids, type?: S["nodeType"]): string[] {
    const store = storeOf(this);
    const found = findType(store.layout, type);
    return labelsOf(store, found, checkIds(ids, "ids", idRange(store.layout, found)));
  }

  /** What `fromCSC` takes: the edges with their ids and attributes. */
  toCSC(): Csc {
    return exportCsc(storeOf(this));
  }

  /** The whole graph in the saved format, which every later release opens. */
  toBytes(): OwnBytes {
    return saveBlock(storeOf(this)) as OwnBytes;
  }
}

function degrees(
  store: Store,
  relation: unknown,
  kernel: "inDegrees" | "outDegrees",
  end: "source" | "target",
): Int32Array {
  const found = findRelation(store.layout, relation);
  return store.use((call) => call.copyOut(Int32Array, call.kernels[kernel](call.graph, found.index), found[end].count));
}
