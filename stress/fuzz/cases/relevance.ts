import assert from "node:assert/strict";
import type { Embeddings, EmbedOptions, Ids, PageRankOptions, PageRankScores } from "hopkit";
import type { GraphCase } from "../case.js";
import { drawMetapath, isCycle } from "../inputs/metapaths.js";
import { drawKeyed, drawName, drawNodes, drawWeightsName, type Specimen } from "../inputs/specimen.js";
import { assertWithin, type Keyed, listFor, partFor } from "../oracle/model.js";
import { stepsOf } from "../oracle/out-edges.js";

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
