// The types that make a misspelt node type or relation a compile error.

/** What the compiler knows about a graph's names. */
export interface Shape {
  heterogeneous: boolean;
  nodeType: string;
  relation: string;
}

export interface Homogeneous extends Shape {
  heterogeneous: false;
  nodeType: "node";
  relation: "node:edge:node";
}

export interface Heterogeneous<NodeType extends string = string, Relation extends string = string> extends Shape {
  heterogeneous: true;
  nodeType: NodeType;
  relation: Relation;
}

export type Keyed<IsKeyed extends boolean, Records, Bare> = IsKeyed extends true ? Records : Bare;

/** A bare value for a homogeneous graph, and a record with every node type for a heterogeneous one. */
export type ByType<S extends Shape, Value> = Keyed<S["heterogeneous"], Record<S["nodeType"], Value>, Value>;
/** A bare value for a homogeneous graph, and a record with every relation for a heterogeneous one. */
export type ByRelation<S extends Shape, Value> = Keyed<S["heterogeneous"], Record<S["relation"], Value>, Value>;

/** In arguments, types and relations may be left out, and a relation may go by its bare name. */
export type SomeTypes<S extends Shape, Value> = Keyed<S["heterogeneous"], Partial<Record<S["nodeType"], Value>>, Value>;
export type SomeRelations<S extends Shape, Value> = Keyed<
  S["heterogeneous"],
  Partial<Record<RelationName<S>, Value>>,
  Value
>;
export type RelationName<S extends Shape> = S["relation"] | BareName<S["relation"]>;

/**
 * Infers `Given` from an argument, but checks the argument against `Expected`. An argument that is simply of an
 * inferred type may have any keys, misspelt ones too.
 */
export type Inferring<Given, Expected> = [Given] extends [never] ? Given : Expected;

type AfterLastColon<Text extends string> = Text extends `${string}:${infer Rest}` ? AfterLastColon<Rest> : Text;
type BeforeLastColon<Text extends string> = Text extends `${infer Head}:${infer Rest}`
  ? Rest extends `${string}:${string}`
    ? `${Head}:${BeforeLastColon<Rest>}`
    : Head
  : never;

type SourceType<Relation extends string> = Relation extends `${infer Source}:${string}` ? Source : string;
export type BareName<Relation extends string> = Relation extends `${string}:${infer Rest}`
  ? BeforeLastColon<Rest>
  : string;

export type EndTypes<Relation extends string> = SourceType<Relation> | AfterLastColon<Relation>;
export type Reversed<Relation extends string> = Relation extends `${string}:${string}`
  ? `${AfterLastColon<Relation>}:rev_${BareName<Relation>}:${SourceType<Relation>}`
  : string;
