// Valid calls on a fixture. Each name starts with the public function that it exercises.
import {
  coarsen,
  connectNodes,
  describeRelation,
  describeType,
  embedNodes,
  findCommunities,
  findComponents,
  findPath,
  gatherFeatures,
  inducedSubgraph,
  matchNeighbors,
  nodeIds,
  personalizedPageRank,
  randomWalk,
  recommend,
  relabelOneHop,
  sampleHgt,
  sampleLinks,
  sampleNegatives,
  sampleNeighbors,
  samplePinSage,
  splitEdges,
  toBlocks,
} from "hopkit";
import type { Fixture } from "./fixture.js";

/** Each call's result depends on its seed alone. */
export type Calls = Record<string, (seed: number) => unknown>;

/** Calls that cost what they sample. */
export function localCalls({ numNodes, social, shop }: Fixture, numRoots: number): Calls {
  const roots = (seed: number): Int32Array =>
    new Int32Array(numRoots).map((_, i) => (7919 * (seed * numRoots + i + 1)) % numNodes);
  const fanouts = [4, 3];
  const numSamples = [6, 6];
  const time = { attribute: "time", until: 0.7 };
  const metapath = ["rev_buys", "buys"];
  const features = new Float32Array(2 * numNodes).map((_, i) => i);
  const pinSage = { metapath, numTraversals: 2, stopProb: 0.5, numWalks: 8, numNeighbors: 4 };
  return {
    sampleHgt: (seed) => sampleHgt(social, roots(seed), { numSamples, seed }),
    "sampleHgt timed": (seed) =>
      sampleHgt(shop, { user: roots(seed) }, { numSamples, time: { attribute: "year", until: 0.7 }, seed }),
    sampleNeighbors: (seed) => sampleNeighbors(shop, { item: roots(seed) }, { fanouts, seed }),
    "sampleNeighbors replace": (seed) => sampleNeighbors(social, roots(seed), { fanouts, replace: true, seed }),
    "sampleNeighbors weighted": (seed) => sampleNeighbors(social, roots(seed), { fanouts, weights: "weight", seed }),
    "sampleNeighbors labor": (seed) => sampleNeighbors(social, roots(seed), { fanouts, method: "labor", seed }),
    "sampleNeighbors timed": (seed) => sampleNeighbors(social, roots(seed), { fanouts, time, seed }),
    "sampleNeighbors last": (seed) =>
      sampleNeighbors(shop, { item: roots(seed) }, { fanouts, time, method: "last", seed }),
    sampleNegatives: (seed) => sampleNegatives(social, { src: roots(seed), dst: roots(seed + 1) }, { seed }),
    sampleLinks: (seed) =>
      sampleLinks(social, { ids: roots(seed) }, { sampler: "neighbors", options: { fanouts }, negatives: {}, seed }),
    toBlocks: (seed) => toBlocks(sampleNeighbors(shop, { item: roots(seed) }, { fanouts, frontier: "all", seed })),
    gatherFeatures: (seed) => gatherFeatures(social, inducedSubgraph(social, roots(seed)), { nodes: { x: features } }),
    endpoints: (seed) => shop.endpoints(roots(seed), "buys"),
    hasEdges: (seed) => social.hasEdges({ src: roots(seed), dst: roots(seed + 1) }),
    inducedSubgraph: (seed) => inducedSubgraph(shop, { user: roots(seed), item: roots(seed + 1) }),
    relabelOneHop: (seed) => relabelOneHop(social, roots(seed)),
    randomWalk: (seed) => randomWalk(social, roots(seed), { length: 12, restartProb: 0.1, returnEdgeIds: true, seed }),
    "randomWalk node2vec": (seed) => randomWalk(social, roots(seed), { length: 8, p: 0.5, q: 2, seed }),
    "randomWalk weighted node2vec": (seed) =>
      randomWalk(social, roots(seed), { length: 8, p: 4, q: 0.5, weights: "weight", seed }),
    "randomWalk metapath": (seed) => randomWalk(shop, roots(seed), { length: 8, metapath, seed }),
    samplePinSage: (seed) => samplePinSage(shop, roots(seed), { ...pinSage, weights: "weight", seed }),
    personalizedPageRank: (seed) =>
      personalizedPageRank(shop, { user: roots(seed) }, { weights: "weight", tolerance: 1e-3 }),
    findPath: (seed) => findPath(social, roots(seed), roots(seed + 1), { maxHops: 3 }),
    recommend: (seed) => recommend(shop, roots(seed), { metapath, weights: "weight" }),
    findEdges: (seed) => social.findEdges({ src: roots(seed), dst: roots(seed + 1) }),
    findIds: (seed) => social.findIds(Array.from(roots(seed), (node) => `n${2 * node}`)),
    idsOf: (seed) => social.idsOf(Array.from(roots(seed), (node) => `n${node}`)),
    labelsOf: (seed) => social.labelsOf(roots(seed)),
    numNodes: () => shop.numNodes("item"),
    numEdges: () => shop.numEdges("buys"),
    describeType: () => describeType(shop, "item"),
    describeRelation: () => describeRelation(shop, "buys").target,
  };
}

/** Calls that cost the whole graph, but whose results leave out any padding. */
export function wholeGraphCalls({ social, shop }: Fixture): Calls {
  return {
    matchNeighbors: (seed) => matchNeighbors(social, { seed }),
    "matchNeighbors weighted": (seed) => matchNeighbors(social, { weights: "weight", seed }),
    coarsen: (seed) =>
      coarsen(social, { levels: 2, weights: "weight", normalizedCut: true, seed }).map(({ graph, parents }) => [
        graph.toCSC(),
        parents,
      ]),
    embedNodes: (seed) => embedNodes(social, { dim: 4, walk: { length: 2 }, walksPerNode: 1, seed }),
    findCommunities: (seed) => findCommunities(shop, { weights: "weight", maxSize: 20, seed }),
    findComponents: () => findComponents(shop),
    "findPath lengths": (seed) => findPath(shop, { user: [seed] }, { item: [50] }, { lengths: "weight" }),
    connectNodes: (seed) => connectNodes(social, [seed, 30, 50], { lengths: "weight" }),
    nodeIds: () => nodeIds(social),
    splitEdges: (seed) => splitEdges(shop, { relation: "buys", shares: [0.8, 0.2], seed }),
    edges: () => shop.edges("rev_buys"),
    edgeAttribute: () => social.edgeAttribute("weight"),
    nodeAttribute: () => shop.nodeAttribute("year", "item"),
    inDegrees: () => social.inDegrees(),
    outDegrees: () => shop.outDegrees("buys"),
  };
}
