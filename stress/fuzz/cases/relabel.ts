// The two samplers that draw nothing.
import assert from "node:assert/strict";
import type { Ids, Relabelled, RelabelOptions, Subgraph } from "hopkit";
import type { GraphCase } from "../case.js";
import { drawTypedArray, idsOf, offsetsOf, typedArrayOf } from "../inputs/arrays.js";
import { drawExclude, drawKeyed, drawName, drawTargets, type Specimen } from "../inputs/specimen.js";
import { withoutExcluded } from "../oracle/eligibility.js";
import { type Keyed, relationNamed } from "../oracle/model.js";
import { assertInduced, readRows } from "../oracle/subgraph.js";
import { hasFewIds } from "./methods.js";

export const inducedSubgraph: GraphCase<
  [Specimen, Keyed<Ids>, { exclude?: Keyed<Ids> | undefined } | undefined],
  Subgraph
> = {
  name: "inducedSubgraph",
  generate: (dice, graph) => [
    graph,
    drawKeyed(dice, graph.model, graph.model.types, (type) => drawTargets(dice, graph, type)),
    dice.maybe(() => ({ exclude: drawExclude(dice, graph.model) }), 0.8),
  ],
  verify: (sample, [{ model }, nodes, options]) =>
    assertInduced(withoutExcluded(model, options?.exclude), sample, readRows(model, sample, nodes, 0)),
};

export const relabelOneHop: GraphCase<[Specimen, Ids, RelabelOptions | undefined], Relabelled> = {
  name: "relabelOneHop",
  generate(dice, graph) {
    const relation = dice.pick(graph.model.relations);
    if (!relation) return undefined;
    const options = {
      relation: drawName(dice, graph.model, relation),
      bipartite: relation.source !== relation.target || dice.chance(),
      values: hasFewIds(relation) ? dice.maybe(() => drawTypedArray(dice, relation.idLimit)) : undefined,
    };
    return [graph, drawTargets(dice, graph, relation.target), options];
  },
  verify(result, [{ model }, given, { relation: name, bipartite, values } = {}]) {
    const { source, target, into } = relationNamed(model, name);
    const columns = idsOf(given).map((node) => into[node]);
    const nodes = source === target ? idsOf(given) : [];
    const rows = new Map(nodes.map((node, row) => [node, row]));
    const edges = columns.flat();
    for (const { src } of edges) if (!rows.has(src)) rows.set(src, nodes.push(src) - 1);
    const sizes = (bipartite ? columns : nodes).map((_, i) => columns[i]?.length ?? 0);
    const gathered = values && edges.map(({ id }) => values[id]);
    assert.deepEqual(result, {
      indptr: Int32Array.from(offsetsOf(sizes)),
      indices: Int32Array.from(edges, ({ src }) => rows.get(src) as number),
      edgeIds: Int32Array.from(edges, ({ id }) => id),
      nodes: Int32Array.from(nodes),
      ...(gathered && { values: typedArrayOf(values[Symbol.toStringTag], gathered) }),
    });
  },
};
