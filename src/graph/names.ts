// Finds node types and relations by name, and turns a homogeneous graph's bare values into lists and back, so
// that each sampler is written once.
import { checkIds, type FloatArray, type IdRange } from "../check/arrays.js";
import { suggest } from "../check/suggest.js";
import { entriesOf, isRecord } from "../check/values.js";
import { badValue, invalid, required, show } from "../errors.js";
import type { EdgeAttribute, Layout, NodeType, Relation, Section } from "./layout.js";

export const HOMOGENEOUS_TYPE = "node";
export const HOMOGENEOUS_RELATION = "edge";

/** Splits "author:writes:paper" at its first and last colon. */
export function splitRelation(relation: string, name: string): [source: string, bareName: string, target: string] {
  const parts = /^([^:]+):(.+):([^:]+)$/s.exec(relation);
  if (!parts)
    throw invalid(name, `names the relation ${show(relation)}, but a relation is written "source:name:target"`);
  return [parts[1], parts[2], parts[3]];
}

function only<Item extends { name: string }>(items: readonly Item[], name: string, noun: string): Item {
  if (items.length === 1) return items[0];
  const names = items.map((item) => item.name);
  throw invalid(name, `is missing, but the graph has ${items.length} ${noun}s; ${suggest(undefined, names)}`);
}

export function findType(layout: Layout, type: unknown, name = "type"): NodeType {
  if (type === undefined) return only(layout.types, name, "node type");
  const found = layout.typesByName.get(type);
  if (found) return found;
  const known = layout.types.map((candidate) => candidate.name);
  throw invalid(name, `names the unknown node type ${show(type)}; ${suggest(type, known)}`);
}

export function findRelation(layout: Layout, relation: unknown, name = "relation"): Relation {
  const { relations } = layout;
  if (relation === undefined) return only(relations, name, "relation");
  const matches = layout.relationsByName.get(relation) ?? [];
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    const fullNames = matches.map((match) => match.name);
    throw invalid(name, `names ${show(relation)}, which is ambiguous; ${suggest(undefined, fullNames)}`);
  }
  const isFull = typeof relation === "string" && relation.includes(":");
  const known = relations.map((candidate) => (isFull ? candidate.name : candidate.bareName));
  throw invalid(name, `names the unknown relation ${show(relation)}; ${suggest(relation, known)}`);
}

export function findEdgeAttribute(layout: Layout, attribute: unknown, name: string): EdgeAttribute {
  const found = layout.edgeAttributes.get(attribute as string);
  if (found) return found;
  throw badValue(
    name,
    attribute,
    `no edge attribute has that name; ${suggest(attribute, [...layout.edgeAttributes.keys()])}`,
  );
}

export function findNodeAttribute(
  layout: Layout,
  type: NodeType,
  attribute: string,
  name = "name",
): Section<FloatArray> {
  const found = type.attributes.get(attribute);
  if (found) return found;
  const hint = suggest(attribute, [...type.attributes.keys()]);
  throw badValue(name, attribute, `${idRange(layout, type).name} has no such node attribute; ${hint}`);
}

export function nodeAttributeNames(layout: Layout): string[] {
  return [...new Set(layout.types.flatMap((type) => [...type.attributes.keys()]))];
}

/** How a type's ids are described in messages. */
export function idRange(layout: Layout, type: NodeType): IdRange {
  return layout.schema.heterogeneous ? type : { name: "the graph", count: type.count };
}

/** How a relation's edge ids are described in messages. Every id ever given counts, even if its edge is gone. */
export function edgeIdRange(layout: Layout, { name, idLimit }: Relation): IdRange {
  return { name: layout.schema.heterogeneous ? name : "the graph", count: idLimit, noun: "edge id" };
}

/** Named values by relation. A generated reverse follows its original, except where it has values of its own. */
export function inheritByReverses<Value>(
  layout: Layout,
  given: readonly (ReadonlyMap<string, Value> | undefined)[],
): Map<string, Value>[] {
  return layout.relations.map(({ index, mirror }) => {
    const inherited = mirror !== null && mirror < index ? given[mirror] : undefined;
    return new Map([...(inherited ?? []), ...(given[index] ?? [])]);
  });
}

/** One side of a graph's names: its node types or its relations. */
export class Axis<Item extends { index: number; name: string }> {
  constructor(
    private readonly noun: string,
    readonly itemsOf: (layout: Layout) => readonly Item[],
    private readonly find: (layout: Layout, key: string, name: string) => Item,
  ) {}

  /** Checks a `ByType` or `ByRelation` argument, and lists its values by index, with gaps for those left out. */
  read<Value>(
    layout: Layout,
    value: unknown,
    name: string,
    check: (value: unknown, name: string, item: Item) => Value,
  ): (Value | undefined)[] {
    const items = this.itemsOf(layout);
    if (!layout.schema.heterogeneous) return [check(value, name, items[0])];
    const values: (Value | undefined)[] = items.map(() => undefined);
    for (const [key, entry] of entriesOf(required(value), name, `an object keyed by ${this.noun}`)) {
      const item = this.find(layout, key, name);
      if (values[item.index] !== undefined) throw invalid(name, `names ${show(item.name)} twice`);
      values[item.index] = check(entry, `${name}.${key}`, item);
    }
    return values;
  }

  /** Like `read`, but a value that is not a record stands for every item. */
  readOrRepeat<Value>(
    layout: Layout,
    value: unknown,
    name: string,
    check: (value: unknown, name: string) => Value,
  ): (Value | undefined)[] {
    if (isRecord(value)) return this.read(layout, value, name, check);
    const shared = check(value, name);
    return this.itemsOf(layout).map(() => shared);
  }

  /** Makes a `ByType` or `ByRelation` result. */
  write<Value>(layout: Layout, valueFor: (item: Item) => Value): Value | Record<string, Value> {
    const items = this.itemsOf(layout);
    if (!layout.schema.heterogeneous) return valueFor(items[0]);
    // Until it has a prototype, "__proto__" is an ordinary key, and adding many keys is several times quicker.
    const values: Record<string, Value> = Object.create(null);
    for (const item of items) values[item.name] = valueFor(item);
    return Object.setPrototypeOf(values, Object.prototype);
  }
}

export const byType = /* @__PURE__ */ new Axis<NodeType>("node type", (layout) => layout.types, findType);
export const byRelation = /* @__PURE__ */ new Axis<Relation>("relation", (layout) => layout.relations, findRelation);

export function checkNodesByType(layout: Layout, nodes: unknown, name: string): (Int32Array | undefined)[] {
  if (nodes === undefined) throw badValue(name, nodes, "must be given");
  return byType.read(layout, nodes, name, (ids, where, type) => checkIds(ids, where, idRange(layout, type)));
}
