import assert from "node:assert/strict";
import type { Communities, CommunityOptions, Components, Ids, Path, PathOptions, Subgraph } from "hopkit";
import type { GraphCase } from "../case.js";
import type { Dice } from "../dice.js";
import { drawKeyed, drawNodes, drawWeightsName, type Specimen } from "../inputs/specimen.js";
import { type Keyed, listFor, type Model, relationNamed, typeNamed } from "../oracle/model.js";
import { type Arc, arcsOf, componentsOf, distancesFrom, lengthOf, presentNodes } from "../oracle/structure.js";
import { readEdges, readRows } from "../oracle/subgraph.js";

const drawEnds = (dice: Dice, model: Model, most: number): Keyed<Ids> =>
  drawKeyed(dice, model, model.types, (type) => drawNodes(dice, type, most));

function drawLengthsName(dice: Dice, model: Model): string | undefined {
  const name = drawWeightsName(dice, model);
  return model.relations.every(({ attributes }) => attributes.has(name as string)) ? name : undefined;
}

/** Each node's group by global id, once it is seen that groups are connected and numbered by falling size. */
function readGroups(model: Model, keyed: Keyed<Int32Array>): { groups: number[]; sizes: number[] } {
  const groups = new Array<number>(model.numNodes).fill(-1);
  const sizes: number[] = [];
  for (const type of model.types) {
    const own = listFor(model, keyed, type);
    assert.equal(own.length, type.count);
    for (const [id, group] of own.entries()) {
      assert.equal(group === -1, type.removed.has(id), "only a removed node should have no group");
      groups[type.start + id] = group;
      if (group >= 0) sizes[group] = (sizes[group] ?? 0) + 1;
    }
  }
  assert.deepEqual(
    sizes,
    sizes.toSorted((a, b) => b - a),
  );
  const inside = arcsOf(model).filter(({ from, to }) => groups[from] === groups[to]);
  const parts = componentsOf(model, inside).filter((_, node) => groups[node] >= 0);
  assert.equal(new Set(parts).size, sizes.length, "each group should be connected");
  return { groups, sizes };
}

export const findComponents: GraphCase<[Specimen], Components> = {
  name: "findComponents",
  generate: (_, graph) => [graph],
  verify(result, [{ model }]) {
    const { groups, sizes } = readGroups(model, result.components);
    assert.deepEqual([result.count, result.sizes], [sizes.length, Int32Array.from(sizes)]);
    for (const { from, to } of arcsOf(model)) assert.equal(groups[from], groups[to]);
  },
};

export const findCommunities: GraphCase<[Specimen, CommunityOptions], Communities> = {
  name: "findCommunities",
  generate(dice, graph) {
    if (graph.model.numNodes + graph.model.numEdges > 50_000) return undefined;
    const [resolution, maxSize] = [dice.pick([undefined, 0, 0.5, 20, 1e300]), dice.maybe(() => 1 + dice.size(30))];
    return [graph, { resolution, maxSize, weights: drawWeightsName(dice, graph.model), seed: dice.seed() }];
  },
  verify({ communities, count, modularity, levels }, [{ model }, { resolution = 1, maxSize } = {}]) {
    assert.equal(count, readGroups(model, communities).sizes.length);
    assert(modularity >= -resolution * (1 + 1e-9) && modularity <= 1 + 1e-9, `modularity is ${modularity}`);
    assert.deepEqual(levels?.at(-1), maxSize && communities);
    for (const level of levels ?? []) readGroups(model, level);
  },
};

export const findPath: GraphCase<[Specimen, Keyed<Ids>, Keyed<Ids>, PathOptions], Path | null> = {
  name: "findPath",
  generate(dice, graph) {
    const { model } = graph;
    const lengths = drawLengthsName(dice, model);
    const maxHops = lengths === undefined ? dice.maybe(() => dice.below(4)) : undefined;
    return [graph, drawEnds(dice, model, 2), drawEnds(dice, model, 2), { lengths, maxHops, undirected: dice.chance() }];
  },
  verify(path, [{ model }, from, to, { lengths, undirected, maxHops = Number.MAX_VALUE } = {}]) {
    const [starts, ends] = [presentNodes(model, from), presentNodes(model, to)];
    const arcs = arcsOf(model, lengths, undirected);
    const distances = distancesFrom(model, arcs, starts);
    const shortest = Math.min(...ends.map((node) => distances[node]));
    assert.equal(path !== null, shortest <= maxHops, "a path should be found just if there is one");
    if (!path) return;
    const nodes = Array.from(path.nodes, (id, i) => typeNamed(model, path.types?.[i]).start + id);
    assert(starts.includes(nodes[0]) && ends.includes(nodes[path.ids.length]), "a path should join the two ends");
    for (const [i, id] of path.ids.entries()) {
      const relation = relationNamed(model, path.relations?.[i]);
      const isStep = (arc: Arc): boolean => arc.from === nodes[i] && arc.to === nodes[i + 1] && arc.id === id;
      assert(
        arcs.some((arc) => isStep(arc) && arc.relation === relation),
        "each step should be an edge",
      );
    }
    assert(Math.abs(path.cost - shortest) <= 1e-9 * shortest, `the cost is ${path.cost}, and not ${shortest}`);
  },
};

export const connectNodes: GraphCase<[Specimen, Keyed<Ids>, Pick<PathOptions, "lengths">], Subgraph> = {
  name: "connectNodes",
  generate: (dice, graph) => [graph, drawEnds(dice, graph.model, 20), { lengths: drawLengthsName(dice, graph.model) }],
  verify(sample, [{ model }, given, { lengths } = {}]) {
    const rowsOf = readRows(model, sample, given, 1);
    const tree = model.relations.flatMap((relation) =>
      readEdges(model, sample, relation).map(([sourceRow, targetRow, id]) => {
        const { source, target, into } = relation;
        const [src, dst] = [rowsOf(source).nodes[sourceRow], rowsOf(target).nodes[targetRow]];
        const isOpen = into[dst].some(
          (it) => it.src === src && it.id === id && lengthOf(relation, it, lengths) < 1 / 0,
        );
        assert(isOpen, "the tree's edges should be the graph's");
        return { from: source.start + src, to: target.start + dst };
      }),
    );
    const terminals = presentNodes(model, given);
    const countParts = (parts: number[]): number => new Set(terminals.map((node) => parts[node])).size;
    const open = arcsOf(model, lengths).filter(({ length }) => length < Number.POSITIVE_INFINITY);
    const numTrees = countParts(componentsOf(model, tree));
    assert.equal(numTrees, countParts(componentsOf(model, open)), "nodes that a path joins should be joined");
    assert.equal(tree.length, presentNodes(model, sample.nodes).length - numTrees, "there should be no cycle");
  },
};
