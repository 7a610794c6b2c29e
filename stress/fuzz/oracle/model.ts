// A graph as plain objects, and the lookups that oracles share.
import assert from "node:assert/strict";
import { type FloatArray, idsOf, isPlainRecord, type Numbers } from "../inputs/arrays.js";

export interface Edge {
  src: number;
  dst: number;
  id: number;
  /** Its position in the graph's columns. */
  at: number;
}

/** The attributes that are marked as dates. */
type Dates = Map<string, "own" | "inherited">;

export interface NodeType {
  name: string;
  start: number;
  count: number;
  labels: string[] | undefined;
  /** The ids of the nodes that a live graph has removed. */
  removed: Set<number>;
  attributes: Map<string, FloatArray>;
  dates: Dates;
}

export interface Relation {
  name: string;
  bareName: string;
  source: NodeType;
  target: NodeType;
  idLimit: number;
  mirror: number | null;
  edges: Edge[];
  into: Edge[][];
  outOf: Edge[][];
  /** By position. */
  attributes: Map<string, FloatArray>;
  dates: Dates;
}

export interface Model {
  heterogeneous: boolean;
  types: NodeType[];
  relations: Relation[];
  numNodes: number;
  numEdges: number;
  /** Every edge attribute, by position. */
  attributes: Map<string, FloatArray>;
}

/** A bare value, or a record by node type or relation. */
export type Keyed<Value> = Value | Record<string, Value>;

export function own<Value>(record: Partial<Record<string, Value>> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function definedEntries<Value>(record: Partial<Record<string, Value>> | undefined): [string, Value][] {
  return Object.entries(record ?? {}).filter((entry): entry is [string, Value] => entry[1] !== undefined);
}

export function relationNamed({ relations }: Model, name: string | undefined): Relation {
  const exact = relations.filter((relation) => name === undefined || relation.name === name);
  const matches = exact.length > 0 ? exact : relations.filter(({ bareName }) => bareName === name);
  assert.equal(matches.length, 1, "the name should pick out one relation");
  return matches[0];
}

export function typeNamed({ types }: Model, name: string | undefined): NodeType {
  const matches = types.filter((type) => name === undefined || type.name === name);
  assert.equal(matches.length, 1, "the name should pick out one node type");
  return matches[0];
}

/** The part of an argument or a result that concerns one type or relation. */
export function partFor<Value>(model: Model, keyed: Keyed<Value>, item: NodeType | Relation): Value | undefined {
  if (!model.heterogeneous || !isPlainRecord(keyed)) return keyed as Value;
  const find = "bareName" in item ? relationNamed : typeNamed;
  return definedEntries(keyed as Record<string, Value>).find(([key]) => find(model, key) === item)?.[1];
}

export function listFor(model: Model, keyed: Keyed<Numbers>, item: NodeType | Relation): number[] {
  return idsOf(partFor(model, keyed, item) ?? []);
}

/** 1 for each edge of a relation that lacks the attribute. */
export function weigher(model: Model, relation: Relation, weights: string | undefined): (edge: Edge) => number {
  assert(weights === undefined || model.attributes.has(weights), "weights should name an attribute");
  const values = relation.attributes.get(weights as string);
  return ({ at }) => {
    const weight = values ? values[at] : 1;
    assert(weight >= 0 && Number.isFinite(weight), "a bad weight should have been refused");
    return weight;
  };
}

export function assertIds(actual: unknown, expected: readonly number[]): void {
  assert.deepEqual(actual, Int32Array.from(expected));
}

export function assertWithin(ids: readonly number[], bound: number): void {
  assert(
    ids.every((id) => Number.isInteger(id) && id >= 0 && id < bound),
    "ids should be in range",
  );
}
