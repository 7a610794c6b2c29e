import { checkFlag, checkInteger, checkOptions, checkSeed } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { type Address, NONE } from "../engine/records.js";
import { give, HopkitError, invalid, refusal } from "../errors.js";
import { Graph } from "../graph/graph.js";
import type { GraphCall, Index } from "../graph/graph-call.js";
import { storeOf } from "../graph/reader.js";
import type { Homogeneous, Shape } from "../graph/shape.js";
import { plan, type Store } from "../graph/store.js";
import { checkWeightsName, findWeights } from "../graph/weights.js";
import { coarsenKernels } from "../kernels.js";

export interface MatchOptions {
  /** Each node takes its heaviest free neighbour in place of a random one. */
  weights?: string | undefined;
  seed?: number | undefined;
}

export interface CoarsenOptions extends MatchOptions {
  levels?: number | undefined;
  /** Matches by graclus's w(1/deg u + 1/deg v). */
  normalizedCut?: boolean | undefined;
}

export interface CoarseLevel {
  /** Its edges have the attribute `weight`. */
  graph: Graph<Homogeneous>;
  /** For each node of the finer level, its node in `graph`. */
  parents: Int32Array;
}

/** Each level may halve the nodes, so real uses need far fewer. */
const MOST_LEVELS = 10_000;

function homogeneousStore(graph: unknown): Store {
  const store = storeOf(graph);
  if (!store.layout.schema.heterogeneous) return store;
  throw invalid(
    "graph",
    "is heterogeneous, but matching needs a homogeneous one; build it with Graph.fromEdges and undirected: true",
  );
}

const symmetryIndex: Index<"Symmetry"> = {
  key: "symmetry",
  build({ kernels, graph }, keep) {
    const symmetry = keep(() => kernels(coarsenKernels).allocateSymmetry());
    kernels(coarsenKernels).checkSymmetry(graph, symmetry);
    return symmetry;
  },
};

/** Matches the graph's nodes, and hands the result to `read` while it is still in linear memory. */
function withMatching<Result>(
  store: Store,
  options: { weights: unknown; normalizedCut: boolean; seed: number; level: number },
  read: (call: GraphCall, leaders: Address<Int32Array>, weights: Address<"Weights">) => Result,
): Result {
  const attribute = checkWeightsName(store.layout, options.weights);
  return store.run(
    plan(symmetryIndex, (call, symmetry) => {
      const { kernels, graph } = call;
      const lopsided = call.read(records.Symmetry, symmetry).lopsidedNode;
      if (lopsided !== NONE) {
        throw refusal(
          `node ${lopsided} has an edge with no reverse, but matching needs each edge both ways; build the graph with undirected: true`,
          "graph",
          give("undirected", true),
        );
      }
      const weights = findWeights(call, attribute, store.layout.relations[0]);
      const random = kernels(coarsenKernels).createRandom(
        kernels(coarsenKernels).deriveSeed(options.seed, options.level),
      );
      return read(
        call,
        kernels(coarsenKernels).matchNeighbors(graph, symmetry, weights, options.normalizedCut, random),
        weights,
      );
    }),
  );
}

/** A maximal matching: for each node, the smaller id of its pair, or its own id if it is alone. */
export function matchNeighbors<S extends Shape>(graph: Graph<S>, options?: MatchOptions): Int32Array {
  const store = homogeneousStore(graph);
  const { weights, seed } = checkOptions(options, "options", ["weights", "seed"]);
  return withMatching(store, { weights, normalizedCut: false, seed: checkSeed(seed), level: 0 }, (call, leaders) =>
    call.copyOut(Int32Array, leaders, store.layout.numNodes),
  );
}

/** Matches nodes and merges each pair, level after level. Levels after the first match by the summed weights. */
export function coarsen<S extends Shape>(graph: Graph<S>, options?: CoarsenOptions): CoarseLevel[] {
  let store = homogeneousStore(graph);
  const given = checkOptions(options, "options", ["levels", "weights", "normalizedCut", "seed"]);
  const numLevels = given.levels === undefined ? 1 : checkInteger(given.levels, "levels", 0, MOST_LEVELS);
  const normalizedCut = checkFlag(given.normalizedCut, "normalizedCut");
  const seed = checkSeed(given.seed);
  checkWeightsName(store.layout, given.weights);

  const levels: CoarseLevel[] = [];
  for (let level = 0; level < numLevels; level++) {
    const settings = { weights: level === 0 ? given.weights : "weight", normalizedCut, seed, level };
    const { parents, ...csc } = withMatching(store, settings, (call, leaders, weights) => {
      const coarse = call.read(
        records.CoarseGraph,
        call.kernels(coarsenKernels).contract(call.graph, leaders, weights),
      );
      if (coarse.hasOverflowed) {
        throw new HopkitError(
          "TOO_LARGE",
          `edges that level ${level + 1} merges have weights that sum to more than a float64 holds; scale the weights down`,
        );
      }
      return {
        indptr: call.copyList(Int32Array, coarse.offsets),
        indices: call.copyList(Int32Array, coarse.sources),
        attributes: { weight: call.copyList(Float64Array, coarse.weights) },
        parents: call.copyOut(Int32Array, coarse.parents, call.layout.numNodes),
      };
    });
    levels.push({ graph: Graph.fromCSC(csc), parents });
    store = storeOf(levels[level].graph);
  }
  return levels;
}
