// The module's exports. tools/boundary.ts gives each its type on the host's side.

export { contract } from "./coarsen/contract";
export { matchNeighbors } from "./coarsen/match";
export { allocateSymmetry, checkSymmetry } from "./coarsen/symmetry";
export { createPairSet } from "./core/pair-set";
export { createRandom, deriveSeed } from "./core/random";
export { loadById, storeById } from "./graph/attributes";
export { countEdges, finishBuild, numberByRelation, placeEdges, startBuild, startPlacing } from "./graph/build";
export { checksum } from "./graph/checksum";
export { inDegrees, outDegrees } from "./graph/degrees";
export { advanceEdgeCursor, createEdgeCursor } from "./graph/edge-cursor";
export { allocateEdgeFilter, fillEdgeFilter } from "./graph/edge-filter";
export { allocateEdgeLists, fillEdgeLists, isRare } from "./graph/edge-lists";
export { classifyEdges, groupColumns, markValued, numberEdgesByPosition } from "./graph/from-csc";
export { buildIdIndex, findEndpoints } from "./graph/id-index";
export {
  allocateStoredLabels,
  createLabelBatch,
  createLabelTable,
  enterStoredLabels,
  findLabels,
  labelOffsets,
  splitJoinedLabels,
} from "./graph/labels";
export {
  allocateOutEdges,
  mirroredOutEdges,
  refreshOutEdges,
  transpose,
} from "./graph/out-edges";
export { hasEdges, turnByIds } from "./graph/pairs";
export { dropMarked, hashRemovedIds, markRemoved } from "./graph/removal";
export { allocatePairSums, sumPairs } from "./graph/reverses";
export { allocateRunIndex, fillRunIndex } from "./graph/run-index";
export { allocateTimeOrder, sortByTime } from "./graph/time-order";
export { allocateUntimedIds, findUntimedIds } from "./graph/times";
export { allInRange, offsetsAreValid, validateGraph } from "./graph/validate";
export { checkWeights } from "./graph/weights";
export { isAscii } from "./io/bytes";
export { largestOf, parseIndexes, parseNumbers } from "./io/cells";
export { codeLabels, createNumbering, measureLabels, numberEnds, spellLabels } from "./io/node-codes";
export { createScanner, dropRows, feedScanner, scanRows, takeColumn } from "./io/scanner";
export { hideLinks } from "./links/hide";
export { readLinkTimes } from "./links/links";
export { drawNegatives } from "./links/negatives";
export { allocateNodeWeights, fillNodeWeights, findBadWeight, refreshNodeWeights } from "./links/node-weights";
export { rootLinks } from "./links/roots";
export { createSplit, cutSplit, keyAtRandom, keyByTime } from "./links/split";
export * from "./live/exports";
export { sampleNeighbors } from "./neighbors/hops";
export { createExcludedParallels, rankParallelEdges, refreshParallelRanks } from "./neighbors/parallel-ranks";
export * from "./points/exports";
export { sampleSurface } from "./points/surface";
export { addToVoxels, averageVoxels, createVoxelGrid, measureInVoxels, narrowVoxelMeans } from "./points/voxels";
export { descend } from "./relevance/gradient";
export { createModel, readVectors } from "./relevance/model";
export { personalizedPageRank } from "./relevance/pagerank";
export { admitWalks, createTrainer, fixNoise, shuffleRoots, train } from "./relevance/skip-gram";
export { permutation } from "./shuffle/permutation";
export { createExclusion, excludeIds, markExcluded, sortExcluded } from "./subgraphs/exclusion";
export { sampleHgt } from "./subgraphs/hgt";
export { createHoles } from "./subgraphs/holes";
export { inducedSubgraph } from "./subgraphs/induce";
export { relabelOneHop } from "./subgraphs/relabel";
export { createSample, setRoots } from "./subgraphs/sample";
export { allocateAliasTable, fillAliasTable, refreshAliasTable } from "./walks/alias";
export { createNeighborhoods, createPinSage, samplePinSage, selectNeighbors } from "./walks/pinsage";
export { allocateMassSums, fillMassSums } from "./walks/slot-masses";
export { createWalker, walk } from "./walks/walk";
