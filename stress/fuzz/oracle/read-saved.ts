// Reads a saved graph by docs/format.md alone, and throws unless it is consistent.
import assert from "node:assert/strict";
import type { FloatKind, Schema } from "../../../src/graph/layout.js";
import { times } from "../dice.js";
import { type FloatArray, offsetsOf, sum } from "../inputs/arrays.js";
import type { Model, Relation } from "./model.js";

export const SCHEMA_AT = 16;
export const alignUp = (bytes: number): number => 16 * Math.ceil(bytes / 16);

/** The schema, and views of the sections that follow it. */
export interface SavedFile {
  schema: Schema;
  sectionsAt: number;
  offsets: Int32Array;
  sources: Int32Array;
  edgeIds: Int32Array;
  relationOf: Uint16Array;
  edgeAttributes: FloatArray[];
  nodeTypes: { attributes: FloatArray[]; labels: { offsets: Int32Array; text: Uint8Array } | undefined }[];
  /** Empty in version 1. */
  removed: Uint8Array;
}

/** `bytes` must start its buffer. */
export function splitSaved({ buffer, length }: Uint8Array): SavedFile {
  const schemaBytes = new DataView(buffer).getUint32(SCHEMA_AT - 4, true);
  const schema: Schema = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, SCHEMA_AT, schemaBytes)));
  const sectionsAt = alignUp(SCHEMA_AT + schemaBytes);
  let end = sectionsAt;
  const next = <View extends ArrayBufferView>(
    Type: new (buffer: ArrayBuffer, offset: number, length: number) => View,
    count: number,
  ): View => {
    const view = new Type(buffer as ArrayBuffer, end, count);
    end = alignUp(end + view.byteLength);
    return view;
  };
  const floats = (kind: FloatKind, count: number): FloatArray =>
    next<FloatArray>(kind === "float32" ? Float32Array : Float64Array, count);
  const numEdges = sum(schema.relations.map(({ count }) => count));
  const numNodes = sum(schema.nodeTypes.map(({ count }) => count));
  const file = {
    schema,
    sectionsAt,
    offsets: next(Int32Array, numNodes + 1),
    sources: next(Int32Array, numEdges),
    edgeIds: next(Int32Array, numEdges),
    relationOf: next(Uint16Array, schema.relations.length > 1 ? numEdges : 0),
    edgeAttributes: schema.edgeAttributes.map(({ kind }) => floats(kind, numEdges)),
    nodeTypes: schema.nodeTypes.map(({ count, attributes, labelBytes }) => ({
      attributes: attributes.map(({ kind }) => floats(kind, count)),
      labels:
        labelBytes === null ? undefined : { offsets: next(Int32Array, count + 1), text: next(Uint8Array, labelBytes) },
    })),
    removed: next(Uint8Array, schema.hasRemoved ? Math.ceil(numNodes / 8) : 0),
  };
  assert.equal(length, end + 8, "the file's length should be what its schema needs");
  return file;
}

function assertOffsets(offsets: Int32Array, total: number): void {
  const rises = offsets.every((offset, i) => (i === 0 ? offset === 0 : offset >= offsets[i - 1]));
  assert(rises && offsets.at(-1) === total, "offsets should rise from 0 to the total");
}

function decodeLabels({ offsets, text }: { offsets: Int32Array; text: Uint8Array }): string[] {
  assertOffsets(offsets, text.length);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return times(offsets.length - 1, (id) => decoder.decode(text.subarray(offsets[id], offsets[id + 1])));
}

function fillEdges({ offsets, sources, edgeIds, relationOf }: SavedFile, { types, relations }: Model): void {
  assertOffsets(offsets, sources.length);
  for (const type of types) {
    for (let dst = 0; dst < type.count; dst++) {
      const begin = offsets[type.start + dst];
      for (let at = begin; at < offsets[type.start + dst + 1]; at++) {
        const relation: Relation | undefined = relations[relationOf[at] ?? 0];
        assert(relation?.target === type, "an edge's relation should point at its column's type");
        assert(at === begin || !(relationOf[at] < relationOf[at - 1]), "a column should be in order of relation");
        const edge = { src: sources[at] - relation.source.start, dst, id: edgeIds[at], at };
        assert(edge.src >= 0 && edge.src < relation.source.count, "a source should be of its relation's type");
        assert(edge.id >= 0 && edge.id < relation.idLimit, "an edge id should be in range");
        assert(!type.removed.has(dst) && !relation.source.removed.has(edge.src), "a removed node should have no edge");
        relation.edges.push(edge);
        relation.into[dst].push(edge);
        relation.outOf[edge.src].push(edge);
      }
    }
  }
}

function assertMirrored({ name, edges }: Relation, mirror: Relation): void {
  const balances = new Map<string, number>();
  const add = (key: string, amount: number): unknown => balances.set(key, (balances.get(key) ?? 0) + amount);
  for (const { src, dst, id } of edges) add(`${src} ${dst} ${id}`, 1);
  for (const { src, dst, id } of mirror.edges) add(`${dst} ${src} ${id}`, -1);
  assert(![...balances.values()].some(Boolean), `${name} should have its mirror's edges, turned round`);
}

export function readSaved(bytes: Uint8Array): Model {
  const file = splitSaved(new Uint8Array(bytes));
  const { schema } = file;
  const starts = offsetsOf(schema.nodeTypes.map(({ count }) => count));
  const isRemoved = (node: number): boolean => ((file.removed[node >> 3] >> (node & 7)) & 1) === 1;
  const types = schema.nodeTypes.map(({ name, count, attributes }, index) => {
    const stored = file.nodeTypes[index];
    return {
      name,
      start: starts[index],
      count,
      removed: new Set(times(count, (id) => id).filter((id) => isRemoved(starts[index] + id))),
      labels: stored.labels && decodeLabels(stored.labels),
      attributes: new Map(attributes.map(({ name }, i) => [name, stored.attributes[i]])),
      dates: new Map(attributes.flatMap(({ name, date }) => (date ? [[name, date] as const] : []))),
    };
  });
  const attributes = schema.edgeAttributes.map(({ name }, i) => [name, file.edgeAttributes[i]] as const);
  const relations = schema.relations.map(({ name, idLimit, mirror, ...ends }, index): Relation => {
    const [source, target] = [types[ends.source], types[ends.target]];
    return {
      ...{ name: `${source.name}:${name}:${target.name}`, bareName: name, source, target, idLimit, mirror },
      ...{ edges: [], into: times(target.count, () => []), outOf: times(source.count, () => []) },
      attributes: new Map(attributes.filter((_, i) => schema.edgeAttributes[i].relations.includes(index))),
      dates: new Map(
        schema.edgeAttributes.filter(({ dates }) => dates?.includes(index)).map(({ name }) => [name, "own"]),
      ),
    };
  });
  const model = {
    ...{ heterogeneous: schema.heterogeneous, types, relations, attributes: new Map(attributes) },
    ...{ numNodes: file.offsets.length - 1, numEdges: file.sources.length },
  };
  fillEdges(file, model);
  for (const [index, relation] of relations.entries()) {
    assert.equal(relation.edges.length, schema.relations[index].count);
    if (relation.mirror !== null && relation.mirror >= index) assertMirrored(relation, relations[relation.mirror]);
  }
  return model;
}
