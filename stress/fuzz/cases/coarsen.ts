import assert from "node:assert/strict";
import type { CoarsenOptions, MatchOptions } from "hopkit";
import type { GraphCase } from "../case.js";
import { times } from "../dice.js";
import { sum } from "../inputs/arrays.js";
import { drawWeightsName, type Specimen } from "../inputs/specimen.js";
import { type Model, weigher } from "../oracle/model.js";
import { readSaved } from "../oracle/read-saved.js";

function isMatchable({ heterogeneous, relations, numNodes }: Model): boolean {
  if (heterogeneous) return false;
  const pairs = new Set(relations[0].edges.map(({ src, dst }) => src * numNodes + dst));
  return relations[0].edges.every(({ src, dst }) => pairs.has(dst * numNodes + src));
}

/** `heaviestBy` names the weights that nodes choose by, if they do. */
function assertMatching(model: Model, leaders: ArrayLike<number>, heaviestBy: string | undefined): void {
  assert(isMatchable(model));
  assert.equal(leaders.length, model.numNodes);
  const [relation] = model.relations;
  const partners = times(model.numNodes, () => -1);
  for (let node = 0; node < model.numNodes; node++) {
    const leader = leaders[node];
    if (leader === node) continue;
    assert(leader < node && leaders[leader] === leader && partners[leader] === -1, "nodes should be in pairs");
    assert(
      relation.into[node].some(({ src }) => src === leader),
      "a pair should be neighbours",
    );
    [partners[node], partners[leader]] = [leader, node];
  }
  const isAlone = (node: number): boolean => partners[node] === -1;
  assert(!relation.edges.some(({ src, dst }) => src !== dst && isAlone(src) && isAlone(dst)), "it should be maximal");

  // A node that ends up alone was free all along, so whichever of a pair chose had no heavier edge from one.
  const weightOf = weigher(model, relation, heaviestBy);
  const heaviest = (node: number, isFrom: (src: number) => boolean): number =>
    relation.into[node].reduce((most, edge) => (isFrom(edge.src) ? Math.max(most, weightOf(edge)) : most), 0);
  const couldChoose = (node: number): boolean =>
    heaviest(node, (src) => src === partners[node]) >= heaviest(node, isAlone);
  for (const [node, partner] of partners.entries())
    assert(partner < node || couldChoose(node) || couldChoose(partner), "a node should take its heaviest free edge");
}

export const matchNeighbors: GraphCase<[Specimen, MatchOptions | undefined], Int32Array> = {
  name: "matchNeighbors",
  generate: (dice, graph) =>
    isMatchable(graph.model) ? [graph, { weights: drawWeightsName(dice, graph.model), seed: dice.seed() }] : undefined,
  verify: (leaders, [{ model }, options]) => assertMatching(model, leaders, options?.weights),
};

function assertContracted(fine: Model, weights: string | undefined, parents: Int32Array, coarse: Model): void {
  const weightOf = weigher(fine, fine.relations[0], weights);
  const sums = new Map<number, number>();
  for (const edge of fine.relations[0].edges) {
    const pair = parents[edge.src] * coarse.numNodes + parents[edge.dst];
    if (parents[edge.src] !== parents[edge.dst]) sums.set(pair, (sums.get(pair) ?? 0) + weightOf(edge));
  }
  const { edges, attributes } = coarse.relations[0];
  for (const { src, dst, at } of edges) {
    const pair = src * coarse.numNodes + dst;
    const [actual, expected] = [attributes.get("weight")?.[at] as number, sums.get(pair) as number];
    assert(actual === expected || Math.abs(actual - expected) <= 1e-9 * expected, "weights should be summed");
    sums.delete(pair);
  }
  assert.equal(sums.size, 0, "every edge between two pairs should be kept");
}

/** Weights that overflow when edges are merged may be refused. */
const canBeSummed = (model: Model, weights: string | undefined): boolean =>
  sum(model.relations[0].edges.map(weigher(model, model.relations[0], weights))) < 1e308;

export const coarsen: GraphCase<[Specimen, CoarsenOptions | undefined], { graph: Uint8Array; parents: Int32Array }[]> =
  {
    name: "coarsen",
    generate(dice, graph) {
      if (!isMatchable(graph.model)) return undefined;
      const weights = drawWeightsName(dice, graph.model);
      const levels = dice.maybe(() => dice.below(5));
      return [graph, { weights, levels, normalizedCut: dice.chance(), seed: dice.seed() }];
    },
    mayBeRefused: ([{ model }, options]) => !canBeSummed(model, options?.weights),
    verify(result, [graph, { levels = 1, weights, normalizedCut } = {}]) {
      assert.equal(result.length, levels + 0);
      let fine = graph.model;
      for (const [level, { graph: saved, parents }] of result.entries()) {
        const coarse = readSaved(saved);
        const firstMembers = new Map<number, number>();
        for (const [node, parent] of parents.entries()) if (!firstMembers.has(parent)) firstMembers.set(parent, node);
        assert.deepEqual([...firstMembers.keys()], times(coarse.numNodes, Number));
        const leaders = parents.map((parent) => firstMembers.get(parent) as number);
        const attribute = level === 0 ? weights : "weight";
        assertMatching(fine, leaders, normalizedCut ? undefined : attribute);
        assertContracted(fine, attribute, parents, coarse);
        fine = coarse;
      }
    },
  };
