export { sampleNeighbors } from "../neighbors/hops";
export { createExcludedParallels, rankParallelEdges, refreshParallelRanks } from "../neighbors/parallel-ranks";
export { sortExcluded } from "../subgraphs/exclusion";
export { sampleHgt } from "../subgraphs/hgt";
export { createHoles } from "../subgraphs/holes";
export { inducedSubgraph } from "../subgraphs/induce";
export { relabelOneHop } from "../subgraphs/relabel";
export { createSample, setEligible, setRoots } from "../subgraphs/sample";
