import assert from "node:assert/strict";
import type {
  Embeddings,
  EmbedOptions,
  Ids,
  PageRankOptions,
  PageRankScores,
  Recommendations,
  RecommendOptions,
} from "hopkit";
import type { GraphCase } from "../case.js";
import { idsOf, largest } from "../inputs/arrays.js";
import { drawMetapath, isCycle } from "../inputs/metapaths.js";
import { drawKeyed, drawName, drawNodes, drawWeightsName, type Specimen } from "../inputs/specimen.js";
import { assertWithin, type Keyed, listFor, type Model, partFor, weigher } from "../oracle/model.js";
import { type Step, stepsOf } from "../oracle/out-edges.js";

export const personalizedPageRank: GraphCase<[Specimen, Keyed<Ids>, PageRankOptions], PageRankScores> = {
  name: "personalizedPageRank",
  generate(dice, graph) {
    const { model } = graph;
    const roots = drawKeyed(dice, model, model.types, (type) => drawNodes(dice, type));
    if (model.types.every((type) => listFor(model, roots, type).length === 0)) return undefined;
    const options = {
      count: dice.maybe(() => dice.size(100)),
      restartProb: dice.pick([undefined, 1, 0.5, 0.05]),
      weights: drawWeightsName(dice, model),
      tolerance: dice.pick([undefined, 1, 1e-3, 1e-12]),
    };
    return [graph, roots, options];
  },
  verify({ nodes, scores, residual }, [{ model }, , { count = Number.POSITIVE_INFINITY, tolerance } = {}]) {
    let total = residual;
    for (const type of model.types) {
      const [ids, values] = [listFor(model, nodes, type), listFor(model, scores, type)];
      assertWithin(ids, type.count);
      assert(new Set(ids).size === values.length && ids.length <= count, "each node should have one score");
      for (const [i, score] of values.entries()) {
        const isInOrder = i === 0 || score < values[i - 1] || (score === values[i - 1] && ids[i] > ids[i - 1]);
        assert(score > 0 && isInOrder, "scores should be positive, and fall");
        total += score;
      }
    }
    assert(total < 1 + 1e-9 && (count < model.numNodes || total > 1 - 1e-9), "scores and residual should sum to 1");
    const most = tolerance === undefined ? 1e-4 : tolerance * (model.numEdges + model.numNodes) + 1e-15;
    assert(residual >= 0 && residual <= most, "residual too large");
  },
};

export const embedNodes: GraphCase<[Specimen, EmbedOptions], Embeddings> = {
  name: "embedNodes",
  generate(dice, graph) {
    const { model } = graph;
    const path = drawMetapath(dice, model);
    if (path.length === 0 || model.numNodes > 3000) return undefined;
    const walk = {
      length: dice.size(isCycle(path) ? 8 : path.length),
      metapath: path.map((relation) => drawName(dice, model, relation)),
      weights: drawWeightsName(dice, model),
    };
    const [dim, window, negatives, walksPerNode] = [18, 4, 8, 2].map((most) => dice.between(1, most));
    return [graph, { dim, window, negatives, walksPerNode, walk, normalize: dice.chance(), seed: dice.seed() }];
  },
  verify({ vectors, dim }, [{ model }, { walk, walksPerNode, normalize } = {}]) {
    const [first] = stepsOf(model, walk?.metapath, walk?.weights);
    const isWalked = walk?.length !== 0 && walksPerNode !== 0 && !walk?.stopProb;
    for (const type of model.types) {
      const values = partFor(model, vectors, type) as Float32Array;
      assert.equal(values.length, type.count * dim);
      for (let node = 0; node < type.count; node++) {
        const length = Math.sqrt(values.subarray(node * dim, (node + 1) * dim).reduce((sum, x) => sum + x * x, 0));
        const isRoot = isWalked && type === first.relation.source && first.edgesFrom(node).length > 0;
        assert(length === 0 ? !isRoot : Number.isFinite(length), "a node that starts a walk should have a vector");
        assert(!normalize || length === 0 || Math.abs(length - 1) < 1e-5, "a vector should have length 1");
      }
    }
  },
};

/** The chance that a walk from `root` ends at each node. */
function endsOfWalks(model: Model, steps: Step[], root: number, weights: string | undefined): Map<number, number> {
  let chances = new Map([[root, 1]]);
  for (const { relation, edgesFrom } of steps) {
    const [weightOf, next] = [weigher(model, relation, weights), new Map<number, number>()];
    for (const [node, chance] of chances) {
      // As shares of the largest, since their sum may overflow.
      const most = largest(edgesFrom(node).map(weightOf));
      const total = edgesFrom(node).reduce((sum, edge) => sum + weightOf(edge) / most, 0);
      for (const edge of edgesFrom(node))
        next.set(edge.dst, (next.get(edge.dst) ?? 0) + (chance * (weightOf(edge) / most)) / total);
    }
    chances = next;
  }
  return chances;
}

export const recommend: GraphCase<[Specimen, Ids, RecommendOptions], Recommendations> = {
  name: "recommend",
  generate(dice, graph) {
    const { model } = graph;
    const path = drawMetapath(dice, model);
    if (path.length === 0) return undefined;
    const options = {
      metapath: path.map((relation) => drawName(dice, model, relation)),
      count: dice.maybe(() => dice.size(100)),
      popularity: dice.pick([undefined, 0, 1, -0.3]),
      weights: drawWeightsName(dice, model),
      known: dice.chance(),
    };
    return [graph, drawNodes(dice, path[0].source, model.numEdges > 5000 ? 3 : 40), options];
  },
  verify({ nodes, scores, offsets }, [{ model }, roots, { metapath, count = 10, popularity = 0.5, weights, known }]) {
    const steps = stepsOf(model, metapath, weights);
    const [{ source, target, outOf }, last] = [steps[0].relation, steps[steps.length - 1].relation];
    assert.deepEqual([offsets.length, offsets.at(-1), scores.length], [roots.length + 1, nodes.length, nodes.length]);
    for (const [i, root] of idsOf(roots).entries()) {
      const chances = endsOfWalks(model, steps, root, weights);
      if (source === last.target) chances.delete(root);
      if (target === last.target && !known) for (const { dst } of outOf[root]) chances.delete(dst);
      const scoreOf = (node: number): number =>
        (chances.get(node) ?? Number.NaN) / last.into[node].length ** popularity;
      const best = [...chances.keys()].map(scoreOf).sort((a, b) => b - a);
      const own = nodes.subarray(offsets[i], offsets[i + 1]);
      assert(new Set(own).size === own.length && own.length <= count, "no node should come twice");
      // A chance near the least float may be rounded to nothing.
      assert(own.length === count || !(best[own.length] > 1e-290), "a node is missing");
      for (const [rank, node] of own.entries()) {
        const score = scores[offsets[i] + rank];
        const isNear = (other: number): boolean => score === other || Math.abs(score - other) <= 1e-9 * score + 1e-290;
        assert(isNear(scoreOf(node)) && isNear(best[rank]), `node ${node} has ${score}, and not ${scoreOf(node)}`);
      }
    }
  },
};
