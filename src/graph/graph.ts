import type { Ids, Numbers } from "../check/arrays.js";
import { refusal } from "../errors.js";
import { type ByteChunks, loadBlock } from "./file.js";
import { buildFromCsc } from "./from-csc.js";
import { buildFromEdges, buildFromRelations } from "./from-relations.js";
import { GraphReader, storeOf } from "./reader.js";
import type {
  EndTypes,
  Heterogeneous,
  Homogeneous,
  Inferring,
  Reversed,
  Shape,
  SomeRelations,
  SomeTypes,
} from "./shape.js";
import { Store } from "./store.js";
import { copyAsHomogeneous } from "./to-homogeneous.js";
import { copyWithAttributes } from "./with-attributes.js";
import { copyWithoutEdges } from "./without-edges.js";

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

/** An immutable graph with typed nodes and edges, stored by columns of in-edges. */
export class Graph<S extends Shape = Shape> extends GraphReader<S> {
  private constructor(store: unknown) {
    if (!(store instanceof Store))
      throw refusal("make a Graph with Graph.fromEdges, fromRelations, fromCSC or fromBytes");
    super(store);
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
}

/** @internal */
export function graphOf<S extends Shape>(store: Store): Graph<S> {
  return Reflect.construct(Graph, [store]);
}
