export { planArrivals, writeArrivals } from "../live/append";
export { createArena } from "../live/arena";
export { createChange, finishChange } from "../live/change";
export {
  adoptColumns,
  createPackedColumns,
  fingerprintValues,
  gatherValues,
  packColumns,
  shiftSources,
  storeOutEdges,
  wordsForOutEdges,
} from "../live/convert";
export { followIds, followPairSums, followTimeOrder, followUntimedIds, followWeights } from "../live/follow";
export { addLabels, adoptLabelText, compactLabels, eraseLabel, joinLabels, reserveLabels } from "../live/labels";
export { isolateNodes, removeEdges } from "../live/remove";
export { clearStale, createStaleNodes, markStale } from "../live/stale";
