// The types that carry each matrix's name and array type from the features given to the rows gathered.
import type { TypedArray } from "../check/arrays.js";
import type { Shaped } from "../check/shaped.js";
import type { BareName, Keyed, Reversed, Shape, SomeRelations, SomeTypes } from "../graph/shape.js";

/** A matrix that stays in its file, as `openArray` gives it. */
export interface OpenedMatrix<Values extends TypedArray = TypedArray> {
  readonly shape: readonly number[];
  gather(ids: Int32Array): Promise<Values>;
}

type Matrices = Readonly<Record<string, TypedArray | Shaped>>;
type ValuesOf<Matrix> = Matrix extends Shaped<infer Values> | OpenedMatrix<infer Values> ? Values : Matrix;
/** Gathered rows are flat, whichever form their matrix has. */
type Rows<Given> = { [Name in keyof Given]: ValuesOf<Given[Name]> };
type RowsOfEach<Given> = { [Key in keyof Given]: Rows<Given[Key]> };

/** Matrices by name, flat or `{ values, shape }`, with a row for each node id or edge id. */
export interface Features<S extends Shape = Shape> {
  nodes?: SomeTypes<S, Matrices> | undefined;
  edges?: SomeRelations<S, Matrices> | undefined;
}

/** A loader can wait for rows, so its nodes' matrices may be opened arrays too. */
export interface LoaderFeatures<S extends Shape = Shape> extends Pick<Features<S>, "edges"> {
  nodes?: SomeTypes<S, Readonly<Record<string, TypedArray | Shaped | OpenedMatrix>>> | undefined;
}

type Under<Given, Key> = Key extends keyof Given ? NonNullable<Given[Key]> : never;
type OrNone<Found> = [Found] extends [never] ? Record<never, never> : Found;
/** Where the compiler does not know the graph's names, any name may have any matrices. */
type IfNamed<Name, Known, Given> = string extends Name
  ? RowsOfEach<OrNone<Given>> & Record<string, Rows<Matrices>>
  : Known;

type NamesOf<Relation extends string> = Relation | BareName<Relation>;
type OriginalOf<Reverse, Relation extends string> = Relation extends unknown
  ? Reversed<Relation> extends Reverse
    ? Relation
    : never
  : never;

type ByEveryType<Type extends string, Given> = IfNamed<Type, { [T in Type]: Rows<OrNone<Under<Given, T>>> }, Given>;
type ByEveryRelation<Relation extends string, Given> = IfNamed<
  Relation,
  {
    [R in Relation]: Rows<OrNone<Under<Given, NamesOf<R>>>> &
      Rows<OrNone<Under<Given, NamesOf<OriginalOf<R, Relation>>>>>;
  },
  Given
>;

/** A sample's rows of the features `Given`. A type or relation that has none has an empty record. */
export interface GatheredFeatures<S extends Shape = Shape, Given = Features<S>> {
  nodes: Keyed<
    S["heterogeneous"],
    ByEveryType<S["nodeType"], Under<Given, "nodes">>,
    Rows<OrNone<Under<Given, "nodes">>>
  >;
  edges: Keyed<
    S["heterogeneous"],
    ByEveryRelation<S["relation"], Under<Given, "edges">>,
    Rows<OrNone<Under<Given, "edges">>>
  >;
}
