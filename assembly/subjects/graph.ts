export { loadById, storeById } from "../graph/attributes";
export { countEdges, finishBuild, numberByRelation, placeEdges, startBuild, startPlacing } from "../graph/build";
export { checksum } from "../graph/checksum";
export { inDegrees, outDegrees } from "../graph/degrees";
export { advanceEdgeCursor, createEdgeCursor } from "../graph/edge-cursor";
export { allocateEdgeLists, fillEdgeLists, isRare } from "../graph/edge-lists";
export { classifyEdges, groupColumns, markValued, numberEdgesByPosition } from "../graph/from-csc";
export { buildIdIndex, findEndpoints } from "../graph/id-index";
export {
  allocateStoredLabels,
  createLabelBatch,
  createLabelTable,
  enterStoredLabels,
  findLabels,
  labelOffsets,
  splitJoinedLabels,
} from "../graph/labels";
export { allocateOutEdges, mirroredOutEdges, refreshOutEdges, transpose } from "../graph/out-edges";
export { findEdges, hasEdges, turnByIds } from "../graph/pairs";
export { dropMarked, hashRemovedIds, markRemoved } from "../graph/removal";
export { allocatePairSums, sumPairs } from "../graph/reverses";
export { allocateRunIndex, fillRunIndex } from "../graph/run-index";
export { allocateTimeOrder, sortByTime } from "../graph/time-order";
export { allocateUntimedIds, findUntimedIds } from "../graph/times";
export { allInRange, offsetsAreValid, validateGraph } from "../graph/validate";
export { checkWeights } from "../graph/weights";
export { createExclusion, excludeIds, markExcluded } from "../subgraphs/exclusion";
