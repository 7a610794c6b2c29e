import assert from "node:assert/strict";
import type { Csc, Edges, Ids } from "hopkit";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { type FloatArray, idsOf, type Numbers, numbersOf } from "../inputs/arrays.js";
import { drawAttributes } from "../inputs/graphs.js";
import { drawKeyed, drawName, drawNodes, type Specimen } from "../inputs/specimen.js";
import { contentsOf, contentsOfCsc } from "../oracle/contents.js";
import {
  assertIds,
  assertWithin,
  definedEntries,
  type Keyed,
  type NodeType,
  partFor,
  type Relation,
  relationNamed,
  typeNamed,
} from "../oracle/model.js";
import { assertHolds } from "./constructors.js";

type Name = string | undefined;
type Changes = Partial<Record<"edges" | "nodes", Keyed<Record<string, Numbers>> | undefined>>;

/** A file may claim billions of edge ids, and an array by id then takes gigabytes. */
export const hasFewIds = ({ idLimit }: Relation): boolean => idLimit < 2 ** 21;

const labelOf = ({ labels, removed }: NodeType, id: number): string =>
  removed.has(id) ? "" : (labels?.[id] ?? String(id));

/** A forged file may have a label that is not UTF-8, and so equals no string. */
const isText = (label: string): boolean => !label.includes("\ufffd");

const idsByLabel = (type: NodeType): Map<string, number> =>
  new Map(
    times(type.count, (id): [string, number] => [labelOf(type, id), id]).filter(([, id]) => !type.removed.has(id)),
  );

/** Arguments about one of `items`, with its name last. That may be left out if there is no other. */
function about<Item extends NodeType | Relation, Middle extends unknown[]>(
  dice: Dice,
  graph: Specimen,
  items: Item[],
  middle: (item: Item) => Middle | undefined,
): [Specimen, ...Middle, Name] | undefined {
  const item = dice.pick(items);
  const args = item && middle(item);
  return args && [graph, ...args, items.length === 1 && dice.chance() ? undefined : drawName(dice, graph.model, item)];
}

function byRelation<Result>(
  name: string,
  expected: (relation: Relation) => Result,
): GraphCase<[Specimen, Name], Result> {
  return {
    name,
    generate: (dice, graph) => about(dice, graph, graph.model.relations, (): [] => []),
    verify: (result, [{ model }, relation]) => assert.deepEqual(result, expected(relationNamed(model, relation))),
  };
}

function drawAttributeName(dice: Dice, { attributes }: NodeType | Relation): [string] | undefined {
  return attributes.size > 0 ? [dice.pick([...attributes.keys()])] : undefined;
}

const numNodes: GraphCase<[Specimen, Name], number> = {
  name: "Graph#numNodes",
  generate: (dice, graph) => [graph, dice.maybe(() => dice.pick(graph.model.types)?.name)],
  verify: (count, [{ model }, type]) =>
    assert.equal(count, type === undefined ? model.numNodes : typeNamed(model, type).count),
};

const numEdges: GraphCase<[Specimen, Name], number> = {
  name: "Graph#numEdges",
  generate: (dice, graph) => [graph, dice.maybe(() => dice.pick(graph.model.relations)?.name)],
  verify: (count, [{ model }, relation]) =>
    assert.equal(count, relation === undefined ? model.numEdges : relationNamed(model, relation).edges.length),
};

const edgeAttribute: GraphCase<[Specimen, string, Name], FloatArray> = {
  name: "Graph#edgeAttribute",
  generate: (dice, graph) =>
    about(dice, graph, graph.model.relations, (relation) =>
      hasFewIds(relation) ? drawAttributeName(dice, relation) : undefined,
    ),
  // Edges that share an id may disagree, and then there is no value by id.
  mayBeRefused([{ model }, name, relation]) {
    const { edges, attributes } = relationNamed(model, relation);
    const values = attributes.get(name) as FloatArray;
    const byId = new Map(edges.map(({ id, at }) => [id, values[at]]));
    return edges.some(({ id, at }) => !Object.is(byId.get(id), values[at]));
  },
  verify(result, [{ model }, name, relation]) {
    const { edges, attributes, idLimit } = relationNamed(model, relation);
    const values = attributes.get(name) as FloatArray;
    const expected = times(idLimit, () => Number.NaN);
    for (const { id, at } of edges) expected[id] = values[at];
    assert.deepEqual(numbersOf(result), expected);
    for (const { id, at } of edges) assert.equal(result[id] + 0, values[at] + 0);
  },
};

const nodeAttribute: GraphCase<[Specimen, string, Name], FloatArray> = {
  name: "Graph#nodeAttribute",
  generate: (dice, graph) => about(dice, graph, graph.model.types, (type) => drawAttributeName(dice, type)),
  verify: (values, [{ model }, name, type]) => assert.deepEqual(values, typeNamed(model, type).attributes.get(name)),
};

