// What is made from a graph without sampling it: other graphs, splits and rows of features.
import assert from "node:assert/strict";
import type { Ids, SplitOptions, TypedArray } from "hopkit";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawIds, drawTypedArray, dressIds, idsOf, typedArrayOf } from "../inputs/arrays.js";
import { drawKeyed, drawName, drawNodes, type Specimen } from "../inputs/specimen.js";
import { contentsOf } from "../oracle/contents.js";
import { excludedPositions } from "../oracle/eligibility.js";
import {
  assertWithin,
  definedEntries,
  type Keyed,
  listFor,
  partFor,
  type Relation,
  relationNamed,
} from "../oracle/model.js";
import { readSaved } from "../oracle/read-saved.js";
import { assertHolds } from "./constructors.js";

const drawEdgeIds = (dice: Dice, { edges }: Relation): Ids =>
  dressIds(
    dice,
    drawIds(dice, dice.size(300), edges.length).map((at) => edges[at].id),
  );

export const withoutEdges: GraphCase<[Specimen, Keyed<Ids>], Uint8Array> = {
  name: "Graph#withoutEdges",
  generate: (dice, graph) => [
    graph,
    drawKeyed(dice, graph.model, graph.model.relations, (relation) => drawEdgeIds(dice, relation)),
  ],
  verify(saved, [{ model }, ids]) {
    const gone = excludedPositions(model, ids);
    const relations = model.relations.map((relation) => {
      assertWithin(listFor(model, ids, relation), relation.idLimit);
      return { ...relation, edges: relation.edges.filter(({ at }) => !gone.has(at)) };
    });
    assertHolds(saved, contentsOf({ ...model, relations }));
  },
};

export const toHomogeneous: GraphCase<[Specimen], Uint8Array> = {
  name: "Graph#toHomogeneous",
  generate: (_, graph) => [graph],
  mayBeRefused: ([{ model }]) =>
    model.attributes.has("id") ||
    model.attributes.has("relation") ||
    model.types.some(({ attributes }) => attributes.has("type")),
  verify(saved, [{ model }]) {
    const [{ edges, attributes }] = readSaved(saved).relations;
    const found = edges
      .toSorted((a, b) => a.id - b.id)
      .map(({ src, dst, at }) => [src, dst, attributes.get("relation")?.[at], attributes.get("id")?.[at]]);
    const expected = model.relations.flatMap(({ edges: own, source, target }, index) =>
      own.map(({ src, dst, id }) => [source.start + src, target.start + dst, index, id]),
    );
    assert.deepEqual(found, expected);
  },
};

export const splitEdges: GraphCase<[Specimen, SplitOptions], Int32Array[]> = {
  name: "splitEdges",
  generate(dice, graph) {
    const relation = dice.pick(graph.model.relations);
    if (!relation) return undefined;
    const shares = dice.pick([[1], [0.8, 0.1, 0.1], [0, 0.5, 0.5, 0]]);
    const time = relation.idLimit < 2 ** 21 ? dice.maybe(() => dice.pick([...relation.attributes.keys()])) : undefined;
    return [graph, { relation: drawName(dice, graph.model, relation), shares, time, seed: dice.seed() }];
  },
  // A time may be NaN, or differ between edges of one id.
  mayBeRefused: ([, { time }]) => time !== undefined,
  verify(parts, [{ model }, { relation: name, shares, time }]) {
    const { edges, source, target, attributes } = relationNamed(model, name);
    const partOf = new Map(parts.flatMap((ids, part) => Array.from(ids, (id) => [id, part])));
    assert.equal(parts.length, shares.length);
    assert.equal(
      partOf.size,
      parts.reduce((sum, { length }) => sum + length, 0),
    );
    assert.deepEqual(new Set(partOf.keys()), new Set(edges.map(({ id }) => id)));
    const groups = new Map<unknown, unknown>();
    for (const { src, dst, id, at } of edges) {
      const pair = source === target && dst < src ? `${dst} ${src}` : `${src} ${dst}`;
      const group = time === undefined ? pair : attributes.get(time)?.[at];
      assert.equal(groups.get(group) ?? partOf.get(id), partOf.get(id));
      if (!Number.isNaN(group)) groups.set(group, partOf.get(id));
    }
  },
};

type Matrices = Record<string, TypedArray | { values: TypedArray; shape: number[] }>;
type NodeFeatures = { nodes?: Keyed<Matrices> };

export const gatherFeatures: GraphCase<[Specimen, { nodes: Keyed<Ids> }, NodeFeatures], Required<NodeFeatures>> = {
  name: "gatherFeatures",
  generate(dice, graph) {
    const { model } = graph;
    const lists = model.types.map((type) => [type.name, drawNodes(dice, type)] as const);
    const nodes = drawKeyed(dice, model, model.types, ({ count }): Matrices => {
      const width = dice.pick([1, 3]);
      const values = drawTypedArray(dice, count * width);
      return { x: graph.isLive || dice.chance() ? { values, shape: [count, width] } : values };
    });
    return [graph, { nodes: model.heterogeneous ? Object.fromEntries(lists) : lists[0][1] }, { nodes }];
  },
  verify(result, [{ model }, sample, { nodes = {} }]) {
    for (const type of model.types) {
      const expected = definedEntries(partFor<Matrices>(model, nodes, type)).map(([name, given]) => {
        const matrix = "shape" in given ? given.values : given;
        if ("shape" in given) assert.equal(given.shape[0], type.count);
        const width = matrix.length / type.count;
        const rows = idsOf(partFor(model, sample.nodes, type) ?? []);
        return [
          name,
          typedArrayOf(
            matrix[Symbol.toStringTag],
            rows.flatMap((row) => times(width, (at) => matrix[row * width + at])),
          ),
        ];
      });
      assert.deepEqual(partFor(model, result.nodes, type), Object.fromEntries(expected));
    }
  },
};
