export { deriveSeed } from "../core/random";
export { descend } from "../relevance/gradient";
export { createModel, readVectors } from "../relevance/model";
export { personalizedPageRank } from "../relevance/pagerank";
export { recommend } from "../relevance/recommend";
export { admitWalks, createTrainer, fixNoise, shuffleRoots, train } from "../relevance/skip-gram";