const withAttributes: GraphCase<[Specimen, Changes | undefined], Uint8Array> = {
  name: "Graph#withAttributes",
  generate(dice, graph) {
    const { model } = graph;
    const bulk = dice.bulk();
    const edges = dice.maybe(() =>
      drawKeyed(bulk, model, model.relations, (relation) =>
        hasFewIds(relation) && bulk.chance(4 / model.relations.length) ? drawAttributes(bulk, relation.idLimit) : {},
      ),
    );
    const nodes = dice.maybe(() => drawKeyed(dice, model, model.types, ({ count }) => drawAttributes(dice, count)));
    return [graph, { edges, nodes }];
  },
  verify(saved, [{ model }, { edges = {}, nodes = {} } = {}]) {
    const expected = contentsOf(model);
    for (const [index, type] of model.types.entries()) {
      for (const [name, values] of definedEntries(partFor(model, nodes, type)))
        expected.types[index].attributes.set(name, numbersOf(values));
    }
    for (const [index, relation] of model.relations.entries()) {
      const original = model.relations[Math.min(index, relation.mirror ?? index)];
      for (const [name, values] of [original, relation].flatMap((from) =>
        definedEntries(partFor(model, edges, from)),
      )) {
        const byPosition = relation.edges.map(({ id }) => Number(values[id]));
        expected.relations[index].attributes.set(name, byPosition);
      }
    }
    assertHolds(saved, expected);
  },
};

const idsOfLabels: GraphCase<[Specimen, string[], Name], Int32Array> = {
  name: "Graph#idsOf",
  generate: (dice, graph) =>
    about(dice, graph, graph.model.types, (type): [string[]] => [
      idsOf(drawNodes(dice, type))
        .flatMap((id) => (type.removed.has(id) ? [] : labelOf(type, id)))
        .filter(isText),
    ]),
  // A file's labels are first checked to be distinct here.
  mayBeRefused([{ model }, , type]) {
    const found = typeNamed(model, type);
    return idsByLabel(found).size < found.count - found.removed.size;
  },
  verify(ids, [{ model }, labels, name]) {
    const type = typeNamed(model, name);
    const known = idsByLabel(type);
    assert.equal(known.size, type.count - type.removed.size);
    assertIds(
      ids,
      Array.from(labels, (label) => known.get(label) ?? -1),
    );
  },
};

const findIds: typeof idsOfLabels = {
  ...idsOfLabels,
  name: "Graph#findIds",
  generate: (dice, graph) =>
    about(dice, graph, graph.model.types, (type): [string[]] => [
      idsOf(drawNodes(dice, type))
        .flatMap((id) => [labelOf(type, id), `${id}`, `0${id}`])
        .filter(isText),
    ]),
};

const labelsOfIds: GraphCase<[Specimen, Ids, Name], string[]> = {
  name: "Graph#labelsOf",
  generate: (dice, graph) => about(dice, graph, graph.model.types, (type): [Ids] => [drawNodes(dice, type)]),
  verify(labels, [{ model }, ids, name]) {
    const type = typeNamed(model, name);
    assertWithin(idsOf(ids), type.count);
    assert.deepEqual(
      labels,
      idsOf(ids).map((id) => labelOf(type, id)),
    );
  },
};

const toCsc: GraphCase<[Specimen], Csc> = {
  name: "Graph#toCSC",
  generate: (_, graph) => [graph],
  verify(csc, [{ model }]) {
    const edgesOf = ({ relations }: ReturnType<typeof contentsOf>): Int32Array[] => relations.map(({ edges }) => edges);
    assert.deepEqual(csc.edgeTypes, model.heterogeneous ? model.relations.map(({ name }) => name) : undefined);
    assert.deepEqual(edgesOf(contentsOfCsc(csc)), edgesOf(contentsOf(model)));
    assert.deepEqual(new Map(Object.entries(csc.attributes)), model.attributes);
    assert.equal(csc.numNodes, model.numNodes);
  },
};

const toBytes: GraphCase<[Specimen], Uint8Array> = {
  name: "Graph#toBytes",
  generate: (_, graph) => [graph],
  verify: (saved, [{ bytes }]) => assert.deepEqual(saved, bytes),
};

export const METHODS: GraphCase[] = [
  numNodes,
  numEdges,
  byRelation(
    "Graph#edges",
    ({ edges }): Edges => ({
      src: Int32Array.from(edges, ({ src }) => src),
      dst: Int32Array.from(edges, ({ dst }) => dst),
      ids: Int32Array.from(edges, ({ id }) => id),
    }),
  ),
  byRelation("Graph#inDegrees", ({ into }) => Int32Array.from(into, ({ length }) => length)),
  byRelation("Graph#outDegrees", ({ outOf }) => Int32Array.from(outOf, ({ length }) => length)),
  edgeAttribute,
  nodeAttribute,
  withAttributes,
  idsOfLabels,
  findIds,
  labelsOfIds,
  toCsc,
  toBytes,
];
