// Writes a new graph's block: the parts that every way of making a graph has in common.
import { checkLength, checkNumbers, checkUnchanged, type FloatArray } from "../check/arrays.js";
import { entriesOf } from "../check/values.js";
import { HopkitError } from "../errors.js";
import { type DateMarks, Dates, marksOf } from "./dates.js";
import { encodeHeader } from "./file.js";
import type { GraphCall } from "./graph-call.js";
import type { EncodedLabels } from "./labels.js";
import {
  type Growth,
  HEADER_BYTES,
  kindOf,
  Layout,
  MOST_RELATIONS,
  type RelationSchema,
  type Schema,
} from "./layout.js";
import { checkFits, Store } from "./store.js";

export type Attributes = Map<string, FloatArray>;

export interface NodeTypeBlueprint {
  name: string;
  count: number;
  labels?: Pick<EncodedLabels, "offsets" | "text"> | undefined;
  attributes: Attributes;
  dates?: DateMarks | undefined;
}

export interface Blueprint {
  heterogeneous: boolean;
  nodeTypes: NodeTypeBlueprint[];
  relations: RelationSchema[];
  edgeAttributes: Schema["edgeAttributes"];
  /** A bit for each node, if a live graph removed any. */
  removed?: Uint8Array | undefined;
  grown?: Growth | undefined;
}

export function checkAttributes(attributes: unknown, name: string, length: number, reason: string): Attributes {
  return new Map(
    entriesOf(attributes, name, "an object of numeric arrays").map(([key, given]) => {
      const values = checkNumbers(given instanceof Dates ? given.values : given, `${name}.${key}`);
      checkLength(values, `${name}.${key}`, length, reason);
      return [key, values];
    }),
  );
}

export function checkNumRelations(count: number): void {
  if (count > MOST_RELATIONS)
    throw new HopkitError("TOO_LARGE", `the graph has ${count} relations, but the limit is ${MOST_RELATIONS}`);
}

function nodeTypesOf(store: Store): NodeTypeBlueprint[] {
  return store.layout.types.map((type) => ({
    name: type.name,
    count: type.count,
    labels: type.labels && { offsets: store.view(type.labels.offsets), text: store.view(type.labels.text) },
    attributes: new Map([...type.attributes].map(([key, section]) => [key, store.view(section)])),
    dates: marksOf(type),
  }));
}

/** For a graph that is made from another. Its arrays are views, valid until that one is next used. */
export function blueprintOf(store: Store): Blueprint {
  const { schema, removed, grown } = store.layout;
  return { ...schema, nodeTypes: nodeTypesOf(store), removed: removed && store.view(removed), grown };
}

export function schemaOf(blueprint: Blueprint): Schema {
  checkNumRelations(blueprint.relations.length);
  return {
    heterogeneous: blueprint.heterogeneous,
    nodeTypes: blueprint.nodeTypes.map(({ name, count, labels, attributes, dates }) => ({
      name,
      count,
      labelBytes: labels?.text.length ?? null,
      attributes: [...attributes].map(([name, values]) => {
        const date = dates?.get(name);
        return { name, kind: kindOf(values), ...(date && { date }) };
      }),
    })),
    relations: blueprint.relations,
    edgeAttributes: blueprint.edgeAttributes,
    ...(blueprint.removed && { hasRemoved: true }),
  };
}

/** `fillEdges` writes the columns and the edge attributes. */
export function createBlock(blueprint: Blueprint, fillEdges: (call: GraphCall) => void): Store {
  const schema = schemaOf(blueprint);
  for (const { count, attributes } of blueprint.nodeTypes) checkUnchanged(attributes.values(), count);
  const header = encodeHeader(schema);
  const layout = new Layout(schema, header.length - HEADER_BYTES);
  if (blueprint.grown) layout.grown = blueprint.grown;
  checkFits(layout);

  return Store.create(
    layout.bytes.length,
    () => layout,
    (call) => {
      call.viewOf(layout.bytes).set(header);
      if (layout.removed && blueprint.removed) call.viewOf(layout.removed).set(blueprint.removed);
      for (const type of layout.types) {
        const { attributes, labels } = blueprint.nodeTypes[type.index];
        for (const [name, section] of type.attributes) call.viewOf(section).set(attributes.get(name) as FloatArray);
        if (type.labels && labels) {
          call.viewOf(type.labels.offsets).set(labels.offsets);
          call.viewOf(type.labels.text).set(labels.text);
        }
      }
      for (const { values, relations } of layout.edgeAttributes.values())
        if (relations.size < layout.relations.length) call.viewOf(values).fill(Number.NaN);
      fillEdges(call);
    },
  );
}
