export { judgeNegatives } from "../links/negatives";
export { pickNeighbors, relabelNeighbors, startNeighbors } from "../neighbors/hops";
export { createPageCache, offerPages } from "../paged/cache";
export {
  createProposals,
  drawFromPassed,
  proposeRandom,
  proposeRange,
  takeRandom,
  takeRange,
} from "../paged/negatives";
export { listExcludedIds, nameRows, takePicks, wantEndsOfEdges, wantPicks, wantRows } from "../paged/picks";
export { createReads, deliverPages, listMissingPages, wantRanges } from "../paged/reads";
export {
  createNodeColumn,
  createWindow,
  finishReading,
  listFileRuns,
  meetNodes,
  startReading,
  takeEdgeChunk,
  wantDirectory,
  wantEdgeChunk,
  wantNodes,
  wantNodeValues,
  wantRunHeads,
} from "../paged/window";
export { addToBudgets, drawFromBudgets, finishHgt, pickForBudgets, startHgt } from "../subgraphs/hgt";
export { finishSample } from "../subgraphs/sample";
