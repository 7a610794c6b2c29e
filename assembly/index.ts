// The module's exports. src/engine/kernels.ts gives each its type on the host's side.

export { contract } from "./coarsen/contract";
export { matchNeighbors } from "./coarsen/match";
export { allocateSymmetry, checkSymmetry } from "./coarsen/symmetry";
export { permutation } from "./core/permutation";
export { createRandom, deriveSeed } from "./core/random";
export { allBelow, countEdges, finishBuild, groupColumns, placeEdges, startBuild, startPlacing } from "./graph/build";
export { checksum } from "./graph/checksum";
export { inDegrees, outDegrees } from "./graph/degrees";
export { offsetsAreValid, validateGraph } from "./graph/validate";
export { checkWeights } from "./graph/weights";
export { sampleNeighbors } from "./neighbors/hops";
export { rankParallelEdges } from "./neighbors/labor";
export { allocateTimeOrder, sortByTime } from "./neighbors/time-order";
export * from "./points/exports";
export { sampleHgt } from "./subgraph/hgt";
export { inducedSubgraph } from "./subgraph/induce";
export { relabelOneHop } from "./subgraph/relabel";
export { createSample, setRoots } from "./subgraph/sample";
export { buildAliasTable } from "./walks/alias";
export { allocateOutEdges, mirroredOutEdges, transpose } from "./walks/out-edges";
export { createNeighborhoods, createPinSage, samplePinSage, selectNeighbors } from "./walks/pinsage";
export { buildSlotMasses } from "./walks/slot-masses";
export { createWalker, walk } from "./walks/walk";
