export { planArrivals, writeArrivals } from "./append";
export { createArena } from "./arena";
export { createChange, finishChange } from "./change";
export {
  adoptColumns,
  createPackedColumns,
  fingerprintValues,
  gatherValues,
  packColumns,
  shiftSources,
  storeOutEdges,
  wordsForOutEdges,
} from "./convert";
export { followIds, followPairSums, followTimeOrder, followUntimedIds, followWeights } from "./follow";
export { addLabels, adoptLabelText, compactLabels, eraseLabel, joinLabels, reserveLabels } from "./labels";
export { isolateNodes, removeEdges } from "./remove";
export { clearStale, createStaleNodes, markStale } from "./stale";
