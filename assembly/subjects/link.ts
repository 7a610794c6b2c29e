export { createPairSet } from "../core/pair-set";
export { deriveSeed } from "../core/random";
export { hideLinks } from "../links/hide";
export { readLinkTimes } from "../links/links";
export { drawNegatives } from "../links/negatives";
export { allocateNodeWeights, fillNodeWeights, findBadWeight, refreshNodeWeights } from "../links/node-weights";
export { limitRoots, rootLinks } from "../links/roots";
export { createSplit, cutSplit, keyAtRandom, keyByTime } from "../links/split";
