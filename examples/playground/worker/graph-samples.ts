// Runs every graph sampler from one root.
import type { GraphQuery, GraphSamples } from "../protocol.js";
import type { Dataset } from "./datasets.js";
import { findRoot } from "./root.js";
import { sampleSubgraphs } from "./subgraph-samples.js";
import { rankByPageRank, rankByPinSage, sampleWalks } from "./walk-samples.js";

export function sampleGraph(dataset: Dataset, query: GraphQuery): GraphSamples {
  const { name, metapaths } = dataset.rootTypes[query.rootType];
  const root = findRoot(dataset, name, query.root);
  const metapath = metapaths.at(query.metapath)?.relations;
  return {
    ...sampleSubgraphs(dataset, root, query),
    pageRank: rankByPageRank(dataset, root),
    walks: metapath && sampleWalks(dataset, root, metapath, query.seed),
    pinSage: metapath && rankByPinSage(dataset, root, metapath, query.seed),
  };
}
