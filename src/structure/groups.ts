// Communities and components. Both take a graph's relations as one undirected graph.
import { checkLimit, checkOptions, checkSeed } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { ABSENT, type Address } from "../engine/records.js";
import { badValue } from "../errors.js";
import type { GraphCall } from "../graph/graph-call.js";
import { byType } from "../graph/names.js";
import { anyStoreOf } from "../graph/reader.js";
import { originalOf } from "../graph/reverses.js";
import type { ByType, Shape } from "../graph/shape.js";
import { checkWeightsName, weightsByRelation, weightsIndex } from "../graph/weights.js";
import { structureKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";

export interface CommunityOptions {
  /** Higher gives more and smaller communities: 1 by default. */
  resolution?: number | undefined;
  weights?: string | undefined;
  /** Each community with more nodes is split again, until it fits or cannot be split. */
  maxSize?: number | undefined;
  seed?: number | undefined;
}

export interface Communities<S extends Shape = Shape> {
  /** Each node's community, numbered by falling size. A removed node has -1. */
  communities: ByType<S, Int32Array>;
  count: number;
  modularity: number;
  /** With `maxSize`, the `communities` of each round, coarsest first. */
  levels?: ByType<S, Int32Array>[];
}

export interface Components<S extends Shape = Shape> {
  /** Each node's component, numbered by falling size. A removed node has -1. */
  components: ByType<S, Int32Array>;
  count: number;
  sizes: Int32Array;
}

function readGroups(call: GraphCall, groups: Address<"Groups">): Components {
  const { groupOf, count, sizes } = call.read(records.Groups, groups);
  const components = byType.write(call.layout, (type) =>
    call.copyOut(Int32Array, (groupOf + Int32Array.BYTES_PER_ELEMENT * type.start) as Address, type.count),
  );
  return { components, count, sizes: call.copyOut(Int32Array, sizes, count) };
}

/** The groups of nodes that paths join, whatever the edges' direction. */
export function findComponents<S extends Shape>(graph: AnyGraph<S>): Components<S> {
  return anyStoreOf(graph).use(
    (call) => readGroups(call, call.kernels(structureKernels).findComponents(call.graph)) as Components<S>,
  );
}

/** Leiden's communities (Traag, Waltman and van Eck), each of which is connected. */
export function findCommunities<S extends Shape>(
  graph: AnyGraph<S>,
  options: CommunityOptions & { maxSize: number },
): Required<Communities<S>>;
export function findCommunities<S extends Shape>(graph: AnyGraph<S>, options?: CommunityOptions): Communities<S>;
export function findCommunities(graph: unknown, options?: unknown): Communities {
  const store = anyStoreOf(graph);
  const { layout } = store;
  const { resolution = 1, ...given } = checkOptions(options, "options", ["resolution", "weights", "maxSize", "seed"]);
  if (typeof resolution !== "number" || !Number.isFinite(resolution) || resolution < 0)
    throw badValue("resolution", resolution, "must be a finite number of at least 0");
  const attribute = checkWeightsName(layout, given.weights);
  const maxSize = given.maxSize === undefined ? undefined : checkLimit(given.maxSize, "maxSize", 1);
  const seed = checkSeed(given.seed);

  return store.use((call) => {
    const kernels = call.kernels(structureKernels);
    const weights = call.find(weightsIndex(attribute));
    const weightsOf = weightsByRelation(call, attribute, weights);
    const isWeighted = Uint8Array.from(layout.relations, (it) => +(weightsOf(originalOf(layout, it)) !== ABSENT));
    const partition = kernels.findPartition(call.graph, weights, call.copyIn(isWeighted), resolution, seed);
    const rounds = [readGroups(call, kernels.groupsOf(partition))];
    while (maxSize && kernels.splitPartition(partition, maxSize))
      rounds.push(readGroups(call, kernels.groupsOf(partition)));
    const { components: communities, count } = rounds[rounds.length - 1];
    const found = { communities, count, modularity: kernels.modularityOf(partition) };
    return maxSize ? { ...found, levels: rounds.map(({ components }) => components) } : found;
  });
}
