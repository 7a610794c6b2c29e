/** @internal Puts the wasm ahead of all code in a bundle, where it gzips over 1 KB smaller than in the middle. */
export {} from "./kernels.js";

// The public names.

export type { FloatArray, Ids, Numbers, TypedArray } from "./check/arrays.js";
export {
  type CoarseLevel,
  type CoarsenOptions,
  coarsen,
  type MatchOptions,
  matchNeighbors,
} from "./coarsen/coarsen.js";
export { type ErrorCode, HopkitError, type Remedy } from "./errors.js";
export { gatherFeatures } from "./features/gather.js";
export type { Features, GatheredFeatures } from "./features/types.js";
export {
  describeRelation,
  describeType,
  nodeIds,
  type RelationDescription,
  type TypeDescription,
} from "./graph/describe.js";
export type { Csc, Edges } from "./graph/export.js";
export type { ByteChunks } from "./graph/file.js";
export {
  type CscInput,
  type EdgesInput,
  type FromEdgesOptions,
  type FromRelationsOptions,
  Graph,
  type RelationInput,
} from "./graph/graph.js";
export type {
  ByRelation,
  ByType,
  Heterogeneous,
  Homogeneous,
  RelationName,
  Shape,
  SomeRelations,
  SomeTypes,
} from "./graph/shape.js";
export { type InitOptions, init } from "./init.js";
export type { Links } from "./links/links.js";
export { type NegativeOptions, sampleNegatives } from "./links/negatives.js";
export { type LinkOptions, type Pairs, sampleLinks } from "./links/sample-links.js";
export { type SplitOptions, splitEdges } from "./links/split.js";
export { LiveGraph } from "./live/live-graph.js";
export { type Block, toBlocks } from "./neighbors/blocks.js";
export { type NeighborOptions, type NeighborSample, sampleNeighbors } from "./neighbors/neighbors.js";
export type { CloudOptions } from "./points/clouds.js";
export { type NearestEdgeOptions, type NearestEdges, nearestEdges } from "./points/edges.js";
export { type FarthestPointOptions, type FarthestPoints, farthestPointSample } from "./points/farthest.js";
export { type NearestPointOptions, type NearestPoints, nearestPoints } from "./points/nearest.js";
export { PointIndex } from "./points/point-index.js";
export { type SurfaceOptions, type SurfaceSample, sampleSurface } from "./points/surface.js";
export { type VoxelOptions, type Voxels, voxelSample } from "./points/voxels.js";
export { type Embeddings, type EmbedOptions, embedNodes } from "./relevance/embed.js";
export { type PageRankOptions, type PageRankScores, personalizedPageRank } from "./relevance/pagerank.js";
export { type Recommendations, type RecommendOptions, recommend } from "./relevance/recommend.js";
export { permutation, type ShuffleOptions, shuffle } from "./shuffle/shuffle.js";
export {
  type Communities,
  type CommunityOptions,
  type Components,
  findCommunities,
  findComponents,
} from "./structure/groups.js";
export { connectNodes, findPath, type Path, type PathOptions } from "./structure/paths.js";
export { type HgtOptions, type HgtSample, sampleHgt } from "./subgraphs/hgt.js";
export { inducedSubgraph } from "./subgraphs/induced.js";
export { type Relabelled, type RelabelOptions, relabelOneHop } from "./subgraphs/relabel.js";
export type { Subgraph } from "./subgraphs/subgraph.js";
export { gatherRows, toEdgeIndex } from "./tensors.js";
export { type PinSageNeighbors, type PinSageOptions, samplePinSage, selectPinSageNeighbors } from "./walks/pinsage.js";
export { randomWalk, type WalkOptions, type Walks } from "./walks/random-walk.js";
