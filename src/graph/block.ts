// Writes a new graph's block: the parts that every way of making a graph has in common.
import { checkLength, checkNumbers, type FloatArray } from "../check/arrays.js";
import { entriesOf } from "../check/values.js";
import type { Resident } from "../engine/resident.js";
import { checkFits, Store } from "../engine/store.js";
import { HopkitError } from "../errors.js";
import { encodeHeader } from "./file.js";
import type { EncodedLabels } from "./labels.js";
import { HEADER_BYTES, kindOf, Layout, MOST_RELATIONS, type RelationSchema, type Schema } from "./layout.js";

export type Attributes = Map<string, FloatArray>;

export interface NodeTypePlan {
  name: string;
  count: number;
  labels?: EncodedLabels | undefined;
  attributes: Attributes;
}

export interface Plan {
  heterogeneous: boolean;
  nodeTypes: NodeTypePlan[];
  relations: RelationSchema[];
  edgeAttributes: Schema["edgeAttributes"];
}

export function checkAttributes(attributes: unknown, name: string, length: number, reason: string): Attributes {
  return new Map(
    entriesOf(attributes, name, "an object of numeric arrays").map(([key, given]) => {
      const values = checkNumbers(given, `${name}.${key}`);
      checkLength(values, `${name}.${key}`, length, reason);
      return [key, values];
    }),
  );
}

/** `fillEdges` writes the columns and the edge attributes. */
export function createBlock(plan: Plan, fillEdges: (resident: Resident) => void): Store {
  if (plan.relations.length > MOST_RELATIONS) {
    throw new HopkitError(
      "TOO_LARGE",
      `the graph has ${plan.relations.length} relations, but the limit is ${MOST_RELATIONS}`,
    );
  }
  const schema: Schema = {
    ...plan,
    nodeTypes: plan.nodeTypes.map(({ name, count, labels, attributes }) => ({
      name,
      count,
      labelBytes: labels?.text.length ?? null,
      attributes: [...attributes].map(([name, values]) => ({ name, kind: kindOf(values) })),
    })),
  };
  const header = encodeHeader(schema);
  const layout = new Layout(schema, header.length - HEADER_BYTES);
  checkFits(layout.bytes.length, layout.numNodes, layout.numEdges);

  return Store.create(
    layout.bytes.length,
    () => layout,
    (resident) => {
      resident.view(layout.bytes).set(header);
      for (const type of layout.types) {
        const { attributes, labels } = plan.nodeTypes[type.index];
        for (const [name, section] of type.attributes) resident.view(section).set(attributes.get(name) as FloatArray);
        if (type.labels && labels) {
          resident.view(type.labels.offsets).set(labels.offsets);
          resident.view(type.labels.text).set(labels.text);
        }
      }
      fillEdges(resident);
    },
  );
}

/** Adds attributes given by relation to a schema's list. One name has one kind, the widest given. */
export function declareEdgeAttributes(
  byRelation: readonly (Attributes | undefined)[],
  existing: Schema["edgeAttributes"] = [],
): Schema["edgeAttributes"] {
  const declared = new Map(
    existing.map(({ name, kind, relations }) => [name, { kind, relations: new Set(relations) }]),
  );
  for (const [relation, attributes] of byRelation.entries()) {
    for (const [name, values] of attributes ?? []) {
      const attribute = declared.get(name) ?? { kind: kindOf(values), relations: new Set<number>() };
      if (kindOf(values) === "float64") attribute.kind = "float64";
      attribute.relations.add(relation);
      declared.set(name, attribute);
    }
  }
  return [...declared].map(([name, { kind, relations }]) => ({
    name,
    kind,
    relations: [...relations].sort((a, b) => a - b),
  }));
}

/** Stores attributes given by edge id at their edges' positions. Other relations keep what they have there. */
export function writeEdgeAttributes(resident: Resident, byRelation: readonly (Attributes | undefined)[]): void {
  const { layout } = resident;
  const edgeIds = resident.view(layout.edgeIds);
  const relationOf = layout.relationOf && resident.view(layout.relationOf);
  for (const { name, values, relations } of layout.edgeAttributes.values()) {
    const stored = resident.view(values);
    const given = layout.relations.map(({ index }) => byRelation[index]?.get(name));
    const isLacking = layout.relations.map(({ index }) => !relations.has(index));
    if (!given.some(Boolean)) continue;
    for (let at = 0; at < stored.length; at++) {
      const relation = relationOf ? relationOf[at] : 0;
      const byId = given[relation];
      if (byId) stored[at] = byId[edgeIds[at]];
      else if (isLacking[relation]) stored[at] = Number.NaN;
    }
  }
}
