// Edge attributes, which callers give and take by edge id, and a graph stores by position.
import { checkUnchanged, type FloatArray, newArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import { MEMORY_LIMIT } from "../engine/pages.js";
import { type Address, NONE } from "../engine/records.js";
import { refusal } from "../errors.js";
import { graphKernels } from "../kernels.js";
import type { Attributes } from "./block.js";
import type { DateMarks } from "./dates.js";
import { visitEdges } from "./edge-blocks.js";
import { GraphCall, tableBytes } from "./graph-call.js";
import { type EdgeAttribute, kindOf, type Layout, type Relation, type Schema, type Section } from "./layout.js";
import type { Store } from "./store.js";

const SMALLEST_WINDOW_BYTES = 2 ** 20;

/**
 * Adds attributes given by relation to a schema's list. One name has one kind, the widest given. A replaced one loses
 * its date mark.
 */
export function declareEdgeAttributes(
  byRelation: readonly { attributes: Attributes; dates?: DateMarks }[],
  existing: Schema["edgeAttributes"] = [],
): Schema["edgeAttributes"] {
  const declared = new Map(
    existing.map(({ name, kind, relations, dates }) => [
      name,
      { kind, relations: new Set(relations), dates: new Set(dates) },
    ]),
  );
  for (const [relation, { attributes, dates }] of byRelation.entries()) {
    for (const [name, values] of attributes) {
      const attribute = declared.get(name) ?? {
        kind: kindOf(values),
        relations: new Set<number>(),
        dates: new Set<number>(),
      };
      if (kindOf(values) === "float64") attribute.kind = "float64";
      attribute.relations.add(relation);
      if (dates?.has(name)) attribute.dates.add(relation);
      else attribute.dates.delete(relation);
      declared.set(name, attribute);
    }
  }
  return [...declared].map(([name, { kind, relations, dates }]) => ({
    name,
    kind,
    relations: [...relations].sort((a, b) => a - b),
    ...(dates.size > 0 && { dates: [...dates] }),
  }));
}

/** How many values by id are in linear memory at a time. Each window costs a pass over the edges. */
function windowLength(layout: Layout, { Type }: Section<FloatArray>): number {
  const room = MEMORY_LIMIT - layout.bytes.length - tableBytes(layout);
  const bytes = Math.max(
    SMALLEST_WINDOW_BYTES,
    Math.min(Math.max(layout.bytes.length / 10, layout.numEdges), room / 2),
  );
  return Math.floor(bytes / Type.BYTES_PER_ELEMENT);
}

/** Stores attributes given by edge id at their edges' positions. Other relations keep what they have there. */
export function writeEdgeAttributes(call: GraphCall, byRelation: readonly (Attributes | undefined)[]): void {
  for (const { name, values } of call.layout.edgeAttributes.values()) {
    // A generated reverse has its original's array, which need cross only once.
    const users = new Map<FloatArray, Relation[]>();
    for (const relation of call.layout.relations) {
      const byId = byRelation[relation.index]?.get(name);
      if (!byId) continue;
      checkUnchanged([byId], relation.idLimit);
      users
        .set(byId, users.get(byId) ?? [])
        .get(byId)
        ?.push(relation);
    }
    new GraphCall(call).run((inner) => writeAttribute(inner, values, users));
  }
}

function writeAttribute(call: GraphCall, section: Section<FloatArray>, users: Map<FloatArray, Relation[]>): void {
  const total = [...users.keys()].reduce((sum, { length }) => sum + length, 0);
  const capacity = Math.min(total, windowLength(call.layout, section));
  const address = call.allocate(section.Type, capacity);
  const stored = call.writeValues(section);
  const window = call.write(records.Values, { ...call.valuesOf(section), address });
  const spans = call.layout.relations.map(() => ({ firstId: 0, count: 0, firstPlace: 0 }));
  let filled = 0;
  const flush = (): void => {
    call.kernels(graphKernels).storeById(call.graph, stored, window, call.writeTable(records.IdSpan, spans));
    spans.fill({ firstId: 0, count: 0, firstPlace: 0 });
    filled = 0;
  };
  for (const [byId, relations] of users) {
    for (let firstId = 0; firstId < byId.length; ) {
      const count = Math.min(byId.length - firstId, capacity - filled);
      call.view(section.Type, address, capacity).set(byId.subarray(firstId, firstId + count), filled);
      for (const { index } of relations) spans[index] = { firstId, count, firstPlace: filled };
      firstId += count;
      filled += count;
      if (filled === capacity) flush();
    }
  }
  if (filled > 0) flush();
}

export function exportEdgeAttribute(store: Store, relation: Relation, { name, values }: EdgeAttribute): FloatArray {
  const byId = newArray(values.Type, relation.idLimit, `${name} by edge id`);
  store.use((call) => {
    const capacity = Math.min(byId.length, windowLength(call.layout, values));
    const address = call.allocate(values.Type, capacity);
    const stored = call.writeValues(values);
    const window = call.write(records.Values, { ...call.valuesOf(values), address });
    const numWords = Math.ceil(capacity / 32);
    const seen = call.allocate(Int32Array, numWords) as Address as Address<"Bitset">;
    for (let firstId = 0; firstId < byId.length; firstId += capacity) {
      const count = Math.min(capacity, byId.length - firstId);
      const span = call.write(records.IdSpan, { firstId, count, firstPlace: 0 });
      call.view(values.Type, address, count).fill(Number.NaN);
      call.view(Int32Array, seen, numWords).fill(0);
      visitEdges(call, relation, (cursor, size) => {
        const id = call.kernels(graphKernels).loadById(cursor, size, stored, window, span, seen);
        if (id === NONE) return;
        throw refusal(
          `edges that share the id ${id} differ in ${name}, so it has no value by id; toCSC() has it by position`,
        );
      });
      byId.set(call.view(values.Type, address, count), firstId);
    }
  });
  return byId;
}
