// The module's exports. src/engine/kernels.ts gives each its type on the host's side.
export { allBelow, countEdges, finishBuild, groupColumns, placeEdges, startBuild, startPlacing } from "./graph/build";
export { checksum } from "./graph/checksum";
export { inDegrees, outDegrees } from "./graph/degrees";
export { offsetsAreValid, validateGraph } from "./graph/validate";
export { sampleHgt } from "./subgraph/hgt";
export { inducedSubgraph } from "./subgraph/induce";
export { relabelOneHop } from "./subgraph/relabel";
export { createSample, setRoots } from "./subgraph/sample";
