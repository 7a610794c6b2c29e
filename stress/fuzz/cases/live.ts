// Changes to a live graph. Each is made on both builds, and the graph that it leaves is held against the one before.
import assert from "node:assert/strict";
import type { EdgesInput, Graph, Ids, LiveGraph } from "hopkit";
import { attempt } from "../attempt.js";
import { type Build, checked, release } from "../builds.js";
import type { Case, GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawIds, drawTimes, drawWeights, dressIds, idsOf, type Numbers, numbersOf } from "../inputs/arrays.js";
import { drawEdges, drawName, Specimen } from "../inputs/specimen.js";
import { mutateArguments } from "../mutate.js";
import { type Contents, contentsOf } from "../oracle/contents.js";
import {
  assertIds,
  assertWithin,
  type Model,
  type NodeType,
  own,
  type Relation,
  relationNamed,
  typeNamed,
} from "../oracle/model.js";
import { readSaved } from "../oracle/read-saved.js";

type Name = string | undefined;
type Attributes = Record<string, Numbers>;

interface Change<Args extends unknown[]> {
  generate(dice: Dice, model: Model): Args | undefined;
  /** Makes the same change to the model, and gives the new ids. Throws if it should have been refused. */
  apply(model: Model, args: Args): number[] | undefined;
}

export const liveGraph: GraphCase<[Specimen], Graph> = {
  name: "LiveGraph",
  alsoCovers: ["addNodes", "addEdges", "removeEdges", "removeNodes", "snapshot"].map((name) => `LiveGraph#${name}`),
  // A larger one reserves more addresses than the checked build can shadow.
  generate: (_, graph) => (graph.model.numEdges < 200_000 ? [graph] : undefined),
  call: ({ exports }, [graph]) => new exports.LiveGraph(graph as unknown as Graph).snapshot(),
  verify: (saved, [{ model }]) => assertHoldsModel(saved as unknown as Uint8Array, model),
};

/** Its graphs are live ones, which the cases for a `Graph` are given as if they were not. */
export function liveSpecimen(graph: Specimen): Specimen {
  const make = (build: Build): Graph => new build.exports.LiveGraph(graph.makeFor(build)) as unknown as Graph;
  return new Specimen(graph.bytes, make);
}

function assertHoldsModel(saved: Uint8Array, model: Model): void {
  const describe = (from: Model): [Contents, unknown] => {
    const contents = contentsOf(from);
    for (const [index, type] of contents.types.entries())
      type.labels =
        type.count > 0 ? type.labels?.map((label, id) => (from.types[index].removed.has(id) ? "" : label)) : [];
    return [contents, [from.types.map(({ removed }) => removed), from.relations.map(({ idLimit }) => idLimit)]];
  };
  assert.deepEqual(describe(readSaved(saved)), describe(model));
}

const drawValues = (dice: Dice, { attributes }: NodeType | Relation, count: number): Attributes =>
  Object.fromEntries(
    [...attributes.keys()].map((name) => [name, (name === "w" ? drawWeights : drawTimes)(dice, count)]),
  );

function append(owner: NodeType | Relation, first: number, count: number, given: Attributes | undefined): void {
  for (const [name, old] of owner.attributes) {
    const values = new Float64Array(first + count).fill(Number.NaN);
    values.set(old.subarray(0, first));
    values.set(numbersOf(own(given, name) ?? []), first);
    owner.attributes.set(name, values);
  }
}

function addTo(type: NodeType, nodes: number | readonly string[], attributes?: Attributes): number[] {
  const count = typeof nodes === "number" ? nodes : nodes.length;
  if (typeof nodes !== "number") type.labels = [...(type.labels ?? []), ...nodes];
  else if (count > 0) type.labels = undefined;
  append(type, type.count, count, attributes);
  return times(count, () => type.count++);
}

const addNodes: Change<[number | string[], { type?: Name; attributes?: Attributes | undefined } | undefined]> = {
  generate(dice, { types, numNodes }) {
    const [type, count] = [dice.pick(types), dice.size(300)];
    if (!type) return undefined;
    const nodes = type.labels ? times(count, (i) => `${i % 2 ? "a long new label" : "x"}${numNodes + i}`) : count;
    return [nodes, { type: type.name, attributes: dice.maybe(() => drawValues(dice, type, count)) }];
  },
  apply: (model, [nodes, options]) => addTo(typeNamed(model, options?.type), nodes, options?.attributes),
};

/** A plain array of numbers is refused where the labels are all integers. */
function dressNodes(dice: Dice, { labels }: NodeType, ids: number[]): Ids {
  return labels?.some((label) => /^[+-]?\d+$/.test(label)) ? Int32Array.from(ids) : dressIds(dice, ids);
}

function idOf(type: NodeType, end: string | number | bigint): number {
  if (typeof end === "string") {
    const id = type.labels?.findIndex((label, at) => label === end && !type.removed.has(at)) ?? -1;
    return id >= 0 ? id : addTo(type, [end])[0];
  }
  assert(!type.removed.has(Number(end)), "an edge to a removed node should be refused");
  assertWithin([Number(end)], type.count);
  return Number(end) + 0;
}

