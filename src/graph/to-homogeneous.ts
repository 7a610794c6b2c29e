// Merges a graph's node types and relations. Its columns already hold global ids, so they stay as they are.
import { type FloatArray, newArray } from "../check/arrays.js";
import type { Address } from "../engine/records.js";
import { refusal, show } from "../errors.js";
import { graphKernels } from "../kernels.js";
import { type Attributes, blueprintOf, createBlock, type NodeTypeBlueprint } from "./block.js";
import type { DateMarks } from "./dates.js";
import { isFloat64 } from "./graph-call.js";
import { CHUNK } from "./id-chunks.js";
import { checkLabelBytes } from "./labels.js";
import type { EdgeAttribute, Layout, Schema } from "./layout.js";
import { HOMOGENEOUS_RELATION, HOMOGENEOUS_TYPE, nodeAttributeNames } from "./names.js";
import type { Store } from "./store.js";

export function copyAsHomogeneous(store: Store): Store {
  const { layout } = store;
  const { numNodes, numEdges } = layout;
  const taken = nodeAttributeNames(layout).includes("type")
    ? "type"
    : ["relation", "id"].find((name) => layout.edgeAttributes.has(name));
  if (taken)
    throw refusal(`toHomogeneous adds the attribute ${show(taken)}, but the graph already has one of that name`);

  const { nodeTypes: types, removed } = blueprintOf(store);
  const nodeType = {
    name: HOMOGENEOUS_TYPE,
    count: numNodes,
    labels: types.length > 1 ? prefixLabels(types, numNodes) : types[0]?.labels,
    attributes: mergeNodeAttributes(layout, types),
    dates: mergeDateMarks(layout),
  };
  const edgeAttributes: Schema["edgeAttributes"] = [
    ...layout.schema.edgeAttributes.map(({ name, kind, dates }) => ({
      name,
      kind,
      relations: [0],
      ...(dates && { dates: [0] }),
    })),
    { name: "relation", kind: "float32", relations: [0] },
    { name: "id", kind: "float64", relations: [0] },
  ];
  const relation = {
    name: HOMOGENEOUS_RELATION,
    source: 0,
    target: 0,
    count: numEdges,
    idLimit: numEdges,
    mirror: null,
  };

  return createBlock(
    { heterogeneous: false, nodeTypes: [nodeType], relations: [relation], edgeAttributes, removed },
    (call) => {
      const sectionOf = (name: string): EdgeAttribute["values"] =>
        (call.layout.edgeAttributes.get(name) as EdgeAttribute).values;
      for (const part of ["offsets", "sources"] as const) call.viewOf(call.layout[part]).set(store.view(layout[part]));
      for (const { name, values } of layout.edgeAttributes.values())
        call.viewOf(sectionOf(name)).set(store.view(values));
      call.viewOf(sectionOf("id")).set(store.view(layout.edgeIds));
      if (layout.relationOf) call.viewOf(sectionOf("relation")).set(store.view(layout.relationOf));

      const firstIds = new Int32Array(layout.relations.length + 1);
      for (const { index, count } of layout.relations) firstIds[index + 1] = firstIds[index] + count;
      const nextIds = call.copyIn(firstIds);
      const relations = call.addressOf(sectionOf("relation")) as Address<Float32Array>;
      for (let first = 0; first < numEdges; first += CHUNK)
        call
          .kernels(graphKernels)
          .numberByRelation(call.graph, relations, nextIds, first, Math.min(first + CHUNK, numEdges));
    },
  );
}

function mergeNodeAttributes(layout: Layout, types: NodeTypeBlueprint[]): Attributes {
  return new Map(
    [...nodeAttributeNames(layout), "type"].map((name) => {
      const parts = types.map(({ attributes }) => attributes.get(name));
      const merged = newArray<FloatArray>(parts.some(isFloat64) ? Float64Array : Float32Array, layout.numNodes, name);
      for (const { index, start, count } of layout.types) {
        const part = parts[index];
        if (part) merged.set(part, start);
        else merged.fill(name === "type" ? index : Number.NaN, start, start + count);
      }
      return [name, merged];
    }),
  );
}

/** An attribute is a date, or inherited, if it is so in any type. */
function mergeDateMarks({ types }: Layout): DateMarks {
  const inherited = new Set(types.flatMap(({ inheritedDates }) => [...inheritedDates]));
  return new Map(
    types.flatMap(({ dates }) => [...dates]).map((name) => [name, inherited.has(name) ? "inherited" : "own"]),
  );
}

/** The digits that it takes to write all ids below `count`. */
function countDigits(count: number): number {
  let digits = count;
  for (let power = 10; power < count; power *= 10) digits += count - power;
  return digits;
}

/** `type:label` for each node, where a node without a label has its id for one. */
function prefixLabels(types: NodeTypeBlueprint[], numNodes: number): NodeTypeBlueprint["labels"] {
  const prefixes = types.map(({ name }) => new TextEncoder().encode(`${name}:`));
  const numBytes = types.reduce(
    (sum, { count, labels }, type) => sum + count * prefixes[type].length + (labels?.text.length ?? countDigits(count)),
    0,
  );
  checkLabelBytes(numBytes);
  const offsets = newArray(Int32Array, numNodes + 1, "the labels");
  const text = newArray(Uint8Array, numBytes, "the labels");
  let [node, end] = [0, 0];
  for (const [type, { count, labels }] of types.entries()) {
    const prefix = prefixes[type];
    for (let id = 0; id < count; id++) {
      for (let i = 0; i < prefix.length; i++) text[end++] = prefix[i];
      if (labels) for (let at = labels.offsets[id]; at < labels.offsets[id + 1]; at++) text[end++] = labels.text[at];
      else for (let i = 0, digits = String(id); i < digits.length; i++) text[end++] = digits.charCodeAt(i);
      offsets[++node] = end;
    }
  }
  return { offsets, text };
}
