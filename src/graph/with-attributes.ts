import type { TypedArray } from "../check/arrays.js";
import { checkOptions } from "../check/values.js";
import { plural } from "../errors.js";
import { blueprintOf, checkAttributes, createBlock } from "./block.js";
import { declareEdgeAttributes, writeEdgeAttributes } from "./edge-attributes.js";
import type { Section } from "./layout.js";
import { byRelation, byType, idRange, inheritByReverses } from "./names.js";
import type { Store } from "./store.js";

/** A copy of the graph with attributes added or replaced. */
export function copyWithAttributes(store: Store, changes: unknown): Store {
  const { layout } = store;
  const { nodes = {}, edges = {} } = checkOptions(changes, "attributes", ["edges", "nodes"]);
  const newByType = byType.read(layout, nodes, "nodes", (given, name, type) =>
    checkAttributes(given, name, type.count, `${idRange(layout, type).name} has ${plural(type.count, "node")}`),
  );
  const given = byRelation.read(layout, edges, "edges", (values, name, { idLimit }) =>
    checkAttributes(values, name, idLimit, `must have a value for each of ${plural(idLimit, "edge id")}`),
  );
  const newByRelation = inheritByReverses(layout, given);

  const blueprint = blueprintOf(store);
  const nodeTypes = blueprint.nodeTypes.map((type, index) => ({
    ...type,
    attributes: new Map([...type.attributes, ...(newByType[index] ?? [])]),
    dates: new Map([...(type.dates ?? [])].filter(([name]) => !newByType[index]?.has(name))),
  }));
  const edgeAttributes = declareEdgeAttributes(
    newByRelation.map((attributes) => ({ attributes })),
    layout.schema.edgeAttributes,
  );
  return createBlock({ ...blueprint, nodeTypes, edgeAttributes }, (call) => {
    const copy = <Instance extends Exclude<TypedArray, BigInt64Array | BigUint64Array>>(
      from: Section<Instance> | undefined,
      to: Section<Instance> | undefined,
    ): void => {
      if (from && to) call.viewOf(to).set(store.view(from));
    };
    for (const part of ["offsets", "sources", "edgeIds"] as const) copy(layout[part], call.layout[part]);
    copy(layout.relationOf, call.layout.relationOf);
    for (const { name, values } of layout.edgeAttributes.values())
      copy(values, call.layout.edgeAttributes.get(name)?.values);
    writeEdgeAttributes(call, newByRelation);
  });
}
