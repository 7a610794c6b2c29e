import assert from "node:assert/strict";
import type { RelationDescription, TypeDescription } from "hopkit";
import type { GraphCase } from "../case.js";
import { times } from "../dice.js";
import { drawName, type Specimen } from "../inputs/specimen.js";
import { relationNamed, typeNamed } from "../oracle/model.js";

type Args = [Specimen, string | undefined];

const ofType: GraphCase<Args>["generate"] = (dice, graph) =>
  graph.model.types.length > 0 ? [graph, dice.pick(graph.model.types).name] : undefined;

export const describeType: GraphCase<Args, TypeDescription> = {
  name: "describeType",
  generate: ofType,
  verify(found, [{ model }, name]) {
    const { attributes, dates } = typeNamed(model, name);
    assert.deepEqual([found.attributes, found.dates], [[...attributes.keys()], [...dates.keys()]]);
  },
};

export const describeRelation: GraphCase<Args, RelationDescription> = {
  name: "describeRelation",
  generate: (dice, graph) =>
    graph.model.relations.length > 0
      ? [graph, drawName(dice, graph.model, dice.pick(graph.model.relations))]
      : undefined,
  verify(found, [{ model }, given]) {
    const { name, source, target, attributes } = relationNamed(model, given);
    assert.deepEqual([found.name, found.source, found.target], [name, source.name, target.name]);
    assert.deepEqual(found.attributes, [...attributes.keys()]);
  },
};

export const nodeIds: GraphCase<Args, Int32Array> = {
  name: "nodeIds",
  generate: ofType,
  verify(ids, [{ model }, name]) {
    const { count, removed } = typeNamed(model, name);
    assert.deepEqual(
      [...ids],
      times(count, (id) => id).filter((id) => !removed.has(id)),
    );
  },
};
