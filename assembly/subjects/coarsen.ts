export { contract } from "../coarsen/contract";
export { matchNeighbors } from "../coarsen/match";
export { allocateSymmetry, checkSymmetry } from "../coarsen/symmetry";
export { createRandom, deriveSeed } from "../core/random";