const addEdges: Change<[EdgesInput, Name]> = {
  generate(dice, model) {
    const relation = dice.pick(model.relations.filter(({ mirror }, index) => (mirror ?? index) >= index));
    if (!relation) return undefined;
    const types = [relation.source, relation.target];
    const present = types.map(({ count, removed }) => times(count, (id) => id).filter((id) => !removed.has(id)));
    const count = present.every(({ length }) => length > 0) ? dice.size(600) : 0;
    const [src, dst] = types.map((type, side) => {
      const { labels } = type;
      const ids = drawIds(dice, count, present[side].length).map((at) => present[side][at]);
      const label = (id: number, i: number): string => (i % 5 === 4 ? `unknown ${i % 40}` : (labels?.[id] ?? ""));
      return labels && dice.chance() ? ids.map(label) : dressNodes(dice, type, ids);
    });
    return [{ src, dst, attributes: drawValues(dice, relation, count) }, drawName(dice, model, relation)];
  },
  apply(model, [{ src, dst, attributes }, name]) {
    const relation = relationNamed(model, name);
    const pairs = times(src.length, (i) => [idOf(relation.source, src[i]), idOf(relation.target, dst[i])]);
    const ids = pairs.map((_, i) => relation.idLimit + i);
    const mirror = relation.mirror === null ? undefined : model.relations[relation.mirror];
    for (const [i, [from, to]] of pairs.entries()) {
      const edge = { src: from, dst: to, id: ids[i], at: model.numEdges + i };
      relation.edges.push(edge);
      if (mirror !== relation || from !== to) mirror?.edges.push({ ...edge, src: to, dst: from });
    }
    for (const changed of new Set([relation, mirror ?? relation])) {
      changed.idLimit += ids.length;
      changed.edges.sort((a, b) => a.dst - b.dst);
      append(changed, model.numEdges, ids.length, attributes);
    }
    return ids;
  },
};

const removeEdges: Change<[Ids, Name]> = {
  generate(dice, model) {
    const relation = dice.pick(model.relations);
    if (!relation) return undefined;
    const oldest = (): number[] => times(dice.size(relation.idLimit), (id) => id);
    const ids = dice.chance() ? oldest() : drawEdges(dice, relation, 600).map(({ id }) => id);
    return [dressIds(dice, ids), drawName(dice, model, relation)];
  },
  apply(model, [ids, name]): undefined {
    const relation = relationNamed(model, name);
    const gone = new Set(idsOf(ids));
    assertWithin([...gone], relation.idLimit);
    for (const changed of [relation, relation.mirror === null ? relation : model.relations[relation.mirror]])
      changed.edges = changed.edges.filter(({ id }) => !gone.has(id));
  },
};

const removeNodes: Change<[Ids | string[], Name]> = {
  generate(dice, { types }) {
    const type = dice.pick(types);
    if (!type) return undefined;
    const ids = drawIds(dice, 1 + dice.size(type.count >> 2), type.count);
    const labels = ids.filter((id) => !type.removed.has(id)).map((id) => type.labels?.[id] ?? String(id));
    return [dice.chance(0.25) ? labels : dressNodes(dice, type, ids), type.name];
  },
  apply(model, [nodes, name]): undefined {
    const type = typeNamed(model, name);
    const find = (label: string): number =>
      type.labels?.findIndex((other, at) => other === label && !type.removed.has(at)) ?? Number(label);
    const ids = typeof nodes[0] === "string" ? (nodes as string[]).map(find) : idsOf(nodes as Ids);
    assertWithin(ids, type.count);
    for (const id of ids) {
      type.removed.add(id);
      for (const values of type.attributes.values()) values[id] = Number.NaN;
    }
    for (const relation of model.relations) {
      const { source, target, edges } = relation;
      relation.edges = edges.filter(({ src, dst }) => !source.removed.has(src) && !target.removed.has(dst));
    }
  },
};

const CHANGES = { addNodes, addEdges, removeEdges, removeNodes };

/** Makes one change, which may be spoilt, and gives the specimen that stands for the same live graphs afterwards. */
export async function changeLive(
  dice: Dice,
  graph: Specimen,
  method: keyof typeof CHANGES = dice.pick(["addEdges", "addEdges", "addNodes", "removeEdges", "removeNodes"]),
): Promise<Specimen> {
  const change: Change<unknown[]> = CHANGES[method];
  const valid = change.generate(dice, graph.model);
  if (!valid) return graph;
  const isMutated = dice.chance(0.25);
  const args = isMutated ? mutateArguments(dice.bulk(), valid) : valid;
  // A change that was stopped half way as too costly would leave the builds different.
  if (args.some((arg) => typeof arg === "number" && arg > 10_000)) return graph;

  const expected = readSaved(graph.bytes);
  const fuzzCase: Case<[Specimen, ...unknown[]], Int32Array | undefined> = {
    name: `LiveGraph#${method}`,
    call: (_, [live, ...rest]) => Reflect.apply((live as unknown as LiveGraph)[method], live, rest),
    verify(ids, [, ...rest]) {
      const newIds = change.apply(expected, rest);
      if (newIds) assertIds(ids, newIds);
    },
  };
  const outcome = await attempt(fuzzCase, [graph, ...args], isMutated);
  const [bytes, other] = [release, checked].map((build) => graph.makeFor(build).toBytes());
  assert.deepEqual(bytes, other);
  if (outcome && "result" in outcome) assertHoldsModel(bytes, expected);
  else assert.deepEqual(bytes, graph.bytes, "a refused change should change nothing");
  const graphs = new Map([release, checked].map((build) => [build, graph.makeFor(build)]));
  return new Specimen(bytes, (build) => graphs.get(build) as Graph);
}
