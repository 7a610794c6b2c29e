export { allocateEdgeFilter, fillEdgeFilter } from "../graph/edge-filter";
export { allocateAliasTable, fillAliasTable, refreshAliasTable } from "../walks/alias";
export { createNeighborhoods, createPinSage, samplePinSage, selectNeighbors } from "../walks/pinsage";
export { allocateMassSums, fillMassSums } from "../walks/slot-masses";
export { createWalker, walk } from "../walks/walk";
